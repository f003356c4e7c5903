"""Runs ordinary nights on an invented corpus, a day of simulated clock each, and then a night of shuffled labels."""

import random
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import time_machine
from bunrui.flows.nightly import nightly
from commands import print_row
from exports import Row, write_rows
from inventor import Inventor
from product import write_settings

# By then clean-up removes a version a night. What still grows is the documents, and the reports of thirty days.
STEADY_FROM, MOST_GROWTH = 12, 1.2


class Outcome(NamedTuple):
    version: int | None  # if the night published one
    held: int  # imports
    alarm: str
    size: int  # of the lake, in bytes
    files: int
    seconds: float


def simulate(work: Path, deliveries: Iterable[list[Row]]) -> Iterator[Outcome]:
    """Each replaces the one before, as J-PlatPat's exports do. The first builds the first version."""
    lake = work / "lake"
    export = write_settings(lake) / "export.csv"
    for day, rows in enumerate(deliveries):
        write_rows(export, rows)
        started = time.perf_counter()
        with time_machine.travel(datetime.now(UTC) + timedelta(days=day)):
            night = nightly(lake)
        seconds, [rebuilt] = time.perf_counter() - started, night.rebuilt
        sizes = [path.stat().st_size for path in lake.rglob("*") if path.is_file()]
        yield Outcome(rebuilt.version, len(rebuilt.verdict.held), night.alarm, sum(sizes), len(sizes), seconds)


def invented(nights: int, documents: int, each_night: int, categories: int) -> Iterator[list[Row]]:
    gazettes = Inventor(categories, seed=0).gazettes(documents + (nights + 1) * each_night)
    for size in (documents, *[each_night] * nights):
        yield list(islice(gazettes, size))
    yield shuffled(list(gazettes), "FI")


def shuffled(rows: list[Row], column: str) -> list[Row]:
    labels = random.Random(0).sample([row[column] for row in rows], len(rows))
    return [row | {column: label} for row, label in zip(rows, labels, strict=True)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=30, help="(default: %(default)s)")
    parser.add_argument("--documents", type=int, default=3000, help="before the first night (default: %(default)s)")
    parser.add_argument("--each-night", type=int, default=100, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--categories", type=int, default=80, help="(default: %(default)s)")
    deliveries, outcomes = invented(**vars(parser.parse_args())), []
    print_row(["Night", "Version", "Lake", "Files", "Time", "Alarm"])
    print_row(["---"] * 6)
    with tempfile.TemporaryDirectory() as work:
        for night in simulate(Path(work), deliveries):
            figures = [f"{night.size / 1e6:.1f} MB", f"{night.files:,}", f"{night.seconds:.1f} s"]
            print_row([str(len(outcomes)), str(night.version or "none"), *figures, night.alarm])
            outcomes.append(night)
    _, *ordinary, last = outcomes
    passed = sum(bool(night.version) and not night.alarm for night in ordinary)
    print(f"\n{passed} of {len(ordinary)} ordinary nights passed. Imports held on the shuffled night: {last.held}.")
    growth = 1
    if steady := outcomes[STEADY_FROM:]:
        growth = max(max(night.size / steady[0].size, night.files / steady[0].files) for night in steady)
        print(f"After night {STEADY_FROM}, the lake's size and its number of files grew by at most {growth - 1:.0%}.")
    raise SystemExit(passed < len(ordinary) or not last.held or growth > MOST_GROWTH)


if __name__ == "__main__":
    main()
