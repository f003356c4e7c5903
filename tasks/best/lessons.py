"""What the examples teach, apart from their text: their categories, and how much each counts for its age."""

from typing import NamedTuple

import numpy as np

from .matrices import Array, Sparse, from_cells, row_of_each_value, scale_rows

# Half-lives, as shares of all the examples. Which codes are in use changes faster than what their words mean.
WEIGHT_HALF_LIFE = 0.5
SHARE_HALF_LIFE = 0.25
LATEST_HALF_LIFE = 0.04
_DAYS_TO_GROW_OLD = 3 * 365  # a shorter history ages in proportion: little is revised within months
_CACHE_LINE = 16  # floats. With targets in whole lines, the regression scores a third faster.


class Clock(NamedTuple):
    """Tells an example's age by its place among those that the settings were chosen on, so that ages never move."""

    age_keys: Array  # of those examples, newest first
    oldest: Array  # the age of the last, at most 1

    @classmethod
    def of(cls, age_keys: Array, days_spanned: int) -> "Clock":
        return cls(age_keys, np.array(min(days_spanned / _DAYS_TO_GROW_OLD, 1)))

    def ages(self, places: Array) -> Array:
        return places / max(len(self.age_keys), 1) * self.oldest


class Lessons:
    """Examples are numbered from the newest. `levels` has each category's targets, as `target_levels` gives them."""

    def __init__(self, truth: Sparse, levels: Array, age_keys: Array, clock: Clock) -> None:
        self.truth, self.levels, self.clock = truth, levels, clock
        # A document with twenty codes says less about each than a document with one.
        emphasis = 1 / np.sqrt(np.maximum(truth.sum(axis=1), 1))
        self.labels = scale_rows(truth, emphasis)
        examples = np.tile(row_of_each_value(truth), len(levels))
        shape = truth.shape[0], (levels.max() // _CACHE_LINE + 1) * _CACHE_LINE
        self.targets = scale_rows(from_cells(examples, levels[:, truth.indices].ravel(), 1, shape).sign(), emphasis)
        self.places = np.searchsorted(clock.age_keys, age_keys).astype(np.int32)
        self.ages = clock.ages(self.places)
        self.weights = (0.5 ** (self.ages / WEIGHT_HALF_LIFE)).astype(np.float32)

    def shares(self, newest: int, half_life: float) -> Array:
        """Of the examples from `newest` back, by category. Each starts with a third of one, so none is impossible."""
        # These are not stored sums, so they can follow the newest examples exactly.
        recency = 0.5 ** (self.clock.ages(np.arange(newest, self.truth.shape[0])) / half_life)
        recency /= recency.mean() if len(recency) else 1
        return ((recency @ self.labels[newest:] + 0.3) / (len(recency) + 1)).astype(np.float32)


def target_levels(truth: Sparse, *groupings: Array) -> Array:
    """Each category's target in the regression at each level: its own, then its groups'.

    Target 0 is always false, and stands for whatever has no example. A group of one shares its member's target.
    """
    used = np.unique(truth.indices)
    own = np.zeros(truth.shape[1], np.int32)
    own[used] = np.arange(1, len(used) + 1)
    levels, width = [own], len(used) + 1
    for groups in groupings:
        by_group = np.zeros(groups.max() + 1, np.int32)
        by_group[groups[used]] = own[used]
        several = np.flatnonzero(np.bincount(groups[used]) > 1)
        by_group[several] = width + np.arange(len(several))
        levels.append(by_group[groups])
        width += len(several)
    return np.array(levels)
