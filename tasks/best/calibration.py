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
from .blend import CONSTANT, features, fit_blend, probability
from .corrections import fit_corrections, no_corrections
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
    corrections: Array  # guises by categories by (slope, offset)
    precision_floors: Array  # guises by thresholds
    usual_terms: Array  # of a title, and of a whole text

    def mixtures(self, bags: Bags) -> Array:
        """Documents by guises, with rows that sum to 1."""
        body = np.interp(np.log1p(bags.text_terms()), np.log1p(self.usual_terms), [0, 1])
        codes = np.diff(bags.codes.indptr) > 0
        return np.column_stack(
            [np.where(guise.has_body, body, 1 - body) * (codes == guise.has_codes) for guise in GUISES]
        )

    def weights(self, mixtures: Array, categories: Array) -> Array:
        """Pairs by features, given each pair's mixture and category."""
        slopes, offsets = np.einsum("pg,gpi->ip", mixtures, self.corrections[:, categories])
        weights = mixtures @ self.blends * slopes[:, None]
        weights[:, 0] += offsets / CONSTANT
        return weights


def distinct_guises(examples: Bags) -> dict[Guise, Guise]:
    """For each guise, the one that stands for it: what the examples never had cannot be taken from them."""
    has_body, has_codes = bool(examples.body.nnz), bool(examples.codes.nnz)
    return {guise: Guise(guise.has_body and has_body, guise.has_codes and has_codes) for guise in GUISES}


def calibrate(
    held_out: dict[Guise, pl.DataFrame], examples: Bags, categories: int, without: Collection[str]
) -> Calibration:
    fitted = {guise: _fit_guise(pairs, categories, without) for guise, pairs in held_out.items()}
    blends, corrections, floors = zip(*(fitted[guise] for guise in distinct_guises(examples).values()), strict=True)
    # Most whole texts should count as whole, hence the lower quartile.
    title, whole = (
        np.quantile(bags.text_terms(), share) if examples.size else 0
        for bags, share in ((examples.title_alone(), 0.5), (examples, 0.25))
    )
    return Calibration(*map(np.array, (blends, corrections, floors, [title, max(whole, title + 1)])))


def _fit_guise(held_out: pl.DataFrame, categories: int, without: Collection[str]) -> tuple[Array, Array, Array]:
    blend, corrections = fit_blend(held_out, without), no_corrections(categories)
    if held_out.is_empty():
        return blend, corrections, np.zeros(len(THRESHOLDS))
    real = held_out.filter("is_real")
    log_odds = features(real) @ blend
    if "corrections" not in without:
        corrections = fit_corrections(real, log_odds, categories)
    slopes, offsets = corrections[real["category_id"].to_numpy()].T
    return blend, corrections, precision_floors(probability(slopes * log_odds + offsets), real["is_true"].to_numpy())
