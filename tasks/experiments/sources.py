"""What the manual and the gazettes each give, and whether more labels would help."""

from typing import Literal

from ..knowledge.plan import Plan
from ..report.layout import Table
from .trial import FIGURE_HEADINGS, Blocks, Experiment, Outcome, Trials, comparison, gain, percentages

SHARES = {"a sixteenth": 1 / 16, "an eighth": 1 / 8, "a quarter": 1 / 4, "half": 1 / 2}
_ALL = "everything"
_WORTH_LABELLING_FOR = 0.01  # of MAP
_ADVICE = {
    "flat": "The curve is flat, so more labels of the same kind would help little.",
    "rising": "The curve still rises, so more labels would help.",
    "unknown": "There are too few examples to tell whether more labels would help.",
}


def trials(plan: Plan, has_manual: bool) -> Trials:
    alone = {"the manual alone": plan.within(share=0), "the gazettes alone": plan.within(with_manual=False)}
    return {_ALL: plan} | (alone if has_manual else {}) | curve_trials(plan)


def curve_trials(plan: Plan) -> Trials:
    return {name: plan.within(share=share) for name, share in SHARES.items()}


def report(outcomes: dict[str, Outcome]) -> Blocks:
    sources = {name: outcome for name, outcome in outcomes.items() if name not in SHARES}
    curve = [[name, f"{outcomes[name].learned:,}", *percentages(outcomes[name].scores)] for name in (*SHARES, _ALL)]
    no_manual = "The scheme has no manual to compare the gazettes with. `bunrui manual` adds one."
    return [
        *(comparison(sources, _ALL, "Learned from") if len(sources) > 1 else [no_manual]),
        "The learning curve, with the examples thinned evenly over time:",
        Table(["Learned from", "Applications", *FIGURE_HEADINGS], curve),
        _verdict(outcomes[_ALL], outcomes["half"]),
    ]


def prospect(everything: Outcome, half: Outcome) -> Literal["flat", "rising", "unknown"]:
    """Of the learning curve."""
    last = gain(everything, over=half)
    if everything.lead().is_clearly_positive and last.mean + last.margin < _WORTH_LABELLING_FOR:
        return "flat"
    return "rising" if last.is_clearly_positive else "unknown"


def _verdict(everything: Outcome, half: Outcome) -> str:
    advice = _ADVICE[prospect(everything, half)]
    return f"The last doubling of the labels changed MAP by {gain(everything, over=half)} points. {advice}"


SOURCES = Experiment("Manual, gazettes or both, and how many gazettes are enough?", trials, report)
