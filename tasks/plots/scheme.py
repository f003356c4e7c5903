"""The plots of a scheme's evaluation."""

from typing import NamedTuple

import polars as pl

from ...sql import model
from ..experiments.sources import SHARES, curve_trials, prospect
from ..experiments.trial import Outcome, Trials, outcome_of
from ..knowledge.build import Build
from ..knowledge.diagnosis import Diagnosis
from ..knowledge.plan import Plan
from ..lake.views import Database, fetch
from ..methods import METHODS
from ..report.layout import shortened
from ..scoring.accuracy import BASELINE, CALIBRATED_RANKS, Assessment, assignment_figures, calibration_bins
from .plot import Plot, Plots, with_interval

WEAKEST_SHOWN = 10
CONFUSIONS_SHOWN = 3
FEWEST_TO_JUDGE = 3  # documents of a category, or at a point of a curve
FEWEST_TO_LEARN = 5
ENOUGH_TESTS = 100  # with fewer, an accuracy may be off by more than ten points

_THRESHOLDS = [step / 20 for step in range(2, 20)]
_NAME_CHARACTERS = 14
_NO_POINTS = pl.DataFrame(schema={"series": pl.String, "value": pl.Float64})


class Study(NamedTuple):
    """What an evaluation leaves for the plots, once its learner and its connection are gone."""

    plan: Plan
    outcome: Outcome
    calibration: Plot
    precision: Plot
    history: Plot
    weakest: Plot

    @classmethod
    def of(cls, build: Build, assessment: Assessment, diagnosis: Diagnosis) -> "Study":
        db, plan, outcome = build.corpus.db, build.plan, outcome_of(build.corpus, assessment)
        tested = len(outcome.scores)
        if METHODS[plan.method].gives_probabilities:
            calibration, precision = _calibration(db, assessment, tested), _precision(db, assessment, tested)
        else:
            calibration, precision = (
                Plot(name, "", _NO_POINTS, tested, ["no_probabilities"]) for name in ("calibration", "precision")
            )
        return cls(plan, outcome, calibration, precision, _history(db, plan.scheme), _weakest(diagnosis, tested))

    def trials(self) -> Trials:
        """The further evaluations that the plots need: of the other methods, and with fewer examples."""
        plan, learned = self.plan, self.outcome.learned
        others = {name: plan._replace(method=name, fixed_settings={}) for name in METHODS if name != plan.method}
        curve = {name: trial for name, trial in curve_trials(plan).items() if SHARES[name] * learned >= FEWEST_TO_LEARN}
        return others | curve

    def plots(self, outcomes: dict[str, Outcome]) -> Plots:
        """`outcomes` are those of the trials."""
        outcome, tested = self.outcome, len(self.outcome.scores)
        others = [outcomes[method].assessment.figures.filter(ranker=method) for method in METHODS if method in outcomes]
        figures = pl.concat([outcome.assessment.figures, *others], how="diagonal_relaxed")
        accuracy, upper = (_accuracy(figures, level, tested) for level in ("detailed", "upper"))
        own = dict(accuracy.points.filter(series=self.plan.method).select("n", "value").rows())
        facts = {
            "scheme": self.plan.scheme,
            "method": self.plan.method,
            "learned": outcome.learned,
            "tested": tested,
            "ranks": CALIBRATED_RANKS,
            "fewest": FEWEST_TO_JUDGE,
            "error": figures.filter(metric="calibration_error")["value"].sum(),
        }
        headlines = {f"at_{n}": own[n] for n in (1, 3, 10)}
        headlines["baseline_at_1"] = accuracy.points.filter(series=BASELINE, n=1)["value"].item()
        plots = [accuracy, *([] if upper.is_empty else [upper]), self.calibration, self.precision]
        return Plots("scheme", facts, headlines, [*plots, _learning(outcome, outcomes), self.history, self.weakest])


def _accuracy(figures: pl.DataFrame, level: str, tested: int) -> Plot:
    rows = figures.filter(level=level, metric="accuracy").sort(pl.col("ranker") == BASELINE, "ranker", "n")
    points = with_interval(rows.select(pl.col("ranker").alias("series"), "n", "value", "documents"))
    name = "accuracy" if level == "detailed" else level
    return Plot(name, "n", points, tested, ["few_tests"] if tested < ENOUGH_TESTS and name == "accuracy" else [])


def _calibration(db: Database, assessment: Assessment, tested: int) -> Plot:
    bins = calibration_bins(db, assessment).rename({"share_true": "value"})
    points = with_interval(bins.select(pl.lit("proposals").alias("series"), pl.all()), size="proposals")
    return Plot("calibration", "probability", points, tested, ["calibration_error"])


def _precision(db: Database, assessment: Assessment, tested: int) -> Plot:
    """A curve for cutting at each probability, and a mark for each way of assigning that the text report has."""
    curve = pl.concat(
        assignment_figures(db, assessment, assessment.proposals.filter(pl.col("score") >= threshold)).with_columns(
            series=pl.lit("threshold"), probability=threshold
        )
        for threshold in _THRESHOLDS
    )
    reported = assessment.figures.filter(pl.col("metric").str.starts_with("assigned_"))
    marks = reported.pivot("metric", index="n", values="value").with_columns(
        series=pl.when(pl.col("n").is_null()).then(pl.lit("likeliest")).otherwise(pl.lit("asked")),
        asked=pl.col("n") / 1000,
    )
    points = pl.concat([curve, marks], how="diagonal").select(
        "series",
        "probability",
        "asked",
        coverage="assigned_coverage",
        value="assigned_precision",
        assigned=(pl.col("assigned_coverage") * tested).round().cast(pl.Int64),
    )
    is_shown = pl.col("assigned") >= pl.when(series="threshold").then(FEWEST_TO_JUDGE).otherwise(1)
    notes = ["not_held"] if len(points.filter(~is_shown, series="asked")) else []
    return Plot("precision", "coverage", points.filter(is_shown), tested, notes)


def _learning(everything: Outcome, outcomes: dict[str, Outcome]) -> Plot:
    curve, tested = [*(outcomes[name] for name in SHARES if name in outcomes), everything], len(everything.scores)
    rows = [
        {"series": f"at_{n}", "examples": outcome.learned, "value": outcome.scores[f"Acc@{n}"].mean()}
        for n in (1, 3)
        for outcome in curve
    ]
    verdict = prospect(everything, outcomes["half"]) if "half" in outcomes else "unknown"
    points = with_interval(pl.DataFrame(rows).with_columns(documents=tested))
    return Plot("learning", "examples", points, tested, [f"curve_{verdict}"])


def _history(db: Database, scheme: str) -> Plot:
    points = with_interval(fetch(db, model("plots/history"), scheme=scheme))
    notes = {0: ["no_history"], 1: ["short_history"]}.get(points["version"].n_unique(), [])
    return Plot("history", "version", points, int(points["documents"].sum()), notes)


def _weakest(diagnosis: Diagnosis, tested: int) -> Plot:
    """Chosen by the interval's upper end, so that categories with a few unlucky documents do not fill the list."""
    judged = diagnosis.by_category.filter(pl.col("misses") > 0, pl.col("documents") >= FEWEST_TO_JUDGE)
    rows = with_interval(judged.with_columns(value=1 - pl.col("misses") / pl.col("documents")))
    weakest = rows.sort("high", "category").head(WEAKEST_SHOWN).sort("value", maintain_order=True)
    mistaken_for = [_mistaken_for(diagnosis, category) for category in weakest["category"]]
    points = weakest.select(
        pl.lit("first_right").alias("series"),
        "category",
        pl.col("title").alias("name"),
        "examples",
        "documents",
        "value",
        "low",
        "high",
        mistaken_for=pl.Series(mistaken_for, dtype=pl.String),
    )
    return Plot("weakest", "category", points, tested, [] if len(points) else ["none_weak"])


def _mistaken_for(diagnosis: Diagnosis, category: str) -> str:
    commonest = diagnosis.confusions.filter(category=category).head(CONFUSIONS_SHOWN)
    return "\n".join(
        " ".join(filter(None, [proposed, shortened(name, _NAME_CHARACTERS), f"({documents:,})"]))
        for proposed, name, documents in commonest.select("proposed", "proposed_title", "documents").rows()
    )
