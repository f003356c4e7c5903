"""Pieces of terms: one or two Japanese characters. Through them, a new term (自車速) still says something (車速)."""

import numpy as np
import polars as pl

from ..cores import on_every_core
from .matrices import Array

_FIRST_JAPANESE = 0x3005  # 々
_CODE_POINT_BITS = 21
_TERMS_AT_ONCE = 200_000


def pieces_of(terms: pl.Series) -> tuple[Array, Array]:
    """For each piece of each term: the term's position, and a key made of the piece's code points."""
    points = np.frombuffer((terms + "\0").str.join().item().encode("utf-32-le"), "<u4").astype(np.int64)
    owners = np.cumsum(points == 0, dtype=np.int32)
    is_japanese = points >= _FIRST_JAPANESE
    singles, pairs = np.flatnonzero(is_japanese), np.flatnonzero(is_japanese[:-1] & is_japanese[1:])
    keys = [points[singles], points[pairs] << _CODE_POINT_BITS | points[pairs + 1]]
    return owners[np.concatenate([singles, pairs])], np.concatenate(keys)


def count_pieces(terms: pl.Series, uses: Array) -> tuple[Array, Array]:
    """The distinct keys in order, each with the summed uses of the terms that it is in."""

    def count(start: int) -> pl.DataFrame:
        owners, keys = pieces_of(terms[start : start + _TERMS_AT_ONCE])
        return pl.DataFrame({"key": keys, "uses": uses[owners + start]}).group_by("key").sum()

    counts = on_every_core(count, range(0, len(terms) + 1, _TERMS_AT_ONCE))
    keys, totals = pl.concat(counts).group_by("key").sum().sort("key")
    return keys.to_numpy(), totals.to_numpy()
