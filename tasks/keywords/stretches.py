"""Arrays in which neighbours belong together: the words of a compound, the terms of a run, equal keys once sorted."""

import numpy as np
import polars as pl
import pyarrow as pa


def starts_of(values: np.ndarray) -> np.ndarray:
    """Where each stretch of equal values starts."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The position of one example of each unsigned 64-bit key, and for each key the number of its example.

    Keys that differ only in their lowest bits may get more than one example. That lets those bits carry the position
    through a plain sort, which is several times faster than `np.unique` with its indirect one.
    """
    low = np.uint64((1 << len(keys).bit_length()) - 1)
    packed = keys & ~low | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & low).view(np.int64)
    starts = starts_of(keys.take(order))
    kinds = np.empty(len(keys), np.intp)
    kinds[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
    return order[starts], kinds


def members(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every position in the given stretches, in order."""
    positions = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def joined(strings: pl.Series, lengths: np.ndarray, separator: str = "") -> pl.Series:
    """One string for each stretch, where the stretches follow each other without gaps."""
    lists = pa.LargeListArray.from_arrays(np.append(0, lengths.cumsum()), strings.to_arrow())
    return pl.Series(lists).list.join(separator)
