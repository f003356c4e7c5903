"""Turns sums into experts, and experts into what a version publishes."""

from itertools import chain

import numpy as np
import polars as pl

from ...sql import model
from ..knowledge.contract import Learned
from ..knowledge.corpus import Corpus
from ..lake.views import fetch
from ..schemes import BRANCH_PATTERN
from .experts import Experts
from .knowledge import associations, knowledge_rows
from .lessons import LATEST_HALF_LIFE, SHARE_HALF_LIFE, WEIGHT_HALF_LIFE, Clock, Lessons, target_levels
from .manual import manual_vectors
from .matrices import from_cells
from .model import Model
from .storage import as_arrays
from .sums import Sums


class School:
    def __init__(self, corpus: Corpus, terms: pl.Series, clock: Clock) -> None:
        self._db = db = corpus.db
        self._terms = terms
        self.term_ids = len(terms) + 1  # with the one that stands for unknown terms
        self._tree = tree = fetch(db, model("best/tree"), branch_pattern=BRANCH_PATTERN)
        groupings = tree["branch_id"].to_numpy(), tree["upper_id"].to_numpy()
        self._manual, self._manual_columns = manual_vectors(db, *groupings, self.term_ids)
        db.execute("drop table vocabulary")

        documents, category_ids = fetch(db, "select document, category_id from truth where level = 'detailed'")
        truth = from_cells(documents, category_ids, 1, (corpus.examples, len(tree)))
        self.lessons = Lessons(truth, target_levels(truth, *groupings), corpus.roll["age_key"].to_numpy(), clock)

    def experts(self, sums: Sums, newest: int = 0) -> Experts:
        """`sums` are over the examples from `newest` back."""
        lessons, tree, totals = self.lessons, self._tree, sums.totals()
        examples, learned = lessons.truth[newest:].sum(axis=0), lessons.truth.shape[0] - newest
        is_known = (examples > 0) | tree["is_listed"].to_numpy()
        branches = tree["branch_id"].to_numpy()
        ridge, intercepts = sums.solve(learned)
        shares = examples.astype(float) / max(learned, 1)
        return Experts(
            ridge=ridge,
            intercepts=intercepts,
            ridge_columns=lessons.levels,
            association=associations(self._db, totals.meetings, totals.term_examples, shares),
            manual=self._manual,
            manual_columns=self._manual_columns,
            postings=sums.postings(),
            labels=lessons.labels,
            example_weights=lessons.weights,
            examples=examples,
            recent_share=lessons.shares(newest, SHARE_HALF_LIFE),
            latest_share=lessons.shares(newest, LATEST_HALF_LIFE),
            overall_share=lessons.shares(newest, WEIGHT_HALF_LIFE),
            branch_size=np.bincount(branches, is_known)[branches].astype(np.float32),
            is_known=is_known,
            is_exclusive=tree["is_exclusive"].to_numpy(),
            upper_ids=tree["upper_id"].to_numpy(),
        )

    def learned(self, final: Model, sums: Sums) -> Learned:
        knowledge = (("knowledge", rows) for rows in knowledge_rows(self._db, final.experts, self._terms))
        vocabulary = "vocabulary", self._terms.to_frame("keyword").with_row_index("keyword_id")
        return Learned(chain([vocabulary], knowledge), as_arrays(*final, self.lessons.clock, sums.totals()))
