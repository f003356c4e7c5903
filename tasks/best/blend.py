"""The blend: a logistic regression from the experts' signals to the log-odds that a category is right."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from .logistic import fit_logistic
from .matrices import Array


class Feature(NamedTuple):
    part: str  # what an ablation leaves it out with
    prior: float  # its weight until held-out documents say otherwise
    value: pl.Expr  # scaled to vary by about 1, so that one strength of prior suits all


_INTERCEPT_SCALE = 10  # the first feature. It is large, so that the prior hardly holds the intercept.

_ridge, _share, _association = pl.col("ridge"), pl.col("recent_share") + 3e-4, pl.col("association")
_rarity = 1 / (pl.col("examples") + 1).sqrt()
# A fall is a code going out of use, but a sudden rise is more often one applicant's batch of filings.
_trend = ((pl.col("latest_share") + 0.003) / (pl.col("overall_share") + 0.003)).log()
# How large a match is depends on how wordy the manual is. How near it comes to the document's best does not.
_relative_scope = pl.col("scope_match") / pl.col("best_scope")


def _log_like(signal: pl.Expr) -> pl.Expr:
    """A regression's estimate of a share, on about the scale of log-odds. Unlike a log, it takes zero and less."""
    return (signal / 0.03).arcsinh()


# No feature reads two of the signals that reasons name, which is what lets those split the log-odds exactly.
FEATURES = (
    Feature("base", -0.33, pl.repeat(_INTERCEPT_SCALE, pl.len())),
    Feature("base", 0.3, _share.log()),
    Feature("base", -1, _rarity),
    Feature("base", 0, pl.col("examples").log1p() / 2),
    Feature("base", -0.5, 3 * pl.col("familiarity").sqrt() * _rarity),
    Feature("manual", 0.3, 5 * pl.col("title_match")),
    Feature("manual", 0.2, 5 * pl.col("scope_match")),
    Feature("manual", 0.6, 3 * pl.col("scope_match").sqrt() * _rarity),
    Feature("manual", 0.6, 3 * _relative_scope**2),
    Feature("manual", 0.6, 2 * _relative_scope * _rarity),
    Feature("manual", 0.3, 10 * pl.col("branch_match") * _rarity**2),
    Feature("manual", 0.4, 15 * pl.col("upper_match") * _rarity**2),
    Feature("recency", -0.3, _trend.clip(lower_bound=0)),
    Feature("recency", 0.6, _trend.clip(upper_bound=0)),
    Feature("regression", 0.6, 3 * _ridge),
    Feature("regression", 0.3, _log_like(_ridge)),
    Feature("regression", 0.3, (3 * _ridge / _share.sqrt()).arcsinh()),
    Feature("regression", 0.3, 2 * _ridge / (pl.col("best_ridge") + 0.05)),
    Feature("regression", -0.4, 3 * pl.col("best_ridge")),
    Feature("regression", -0.4, 3 * pl.col("best_ridge") * _rarity),
    Feature("associations", 0, _association),
    Feature("associations", 0.3, (_association + 0.1).log()),
    Feature("hierarchy", 0.25, _log_like(pl.col("branch"))),
    Feature("hierarchy", 0.25, _log_like(pl.col("upper"))),
    Feature("hierarchy", -0.1, _log_like(pl.col("upper")) * _rarity),
    Feature("hierarchy", -0.15, pl.col("branch_size").log() / 2),
    Feature("applicant", 0.3, 3 * pl.col("applicant").sqrt()),
)
_PRIOR_STRENGTH = 25
_CALIBRATION_STRENGTH = 1
# A handful of documents must neither turn the ranking over, nor make every hint a certainty for being all right.
_SLOPES = 0.1, 1.5
# As shares of all the examples.
_BLEND_HALF_LIFE = 0.3
_CALIBRATION_HALF_LIFE = 0.15


def features(pairs: pl.DataFrame, places: Iterable[int] = range(len(FEATURES))) -> Array:
    return pairs.select(FEATURES[place].value.cast(pl.Float32).alias(str(place)) for place in places).to_numpy()


def fit_blend(held_out: pl.DataFrame, without: Collection[str]) -> Array:
    """A weight for each feature. `held_out` comes from rehearsals."""
    is_used = np.array([feature.part not in without for feature in FEATURES])
    prior = np.array([feature.prior for feature in FEATURES]) * is_used
    if held_out.is_empty():
        return prior
    values = np.require(features(held_out), requirements="W")
    values[:, ~is_used] = 0
    truth, ages, emphasis = (held_out[name].to_numpy() for name in ("is_true", "age", "emphasis"))

    # A ranking is judged document by document, so one with many categories must not outweigh the others.
    by_document = 0.5 ** (ages / _BLEND_HALF_LIFE) * held_out["true_categories"].to_numpy() ** -0.75
    # Matching the manual never counts against a category, whatever a few examples suggest.
    lowest = np.array([0 if feature.part == "manual" else -np.inf for feature in FEATURES])
    weights = fit_logistic(values, truth, emphasis * by_document, prior, _PRIOR_STRENGTH, (lowest, np.inf))

    # That emphasis, and the prior, skew the probabilities. A slope and an intercept put them right.
    blended = np.column_stack([values @ weights.astype(np.float32), values[:, 0]])
    recency = 0.5 ** (ages / _CALIBRATION_HALF_LIFE)
    unchanged, (lowest, highest) = np.array([1.0, 0]), np.column_stack([_SLOPES, (-np.inf, np.inf)])
    slope, intercept = fit_logistic(
        blended, truth, emphasis * recency, unchanged, _CALIBRATION_STRENGTH, (lowest, highest)
    )
    weights = slope * weights
    weights[0] += intercept
    return weights
