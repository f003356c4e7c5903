"""Cuts tables with FI codes into nights, and counts what the gate does with them as they are, and shuffled."""

import random
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from bunrui.flows.ingest import ingest
from bunrui.flows.rebuild import rebuild
from bunrui.flows.runtime import flow
from bunrui.flows.stages import analyse, read_files
from bunrui.tasks.console import nothing_said_of_files
from bunrui.tasks.ingest.purposes import ingest_purpose
from bunrui.tasks.knowledge.plan import Plan
from bunrui.tasks.knowledge.screening import screen
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.report.layout import Table
from exports import Row, read_rows, write_rows
from product import SCHEME

SIZES = (10, 30, 100, 300)
STEPS = 4  # in which the newer half is then learned


@flow
def is_held(table: Path, lake: Path) -> bool:
    """The run is never committed, so every night meets the same version."""
    with open_run(lake, "benchmark") as run:
        read_files(run, [table], ingest_purpose(run, {}, {}))
        analyse(run)
        return bool(screen(run, Plan(SCHEME, "best", {})).held)


def held(nights: list[list[Row]], lake: Path) -> str:
    return f"{sum(is_held(write_rows(lake.with_suffix('.csv'), night), lake) for night in nights)} of {len(nights)}"


def shuffled(night: list[Row]) -> list[Row]:
    others = random.Random(night[0]["文献番号"]).sample(night, len(night))
    return [row | {"FI": other["FI"]} for row, other in zip(night, others, strict=True)]


def cut(rows: list[Row], size: int) -> list[list[Row]]:
    return [rows[start : start + size] for start in range(0, len(rows) - size + 1, size)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="each in a folder named for its technical area")
    parser.add_argument("--nights", type=int, default=20, metavar="N", help="of each size (default: %(default)s)")
    parser.add_argument("--method", default="best")
    options = parser.parse_args()
    areas = {path.parent.name: sorted(read_rows(path), key=lambda row: row["公知日"]) for path in options.tables}

    screened, compared = [], []
    for area, rows in areas.items():
        older, newer = rows[: len(rows) // 2], rows[len(rows) // 2 :]
        with tempfile.TemporaryDirectory() as work, nothing_said_of_files():
            lake, table = Path(work, "lake"), Path(work, "learned.csv")
            ingest([write_rows(table, older)], lake)
            rebuild(SCHEME, options.method, lake=lake)
            for size in SIZES:
                if nights := cut(newer, size)[: options.nights]:
                    foreign = [other[-size:] for name, other in areas.items() if name != area]
                    kinds = (nights, list(map(shuffled, nights)), foreign)
                    screened.append([area, size, *(held(kind, lake) for kind in kinds)])
            for step in cut(newer, len(newer) // STEPS):
                ingest([write_rows(table, step)], lake)
                verdict = rebuild(lake=lake)[0].verdict
                if found := verdict.comparison:
                    figures = (f"{found.candidate:.1%}", f"{found.live:.1%}")
                    compared.append([area, found.applications, *figures, "yes" if verdict.is_refused else "no"])
    print(Table(["Set", "Night", "Ordinary held", "Shuffled held", "Another area's held"], screened).markdown())
    print(Table(["Set", "Compared on", "Candidate's MAP", "Live MAP", "Refused"], compared).markdown())


if __name__ == "__main__":
    main()
