"""A large sparse matrix that is added to in many small steps."""

import numpy as np
from scipy.sparse import vstack

from .matrices import Array, Sparse, from_cells, product

_FEWEST_TO_MERGE = 4_000_000  # cells


class Pile:
    """Additions wait until they are a good share of the whole, so that merging takes time in proportion to them."""

    def __init__(self, matrix: Sparse) -> None:
        self._merged = matrix
        self._waiting: list[tuple[Array, Sparse]] = []

    def add(self, rows: Array, addition: Sparse) -> None:
        """`rows` says which row each of the addition's goes to."""
        self._waiting.append((rows, addition))

    @property
    def is_due(self) -> bool:
        return sum(addition.nnz for _, addition in self._waiting) > max(_FEWEST_TO_MERGE, self._merged.nnz // 3)

    def merge(self) -> Sparse:
        if self._waiting:
            height = self._merged.shape[0]
            rows = np.concatenate([np.arange(height, dtype=np.int32), *(rows for rows, _ in self._waiting)])
            self._merged = vstack([self._merged, *(addition for _, addition in self._waiting)], format="csr")
            self._waiting = []
            destinations = from_cells(rows, np.arange(len(rows), dtype=np.int32), 1, (height, len(rows)))
            self._merged = product(destinations, self._merged)
        return self._merged
