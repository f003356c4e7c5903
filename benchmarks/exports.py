"""Tables in the form that J-PlatPat exports."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import polars as pl

Row = dict[str, str]

csv.field_size_limit(1 << 30)


def read_rows(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    remaining = iter(rows)
    with path.open("wb") as file:
        while chunk := list(islice(remaining, 5000)):
            is_first = not file.tell()
            pl.DataFrame(chunk).write_csv(file, include_bom=is_first, include_header=is_first, quote_style="always")
    return path
