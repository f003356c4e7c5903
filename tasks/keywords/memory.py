"""The terms of the runs seen so far, shared between threads so that no run is analysed twice."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import polars as pl

from .lexicon import Lexicon


class Memory:
    def __init__(self, lexicon: Lexicon) -> None:
        self.size = 0  # in distinct runs, which are numbered as they come
        self._lexicon = lexicon
        # Polars does the numbering, and keeps it for as long as a series of this type exists.
        self._numbering = pl.Series(dtype=pl.Categorical(pl.Categories.random()))
        self._terms: list[Future[pl.DataFrame]] = []
        self._lock = threading.Lock()
        self._workers = ThreadPoolExecutor(os.cpu_count())

    def terms_of(self, runs: pl.Series) -> pl.DataFrame:
        """(position, term, is_compound) for each term of each run."""
        with self._lock:
            numbers = runs.cast(self._numbering.dtype).cat.physical().to_numpy().astype(np.int64)
            new = range(self.size, numbers.max(initial=-1) + 1)
            self.size += len(new)
            self._terms.append(self._workers.submit(self._look_up, new))
            needed = list(self._terms)
        known = pl.concat([terms.result() for terms in needed], rechunk=True)

        # A run's terms stand together in `known`, so they are found by counting, which is quicker than a join.
        sizes = np.bincount(known["run"].to_numpy(), minlength=new.stop)
        ends, wanted = sizes.cumsum()[numbers], sizes[numbers]
        positions = np.repeat(np.arange(len(numbers)), wanted)
        rows = np.repeat(ends - wanted.cumsum(), wanted) + np.arange(len(positions))
        return known.drop("run")[rows].with_columns(position=positions)

    def _look_up(self, numbers: range) -> pl.DataFrame:
        runs = pl.Series(numbers, dtype=pl.UInt32).cat.to(self._numbering.dtype).cast(pl.String)
        order = runs.arg_sort()  # neighbours then share dictionary pages, which speeds Sudachi up
        terms = self._lexicon.terms(runs.gather(order))
        run = order.gather(terms["index"]) + numbers.start
        return terms.select(pl.col("term").cast(pl.Categorical), "is_compound", run=run).sort("run")
