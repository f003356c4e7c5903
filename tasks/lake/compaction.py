"""Merging the small files that each run leaves, at a cost that follows the new rows and not the lake."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import polars as pl

from .rewriting import merge, remove_rows
from .run import Run
from .snapshot import names_in
from .tables import NUMBERED, TABLES

# A file of this size is not merged again. Numbered ones are read whole, so they stay as small as an ingest makes them.
FULL_BYTES = 4 << 20
FULL_NUMBERED_BYTES = 1 << 20
MOST_SMALL_FILES = 7


def compact(run: Run) -> int:
    """Returns the number of files that were merged into others."""
    snapshot, merged = run.snapshot, 0
    classifiers = [Path(name).name for name in names_in(live.files for live in snapshot.filters.values())]
    remove_rows(run, "readings", ~pl.col("classifier").is_in(classifiers))  # nothing asks for them again
    for table, names in snapshot.files.items():
        if table in TABLES:
            sizes = [(snapshot.root / name).stat().st_size for name in names]
            full = FULL_NUMBERED_BYTES if table in NUMBERED else FULL_BYTES
            groups = [[names[place] for place in group] for group in groups_to_merge(sizes, full)]
            merge(run, table, groups)
            merged += sum(map(len, groups))
    return merged


def groups_to_merge(sizes: Sequence[int], full: int) -> Iterator[list[int]]:
    """The places of neighbouring files. One joins only those that add half its size, so a row is rewritten seldom."""
    for is_small, stretch in groupby(range(len(sizes)), lambda place: sizes[place] < full):
        places = list(stretch)
        is_growing = places[-1] == len(sizes) - 1
        if not is_small or (is_growing and len(places) <= MOST_SMALL_FILES):
            continue
        later = sum(sizes[place] for place in places)
        group, size = [], 0
        for place in places:
            later -= sizes[place]
            if group or sizes[place] <= 2 * later:
                group.append(place)
                size += sizes[place]
            if size >= full:
                yield group
                group, size = [], 0
        if group:
            yield group
