"""Learns a topic among some documents, as often as judgements come."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import compress

import numpy as np
import polars as pl

from ..best.bags import read_bags
from ..best.matrices import Array, with_values
from ..filtering.contract import HeldOut, Opinion, Scored
from ..lake.snapshot import Snapshot
from ..lake.terms import TermSource, locate_terms
from ..lake.views import Database
from ..scoring.sample import sample_of
from .carried import carry, versions_to_carry
from .description import with_description
from .guises import Guise, guises
from .reasons import reasons
from .regression import Evidence
from .view import View
from .wording import Wording

MOST_JUDGEMENTS = 2_000  # that are learned from, since the work grows with their cube
_LEAST_FAMILIAR = 0.05  # of a document's weight, in what the judged documents also have


class TopicLearner:
    """It carries over what the snapshot's live versions know."""

    def __init__(
        self,
        db: Database,
        snapshot: Snapshot,
        documents: pl.DataFrame,
        description: str | None,
        sources: Sequence[TermSource] = (),
    ) -> None:
        """`sources` hold the documents' terms, if those are at hand."""
        self._size, self._text_ids = len(documents), documents["text_id"].to_numpy()
        sources = [*(sources or locate_terms(db, snapshot, documents["text_id"]))]
        if description:
            documents, described = with_description(documents, description, snapshot.root)
            sources.append(described)
        self._told = np.arange(self._size, len(documents))
        terms, bags = read_bags(sample_of(documents, scheme=None), sources)
        self.versions = versions_to_carry(db, snapshot)
        with ThreadPoolExecutor(1) as meanwhile:  # each of the two keeps only one core busy for much of its time
            wording = meanwhile.submit(Wording, documents, terms, bags)
            self._carried = [carry(db, version, documents["text_id"], terms, bags) for version in self.versions]
        self._wording = wording.result()
        self._has_codes = np.diff(bags.codes.indptr) > 0
        self._views: dict[Guise, View] = {}

    def learn(self, judged: Array, relevant: Array, *, validate: bool = True) -> Scored:
        """Without `validate`, nothing need be held out."""
        shared_out = self.guises(judged, relevant)
        judged, relevant = _at_most(judged, relevant)
        relevant_rows = judged[relevant]
        validate |= len(shared_out) > 1
        fit = cache(lambda guise: self._view(guise).fit(judged, relevant, self._text_ids, validate=validate))

        def opinion(*, with_codes: bool) -> Opinion:
            """On the scale of the commonest guise."""
            fits = [fit(guise if with_codes else guise._replace(codes=False)) for guise in shared_out]
            first, scores = fits[0], fits[0].scores[: self._size].copy()
            for other, rows in zip(fits[1:], list(shared_out.values())[1:], strict=True):
                scores[rows] = other.on_the_scale_of(first, relevant_rows)[rows]
            is_relevant = np.isin(first.tested, relevant_rows)
            return Opinion(scores, HeldOut(first.tested_scores, is_relevant, self._text_ids[first.tested]))

        def explain(most: int) -> pl.DataFrame:
            guise, *_ = shared_out
            found = reasons(self._wording, self._view(guise), fit(guise).regression, most)
            return found.filter(pl.col("document") < self._size)

        without_codes = partial(opinion, with_codes=False) if any(guise.codes for guise in shared_out) else None
        usual = opinion(with_codes=True)
        return Scored(usual.scores, usual.held_out, self._are_strangers(judged), explain, without_codes)

    def guises(self, judged: Array, relevant: Array) -> dict[Guise, Array]:
        """Of the unjudged documents, if there are any."""
        rows = np.setdiff1d(np.arange(self._size), judged) if len(judged) < self._size else judged
        kinds = [judged[relevant == kind] for kind in np.unique(relevant)]
        return guises(rows, kinds, self._has_codes, [carried.is_flattered for carried in self._carried])

    def _view(self, guise: Guise) -> View:
        if guise not in self._views:
            wording, carried = self._wording, list(compress(self._carried, guise.classifiers))
            scores = np.hstack([np.zeros((len(self._has_codes), 0), np.float32), *(part.scores for part in carried)])
            names = pl.concat([wording.terms.clear(), *(part.names for part in carried)])
            text = wording.text + wording.codes if guise.codes else wording.text
            evidence = Evidence(text, scores, wording.applicants)
            self._views[guise] = View(evidence, names, self._has_codes | (not guise.codes), self._told)
        return self._views[guise]

    def _are_strangers(self, judged: Array) -> Array:
        """Such as those in another language. Their low scores say nothing."""
        text = self._wording.text
        is_known = np.full(text.shape[1], not len(judged), np.float32)
        is_known[text[judged].indices] = 1
        return (with_values(text, np.square(text.data)) @ is_known)[: self._size] < _LEAST_FAMILIAR


def _at_most(judged: Array, relevant: Array) -> tuple[Array, Array]:
    """In the documents' order, so that the order of judging changes nothing. The commoner kind is thinned first."""
    rarer, commoner = sorted((np.sort(judged[relevant == kind]) for kind in (True, False)), key=len)
    rarer = _evenly(rarer, MOST_JUDGEMENTS // 2)
    kept = np.sort(np.append(rarer, _evenly(commoner, MOST_JUDGEMENTS - len(rarer))))
    return kept, np.isin(kept, judged[relevant])


def _evenly(rows: Array, most: int) -> Array:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]
