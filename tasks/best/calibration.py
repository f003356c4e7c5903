"""Probabilities that hold for a document with less in it than the examples had.

The held-out documents are scored in several guises: whole and with their title alone, and with and without their codes
where codes count. Each guise gets its own blend, and a new document gets the mixture that fits what it has.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import polars as pl

from .assignment import THRESHOLDS, precision_floors
from .bags import Bags
from .blend import features, fit_blend, probability
from .matrices import Array


class Guise(NamedTuple):
    has_body: bool
    has_codes: bool

    def of(self, bags: Bags) -> Bags:
        bags = bags if self.has_body else bags.title_alone()
        return bags if self.has_codes else bags.without("codes")


GUISES = [Guise(has_body, has_codes) for has_body in (True, False) for has_codes in (True, False)]


class Calibration(NamedTuple):
    blends: Array  # guises by features
    precision_floors: Array  # guises by thresholds
    usual_terms: Array  # of a title, and of a whole text

    def mixtures(self, bags: Bags) -> Array:
        """Documents by guises, with rows that sum to 1."""
        body = np.interp(np.log1p(bags.text_terms()), np.log1p(self.usual_terms), [0, 1])
        codes = np.diff(bags.codes.indptr) > 0
        return np.column_stack(
            [np.where(guise.has_body, body, 1 - body) * (codes == guise.has_codes) for guise in GUISES]
        )


def distinct_guises(examples: Bags) -> dict[Guise, Guise]:
    """For each guise, the one that stands for it: what the examples never had cannot be taken from them."""
    has_body, has_codes = bool(examples.body.nnz), bool(examples.codes.nnz)
    return {guise: Guise(guise.has_body and has_body, guise.has_codes and has_codes) for guise in GUISES}


def calibrate(held_out: dict[Guise, pl.DataFrame], examples: Bags, without: Collection[str]) -> Calibration:
    blends, floors = {}, {}
    for guise, pairs in held_out.items():
        blends[guise] = fit_blend(pairs, without)
        floors[guise] = np.zeros(len(THRESHOLDS))
        if len(pairs):
            real = pairs.filter("is_real")
            floors[guise] = precision_floors(probability(features(real) @ blends[guise]), real["is_true"].to_numpy())
    stand_ins = distinct_guises(examples).values()
    # Most whole texts should count as whole, hence the lower quartile.
    title, whole = (
        np.quantile(bags.text_terms(), share) if examples.size else 0
        for bags, share in ((examples.title_alone(), 0.5), (examples, 0.25))
    )
    return Calibration(
        np.array([blends[guise] for guise in stand_ins]),
        np.array([floors[guise] for guise in stand_ins]),
        np.array([title, max(whole, title + 1)]),
    )
