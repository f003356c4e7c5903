"""Replays the lake's history: each stretch of recent examples is scored before it is learned, and teaches the blend."""

from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from ..knowledge.contract import Learned
from ..knowledge.corpus import MOST_VALIDATIONS, Corpus
from ..knowledge.versions import Settings
from ..knowledge.workshop import Workshop
from .calibration import Calibration, calibrate
from .experts import Experts
from .guises import Guise, stand_ins
from .lessons import Clock
from .model import Model
from .parts import parts_left_out
from .ranker import BlendRanker
from .rehearsal import rehearse
from .school import School
from .shelf import PARTITION_EXAMPLES, Shelf, partitions, whole
from .space import choose_space
from .sums import Encoded, Sums

_STRETCH = 0.1  # of the examples. The shorter, the more the experts that are judged resemble the final ones.
_MOST_STRETCHES = 6


class BlendLearner:
    """The newest examples stay in memory, since some of them are held out. The others stream through."""

    def __init__(self, corpus: Corpus, fixed: Settings, workshop: Workshop) -> None:
        self._fixed = fixed
        without = parts_left_out(fixed)
        self._tests = corpus.part("test").examples
        self._bounds = stretch_bounds(corpus.examples, self._tests)
        db, roll, recent = corpus.db, corpus.roll, max([PARTITION_EXAMPLES, *self._bounds])
        parts = [whole(db, workshop, roll[:recent]), *partitions(db, workshop, roll[recent:])]
        shelf = Shelf(db, workshop, parts)

        counts = shelf.in_text, shelf.in_names, corpus.examples
        self._space = space = choose_space(shelf.terms, *counts, use_pieces="pieces" not in without)
        clock = Clock.of(roll["age_key"].to_numpy(), 0 if "recency" in without else corpus.days_spanned)
        self._school = school = School(corpus, shelf.terms, clock)
        self._sums = Sums.empty(len(space.columns), school.term_ids, school.lessons)
        for encoded in shelf.encoded(range(1, len(parts)), space):
            self._sums.add(encoded)

        self._encoder, self._bags = shelf.take(0, space)
        self._newest = self._bags.size  # of those in the sums
        self._held_out: dict[Guise, list[pl.DataFrame]] = {guise.rehearsed_as: [] for guise in stand_ins(self._bags)}

    def choose_settings(self) -> Settings:
        """The blend is all there is to choose, and it is part of the model."""
        for stop, start in pairwise(self._bounds):
            self._hold_out(self._experts_at(stop), start, stop)
        return self._fixed

    def test(self, fixed: Settings) -> BlendRanker:
        calibration = self._calibration(fixed)
        return BlendRanker(
            Model(self._space, self._before_tests, calibration), self._encoder, self._bags.rows(0, self._tests)
        )

    def learn_all(self) -> Learned:
        if self._tests:
            self._hold_out(self._before_tests, 0, self._tests)
            del self._before_tests
        calibration = self._calibration(self._fixed)
        self._held_out.clear()
        return self._school.learned(Model(self._space, self._experts_at(0), calibration), self._sums)

    @cached_property
    def _before_tests(self) -> Experts:
        return self._experts_at(self._tests)

    def _experts_at(self, newest: int) -> Experts:
        """Time only goes forward: `newest` must not rise from one call to the next."""
        vectors = self._encoder.encode(self._bags.rows(newest, self._newest))
        self._sums.add(Encoded(np.arange(newest, self._newest, dtype=np.int32), self._encoder.ids, vectors))
        self._newest = newest
        return self._school.experts(self._sums, newest)

    def _hold_out(self, experts: Experts, start: int, stop: int) -> None:
        bags, truth = self._bags.rows(start, stop), self._school.lessons.truth
        for guise, scored in self._held_out.items():
            scored.append(rehearse(experts, self._encoder, guise.of(bags), truth, range(start, stop)))

    def _calibration(self, fixed: Settings) -> Calibration:
        held_out = {guise: pl.concat(scored or [pl.DataFrame()]) for guise, scored in self._held_out.items()}
        return calibrate(held_out, self._bags, parts_left_out(fixed))


def stretch_bounds(examples: int, tests: int) -> list[int]:
    """From the oldest stretch's far end down to the test part. A fifth of the examples is never held out."""
    if not tests:
        return []
    length = min(int(np.ceil(examples * _STRETCH)), MOST_VALIDATIONS)
    stretches = min(_MOST_STRETCHES, -(-MOST_VALIDATIONS // length), (examples * 4 // 5 - tests) // length)
    return [tests + length * stretch for stretch in range(stretches, -1, -1)]
