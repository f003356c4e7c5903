"""What a classification method has to provide. The split, the accuracy and the lake are the same for all."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from ..lake.terms import TermSource
from ..lake.views import Database
from ..scoring.ranking import Ranker, Ranking
from ..scoring.sample import Sample
from .changes import Changes
from .corpus import Corpus
from .versions import Setting, Settings, Version
from .workshop import Workshop


class Learned(NamedTuple):
    tables: Iterable[tuple[str, pl.DataFrame]]  # rows for `knowledge` and any other table, in as many parts as suit
    arrays: dict[str, np.ndarray]


class Learner(Protocol):
    """Its steps are taken in this order."""

    def choose_settings(self) -> Settings:
        """Without the test part."""
        ...

    def test(self, fixed: Settings) -> Ranking:
        """Of the test part, having learned from everything else. `fixed` may vary in the `settings_of_use`."""
        ...

    def learn_all(self) -> Learned: ...


class Method(NamedTuple):
    parse_setting: Callable[[str, str], Setting]
    learner: Callable[[Corpus, Settings, Workshop], Learner]  # given the settings that the user has fixed
    ranker: Callable[[Database, Version, Sample, Sequence[TermSource]], Ranker]
    # Learns with a version's settings. It may go on from that version's sums, unless the last argument is true.
    update: Callable[[Corpus, Changes, Workshop, bool], Learned]
    variants: dict[str, Settings]  # that `experiment tuning` compares
    gives_probabilities: bool
    settings_of_use: tuple[str, ...] = ()  # that change how what was learned is used, but not the learning
