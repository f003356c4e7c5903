"""The terms of the runs seen so far, shared between threads so that a run need not be analysed again."""

import threading
from typing import NamedTuple

import numpy as np
import polars as pl

from .lexicon import Lexicon
from .stretches import distinct, members

_UNKNOWN = -1


class Occurrences(NamedTuple):
    """The terms of some runs, run by run."""

    counts: np.ndarray  # for each run
    terms: np.ndarray  # for each occurrence, a position in `vocabulary`
    is_compound: np.ndarray
    vocabulary: pl.Series  # sorted


class Memory:
    """Threads that meet a new run at the same time both analyse it, which costs less than waiting.

    A run is known by a hash of 64 bits, as a text is by its digest. Millions of strings would be slow to look up.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._lock = threading.Lock()
        self._hashes = np.empty(0, np.uint64)  # sorted
        self._serials = np.empty(0, np.int32)  # for each hash, how many runs were learned before it
        self._bounds = np.zeros(1, np.int32)  # by serial, where a run's entries start
        self._entries = np.empty(0, np.uint32)  # twice a term's number, plus one for a compound
        # Polars numbers the terms, and keeps the numbers for as long as a series of this type exists.
        self._terms = pl.Series(dtype=pl.Categorical(pl.Categories.random()))

    def __len__(self) -> int:
        return len(self._hashes)

    def terms_of(self, runs: pl.Series) -> Occurrences:
        hashes = runs.hash().to_numpy()
        examples, kinds = distinct(hashes)
        serials = self._look_up(hashes[examples])
        new = examples[serials == _UNKNOWN]
        serials[serials == _UNKNOWN] = self._learn(runs.gather(new), hashes[new])

        starts = self._bounds[serials]
        counts = self._bounds[serials + 1] - starts
        entries = self._entries.take(members(starts, counts))
        terms, vocabulary = self._renumbered(entries >> 1)
        is_compound = (entries & 1).astype(bool)

        starts, counts = (counts.cumsum() - counts).take(kinds), counts.take(kinds)
        positions = members(starts, counts)
        return Occurrences(counts, terms.take(positions), is_compound.take(positions), vocabulary)

    def _look_up(self, hashes: np.ndarray) -> np.ndarray:
        with self._lock:
            known, serials = self._hashes, self._serials
        if not len(known):
            return np.full(len(hashes), _UNKNOWN)
        positions = known.searchsorted(hashes).clip(max=len(known) - 1)
        return np.where(known[positions] == hashes, serials[positions], _UNKNOWN)

    def _learn(self, runs: pl.Series, hashes: np.ndarray) -> np.ndarray:
        """Returns their serials."""
        order = runs.arg_sort().to_numpy()  # neighbours then share dictionary pages, which speeds Sudachi up
        found = self._lexicon.terms(runs.gather(order))
        found = found.with_columns(index=order[found["index"]]).sort("index")
        numbers = found["term"].cast(self._terms.dtype).cat.physical()
        entries = (numbers * 2 + found["is_compound"]).to_numpy()
        ends = np.bincount(found["index"], minlength=len(runs)).cumsum()
        by_hash = hashes.argsort()
        with self._lock:
            serials = len(self) + np.arange(len(runs))
            self._bounds = np.concatenate([self._bounds, len(self._entries) + ends], dtype=np.int32)
            self._entries = np.concatenate([self._entries, entries])
            positions = self._hashes.searchsorted(hashes[by_hash])
            self._hashes = np.insert(self._hashes, positions, hashes[by_hash])
            self._serials = np.insert(self._serials, positions, serials[by_hash])
        return serials

    def _renumbered(self, numbers: np.ndarray) -> tuple[np.ndarray, pl.Series]:
        """By spelling, so that the result does not depend on what was analysed before."""
        examples, kinds = distinct(numbers.astype(np.uint64) << 32)
        vocabulary = pl.Series(numbers[examples]).cat.to(self._terms.dtype).cast(pl.String)
        order = vocabulary.arg_sort().to_numpy()
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        return ranks.take(kinds), vocabulary.gather(order)
