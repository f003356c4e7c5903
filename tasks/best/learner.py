"""Replays the lake's history: each stretch of recent examples is scored before it is learned, and teaches the blend."""

from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from ...sql import model
from ..knowledge.contract import Learned
from ..knowledge.corpus import MOST_VALIDATIONS, PARTS, Corpus
from ..knowledge.versions import Settings
from ..lake.views import fetch
from .bags import read_bags
from .calibration import calibrate
from .experts import Experts
from .guises import Guise, stand_ins
from .history import History
from .model import Model
from .parts import parts_left_out
from .ranker import BlendRanker
from .rehearsal import rehearse
from .space import Encoder, choose_space

_STRETCH = 0.1  # of the examples. The shorter, the more the experts that are judged resemble the final ones.
_MOST_STRETCHES = 6


class BlendLearner:
    def __init__(self, corpus: Corpus, fixed: Settings) -> None:
        self._corpus, self._fixed = corpus, fixed
        self._without = without = parts_left_out(fixed)
        terms, self._bags = read_bags(corpus.db, corpus.sample(*PARTS), also="select keyword from manual_keywords")
        self._space = choose_space(terms, self._bags, use_pieces="pieces" not in without)
        self._encoder = Encoder(self._space, terms, np.arange(len(terms)))
        self._history = History(corpus, self._bags, self._encoder, use_recency="recency" not in without)
        self._tests = corpus.part("test").examples
        self._held_out: dict[Guise, list[pl.DataFrame]] = {guise.rehearsed_as: [] for guise in stand_ins(self._bags)}

    def choose_settings(self) -> Settings:
        """The blend is all there is to choose, and it is part of the model."""
        for stop, start in pairwise(stretch_bounds(self._bags.size, self._tests)):
            self._hold_out(self._history.experts_at(stop), start, stop)
        return self._fixed

    def test(self) -> BlendRanker:
        return BlendRanker(self._model(self._before_tests), self._encoder, self._bags.rows(0, self._tests))

    def learn_all(self) -> Learned:
        if self._tests:
            self._hold_out(self._before_tests, 0, self._tests)
            del self._before_tests
        final, db = self._model(self._history.experts_at(0)), self._corpus.db
        cells = (final.experts.association + final.experts.manual[:, : len(final.experts.examples)]).tocoo()
        db.register("weights", pl.DataFrame({"keyword_id": cells.row, "category_id": cells.col, "weight": cells.data}))
        knowledge = fetch(db, model("shares")).sort("keyword_id", "category_id").with_columns(level=pl.lit("detailed"))
        terms = self._encoder.terms
        tables = {
            "knowledge": knowledge.with_columns(keyword=pl.lit(terms).gather(pl.col("keyword_id"))),
            "vocabulary": terms.to_frame("keyword").with_row_index("keyword_id"),
        }
        return Learned(tables, final.arrays())

    @cached_property
    def _before_tests(self) -> Experts:
        return self._history.experts_at(self._tests)

    def _hold_out(self, experts: Experts, start: int, stop: int) -> None:
        bags = self._bags.rows(start, stop)
        for guise, scored in self._held_out.items():
            scored.append(rehearse(experts, self._encoder, guise.of(bags), self._history.truth, range(start, stop)))

    def _model(self, experts: Experts) -> Model:
        held_out = {guise: pl.concat(scored or [pl.DataFrame()]) for guise, scored in self._held_out.items()}
        return Model(self._space, experts, calibrate(held_out, self._bags, self._without))


def stretch_bounds(examples: int, tests: int) -> list[int]:
    """From the oldest stretch's far end down to the test part. A fifth of the examples is never held out."""
    if not tests:
        return []
    length = min(int(np.ceil(examples * _STRETCH)), MOST_VALIDATIONS)
    stretches = min(_MOST_STRETCHES, -(-MOST_VALIDATIONS // length), (examples * 4 // 5 - tests) // length)
    return [tests + length * stretch for stretch in range(stretches, -1, -1)]
