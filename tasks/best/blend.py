"""The blend: a logistic regression from the experts' signals to the log-odds that a category is right."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import polars as pl

from .matrices import Array


class Feature(NamedTuple):
    part: str  # what an ablation leaves it out with
    prior: float  # its weight until held-out documents say otherwise
    value: pl.Expr


CONSTANT = 10  # the first feature. It is large, so that the prior hardly holds the intercept.

_ridge, _share, _association = pl.col("ridge"), pl.col("recent_share") + 3e-4, pl.col("association")
_rarity = 1 / (pl.col("examples") + 1).sqrt()
# A fall is a code going out of use, but a sudden rise is more often one applicant's batch of filings.
_trend = ((pl.col("latest_share") + 0.003) / (pl.col("overall_share") + 0.003)).log()


def _log_like(signal: pl.Expr) -> pl.Expr:
    """A regression's estimate of a share, on about the scale of log-odds. Unlike a log, it takes zero and less."""
    return (signal / 0.03).arcsinh()


# No feature reads two of the signals that keywords add to, which is what lets reasons split the log-odds exactly.
FEATURES = (
    Feature("", -0.3, pl.repeat(CONSTANT, pl.len())),
    Feature("", 0.3, _share.log()),
    Feature("", -1, _rarity),
    Feature("", 0, pl.col("examples").log1p() / 2),
    Feature("", 0.3, 5 * pl.col("title_match")),
    Feature("", 0.2, 5 * pl.col("scope_match")),
    Feature("", 0.6, 3 * pl.col("scope_match").sqrt() * _rarity),
    Feature("", 0.3, 10 * pl.col("branch_match") * _rarity),
    Feature("", 0.4, 15 * pl.col("upper_match") * _rarity),
    Feature("", 0.15, pl.col("children").log1p() * _rarity),
    Feature("recency", -0.3, _trend.clip(lower_bound=0)),
    Feature("recency", 0.6, _trend.clip(upper_bound=0)),
    Feature("regression", 0.6, 3 * _ridge),
    Feature("regression", 0.3, _log_like(_ridge)),
    Feature("regression", 0.3, (3 * _ridge / _share.sqrt()).arcsinh()),
    Feature("regression", 0.3, 2 * _ridge / (pl.col("strongest") + 0.05)),
    Feature("regression", -0.4, 3 * pl.col("strongest")),
    Feature("regression", -0.4, 3 * pl.col("strongest") * _rarity),
    Feature("associations", 0, _association),
    Feature("associations", 0.3, (_association + 0.1).log()),
    Feature("hierarchy", 0.25, _log_like(pl.col("branch"))),
    Feature("hierarchy", 0.25, _log_like(pl.col("upper"))),
    Feature("hierarchy", -0.1, _log_like(pl.col("upper")) * _rarity),
    Feature("hierarchy", -0.15, pl.col("branch_size").log() / 2),
    Feature("neighbours", 0.2, 3 * pl.col("neighbours").sqrt()),
    Feature("neighbours", 0.1, 3 * pl.col("neighbours")),
    Feature("applicant", 0.3, 3 * pl.col("applicant").sqrt()),
)
_PRIOR_STRENGTH = 10
_CALIBRATION_STRENGTH = 1
# As shares of all the examples.
_BLEND_HALF_LIFE = 0.3
_CALIBRATION_HALF_LIFE = 0.15


def features(pairs: pl.DataFrame) -> Array:
    values = (feature.value.cast(pl.Float64).alias(str(place)) for place, feature in enumerate(FEATURES))
    return pairs.select(values).to_numpy()


def probability(log_odds: Array) -> Array:
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_blend(held_out: pl.DataFrame, without: Collection[str]) -> Array:
    """A weight for each feature. `held_out` comes from rehearsals."""
    is_used = np.array([feature.part not in without for feature in FEATURES])
    weights = np.array([feature.prior for feature in FEATURES], float) * is_used
    if held_out.is_empty():
        return weights
    values = features(held_out) * is_used
    truth, ages, counts = (held_out[name].to_numpy() for name in ("is_true", "age", "weight"))

    # A ranking is judged document by document, so one with many categories must not outweigh the others.
    emphasis = counts * 0.5 ** (ages / _BLEND_HALF_LIFE) * held_out["true_categories"].to_numpy() ** -0.75
    weights = _fit(values, truth, emphasis, weights, _PRIOR_STRENGTH)

    # That emphasis, and the prior, skew the probabilities. A slope and an intercept put them right.
    blended = np.column_stack([values @ weights, values[:, 0]])
    recency = counts * 0.5 ** (ages / _CALIBRATION_HALF_LIFE)
    slope, intercept = _fit(blended, truth, recency, np.array([1.0, 0.0]), _CALIBRATION_STRENGTH)
    weights *= max(slope, 0.1)  # a handful of documents must not turn the ranking over
    weights[0] += intercept
    return weights


def _fit(values: Array, truth: Array, emphasis: Array, prior: Array, strength: float) -> Array:
    """Logistic regression, with a Gaussian prior around `prior`."""
    from scipy.optimize import minimize  # slow to import, and classifying does not need it

    emphasis = emphasis / emphasis.mean()
    rough = values.astype(np.float32)  # enough for the curvature, which only steers

    def loss_and_slope(weights: Array) -> tuple[float, Array]:
        log_odds, drift = values @ weights, weights - prior
        softplus = np.logaddexp(0, log_odds)
        loss = emphasis @ (softplus - truth * log_odds) + strength / 2 * drift @ drift
        return float(loss), (emphasis * (np.exp(log_odds - softplus) - truth)) @ values + strength * drift

    def curvature(weights: Array) -> Array:
        chances = probability(values @ weights)
        scaled = rough * np.sqrt(emphasis * chances * (1 - chances)).astype(np.float32)[:, None]
        return scaled.T @ scaled + strength * np.eye(len(weights))

    return minimize(loss_and_slope, prior, jac=True, hess=curvature, method="trust-exact", options={"gtol": 1e-2}).x
