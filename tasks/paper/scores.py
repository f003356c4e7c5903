"""The paper's score: S(i) = Σ W(j) √share(i, j), over the document's keywords j."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..knowledge.versions import Settings
from ..lake.views import Database, count, define
from ..scoring.ranking import RANKED, Scores, best
from ..scoring.sample import Sample

_CELLS_AT_ONCE = 4_000_000
_DENSE_FROM = 1 / 12  # the share of categories with a keyword, from which a dense row is the quicker to add


class Knowledge:
    """One level's knowledge as a matrix, from rows of (keyword_id, category_id, share)."""

    def __init__(self, shares: pl.DataFrame, keywords: int, categories: int) -> None:
        rows, columns = shares["keyword_id"].to_numpy(), shares["category_id"].to_numpy()
        roots = np.sqrt(shares["share"].to_numpy())
        is_common = np.bincount(rows, minlength=keywords) > _DENSE_FROM * categories
        dense, sparse = np.flatnonzero(is_common[rows]), np.flatnonzero(~is_common[rows])
        self.categories = categories
        self._common = np.flatnonzero(is_common)
        self._dense = np.zeros((len(self._common), categories), np.float32)
        self._dense[(is_common.cumsum() - 1)[rows[dense]], columns[dense]] = roots[dense]
        self._sparse = csr_array((roots[sparse], (rows[sparse], columns[sparse])), shape=(keywords, categories))

    def scores(self, weights: csr_array) -> Scores:
        return weights[:, self._common] @ self._dense + csr_array(weights @ self._sparse).toarray()


class Scorer(NamedTuple):
    weights: csr_array  # documents by keywords
    upper_ids: np.ndarray  # of each detailed category
    knowledge: Callable[[str], Knowledge]  # by level
    settings: Settings

    def rank(self, level: str, top: int) -> pl.DataFrame:
        knowledge = self.knowledge(level)
        step = max(1, _CELLS_AT_ONCE // knowledge.categories)
        rankings = [pl.DataFrame(schema=RANKED)]
        for start in range(0, len(self.weights.indptr) - 1, step):
            weights = self.weights[start : start + step]
            scores = knowledge.scores(weights)
            if level == "detailed" and self.settings["staging"] != "none":
                scores *= self._staging(self.knowledge("upper").scores(weights)).take(self.upper_ids, axis=1)
            rankings.append(best(scores, top).with_columns(pl.col("document") + start))
        return pl.concat(rankings).with_columns(level=pl.lit(level))

    def assigned(self, precision: float | None) -> pl.DataFrame:
        """The first proposal. Scores that are not probabilities allow no more, and hold no precision."""
        return self.rank("detailed", 1)

    def _staging(self, upper_scores: Scores) -> Scores:
        """What each upper category multiplies its detailed scores by."""
        if self.settings["staging"] == "weighted":
            totals = upper_scores.sum(axis=1, keepdims=True)
            return np.divide(upper_scores, totals, out=np.zeros_like(upper_scores), where=totals > 0)
        kept = best(upper_scores, int(self.settings["keep"] or 0))
        factors = np.zeros_like(upper_scores)
        factors[kept["document"].to_numpy(), kept["category_id"].to_numpy()] = 1
        return factors


def define_keywords(db: Database, sample: Sample) -> None:
    query = "select document, keyword, weight from sampled join stored_keywords using (text_id)"
    define(db.register("sampled", sample), "document_keywords", query)


def weight_matrix(db: Database, documents: int) -> csr_array:
    """The connection's `document_keywords`, by its `vocabulary`."""
    query = (
        "select document, keyword_id, weight::float as weight from document_keywords join vocabulary using (keyword)"
    )
    cells = db.sql(query).fetchnumpy()
    shape = (documents, count(db, "vocabulary"))
    return csr_array((cells["weight"], (cells["document"], cells["keyword_id"])), shape=shape)
