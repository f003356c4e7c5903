"""What the manual and the gazettes each give, and whether more labels would help."""

from ..knowledge.plan import Plan
from ..report.layout import Table
from .trial import FIGURE_HEADINGS, Blocks, Experiment, Outcome, Trials, comparison, gain, percentages

_SHARES = {"a sixteenth": 1 / 16, "an eighth": 1 / 8, "a quarter": 1 / 4, "half": 1 / 2}
_ALL = "everything"
_WORTH_LABELLING_FOR = 0.01  # of MAP


def trials(plan: Plan, has_manual: bool) -> Trials:
    alone = {"the manual alone": plan.within(share=0), "the gazettes alone": plan.within(with_manual=False)}
    curve = {name: plan.within(share=share) for name, share in _SHARES.items()}
    return {_ALL: plan} | (alone if has_manual else {}) | curve


def report(outcomes: dict[str, Outcome]) -> Blocks:
    sources = {name: outcome for name, outcome in outcomes.items() if name not in _SHARES}
    curve = [[name, f"{outcomes[name].learned:,}", *percentages(outcomes[name].scores)] for name in (*_SHARES, _ALL)]
    no_manual = "The scheme has no manual to compare the gazettes with. `bunrui manual` adds one."
    return [
        *(comparison(sources, _ALL, "Learned from") if len(sources) > 1 else [no_manual]),
        "The learning curve, with the examples thinned evenly over time:",
        Table(["Learned from", "Applications", *FIGURE_HEADINGS], curve),
        _verdict(outcomes),
    ]


def _verdict(outcomes: dict[str, Outcome]) -> str:
    last = gain(outcomes[_ALL], over=outcomes["half"])
    has_learned = outcomes[_ALL].lead().is_clearly_positive
    if has_learned and last.mean + last.margin < _WORTH_LABELLING_FOR:
        advice = "The curve is flat, so more labels of the same kind would help little."
    elif last.is_clearly_positive:
        advice = "The curve still rises, so more labels would help."
    else:
        advice = "There are too few examples to tell whether more labels would help."
    return f"The last doubling of the labels changed MAP by {last} points. {advice}"


SOURCES = Experiment("Manual, gazettes or both, and how many gazettes are enough?", trials, report)
