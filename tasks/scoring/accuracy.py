"""How good a ranking is."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from ...sql import model, over
from ..lake.run import Run
from ..lake.views import Database, count, fetch
from .ranking import DEPTH, LEVELS, Ranking

BASELINE = "baseline"
CALIBRATED_RANKS = 10

_UNDER_ANOTHER = "(select category from catalogue except select category from catalogue where level = 'upper')"


class Assessment(NamedTuple):
    figures: pl.DataFrame  # (level, metric, n, value, documents, ranker)
    rankings: dict[str, pl.DataFrame]  # by ranker: the method's, and the baseline's
    truth: pl.DataFrame

    @property
    def method(self) -> str:
        return next(iter(self.rankings))

    @property
    def proposals(self) -> pl.DataFrame:
        """The method's, at the detailed level."""
        return self.rankings[self.method].filter(level="detailed")


def assess(db: Database, method: str, ranking: Ranking, baseline: pl.DataFrame, truth: pl.DataFrame) -> Assessment:
    """`baseline` has (level, category_id, baseline_rank), and gives every document the same ranking."""
    if not count(db, _UNDER_ANOTHER):  # a scheme without parents, whose upper level only repeats the detailed one
        truth = truth.filter(level="detailed")
    guesses = baseline.select("level", "category_id", rank="baseline_rank").filter(pl.col("rank") <= DEPTH)
    rankings = {
        method: pl.concat(ranking.rank(level, DEPTH) for level in LEVELS),
        BASELINE: truth.select("document").unique().join(guesses, how="cross"),
    }
    figures = (measure(db, ranked, truth).with_columns(ranker=pl.lit(name)) for name, ranked in rankings.items())
    return Assessment(pl.concat(figures), rankings, truth)


def with_reliability(db: Database, assessment: Assessment, ranking: Ranking, precisions: Iterable[float]) -> Assessment:
    """Adds how true the probabilities are, and the assigned sets: the default one, and one for each precision."""
    db.register("calibration_bins", calibration_bins(db, assessment))
    found = [fetch(db, model("calibration_error")).with_columns(n=CALIBRATED_RANKS)]
    for precision in (None, *precisions):
        figures = assignment_figures(db, assessment, ranking.assigned(precision))
        found.append(figures.with_columns(n=pl.lit(precision and round(1000 * precision), pl.Int32)))
    documents = assessment.truth.filter(level="detailed")["document"].n_unique()
    rows = pl.concat(figures.unpivot(index="n", variable_name="metric") for figures in found).with_columns(
        level=pl.lit("detailed"), ranker=pl.lit(assessment.method), documents=documents
    )
    return assessment._replace(figures=pl.concat([assessment.figures, rows], how="diagonal_relaxed"))


def calibration_bins(db: Database, assessment: Assessment) -> pl.DataFrame:
    truth = assessment.truth.filter(level="detailed")
    return _against(db, model("calibration_bins"), assessment.proposals, truth, n=CALIBRATED_RANKS)


def assignment_figures(db: Database, assessment: Assessment, assigned: pl.DataFrame) -> pl.DataFrame:
    return _against(db, model("assignment_accuracy"), assigned, assessment.truth.filter(level="detailed"))


def measure(db: Database, ranked: pl.DataFrame, truth: pl.DataFrame) -> pl.DataFrame:
    """(level, metric, n, value, documents), for the levels and documents that `truth` has."""
    return _against(
        db, over(model("accuracy"), document_accuracy=model("document_accuracy")), ranked, truth, depth=DEPTH
    )


def by_document(db: Database, ranked: pl.DataFrame, truth: pl.DataFrame) -> pl.DataFrame:
    """Rows of `document_accuracy`, in order of document."""
    return _against(db, model("document_accuracy"), ranked, truth, depth=DEPTH).sort("document")


def average_precisions(db: Database, ranked: pl.DataFrame, truth: pl.DataFrame) -> np.ndarray:
    """For one level. Rounded, so that the order of a parallel sum never decides a tie."""
    return by_document(db, ranked, truth).filter(n=DEPTH)["average_precision"].round(9).to_numpy()


def record_accuracy(run: Run, figures: pl.DataFrame | None, scheme: str, sample: str, version: int | None) -> None:
    if figures is not None:
        origin = {"run_id": run.id, "version": version, "scheme": scheme, "sample": sample}
        run.write("accuracy", figures.with_columns(**{name: pl.lit(value) for name, value in origin.items()}))


def _against(db: Database, query: str, ranked: pl.DataFrame, truth: pl.DataFrame, **parameters: object) -> pl.DataFrame:
    db.register("measured", ranked).register("expected", truth)
    return fetch(db, over(query, ranked="from measured", truth="from expected"), **parameters)
