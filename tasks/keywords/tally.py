"""Counts the occurrences of terms into the tables of the analysis.

All that is known of an occurrence is packed into one integer, so that a single sort does all the grouping.
"""

import numpy as np
import polars as pl
import pyarrow as pa

from .memory import Occurrences
from .rules import WEIGHTS
from .segments import FIELD
from .stretches import starts_of

# The lowest bit of each part of a key. The rules are at the bottom, in a byte of their own.
_COMPOUND, _FIELD, _TERM, _TEXT = 8, 9, 12, 40


def tally(text_ids: np.ndarray, segments: pl.DataFrame, found: Occurrences) -> dict[str, pa.Table]:
    """Rows in the order of text, then term. `text_ids` are sorted, and `segments` have their number of `runs`."""
    keys = _keys(text_ids, segments, found)
    keys.sort()
    vocabulary = found.vocabulary.to_arrow()

    starts = starts_of(keys >> _COMPOUND)
    occurrences = np.diff(starts, append=len(keys)).astype(np.int32)
    rules = _combined(keys.astype(np.uint8), starts)
    keys = keys.take(starts)
    terms = {
        "text_id": text_ids.take(keys >> _TEXT),
        "field": _spelled(_part(keys, _FIELD, _TERM), pa.array(FIELD.categories)),
        "term": _spelled(_part(keys, _TERM, _TEXT), vocabulary),
        "is_compound": _part(keys, _COMPOUND, _FIELD).astype(bool),
        "occurrences": occurrences,
        "rules": rules,
    }

    # A keyword is a term that meets a rule, and each rule counts once in a text.
    starts = starts_of(keys >> _TERM)
    rules = _combined(rules, starts)
    chosen = np.flatnonzero(rules)
    keys = keys.take(starts.take(chosen))
    keywords = {
        "text_id": text_ids.take(keys >> _TEXT),
        "keyword": _spelled(_part(keys, _TERM, _TEXT), vocabulary),
        "weight": WEIGHTS.take(rules.take(chosen)),
    }
    texts = {"text_id": text_ids, "keywords": np.bincount(keys >> _TEXT, minlength=len(text_ids)).astype(np.int32)}
    return {"terms": pa.table(terms), "keywords": pa.table(keywords), "texts": pa.table(texts)}


def _keys(text_ids: np.ndarray, segments: pl.DataFrame, found: Occurrences) -> np.ndarray:
    texts = text_ids.searchsorted(segments["text_id"].to_numpy())
    fields = segments["field"].to_physical().to_numpy().astype(np.int64)
    places = texts << _TEXT | fields << _FIELD | segments["rules"].to_numpy()
    ends = np.append(0, found.counts.cumsum())[segments["runs"].cum_sum()]
    keys = np.repeat(places, np.diff(ends, prepend=0))
    keys |= np.left_shift(found.terms, _TERM, dtype=np.int64)
    keys |= np.left_shift(found.is_compound, _COMPOUND, dtype=np.int16)
    return keys


def _combined(rules: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.bitwise_or.reduceat(rules, starts)


def _part(keys: np.ndarray, lowest: int, above: int) -> np.ndarray:
    return (keys >> lowest).astype(np.int32) & ((1 << (above - lowest)) - 1)


def _spelled(numbers: np.ndarray, names: pa.Array) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(numbers, names, safe=False)
