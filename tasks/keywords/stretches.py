"""Arrays in which neighbours belong together: the words of a compound, the terms of a run, equal keys once sorted."""

import numpy as np
import polars as pl
import pyarrow as pa


def starts_of(values: np.ndarray) -> np.ndarray:
    """Where each stretch of equal values starts."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


def members(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every position in the given stretches, in order."""
    positions = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def joined(strings: pl.Series, lengths: np.ndarray, separator: str = "") -> pl.Series:
    """One string for each stretch, where the stretches follow each other without gaps."""
    lists = pa.LargeListArray.from_arrays(np.append(0, lengths.cumsum()), strings.to_arrow())
    return pl.Series(lists).list.join(separator)
