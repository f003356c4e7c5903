"""Text in, terms out."""

import threading

import polars as pl

from .configuration import Configuration
from .lexicon import Lexicon
from .morphemes import Morphology
from .runs import find_runs
from .segments import segments


class Analyser:
    """Remembers the runs that it has seen, so that tasks that share it do not analyse one twice."""

    def __init__(self, configuration: Configuration) -> None:
        self._lexicon = Lexicon(Morphology(configuration.user_dictionary), configuration.stop_words)
        self._lock = threading.Lock()
        self._seen = self._look_up(pl.Series("run", [], pl.String))

    def terms(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Rows of the `terms` table, for texts of the shape `segments.TEXTS`."""
        runs = (
            segments(texts)
            .lazy()
            .select("text_id", "field", "rules", run=find_runs(pl.col("text")))
            .explode("run")
            .drop_nulls("run")
            .collect()
        )
        return (
            runs.lazy()
            .join(self._terms_of(runs["run"].unique()).lazy(), on="run")
            .group_by("text_id", "field", "term", "is_compound")
            .agg(pl.col("rules").bitwise_or(), occurrences=pl.len())
            .collect()
        )

    def _terms_of(self, runs: pl.Series) -> pl.DataFrame:
        wanted, seen = runs.to_frame(), self._seen
        new = self._look_up(wanted.join(seen, on="run", how="anti")["run"])
        with self._lock:
            # Another thread may have added some of the same runs meanwhile.
            self._seen = pl.concat([self._seen, new.join(self._seen.slice(len(seen)), on="run", how="anti")])
        return pl.concat([seen.join(wanted, on="run", how="semi"), new]).drop_nulls("term")

    def _look_up(self, runs: pl.Series) -> pl.DataFrame:
        """(run, term, is_compound). A run with no term has one row of nulls, so that it counts as seen."""
        terms = self._lexicon.terms(runs).with_columns(pl.col("term").cast(pl.Categorical))
        return runs.to_frame().with_row_index().join(terms, on="index", how="left").drop("index")
