"""The gate's rule: whether the live version's first proposals show an import's labels to be unsound."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import gammaln, logsumexp

from .verdict import Outcome

FALSE_ALARMS = 0.001  # at most, for each scheme and rebuild, where the new documents are like the held-out ones
FEWEST_ALONE = 10  # applications, for an import to be judged by itself
_HIGHEST_BAR = 0.85  # of the recorded accuracy. A weak version is hardly better than chance, and may drift that far.


class Recorded(NamedTuple):
    """The live version's accuracy at 1, when held out."""

    accuracy: float
    applications: int


class Finding(NamedTuple):
    outcome: Outcome
    applications: int = 0
    accuracy: float = 0
    shuffled: float = 0
    reaches_bar: bool = False


def judge_imports(trials: pl.DataFrame, recorded: Recorded) -> dict[int, Finding]:
    """`trials` has the rows of gate/trials, with is_familiar, is_right, and the chance of that under shuffled labels.

    An import is held if either of its groups is. Otherwise the group with more new labels speaks for it.
    """
    groups = trials.partition_by("import_id", "is_seen", as_dict=True)
    large = {key: rows for key, rows in groups.items() if len(rows) >= FEWEST_ALONE}
    level = FALSE_ALARMS / (len(large) + trials["is_seen"].n_unique() or 1)  # shared among all the tests
    findings = {key: _judge(rows, recorded, level) for key, rows in large.items()}

    for is_seen in (False, True):
        open_keys = [k for k in groups if k[1] == is_seen and (k not in findings or findings[k].outcome == "too few")]
        if open_keys:
            pool = pl.concat(groups[key] for key in open_keys).unique(["application", "categories"])
            together = _judge(pool, recorded, level)
            for key in open_keys:
                is_spared = together.outcome == "held" and key in findings and findings[key].reaches_bar
                findings[key] = findings[key] if is_spared else together

    by_weight = sorted(groups, key=lambda key: (findings[key].outcome == "held", (~groups[key]["is_repeat"]).sum()))
    return dict(sorted({key[0]: findings[key] for key in by_weight}.items()))


def _judge(trials: pl.DataFrame, recorded: Recorded, level: float) -> Finding:
    # Shuffling leaves the commonest categories as common as they were. Another technical area has others.
    familiar = trials.filter("is_familiar")
    if 2 * len(familiar) < len(trials):
        return Finding("unfamiliar")
    size = len(familiar)
    right, right_by_chance = familiar.select(pl.sum("is_right", "chance")).row(0)
    accuracy, shuffled = right / size, right_by_chance / size
    reaches_bar = accuracy >= min((recorded.accuracy + shuffled) / 2, _HIGHEST_BAR * recorded.accuracy)
    if reaches_bar:
        outcome = "passed" if _chance_of_so_few(round(right_by_chance), size, recorded) < level else "too few"
    else:
        outcome = "held" if _chance_of_so_few(right, size, recorded) < level else "too few"
    return Finding(outcome, size, accuracy, shuffled, reaches_bar)


def _chance_of_so_few(right: int, size: int, recorded: Recorded) -> float:
    """Fisher's exact test, one-sided. The recorded accuracy is itself only a sample's."""
    all_right = right + round(recorded.accuracy * recorded.applications)
    possible = np.arange(max(0, all_right - recorded.applications), min(size, all_right) + 1)
    ways = _log_ways(size, possible) + _log_ways(recorded.applications, all_right - possible)
    return float(np.exp(np.subtract(logsumexp(ways[possible <= right]), logsumexp(ways))))


def _log_ways(among: int, chosen: np.ndarray) -> np.ndarray:
    return gammaln(among + 1) - gammaln(chosen + 1) - gammaln(among - chosen + 1)
