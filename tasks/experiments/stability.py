"""Whether accuracy holds on a large test set, and as the knowledge ages."""

import numpy as np
import polars as pl

from ..knowledge.plan import Plan
from ..report.layout import Table
from .trial import FIGURE_HEADINGS, Blocks, Experiment, Outcome, Trials, percentages

_MOST_TESTS = 200_000
_PERIODS = 5
_USUAL, _LARGE = "the usual test part", "the newer half"


def trials(plan: Plan, has_manual: bool) -> Trials:
    return {_USUAL: plan, _LARGE: plan.within(test_share=0.5, most_tests=_MOST_TESTS)}


def report(outcomes: dict[str, Outcome]) -> Blocks:
    usual, large = outcomes[_USUAL], outcomes[_LARGE]
    periods = np.array_split(np.arange(len(large.scores))[::-1], _PERIODS)
    rows = [
        _row(_USUAL, usual, slice(None)),
        _row(_LARGE, large, slice(None)),
        *(_row(f"its period {number}", large, documents) for number, documents in enumerate(periods, 1)),
    ]
    headings = ["Tested on", "Learned", "Tested", "From", "To", *FIGURE_HEADINGS, "Over the baseline"]
    ageing = "Every period is classified by the same knowledge, so a fall from the first to the last is its ageing."
    undated = "Some of these documents have no date, so the periods may not follow each other in time."
    meaning = undated if large.scores["dated"].has_nulls() else ageing
    return [Table(headings, rows), f"The last column is in points of MAP, with its 95% interval. {meaning}"]


def _row(name: str, outcome: Outcome, documents: slice | np.ndarray) -> list[object]:
    scores = outcome.scores[documents]
    dates = scores.select(first=pl.col("dated").min(), last=pl.col("dated").max()).row(0)
    return [name, f"{outcome.learned:,}", f"{len(scores):,}", *dates, *percentages(scores), outcome.lead(documents)]


STABILITY = Experiment("Does the accuracy hold on a large test set?", trials, report)
