"""From signals to probabilities that hold, also for a document that is thinner than the examples or unlike them.

Each guise gets its own blend, and a new document gets the mixture that fits what it has.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from ..cores import one_blas_thread
from .assignment import THRESHOLDS, precision_floors
from .bags import Bags
from .blend import features, fit_blend
from .guises import Guise, stand_ins, usual_amounts
from .logistic import probability
from .matrices import Array

# A stranger is less familiar than nearly all held-out documents were, within bounds that hold for any lake.
_STRANGE_SHARE = 0.03
_NEVER_FAMILIAR, _ALWAYS_FAMILIAR = 0.03, 0.15
_DOUBT = 4  # the log-odds that a stranger loses for each unit of log familiarity that it falls short
_MOST_DOUBT = 6


class Calibration(NamedTuple):
    """All but the last are by guise first."""

    blends: Array  # by features
    precision_floors: Array  # by thresholds
    least_familiarity: Array
    usual_amounts: Array

    def doubts(self, pairs: pl.DataFrame, mixtures: Array) -> Array:
        """In log-odds. A category with no example rests on the manual, which a stranger may well be about."""
        shortfall = np.log((mixtures @ self.least_familiarity + 0.01) / (pairs["familiarity"].to_numpy() + 0.01))
        return np.clip(_DOUBT * shortfall, 0, _MOST_DOUBT) * np.where(pairs["examples"].to_numpy() > 0, 1, 0.5)


def calibrate(held_out: dict[Guise, pl.DataFrame], examples: Bags, without: set[str]) -> Calibration:
    guises = stand_ins(examples)
    with one_blas_thread():
        fitted = {
            guise: _fit(held_out[guise.rehearsed_as], without if guise.has_applicant else without | {"applicant"})
            for guise in set(guises)
        }
    by_guise = zip(*(fitted[guise] for guise in guises), strict=True)
    return Calibration._make([*map(np.array, by_guise), usual_amounts(examples)])


def _fit(held_out: pl.DataFrame, without: set[str]) -> tuple[Array, Array, float]:
    blend = fit_blend(held_out, without)
    if held_out.is_empty():
        return blend, np.zeros(len(THRESHOLDS)), 0
    real = held_out.filter("is_real")
    floors = precision_floors(probability(features(real) @ blend.astype(np.float32)), real["is_true"].to_numpy())
    familiarities = real.filter(pl.col("document").is_first_distinct())["familiarity"].to_numpy()
    least_familiarity = np.quantile(familiarities, _STRANGE_SHARE).clip(_NEVER_FAMILIAR, _ALWAYS_FAMILIAR)
    return blend, floors, least_familiarity
