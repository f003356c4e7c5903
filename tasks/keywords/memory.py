"""The terms of the runs seen so far, shared between threads so that a run need not be analysed again."""

import threading
from typing import NamedTuple

import numpy as np
import polars as pl

from .lexicon import Lexicon
from .stretches import members

_UNKNOWN = -1


class Occurrences(NamedTuple):
    """The terms of some runs, run by run."""

    counts: np.ndarray  # for each run
    terms: np.ndarray  # for each occurrence, a position in `vocabulary`
    is_compound: np.ndarray
    vocabulary: pl.Series  # sorted


class Memory:
    """Threads that meet a new run at the same time both analyse it, which costs less than waiting."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.size = 0  # in distinct runs
        self._lexicon = lexicon
        self._runs, self._terms = _Numbering(), _Numbering()
        self._lock = threading.Lock()
        self._places = np.empty((0, 2), np.int32)  # by run: where its entries start, and how many it has
        self._entries = np.empty(0, np.int32)  # twice a term's number, plus one if it is a compound
        self._entries_used = 0

    def terms_of(self, runs: pl.Series) -> Occurrences:
        numbers = self._runs.numbers(runs)
        met = _distinct(numbers)
        with self._lock:
            self._places = _with_room(self._places, met.max(initial=0) + 1)
            new = met[self._places[met, 1] == _UNKNOWN]
        self._learn(new)
        starts, counts = self._places.take(numbers, axis=0).T
        entries = self._entries.take(members(starts, counts))
        return Occurrences(counts, *self._renumbered(entries))

    def _learn(self, numbers: np.ndarray) -> None:
        runs = self._runs.strings(numbers)
        order = runs.arg_sort()  # neighbours then share dictionary pages, which speeds Sudachi up
        found = self._lexicon.terms(runs.gather(order))
        owners = found["index"].to_numpy()
        entries = self._terms.numbers(found["term"]) * 2 + found["is_compound"].to_numpy()
        entries, counts = entries[owners.argsort(kind="stable")], np.bincount(owners, minlength=len(runs))
        with self._lock:
            start, end = self._entries_used, self._entries_used + len(entries)
            self._entries = _with_room(self._entries, end)
            self._entries[start:end] = entries
            self._places[numbers[order]] = np.column_stack([start + counts.cumsum() - counts, counts])
            self._entries_used = end
            self.size += len(runs)

    def _renumbered(self, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray, pl.Series]:
        """By spelling, so that the result does not depend on what was analysed before."""
        numbers = entries >> 1
        used = _distinct(numbers)
        vocabulary = self._terms.strings(used)
        order = vocabulary.arg_sort()
        positions = np.empty(used.max(initial=0) + 1, np.int32)
        positions[used[order]] = np.arange(len(used))
        return positions.take(numbers), (entries & 1).astype(bool), vocabulary.gather(order)


class _Numbering:
    """Numbers strings from zero as they come."""

    def __init__(self) -> None:
        # Polars does the numbering, and keeps it for as long as a series of this type exists.
        self._keeper = pl.Series(dtype=pl.Categorical(pl.Categories.random()))

    def numbers(self, strings: pl.Series) -> np.ndarray:
        return strings.cast(self._keeper.dtype).cat.physical().to_numpy()

    def strings(self, numbers: np.ndarray) -> pl.Series:
        return pl.Series(numbers, dtype=pl.UInt32).cat.to(self._keeper.dtype).cast(pl.String)


def _distinct(numbers: np.ndarray) -> np.ndarray:
    is_present = np.zeros(numbers.max(initial=0) + 1, bool)
    is_present[numbers] = True
    return np.flatnonzero(is_present)


def _with_room(array: np.ndarray, length: int) -> np.ndarray:
    if length <= len(array):
        return array
    larger = np.full((2 * length, *array.shape[1:]), _UNKNOWN, array.dtype)
    larger[: len(array)] = array
    return larger
