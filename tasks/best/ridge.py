"""Ridge regression for all categories at once, from sums that examples can be added to."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.blas import ssyrk  # pyright: ignore[reportAttributeAccessIssue]
from scipy.sparse import csr_array, hstack

from .matrices import Array, Sparse, scale_rows

_PENALTY = 1.7
# Among hundreds of categories, a feature's weight against one is mostly an echo of its weight for another.
_POSITIVE_SCALE, _NEGATIVE_SCALE = 1.2, 0.8
# Steps in time absorb each period's habits of classification, which its words would otherwise be blamed for.
_ERAS = 20
_ERA_SCALE = 0.2
_ROWS_AT_ONCE = 4_096


class Ridge:
    """The unknowns are a constant, the eras, and then the features."""

    def __init__(self, features: int, targets: int) -> None:
        size = _ERAS + features
        self._squares = np.zeros((size, size), np.float32, order="F")  # XᵀWX, its upper half
        self._products = np.zeros((size, targets), np.float32)  # XᵀWY
        self._target_squares = np.zeros(targets, np.float32)  # the diagonal of YᵀWY
        self._examples = 0

    def add(self, features: Sparse, ages: Array, weights: Array, targets: Sparse) -> None:
        """An age runs from 0, the newest, to 1."""
        rows = hstack([csr_array(_eras(ages)), features], format="csr")
        products = (rows.T @ scale_rows(targets, weights)).tocoo()
        self._products[products.coords] += products.data
        self._target_squares += weights @ targets.power(2)
        rows = scale_rows(rows, np.sqrt(weights))
        for start in range(0, len(weights), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE].toarray().T
            self._squares = ssyrk(1, block, beta=1, c=self._squares, overwrite_c=True)
        self._examples += len(weights)

    def solve(self) -> tuple[Array, Array]:
        """Weights (features by targets), and the intercepts for a document of today."""
        if not self._examples:
            return np.zeros_like(self._products[_ERAS:]), np.zeros_like(self._target_squares)
        mean_weight = self._squares[0, 0] / self._examples
        means = self._squares[0, _ERAS:] / self._squares[0, 0]
        penalties = np.append(np.ones(_ERAS), self._relevance(means, mean_weight) ** -0.75)
        system = self._squares.copy(order="F")
        system[np.diag_indices_from(system)] += _PENALTY * mean_weight * penalties
        solution = cho_solve(
            cho_factor(system, overwrite_a=True, check_finite=False), self._products, check_finite=False
        )

        fitted = np.ascontiguousarray(solution[_ERAS:])
        weights = fitted * np.where(fitted > 0, np.float32(_POSITIVE_SCALE), np.float32(_NEGATIVE_SCALE))
        return weights, _eras(np.zeros(1))[0] @ solution[:_ERAS] + means @ fitted - means @ weights

    def _relevance(self, means: Array, mean_weight: float) -> Array:
        """Of each feature, around 1: its strongest correlation with a target, squared. The relevant are shrunk less."""
        squares = self._squares.diagonal()[_ERAS:]
        covariances = self._products[_ERAS:] - np.outer(means, self._products[0])
        # The constants keep a rare feature and a rare category from seeming to belong together.
        strongest = (np.square(covariances) / (self._target_squares + 3 * mean_weight)).max(axis=1)
        strongest /= np.maximum(squares - self._squares[0, 0] * means**2, 0) + 0.3 * mean_weight
        usual = squares @ strongest / (squares.sum() + 1e-9)
        return (strongest / (usual + 1e-9) + 0.3) / 1.3


def _eras(ages: Array) -> Array:
    """A constant, and a step for each era that had begun."""
    steps = (ages[:, None] < np.arange(1, _ERAS) / _ERAS) * _ERA_SCALE
    return np.column_stack([np.ones(len(ages)), steps]).astype(np.float32)
