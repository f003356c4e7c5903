"""All that is summed over the examples. One can be added, or taken out, without reading any other."""

from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..cores import on_every_core
from .kernels import NO_CUT_OFF
from .lessons import Lessons
from .matrices import Array, Sparse, cut_offs, from_cells, product, reaching, renumbered
from .pile import Pile
from .ridge import Ridge
from .space import Vectors

_EXAMPLES_PER_TERM = 100  # bounds the search for neighbours, whatever the size of the lake
_ROWS_AT_ONCE = 1_024


class Encoded(NamedTuple):
    examples: Array  # the number of each row
    ids: Array  # of the terms that are the columns
    vectors: Vectors


class Totals(NamedTuple):
    """What a version keeps, besides its postings, for the next to go on from."""

    squares: Array  # these three are the ridge's
    products: Array
    target_squares: Array
    meetings: Sparse  # terms by categories: how many examples have both
    term_examples: Array  # by term: how many have it
    # By term: what an example must reach to be among its postings. Unlike "the best hundred", it depends on no other.
    cut_offs: Array


class Sums:
    def __init__(self, totals: Totals, postings: Sparse, lessons: Lessons) -> None:
        self._lessons = lessons
        self._ridge = Ridge(totals.squares, totals.products, totals.target_squares)
        self._meetings, self._postings = Pile(totals.meetings), Pile(postings)
        self._term_examples, self._cut_offs = totals.term_examples, totals.cut_offs
        self._sets_cut_offs = False

    @classmethod
    def empty(cls, features: int, terms: int, lessons: Lessons, cut_offs: Array | None = None) -> "Sums":
        """With no cut-offs given, they rise so as to keep each term's best examples."""
        postings, meetings = (from_cells([], [], [], (terms, width)) for width in lessons.truth.shape)
        by_term = np.zeros(terms, np.int32), _for_terms(np.zeros(0, np.int64) if cut_offs is None else cut_offs, terms)
        sums = cls(Totals(*Ridge.empty(features, lessons.targets.shape[1]), meetings, *by_term), postings, lessons)
        sums._sets_cut_offs = cut_offs is None
        return sums

    def add(self, encoded: Encoded) -> None:
        def add_terms() -> None:
            by_term = self._count_meetings(encoded, 1)
            for weights in (by_term, self._by_term(encoded.vectors.applicants, encoded.examples)):
                self._postings.add(encoded.ids, reaching(weights, self._cut_offs[encoded.ids], self._merits(weights)))
            if self._postings.is_due:
                self.postings()

        on_every_core(call, [add_terms, partial(self._add_features, encoded, 1)])

    def take_out(self, encoded: Encoded) -> None:
        """Their postings go once the examples are renumbered."""
        self._add_features(encoded, -1)
        self._count_meetings(encoded, -1)

    def renumbered(self, lessons: Lessons, examples: Array, categories: Array, terms: int) -> "Sums":
        """For a later version's lessons. The arrays have each one's new number, or -1 if it is gone."""
        earlier, (example_count, category_count) = self.totals(), lessons.truth.shape
        sources = np.zeros(lessons.targets.shape[1], np.int32)
        sources[lessons.levels[:, categories[categories >= 0]]] = self._lessons.levels[:, categories >= 0]
        sources[0] = 0
        totals = Totals(
            *self._ridge.with_targets(sources),
            meetings=renumbered(earlier.meetings, categories, (terms, category_count)),
            term_examples=np.pad(earlier.term_examples, (0, terms - len(earlier.term_examples))),
            cut_offs=_for_terms(earlier.cut_offs, terms),
        )
        return Sums(totals, renumbered(self.postings(), examples, (terms, example_count)), lessons)

    def solve(self, examples: int) -> tuple[Array, Array]:
        return self._ridge.solve(examples)

    def totals(self) -> Totals:
        return Totals(*self._ridge, self._meetings.merge(), self._term_examples, self._cut_offs)

    def postings(self) -> Sparse:
        """Terms by examples."""
        postings = self._postings.merge()
        if self._sets_cut_offs:
            merits = self._merits(postings)
            self._cut_offs = cut_offs(merits, _EXAMPLES_PER_TERM)
            postings = reaching(postings, self._cut_offs, merits)
            self._postings = Pile(postings)
        return postings

    def _add_features(self, encoded: Encoded, sign: int) -> None:
        lessons = self._lessons
        for start in range(0, len(encoded.examples), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            examples = encoded.examples[rows]
            weights = sign * lessons.weights[examples]
            self._ridge.add(encoded.vectors.features[rows], lessons.ages[examples], weights, lessons.targets[examples])

    def _count_meetings(self, encoded: Encoded, sign: int) -> Sparse:
        """Returns the text by term, which it needs on the way."""
        by_term = self._by_term(encoded.vectors.text, encoded.examples)
        self._term_examples[encoded.ids] += sign * np.diff(by_term.indptr)
        self._meetings.add(encoded.ids, product(sign * by_term.sign(), self._lessons.truth))
        if self._meetings.is_due:
            self._meetings.merge()
        return by_term

    def _by_term(self, vectors: Sparse, examples: Array) -> Sparse:
        turned = vectors.T.tocsr()
        shape = turned.shape[0], self._lessons.truth.shape[0]
        return csr_array((turned.data, examples.take(turned.indices), turned.indptr), shape=shape)

    def _merits(self, postings: Sparse) -> Sparse:
        """A newer example is preferred. Its place, unlike its number, is the same from night to night."""
        lessons = self._lessons
        values = postings.data * (lessons.weights**0.3).take(postings.indices)
        shape = postings.shape[0], len(lessons.clock.age_keys) + 1
        return csr_array((values, lessons.places.take(postings.indices), postings.indptr), shape=shape)


def _for_terms(cut_offs: Array, terms: int) -> Array:
    return np.pad(cut_offs, (0, terms - len(cut_offs)), constant_values=NO_CUT_OFF)
