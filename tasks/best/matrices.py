"""The few things that SciPy's sparse arrays lack."""

from typing import Any

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

Array = npt.NDArray[Any]
Sparse = Any  # a csr_array, whose inferred types are wrong more often than right


def from_cells(rows: npt.ArrayLike, columns: npt.ArrayLike, values: npt.ArrayLike, shape: tuple[int, int]) -> Sparse:
    """Values in the same cell are summed. One value serves for all."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.broadcast_to(values, len(cells[0])).astype(np.float32), cells), shape=shape)


def with_values(matrix: Sparse, values: Array) -> Sparse:
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def without_zeros(matrix: Sparse) -> Sparse:
    kept = matrix.copy()
    kept.eliminate_zeros()
    return kept


def row_of_each_value(matrix: Sparse) -> Array:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def scale_rows(matrix: Sparse, factors: Array) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr)))


def scale_columns(matrix: Sparse, factors: Array) -> Sparse:
    return with_values(matrix, matrix.data * factors[matrix.indices])


def squared_lengths(matrix: Sparse) -> Array:
    return with_values(matrix, np.square(matrix.data)).sum(axis=1)


def unit_rows(matrix: Sparse) -> Sparse:
    squares = squared_lengths(matrix)
    return scale_rows(matrix, 1 / np.sqrt(np.where(squares > 0, squares, 1)))


def heaviest(matrix: Sparse, most: int, by: Array | None = None) -> Sparse:
    """Keeps the `most` largest values of each row. `by` ranks the values in their place."""
    keys = matrix.data if by is None else by
    lengths = np.diff(matrix.indptr)
    is_kept = np.repeat(lengths <= most, lengths)
    for row in np.flatnonzero(lengths > most).tolist():
        start, end = matrix.indptr[row : row + 2]
        is_kept[start + keys[start:end].argpartition(-most)[-most:]] = True
    starts = np.append(0, np.minimum(lengths, most).cumsum()).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[is_kept], matrix.indices[is_kept], starts), shape=matrix.shape)


def values_at(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """By bisecting all the rows at once, whose columns must be in order. SciPy would read each from its start."""
    if not matrix.nnz:
        return np.zeros(len(rows), np.float32)
    places, ends = matrix.indptr[rows], matrix.indptr[rows + 1]
    for bit in reversed(range(int((ends - places).max(initial=0)).bit_length())):
        ahead = places + (1 << bit)
        places = np.where((ahead < ends) & (matrix.indices.take(ahead, mode="clip") <= columns), ahead, places)
    is_there = (places < ends) & (matrix.indices.take(places, mode="clip") == columns)
    return matrix.data.take(places, mode="clip") * is_there
