"""One evaluation, kept document by document so that two can be compared."""

from collections.abc import Callable, Hashable
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import polars as pl

from ..knowledge.build import Build, corpus_for
from ..knowledge.corpus import Corpus
from ..knowledge.plan import Plan
from ..knowledge.workshop import Workshop
from ..lake.run import Run
from ..lake.views import fetch
from ..methods import METHODS
from ..report.layout import Table
from ..scoring.accuracy import BASELINE, Assessment, by_document
from ..scoring.ranking import DEPTH

FIGURE_HEADINGS = ("Acc@1", "Acc@3", "Acc@10", "MAP")


class Interval(NamedTuple):
    """Of a mean, at 95%."""

    mean: float
    margin: float

    @classmethod
    def of(cls, values: pl.Series) -> "Interval":
        figures = values.to_numpy()
        return cls(figures.mean(), 1.96 * figures.std() / sqrt(len(figures) - 1) if len(figures) > 1 else inf)

    @property
    def is_clearly_positive(self) -> bool:
        return self.mean > self.margin

    def __str__(self) -> str:
        return f"{100 * self.mean:+.1f}" + (f" ± {100 * self.margin:.1f}" if self.margin < inf else "")


class Outcome(NamedTuple):
    learned: int  # applications
    assessment: Assessment
    documents: dict[str, pl.DataFrame]  # by ranker: (document, dated) and FIGURE_HEADINGS, at the detailed level

    @property
    def scores(self) -> pl.DataFrame:
        """The method's, which come before the baseline's."""
        return next(iter(self.documents.values()))

    def lead(self, documents: slice | np.ndarray = slice(None)) -> Interval:
        """In MAP, over the baseline."""
        return Interval.of((self.scores["MAP"] - self.documents[BASELINE]["MAP"])[documents])


Trials = dict[str, Plan]  # by name
Blocks = list[str | Table]


class Experiment(NamedTuple):
    question: str
    trials: Callable[[Plan, bool], Trials]  # given the usual plan, and whether the scheme has a manual
    report: Callable[[dict[str, Outcome]], Blocks]


def sharing_a_build(trials: Trials) -> list[Trials]:
    """In groups that learn alike, and differ only in how they use what was learned."""
    groups: dict[Hashable, Trials] = {}
    for name, plan in trials.items():
        unshared = set(plan.fixed_settings).difference(METHODS[plan.method].settings_of_use)
        learning = frozenset((setting, plan.fixed_settings[setting]) for setting in unshared)
        groups.setdefault((plan.scheme, plan.method, plan.scope, learning), {})[name] = plan
    return list(groups.values())


def run_trials(run: Run, trials: Trials) -> dict[str, Outcome]:
    """For one such group."""
    first = next(iter(trials.values()))
    with run.connect() as db:
        build = Build(corpus_for(db, run.snapshot, first), first, Workshop(run))
        build.choose_settings()
        return {name: outcome_of(build.corpus, build.evaluate(plan.fixed_settings)) for name, plan in trials.items()}


def outcome_of(corpus: Corpus, assessment: Assessment) -> Outcome:
    marked = "examples anti join unmarkable using (document)"
    dates = fetch(corpus.db, f"select document, dated from {marked} where part = 'test' order by document")
    truth = assessment.truth.filter(level="detailed")
    documents = {
        ranker: dates.hstack(_figures(by_document(corpus.db, ranked, truth)))
        for ranker, ranked in assessment.rankings.items()
    }
    return Outcome(corpus.examples - len(dates) - corpus.unmarkable, assessment, documents)


def percentages(scores: pl.DataFrame) -> list[str]:
    return [f"{mean:.1%}" for mean in scores.select(pl.col(FIGURE_HEADINGS).mean()).row(0)]


def gain(outcome: Outcome, over: Outcome) -> Interval:
    """In MAP, on the same documents."""
    return Interval.of(outcome.scores["MAP"] - over.scores["MAP"])


def comparison(outcomes: dict[str, Outcome], reference: str, heading: str) -> Blocks:
    rows = [
        [name, *percentages(outcome.scores), None if name == reference else gain(outcome, outcomes[reference])]
        for name, outcome in outcomes.items()
    ]
    tested = len(outcomes[reference].scores)
    note = f"On the newest {tested:,} applications. The change is in points of MAP, with its 95% interval."
    return [Table([heading, *FIGURE_HEADINGS, "Change"], rows), note]


def _figures(accuracy: pl.DataFrame) -> pl.DataFrame:
    columns = [*(accuracy.filter(n=n)["accuracy"] for n in (1, 3, 10)), accuracy.filter(n=DEPTH)["average_precision"]]
    return pl.DataFrame(dict(zip(FIGURE_HEADINGS, columns, strict=True)))
