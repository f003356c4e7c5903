"""What a classification method has to provide. The split, the accuracy and the lake are the same for all."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import polars as pl

from ..lake.views import Database
from ..scoring.sample import Sample
from .corpus import Corpus
from .versions import Setting, Settings, Version


class Learner(Protocol):
    def choose_settings(self, fixed: Settings) -> Settings:
        """Learns from the training part, and judges on the validation part."""
        ...

    def rank_tests(self, settings: Settings, tests: Sample) -> pl.DataFrame:
        """A ranking at both levels, having learned from everything but the test part."""
        ...

    def learn_all(self, settings: Settings) -> pl.DataFrame:
        """The rows of `knowledge` to publish."""
        ...


class Ranker(Protocol):
    """A published version, ready for one sample."""

    def rank(self, level: str, top: int) -> pl.DataFrame: ...

    def reasons(self, ranked: pl.DataFrame) -> pl.DataFrame:
        """(document, rank, keywords) for detailed proposals."""
        ...


class Method(NamedTuple):
    parse_setting: Callable[[str, str], Setting]
    learner: Callable[[Corpus], Learner]
    ranker: Callable[[Database, Version, Sample], Ranker]
