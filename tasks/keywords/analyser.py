"""Text in, terms out."""

import threading

import numpy as np
import polars as pl
import pyarrow as pa

from .configuration import Configuration
from .lexicon import Lexicon
from .memory import Memory
from .morphemes import Morphology
from .runs import find_runs
from .segments import segments
from .tally import tally

# New compounds never stop coming, so without a limit memory would keep growing.
MOST_RUNS_REMEMBERED = 4_000_000


class Analyser:
    """Threads may share one."""

    def __init__(self, configuration: Configuration) -> None:
        self._lexicon = Lexicon(Morphology(configuration.user_dictionary), configuration.stop_words)
        self._memory = Memory(self._lexicon)

    def analyse(self, texts: pl.DataFrame) -> dict[str, pa.Table]:
        """The rows that texts of the shape `segments.TEXTS` add to each table of the analysis."""
        if len(self._memory) > MOST_RUNS_REMEMBERED:
            self._memory = Memory(self._lexicon)
        pieces = segments(texts)
        runs = find_runs(pieces.drop_in_place("text"))
        found = self._memory.terms_of(runs.explode(empty_as_null=False))
        return tally(np.unique(texts["text_id"]), pieces.with_columns(runs=runs.list.len()), found)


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
