"""Goes through the examples from the oldest, and gives the experts as they would have been at any point."""

import numpy as np
import polars as pl

from ...sql import model
from ..knowledge.corpus import Corpus
from ..lake.views import fetch
from ..schemes import BRANCH_PATTERN
from .bags import Bags
from .experts import Experts
from .manual import manual_vectors
from .matrices import Array, Sparse, from_cells, heaviest, row_of_each_value, scale_rows
from .ridge import Ridge
from .space import Encoder

# Half-lives, as shares of all the examples. Which codes are in use changes faster than what their words mean.
_WEIGHT_HALF_LIFE = 0.5
_SHARE_HALF_LIFE = 0.25
_LATEST_HALF_LIFE = 0.04
_DAYS_TO_GROW_OLD = 3 * 365  # a shorter history ages in proportion: little is revised within months
_EXAMPLES_PER_TERM = 100  # bounds the search for neighbours, whatever the size of the lake
_ROWS_AT_ONCE = 20_000


class History:
    """Examples are numbered from the newest, so a point in time is the number of the newest one learned."""

    def __init__(self, corpus: Corpus, bags: Bags, encoder: Encoder, *, use_recency: bool) -> None:
        self._db = db = corpus.db
        self._bags, self._encoder = bags, encoder
        self._tree = tree = fetch(db, model("best/tree"), branch_pattern=BRANCH_PATTERN)
        truth = fetch(db, "select document, category_id from truth where level = 'detailed'")
        self.truth = from_cells(truth["document"], truth["category_id"], 1, (bags.size, len(tree)))
        # A document with twenty codes says less about each than a document with one.
        emphasis = 1 / np.sqrt(np.maximum(self.truth.sum(axis=1), 1))
        self._labels = scale_rows(self.truth, emphasis)
        branch_ids, upper_ids = tree["branch_id"].to_numpy(), tree["upper_id"].to_numpy()
        targets, self._ridge_columns = _targets(self.truth, branch_ids, upper_ids)
        self._targets = scale_rows(targets, emphasis)

        oldest = min(corpus.days_spanned / _DAYS_TO_GROW_OLD, 1) if use_recency else 0
        self._ages = np.linspace(0, oldest, bags.size, endpoint=False)
        self._weights = (0.5 ** (self._ages / _WEIGHT_HALF_LIFE)).astype(np.float32)
        self._ridge = Ridge(encoder.projection.shape[1], targets.shape[1])
        self._terms = len(encoder.terms) + 1  # with the id that stands for unknown ones
        self._postings = from_cells([], [], [], (self._terms, bags.size))
        self._manual, self._manual_columns = manual_vectors(db, branch_ids, upper_ids, self._terms)
        self._newest = bags.size

        present = bags.title + bags.body + bags.codes
        example_terms = pl.DataFrame({"document": row_of_each_value(present), "keyword_id": present.indices})
        db.register("example_terms", example_terms)

    def experts_at(self, newest: int) -> Experts:
        """Time only goes forward: `newest` must not rise from one call to the next."""
        while self._newest > newest:
            self._add(max(newest, self._newest - _ROWS_AT_ONCE))
        examples = self.truth[newest:].sum(axis=0)
        is_known = (examples > 0) | self._tree["is_listed"].to_numpy()
        branches = self._tree["branch_id"].to_numpy()
        keyword_ids, category_ids, weights = fetch(self._db, model("best/associations"), newest=newest)
        ridge, intercepts = self._ridge.solve()
        return Experts(
            ridge=ridge,
            intercepts=intercepts,
            ridge_columns=self._ridge_columns,
            association=from_cells(keyword_ids, category_ids, weights, (self._terms, len(examples))),
            manual=self._manual,
            manual_columns=self._manual_columns,
            postings=self._postings,
            labels=self._labels,
            example_weights=self._weights,
            examples=examples,
            recent_share=self._shares(newest, _SHARE_HALF_LIFE),
            latest_share=self._shares(newest, _LATEST_HALF_LIFE),
            overall_share=self._shares(newest, _WEIGHT_HALF_LIFE),
            branch_size=np.bincount(branches, is_known)[branches].astype(np.float32),
            is_known=is_known,
            is_exclusive=self._tree["is_exclusive"].to_numpy(),
            upper_ids=self._tree["upper_id"].to_numpy(),
        )

    def _shares(self, newest: int, half_life: float) -> Array:
        """Of the examples, by category. Each has a third of an example to start with, so that none is impossible."""
        recency = 0.5 ** (self._ages[newest:] / half_life)
        recency /= recency.mean() if len(recency) else 1
        return ((recency @ self._labels[newest:] + 0.3) / (len(recency) + 1)).astype(np.float32)

    def _add(self, newest: int) -> None:
        span = slice(newest, self._newest)
        vectors = self._encoder.encode(self._bags.rows(newest, self._newest))
        self._ridge.add(vectors.features, self._ages[span], self._weights[span], self._targets[span])
        terms = self._encoder.by_id(vectors.text + vectors.applicants).tocoo()
        postings = self._postings + from_cells(terms.col, terms.row + newest, terms.data, self._postings.shape)
        preference = postings.data * self._weights[postings.indices] ** 0.3
        self._postings = heaviest(postings, _EXAMPLES_PER_TERM, by=preference)
        self._newest = newest


def _targets(truth: Sparse, *groupings: Array) -> tuple[Sparse, Array]:
    """What the regression learns, by example, and each category's target at each level: its own, then its groups'.

    Target 0 is always false, and stands for whatever has no example. A group of one shares its member's target.
    """
    used = np.unique(truth.indices)
    own = np.zeros(truth.shape[1], np.int32)
    own[used] = np.arange(1, len(used) + 1)
    columns, width = [own], len(used) + 1
    for groups in groupings:
        by_group = np.zeros(groups.max() + 1, np.int32)
        by_group[groups[used]] = own[used]
        several = np.flatnonzero(np.bincount(groups[used]) > 1)
        by_group[several] = width + np.arange(len(several))
        columns.append(by_group[groups])
        width += len(several)
    levels = np.array(columns)
    examples = np.tile(row_of_each_value(truth), len(levels))
    return from_cells(examples, levels[:, truth.indices].ravel(), 1, (truth.shape[0], width)).sign(), levels
