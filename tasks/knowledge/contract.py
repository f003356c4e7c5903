"""What a classification method has to provide. The split, the accuracy and the lake are the same for all."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from ..lake.views import Database
from ..scoring.ranking import Ranker, Ranking
from ..scoring.sample import Sample
from .corpus import Corpus
from .versions import Setting, Settings, Version


class Learned(NamedTuple):
    tables: dict[str, pl.DataFrame]  # `knowledge`, and any other of the lake's tables
    arrays: dict[str, np.ndarray]


class Learner(Protocol):
    """Its steps are taken in this order."""

    def choose_settings(self) -> Settings:
        """Without the test part."""
        ...

    def test(self) -> Ranking:
        """Of the test part, having learned from everything else."""
        ...

    def learn_all(self) -> Learned: ...


class Method(NamedTuple):
    parse_setting: Callable[[str, str], Setting]
    learner: Callable[[Corpus, Settings], Learner]  # given the settings that the user has fixed
    ranker: Callable[[Database, Version, Sample], Ranker]
    variants: dict[str, Settings]  # that `experiment tuning` compares
    gives_probabilities: bool
