"""Which of a document's proposals to assign."""

import numpy as np
import polars as pl

from .matrices import Array

THRESHOLDS = np.arange(1, 100) / 100
_Z = 1.28  # standard errors: one-sided, at 90%
_IMAGINED_ERRORS = 2  # the blend was fitted on the same proposals, which flatters it when they are few
_LEAST_TO_ASSIGN = 0.1  # F1 always prefers a guess to no answer, which a user does not

_score = pl.col("score")


def likeliest_set() -> pl.Expr:
    """The first so many proposals that give the highest expected F1. Rows are in rank order."""
    expected_f1 = _score.cum_sum() / (pl.col("rank") + _score.sum())
    return (pl.col("rank") <= expected_f1.arg_max() + 1).over("document") & (_score >= _LEAST_TO_ASSIGN)


def consistent(assigned: pl.DataFrame, is_exclusive: Array) -> pl.DataFrame:
    """The category "none of these" is assigned alone, or not at all."""
    marked = assigned.with_columns(exclusive=is_exclusive[assigned["category_id"].to_numpy()])
    return marked.filter(pl.col("exclusive") == pl.col("exclusive").first().over("document")).drop("exclusive")


def precision_floors(chances: Array, truth: Array) -> Array:
    """For each threshold, the precision that held-out proposals above it vouch for: Wilson's lower bound."""
    passed = np.searchsorted(THRESHOLDS, chances, side="right")
    proposed, right = (
        np.bincount(passed, counted, len(THRESHOLDS) + 1)[::-1].cumsum()[::-1][1:] for counted in (None, truth)
    )
    proposed = proposed + _IMAGINED_ERRORS
    spread = _Z * np.sqrt(right * (proposed - right) / proposed + _Z**2 / 4)
    return (right + _Z**2 / 2 - spread) / (proposed + _Z**2)


def thresholds_for(precision: float, floors: Array, mixtures: Array) -> Array:
    """Each document's lowest probability to assign at. Infinite where the precision cannot be held."""
    holds = mixtures @ floors >= precision
    return np.where(holds.any(axis=1), THRESHOLDS[holds.argmax(axis=1)], np.inf)
