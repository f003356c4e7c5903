"""How good a ranking is."""

import polars as pl

from ...sql import model, over
from ..lake.run import Run
from ..lake.views import Database, fetch

DEPTH = 100  # of the ranking that MAP looks at
BASELINE = "baseline"


def measure(db: Database, ranked: pl.DataFrame, truth: pl.DataFrame) -> pl.DataFrame:
    """(level, metric, n, value, documents), for the levels and documents that `truth` has."""
    db.register("measured", ranked).register("expected", truth)
    query = over(model("accuracy"), ranked="from measured", truth="from expected")
    return fetch(db, query, depth=DEPTH)


def beside_baseline(
    db: Database, method: str, ranked: pl.DataFrame, baseline: pl.DataFrame, truth: pl.DataFrame
) -> pl.DataFrame:
    """`baseline` has (level, category_id, baseline_rank), and gives every document the same ranking."""
    guesses = baseline.select("level", "category_id", rank="baseline_rank").filter(pl.col("rank") <= DEPTH)
    rankings = {method: ranked, BASELINE: truth.select("document").unique().join(guesses, how="cross")}
    return pl.concat(measure(db, rows, truth).with_columns(ranker=pl.lit(name)) for name, rows in rankings.items())


def record_accuracy(run: Run, figures: pl.DataFrame | None, scheme: str, sample: str, version: int | None) -> None:
    if figures is not None:
        origin = {"run_id": run.id, "version": version, "scheme": scheme, "sample": sample}
        run.write("accuracy", figures.with_columns(**{name: pl.lit(value) for name, value in origin.items()}))
