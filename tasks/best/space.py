"""From counts to vectors: how terms are weighted, and which features the regression sees.

Its features are the commonest terms, and the commonest pieces of terms: one or two Japanese characters.
Through the pieces, a term that is rare or new (自車速) still says something (車速).
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from .bags import Bags
from .matrices import Array, Sparse, from_cells, scale_columns, scale_rows, squared_lengths, unit_rows, with_values

FEATURES = 4_096  # twice as many gain nothing: rarer terms speak through their associations
_TITLE_WEIGHT = 2
_CODES_WEIGHT = 0.7  # against 1 for the whole text
_PIECES_WEIGHT = 0.8  # against 1 for the whole term
_IDF_POWER = 0.75
_FIRST_JAPANESE = 0x3005  # 々
_CODE_POINT_BITS = 21


class Space(NamedTuple):
    term_weights: Array  # by term id. The last id stands for every term that is not known.
    common_terms: Array  # ids, in order
    common_pieces: Array  # keys, in order
    piece_weights: Array


class Vectors(NamedTuple):
    text: Sparse  # documents by the encoder's terms, codes included
    applicants: Sparse  # the same
    features: Sparse  # documents by features: scale × text @ projection
    scale: Array


def choose_space(terms: pl.Series, bags: Bags, *, use_pieces: bool) -> Space:
    """No label is read, so one space serves every split."""

    def documents_with(counts: Sparse) -> Array:
        return np.bincount(counts.indices, minlength=len(terms))

    in_text = documents_with(bags.title + bags.body + bags.codes)
    documents = np.append(in_text + documents_with(bags.applicants), 0)
    term_weights = (1 + np.log((bags.size + 1) / (documents + 1))) ** _IDF_POWER

    owners, keys = _pieces(terms if use_pieces else terms.clear())
    distinct, places = np.unique(keys, return_inverse=True)
    in_pieces = np.bincount(places, in_text[owners], len(distinct))

    uses = np.concatenate([in_text, in_pieces])
    common = np.sort(np.argsort(-uses, kind="stable")[: min(FEATURES, np.count_nonzero(uses))])
    pieces = common[common >= len(terms)] - len(terms)
    piece_weights = np.sqrt(np.log1p(bags.size / in_pieces[pieces]))
    return Space(term_weights.astype(np.float32), common[common < len(terms)], distinct[pieces], piece_weights)


class Encoder:
    """For bags whose columns are `terms`, which the space knows by `ids`."""

    def __init__(self, space: Space, terms: pl.Series, ids: Array) -> None:
        self.terms = terms
        self._ids = ids.astype(np.int32)
        self._known_terms = len(space.term_weights)
        self._weights = space.term_weights[ids]
        whole = _matches(np.arange(len(terms)), ids, space.common_terms, len(terms))
        owners, keys = _pieces(terms)
        pieces = _matches(owners, keys, space.common_pieces, len(terms))
        rare_pieces = np.bincount(owners, minlength=len(terms)) - pieces.sum(axis=1)
        pieces = scale_columns(pieces, space.piece_weights)
        rare_squares = rare_pieces * space.piece_weights.max(initial=1) ** 2
        shrinkage = _PIECES_WEIGHT / np.sqrt(squared_lengths(pieces) + rare_squares + 1e-9)
        self.projection: Sparse = hstack([whole, scale_rows(pieces, shrinkage)], format="csr")  # terms by features
        # What has no feature still counts in a document's length, or the little that is known of it would shout.
        self._lost_squares = (1 - whole.sum(axis=1) + rare_squares * shrinkage**2).astype(np.float32)

    def encode(self, bags: Bags) -> Vectors:
        text = self._weighted(_TITLE_WEIGHT * bags.title + bags.body)
        if bags.codes.nnz:
            text = unit_rows(text + _CODES_WEIGHT * self._weighted(bags.codes))
        features = text @ self.projection
        scale = 1 / np.sqrt(squared_lengths(features) + text.power(2) @ self._lost_squares + 1e-9)
        return Vectors(text, self._weighted(bags.applicants), scale_rows(features, scale), scale)

    def by_id(self, vectors: Sparse) -> Sparse:
        """The same values in the same order, with the space's term ids for columns."""
        shape = vectors.shape[0], self._known_terms
        return csr_array((vectors.data, self._ids[vectors.indices], vectors.indptr), shape=shape)

    def _weighted(self, counts: Sparse) -> Sparse:
        return unit_rows(with_values(counts, np.log1p(counts.data) * self._weights[counts.indices]))


def _pieces(terms: pl.Series) -> tuple[Array, Array]:
    """For each piece of each term: the term's position, and a key made of the piece's code points."""
    points = np.frombuffer((terms + "\0").str.join().item().encode("utf-32-le"), "<u4").astype(np.int64)
    owners = np.cumsum(points == 0)
    is_japanese = points >= _FIRST_JAPANESE
    singles, pairs = np.flatnonzero(is_japanese), np.flatnonzero(is_japanese[:-1] & is_japanese[1:])
    keys = [points[singles], points[pairs] << _CODE_POINT_BITS | points[pairs + 1]]
    return owners[np.concatenate([singles, pairs])], np.concatenate(keys)


def _matches(rows: Array, keys: Array, wanted: Array, height: int) -> Sparse:
    """Counts in each row the keys that are `wanted`, which has a column for each."""
    is_wanted = np.isin(keys, wanted)
    return from_cells(rows[is_wanted], np.searchsorted(wanted, keys[is_wanted]), 1, (height, len(wanted)))
