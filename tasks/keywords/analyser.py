"""Text in, terms out."""

import threading

import polars as pl

from .configuration import Configuration
from .lexicon import Lexicon
from .memory import Memory
from .morphemes import Morphology
from .runs import find_runs
from .segments import segments

# New compounds never stop coming, so without a limit both memory and the time of a look-up would keep growing.
MOST_RUNS_REMEMBERED = 4_000_000


class Analyser:
    """Threads may share one."""

    def __init__(self, configuration: Configuration) -> None:
        self._lexicon = Lexicon(Morphology(configuration.user_dictionary), configuration.stop_words)
        self._memory = Memory(self._lexicon)

    def terms(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Rows of the `terms` table, for texts of the shape `segments.TEXTS`."""
        pieces = segments(texts).lazy().with_columns(run=find_runs(pl.col("text"))).drop("text")
        runs = pieces.explode("run").drop_nulls().collect()
        if self._memory.size > MOST_RUNS_REMEMBERED:
            self._memory = Memory(self._lexicon)
        found = self._memory.terms_of(runs["run"])
        return (
            found.hstack(runs.drop("run")[found["position"]])
            .group_by("text_id", "field", "term", "is_compound")
            .agg(pl.col("rules").bitwise_or(), occurrences=pl.len())
        )


_shared: dict[str, Analyser] = {}
_sharing = threading.Lock()


def shared_analyser(configuration: Configuration) -> Analyser:
    """This process's one analyser, so that each task profits from the runs that earlier ones have met."""
    fingerprint = configuration.fingerprint()
    with _sharing:
        if fingerprint not in _shared:
            _shared.clear()
            _shared[fingerprint] = Analyser(configuration)
        return _shared[fingerprint]


def release_shared_analyser() -> None:
    with _sharing:
        _shared.clear()
