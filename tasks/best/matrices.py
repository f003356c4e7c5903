"""What SciPy's sparse arrays lack, or do slowly."""

from typing import Any

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

from ..cores import on_every_core
from . import kernels

Array = npt.NDArray[Any]
Sparse = Any  # a csr_array, whose inferred types are wrong more often than right

_STRIP = 128  # columns of a dense matrix, few enough to stay in a core's cache while every row is worked on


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


def renumbered(matrix: Sparse, columns: Array, shape: tuple[int, int]) -> Sparse:
    """Moves each column to its new place, or drops it if that is negative. Empty rows fill up the shape."""
    starts = np.pad(matrix.indptr, (0, shape[0] - matrix.shape[0]), "edge")
    places = columns.astype(np.int32, copy=False).take(matrix.indices)
    moved = csr_array((matrix.data * (places >= 0), np.maximum(places, 0, out=places), starts), shape=shape)
    moved.eliminate_zeros()
    return moved


def column_moments(matrix: Sparse) -> Array:
    """Three rows, from one pass: each column's share of filled cells, its mean, and its mean square."""
    height, width = matrix.shape
    return (kernels.sum_powers(matrix.indices, matrix.data, width).T / height).astype(np.float32, order="C")


def row_of_each_value(matrix: Sparse) -> Array:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def cells_of_any(matrices: list[Sparse], among: Array) -> tuple[Array, Array]:
    """The rows and columns, in order, of the cells that any of them has in the rows that `among` marks."""
    cells = np.sort(np.concatenate([row_of_each_value(m).astype(np.int64) << 32 | m.indices for m in matrices]))
    cells = cells[(np.diff(cells, prepend=-1) > 0) & among[cells >> 32]]
    return (cells >> 32).astype(np.int32), cells.astype(np.int32)


def scale_rows(matrix: Sparse, factors: Array) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr)))


def scale_columns(matrix: Sparse, factors: Array) -> Sparse:
    return with_values(matrix, matrix.data * factors.take(matrix.indices))


def squared_lengths(matrix: Sparse) -> Array:
    return with_values(matrix, np.square(matrix.data)).sum(axis=1)


def unit_rows(matrix: Sparse) -> Sparse:
    squares = squared_lengths(matrix)
    return scale_rows(matrix, 1 / np.sqrt(np.where(squares > 0, squares, 1)))


def product(left: Sparse, right: Sparse) -> Sparse:
    """`left @ right` in one pass, where SciPy takes two. A row's columns are in no order."""
    starts, columns, values = kernels.multiply(_rows(left), _rows(right), right.shape[1])
    return _matrix(starts, columns, values, right.shape[1])


def add_product(total: Array, left: Sparse, right: Sparse | Array) -> Array:
    """Adds `left @ right` to `total`, and returns that."""
    if not isinstance(right, np.ndarray):
        kernels.add_sparse_product(_rows(left), _rows(right), total)
        return total
    for start in range(0, total.shape[1], _STRIP):
        kernels.add_dense_product(_rows(left), right, total, 0, start, min(start + _STRIP, total.shape[1]))
    return total


def dense_product(left: Sparse, right: Sparse) -> Array:
    """For a narrow `right`, where most cells of the product have a value."""
    return kernels.dense_product(_rows(left), _rows(right), right.shape[1])


def add_lower_product(total: Array, left: Sparse, right: Array) -> None:
    """For a symmetric product, of which only the lower half comes out whole. It takes every core."""
    rows = _rows(left)

    def add_strip(start: int) -> None:
        kernels.add_dense_product(rows, right, total, start, start, min(start + _STRIP, len(total)))

    on_every_core(add_strip, range(0, len(total), _STRIP))


def through_features(text: Sparse, projection: Sparse, weights: Array, targets: Array, factors: Array) -> Array:
    """For each value of `text`, its column's row of `projection @ weights`, at its row's `targets` times `factors`.

    Those two are layers by rows, and the layers are summed.
    """
    mixture = _positions(targets), np.require(factors, np.float32, ["C", "W"])
    return kernels.through_features(_rows(text), _rows(projection), weights, *mixture)


def values_at(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """By bisecting the rows, whose columns must be in order. SciPy would read each from its start."""
    return kernels.look_up(_rows(matrix), _positions(rows), _positions(columns))


def values_by_row(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """For many cells in each row, with `rows` in order and the matrix's columns in any. `columns` may have layers."""
    layers = _positions(np.atleast_2d(columns))
    return kernels.pick(_rows(matrix), matrix.shape[1], _positions(rows), layers).reshape(columns.shape)


def heaviest(matrix: Sparse, most: int) -> Sparse:
    """Keeps the `most` largest values of each row. Of equal ones, that in the lower column comes first."""
    return reaching(matrix, cut_offs(matrix, most))


def cut_offs(matrix: Sparse, most: int) -> Array:
    """For each row, the mark that just its `most` largest values reach. It is NO_CUT_OFF if there are fewer."""
    return kernels.cut_offs(_rows(matrix), most)


def reaching(matrix: Sparse, marks: Array, judged_by: Sparse | None = None) -> Sparse:
    """Keeps what reaches its row's cut-off. `judged_by` has other values and columns, in the same places."""
    starts, places = kernels.reaching(_rows(matrix if judged_by is None else judged_by), marks)
    return _matrix(starts, matrix.indices[places], matrix.data[places], matrix.shape[1])


def _matrix(starts: Array, columns: Array, values: Array, width: int) -> Sparse:
    return csr_array((values, columns.view(np.int32), starts.view(np.int32)), shape=(len(starts) - 1, width))


def _rows(matrix: Sparse) -> kernels.Rows:
    return _positions(matrix.indptr), _positions(matrix.indices), np.require(matrix.data, np.float32, ["C", "W"])


def _positions(numbers: Array) -> Array:
    """Always of one type, since Numba would compile again for another."""
    return np.require(numbers, np.int32, ["C", "W"]).view(np.uint32)
