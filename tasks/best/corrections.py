"""Each category's own correction to the blend: a slope and an offset on its log-odds.

One blend serves all categories, but the large ones have enough held-out examples to show how they differ.
"""

import numpy as np
import polars as pl

from .logistic import probability
from .matrices import Array

_STRENGTH = 25  # of the pull towards no correction
_HALF_LIFE = 0.1  # as a share of all the examples
_PIVOT, _SPAN = -2.5, 2  # the log-odds that a slope turns around, and how far from there it counts like an offset
_NEWTON_STEPS = 4


def no_corrections(categories: int) -> Array:
    return np.tile(np.array([1, 0], np.float32), (categories, 1))


def fit_corrections(held_out: pl.DataFrame, log_odds: Array, categories: int) -> Array:
    """Categories by (slope, offset): a small logistic regression for each, all solved together."""
    truth, ages = held_out["is_true"].to_numpy(), held_out["age"].to_numpy()
    seen, owners = np.unique(held_out["category_id"].to_numpy(), return_inverse=True)
    recency = 0.5 ** ((ages - ages.min()) / _HALF_LIFE)
    inputs = np.array([(log_odds - _PIVOT) / _SPAN, np.ones(len(log_odds))])

    def by_category(rows: Array) -> Array:
        return np.column_stack([np.bincount(owners, recency * row) for row in rows])

    weights = np.zeros((len(seen), 2))
    for _ in range(_NEWTON_STEPS):
        chances = probability(log_odds + (inputs * weights[owners].T).sum(axis=0))
        slope = by_category(inputs * (truth - chances)) - _STRENGTH * weights
        curvature = by_category((inputs[:, None] * inputs * chances * (1 - chances)).reshape(4, -1)).reshape(-1, 2, 2)
        weights += np.linalg.solve(curvature + _STRENGTH * np.eye(2), slope[..., None])[..., 0]
    corrections = no_corrections(categories)
    corrections[seen] += weights @ np.array([[1, -_PIVOT], [0, _SPAN]]) / _SPAN
    return corrections
