"""The guises in which held-out documents teach the blend: whole, and lacking what an export may lack."""

from itertools import product
from typing import NamedTuple

import numpy as np

from .bags import Bags
from .matrices import Array


class Guise(NamedTuple):
    has_body: bool
    has_codes: bool
    has_applicant: bool

    def of(self, bags: Bags) -> Bags:
        """The applicant stays. It feeds one signal, which the blend can leave out by itself."""
        bags = bags if self.has_body else bags.title_alone()
        return bags if self.has_codes else bags.without_codes()

    @property
    def rehearsed_as(self) -> "Guise":
        return self._replace(has_applicant=True)


GUISES = [Guise(*has) for has in product((True, False), repeat=len(Guise._fields))]


def stand_ins(examples: Bags) -> list[Guise]:
    """For each guise, the one that stands for it: what the examples never had cannot be taken from them."""
    had = [bool(counts.nnz) for counts in (examples.body, examples.codes, examples.applicants)]
    return [Guise(*np.logical_and(guise, had).tolist()) for guise in GUISES]


def usual_amounts(examples: Bags) -> Array:
    """For text, codes and applicant: how many terms a document has that lacks it, and one that has it in full."""

    def usual(amounts: Array, share: float) -> float:
        return float(np.quantile(amounts[amounts > 0], share)) if amounts.any() else 0

    text, codes, _ = _amounts(examples)
    title = usual(np.diff(examples.title.indptr), 0.5)
    # Most documents like the examples should count as having it in full, hence the lower quartile.
    whole = usual(text * (np.diff(examples.body.indptr) > 0), 0.25)
    return np.array([[title, max(whole, title + 1)], [0, max(usual(codes, 0.25), 1)], [0, 1]])


def mixtures(bags: Bags, usual: Array) -> Array:
    """Documents by guises, with rows that sum to 1."""
    text, *others = _amounts(bags)
    # A text says more with the logarithm of its length.
    shares = [np.interp(np.log1p(text), np.log1p(usual[0]), [0, 1])]
    shares += [np.interp(amounts, span, [0, 1]) for amounts, span in zip(others, usual[1:], strict=True)]
    has = np.column_stack(shares)[:, None]
    return np.where(np.array(GUISES), has, 1 - has).prod(axis=2)


def _amounts(bags: Bags) -> list[Array]:
    return [bags.text_terms(), np.diff(bags.codes.indptr), np.diff(bags.applicants.indptr)]
