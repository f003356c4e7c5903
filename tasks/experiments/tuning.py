"""What each of a method's parts or settings adds."""

from ..knowledge.plan import Plan
from ..methods import METHODS
from .trial import Blocks, Experiment, Outcome, Trials, comparison

_WHOLE = "the whole method"


def trials(plan: Plan, has_manual: bool) -> Trials:
    variants = METHODS[plan.method].variants
    return {name: plan._replace(fixed_settings=plan.fixed_settings | fixed) for name, fixed in variants.items()} | {
        _WHOLE: plan
    }


def report(outcomes: dict[str, Outcome]) -> Blocks:
    return comparison(outcomes, _WHOLE, "Variant")


TUNING = Experiment("What does each part of the method add?", trials, report)
