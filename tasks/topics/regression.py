"""Kernel ridge regression from a few judgements, with a likeness that stresses what marks the relevant documents."""

from typing import NamedTuple

import numpy as np

from ..best.chunks import in_chunks
from ..best.matrices import Array, Sparse, column_moments, dense_product, scale_columns

_PENALTY, _PENALTY_FOR_EACH = 3, 0.01  # judgement. Those that come later are mostly the hard ones.
_USUAL_SHARE, _INTERCEPT_VARIANCE = 0.05, 0.25  # the prior: most of a search is noise
_TEXT_FLOOR, _TEXT_POWER = 0.15, 0.8
_ABSENCE_WEIGHT = 0.25  # a topic shows in what its documents say, far more than in what they lack
_CATEGORIES_WEIGHT = 0.15  # against 1 for the text
_CATEGORY_FLOOR, _CATEGORY_POWER = 2, 0.8
# The same words say more where the two documents are of one field, or of one applicant.
_FIELD_GAIN, _USUAL_FIELD_LIKENESS = 0.7, 0.6
_APPLICANT_GAIN = 0.3
_TINY = 1e-9


class Evidence(NamedTuple):
    """Each has a row for a document."""

    text: Sparse
    categories: Array
    applicants: Sparse

    def rows(self, chosen: Array | slice) -> "Evidence":
        return Evidence(*(part[chosen] for part in self))


class Usual(NamedTuple):
    """What the documents at hand are like, judged or not."""

    text_shares: Array
    text_means: Array
    text_variances: Array
    category_means: Array
    category_variances: Array

    @classmethod
    def of(cls, evidence: Evidence) -> "Usual":
        text, categories, _ = evidence
        shares, means, squares = column_moments(text)
        return cls(shares, means, squares - means**2, categories.mean(axis=0), categories.var(axis=0))


class Regression:
    """Relevant documents are taught to score one more than noise."""

    def __init__(self, usual: Usual, known: Evidence, relevant: Array) -> None:
        self._usual, self._known = usual, known
        self._text_emphasis = _text_emphasis(usual, known.text[relevant])
        self._category_emphasis = _category_emphasis(usual, known.categories[relevant])
        self._postings = scale_columns(known.text, self._text_emphasis).T.tocsr()
        self._by_applicant = known.applicants.T.tocsr()
        self._centre = usual.text_means * self._text_emphasis
        self._offsets = known.text @ self._centre - usual.text_means @ self._centre
        self._categories = self.categories_of(known)
        system = self._likeness(known).astype(float) + _INTERCEPT_VARIANCE
        system[np.diag_indices_from(system)] += _PENALTY + _PENALTY_FOR_EACH * len(relevant)
        self._duals = np.linalg.solve(system, relevant - _USUAL_SHARE).astype(np.float32)

    def scores(self, evidence: Evidence) -> Array:
        def score(start: int, stop: int) -> Array:
            return (self._likeness(evidence.rows(slice(start, stop))) + _INTERCEPT_VARIANCE) @ self._duals

        return np.concatenate(in_chunks(score, len(evidence.categories), len(self._duals)))

    def text_weights(self) -> Array:
        """By column, but for the gains that depend on the document."""
        return self._postings @ self._duals - self._centre * self._duals.sum()

    def category_weights(self) -> Array:
        """For the columns of `categories_of`."""
        return self._duals @ self._categories

    def categories_of(self, evidence: Evidence) -> Array:
        return (evidence.categories - self._usual.category_means) * np.sqrt(self._category_emphasis)

    def _likeness(self, evidence: Evidence) -> Array:
        """These documents by the known ones."""
        categories = self.categories_of(evidence)
        by_text = dense_product(evidence.text, self._postings)
        by_name = np.square(dense_product(evidence.applicants, self._by_applicant))
        likeness = by_text * (1 + _APPLICANT_GAIN * by_name) - (evidence.text @ self._centre)[:, None] - self._offsets
        if not categories.size:
            return likeness
        by_category = categories @ self._categories.T
        lengths = np.outer(*(np.linalg.norm(side, axis=1) for side in (categories, self._categories))) + _TINY
        return likeness * np.exp(_FIELD_GAIN * (by_category / lengths - _USUAL_FIELD_LIKENESS)) + by_category


def _text_emphasis(usual: Usual, relevant: Sparse) -> Array:
    """Grows with a column's log odds ratio, between the relevant documents and all."""
    size, shares = relevant.shape[0], usual.text_shares
    uses = np.bincount(relevant.indices, minlength=len(shares)).astype(np.float32)
    with_it = (uses + shares + 0.5) / ((size + 1) * shares + 0.5)
    without = (size - uses + 1.5 - shares) / ((size + 1) * (1 - shares) + 0.5)
    log_odds_ratio = np.log(with_it / without)
    emphasis = (_TEXT_FLOOR + log_odds_ratio**2) ** _TEXT_POWER
    emphasis[log_odds_ratio < 0] *= _ABSENCE_WEIGHT
    return _with_variance(1, emphasis, usual.text_variances)


def _category_emphasis(usual: Usual, relevant: Array) -> Array:
    """Grows with the standard errors by which the relevant documents' mean stands off."""
    excess = (relevant - usual.category_means).sum(axis=0)
    squared_errors = excess**2 / (len(relevant) * usual.category_variances + _TINY)
    emphasis = (_CATEGORY_FLOOR + squared_errors) ** _CATEGORY_POWER
    return _with_variance(_CATEGORIES_WEIGHT, emphasis, usual.category_variances)


def _with_variance(total: float, emphasis: Array, variances: Array) -> Array:
    """Scaled so that the emphasised columns have this variance in all."""
    return (emphasis * total / (emphasis @ variances + 1e-4)).astype(np.float32)
