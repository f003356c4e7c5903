"""Text in, terms out."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import polars as pl

from .configuration import Configuration
from .lexicon import Lexicon
from .morphemes import Morphology
from .runs import find_runs
from .segments import segments


class Analyser:
    """Numbers the distinct runs as they come and remembers their terms, so that threads never analyse one twice."""

    def __init__(self, configuration: Configuration) -> None:
        self._lexicon = Lexicon(Morphology(configuration.user_dictionary), configuration.stop_words)
        # Polars does the numbering, and keeps it for as long as a series of this type exists.
        self._numbering = pl.Series(dtype=pl.Categorical(pl.Categories.random()))
        self._runs_seen = 0
        self._terms_seen: list[Future[pl.DataFrame]] = []
        self._lock = threading.Lock()
        self._workers = ThreadPoolExecutor(os.cpu_count())

    def terms(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Rows of the `terms` table, for texts of the shape `segments.TEXTS`."""
        pieces = segments(texts).lazy()
        runs = pieces.with_columns(text=find_runs(pl.col("text"))).explode("text").drop_nulls().collect()
        numbers, known = self._number(runs["text"])

        # A run's terms stand together in `known`, so they are found by position, without a join.
        sizes = np.bincount(known["run"].to_numpy(), minlength=numbers.max(initial=0) + 1)
        ends, wanted = sizes.cumsum()[numbers], sizes[numbers]
        run_rows = np.repeat(np.arange(len(numbers)), wanted)
        term_rows = np.repeat(ends - wanted.cumsum(), wanted) + np.arange(len(run_rows))
        return (
            runs.drop("text")[run_rows]
            .hstack(known.drop("run")[term_rows])
            .group_by("text_id", "field", "term", "is_compound")
            .agg(pl.col("rules").bitwise_or(), occurrences=pl.len())
        )

    def _number(self, runs: pl.Series) -> tuple[np.ndarray, pl.DataFrame]:
        """Each run's number, and (run, term, is_compound) for all runs so far, in order of number."""
        with self._lock:
            numbers = runs.cast(self._numbering.dtype).cat.physical().to_numpy().astype(np.int64)
            new = range(self._runs_seen, numbers.max(initial=-1) + 1)
            self._runs_seen += len(new)
            self._terms_seen.append(self._workers.submit(self._look_up, new))
            needed = list(self._terms_seen)
        return numbers, pl.concat([terms.result() for terms in needed], rechunk=True)

    def _look_up(self, numbers: range) -> pl.DataFrame:
        runs = pl.Series(numbers, dtype=pl.UInt32).cat.to(self._numbering.dtype).cast(pl.String)
        order = runs.arg_sort()  # neighbours then share dictionary pages, which halves Sudachi's time
        terms = self._lexicon.terms(runs.gather(order))
        run = order.gather(terms["index"]) + numbers.start
        return terms.select(pl.col("term").cast(pl.Categorical), "is_compound", run=run).sort("run")
