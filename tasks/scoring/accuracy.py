"""How good a ranking is."""

import numpy as np
import polars as pl

from ...sql import model, over
from ..lake.run import Run
from ..lake.views import Database, count, fetch

DEPTH = 100  # of the ranking that MAP looks at
BASELINE = "baseline"

_UNDER_ANOTHER = "(select category from catalogue except select category from catalogue where level = 'upper')"


def measure(db: Database, ranked: pl.DataFrame, truth: pl.DataFrame) -> pl.DataFrame:
    """(level, metric, n, value, documents), for the levels and documents that `truth` has."""
    return _from_document_accuracy(db, model("accuracy"), ranked, truth)


def average_precisions(db: Database, ranked: pl.DataFrame, truth: pl.DataFrame) -> np.ndarray:
    """For one level, in order of document. Rounded, so that the order of a parallel sum never decides a tie."""
    query = "select round(average_precision, 9) from document_accuracy where n = $depth order by document"
    return _from_document_accuracy(db, query, ranked, truth).to_series().to_numpy()


def beside_baseline(
    db: Database, method: str, ranked: pl.DataFrame, baseline: pl.DataFrame, truth: pl.DataFrame
) -> pl.DataFrame:
    """`baseline` has (level, category_id, baseline_rank), and gives every document the same ranking."""
    if not count(db, _UNDER_ANOTHER):  # a scheme without parents, whose upper level only repeats the detailed one
        truth = truth.filter(level="detailed")
    guesses = baseline.select("level", "category_id", rank="baseline_rank").filter(pl.col("rank") <= DEPTH)
    rankings = {method: ranked, BASELINE: truth.select("document").unique().join(guesses, how="cross")}
    return pl.concat(measure(db, rows, truth).with_columns(ranker=pl.lit(name)) for name, rows in rankings.items())


def record_accuracy(run: Run, figures: pl.DataFrame | None, scheme: str, sample: str, version: int | None) -> None:
    if figures is not None:
        origin = {"run_id": run.id, "version": version, "scheme": scheme, "sample": sample}
        run.write("accuracy", figures.with_columns(**{name: pl.lit(value) for name, value in origin.items()}))


def _from_document_accuracy(db: Database, query: str, ranked: pl.DataFrame, truth: pl.DataFrame) -> pl.DataFrame:
    db.register("measured", ranked).register("expected", truth)
    steps = {"ranked": "from measured", "truth": "from expected", "document_accuracy": model("document_accuracy")}
    return fetch(db, over(query, **steps), depth=DEPTH)
