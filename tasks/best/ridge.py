"""Ridge regression for all categories at once, from sums that examples can be added to."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ..cores import one_blas_thread
from .matrices import Array, Sparse, add_lower_product, add_product, scale_rows

_PENALTY = 1.7
# Among hundreds of categories, a feature's weight against one is mostly an echo of its weight for another.
_POSITIVE_SCALE, _NEGATIVE_SCALE = 1.2, 0.8
# Steps in time absorb each period's habits of classification, which its words would otherwise be blamed for.
_ERAS = 20
_ERA_SCALE = 0.2
_TARGETS_AT_ONCE = 4_096


class Ridge(NamedTuple):
    """The unknowns are a constant, the eras, and then the features."""

    squares: Array  # XᵀWX, its lower half
    products: Array  # XᵀWY
    target_squares: Array  # the diagonal of YᵀWY

    @classmethod
    def empty(cls, features: int, targets: int) -> "Ridge":
        size = _ERAS + features
        return cls(np.zeros((size, size), np.float32), np.zeros((size, targets), np.float32), np.zeros(targets))

    def add(self, features: Sparse, ages: Array, weights: Array, targets: Sparse) -> None:
        """An age runs from 0, the newest, to 1. A negative weight takes an example out again."""
        rows = hstack([csr_array(_eras(ages)), features], format="csr")
        weighted = scale_rows(rows, weights).T.tocsr()
        add_lower_product(self.squares, weighted, rows.toarray())
        add_product(self.products, weighted, targets)
        self.target_squares[:] += weights @ targets.power(2)

    def with_targets(self, sources: Array) -> "Ridge":
        """Each target takes over the sums of its source. Target 0 has none, whatever rounding has left there."""
        is_real = sources > 0
        return Ridge(
            self.squares, self.products.take(sources, axis=1) * is_real, self.target_squares[sources] * is_real
        )

    def solve(self, examples: int) -> tuple[Array, Array]:
        """Weights (features by targets), and the intercepts for a document of today."""
        from scipy.linalg import cho_factor, cho_solve  # slow to import, and classifying does not need it

        weights, intercepts = np.zeros_like(self.products[_ERAS:]), np.zeros_like(self.products[0])
        if not examples:
            return weights, intercepts
        mean_weight = self.squares[0, 0] / examples
        means = self.squares[_ERAS:, 0] / self.squares[0, 0]
        penalties = np.append(np.ones(_ERAS), self._relevance(means, mean_weight) ** -0.75)
        # A feature that no example has had yet weighs nothing. Among few examples, that spares most of the work.
        features = np.flatnonzero(self.squares.diagonal()[_ERAS:] > 0)
        unknowns = np.append(np.arange(_ERAS), features + _ERAS)
        system = self.squares[np.ix_(unknowns, unknowns)].T  # in the order that LAPACK works in
        system[np.diag_indices_from(system)] += _PENALTY * mean_weight * penalties[unknowns]
        with one_blas_thread():
            factor = cho_factor(system, overwrite_a=True, check_finite=False)

        for span in self._target_spans():
            targets = np.flatnonzero(self.target_squares[span] > 0) + span.start  # likewise those with no example
            solution = cho_solve(factor, self.products.take(targets, axis=1)[unknowns], check_finite=False)
            fitted = solution[_ERAS:]
            damped = fitted * np.where(fitted > 0, np.float32(_POSITIVE_SCALE), np.float32(_NEGATIVE_SCALE))
            weights[np.ix_(features, targets)] = damped
            intercepts[targets] = _eras(np.zeros(1))[0] @ solution[:_ERAS] + means[features] @ (fitted - damped)
        return weights, intercepts

    def _relevance(self, means: Array, mean_weight: float) -> Array:
        """Of each feature, around 1: its strongest correlation with a target, squared. The relevant are shrunk less."""
        squares, strongest = self.squares.diagonal()[_ERAS:], np.zeros_like(means)
        for targets in self._target_spans():
            covariances = self.products[_ERAS:, targets] - np.outer(means, self.products[0, targets])
            # The constants keep a rare feature and a rare category from seeming to belong together.
            spreads = (self.target_squares[targets] + 3 * mean_weight).astype(np.float32)
            strongest = np.maximum(strongest, (np.square(covariances) / spreads).max(axis=1))
        strongest /= np.maximum(squares - self.squares[0, 0] * means**2, 0) + 0.3 * mean_weight
        usual = squares @ strongest / (squares.sum() + 1e-9)
        return (strongest / (usual + 1e-9) + 0.3) / 1.3

    def _target_spans(self) -> list[slice]:
        return [
            slice(start, start + _TARGETS_AT_ONCE) for start in range(0, len(self.target_squares), _TARGETS_AT_ONCE)
        ]


def _eras(ages: Array) -> Array:
    """A constant, and a step for each era that had begun."""
    steps = (ages[:, None] < np.arange(1, _ERAS) / _ERAS) * _ERA_SCALE
    return np.column_stack([np.ones(len(ages)), steps]).astype(np.float32)
