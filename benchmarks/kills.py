"""Kills ingest, rebuild, classify and tidy at random moments, with a reader looping, and checks what comes of it."""

import json
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event, Timer
from typing import NamedTuple

from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.damage import refuse_if_damaged
from bunrui.tasks.lake.snapshot import current_snapshot, names_in, snapshot_path
from bunrui.tasks.lake.tables import ARRAYS, TABLES
from exports import write_rows
from inventor import Inventor

DOCUMENTS_PER_FILE = 50
SHARE_AIMED_AT_CHANGES = 0.3  # the switch and the clean-up are too short to be hit often by time
_DIFFER_BY_RUN = ("run_id", "started", "finished", "terms_file")
_NOT_NAMED = (".bunrui-lock", "stopwords.txt")


class Ending(NamedTuple):
    status: int
    said: str
    seconds: float  # for which it held the lake
    changes: int  # files that it moved or removed

    @property
    def is_plain_interruption(self) -> bool:
        return self.status == 130 and self.said.endswith("bunrui: interrupted.\n") and "Traceback" not in self.said


class Moment(NamedTuple):
    seconds: float | None = None  # after the command has taken the lock
    change: int | None = None  # or just before it moves or removes its so-manieth file
    blow: int = signal.SIGKILL


class Victims:
    """A new process is started ahead. It finishes what the last one began, which warms it up for its own turn."""

    def __init__(self) -> None:
        self._current, self._next = self._start(), self._start()

    def finish(self, arguments: list[str], lake: Path) -> Ending:
        ending = self._run(arguments, lake, Moment())
        if not ending or ending.status:
            raise SystemExit(f"bunrui {arguments[0]} failed: {ending and ending.said}")
        return ending

    def strike(self, arguments: list[str], lake: Path, moment: Moment) -> Ending | None:
        ending = self._run(arguments, lake, moment)
        if not ending or moment.seconds is not None:  # in which case the blow may still be on its way
            self._end(self._current)
            self._current, self._next = self._next, self._start()
        return ending

    def close(self) -> None:
        self._end(self._current)
        self._end(self._next)

    def _run(self, arguments: list[str], lake: Path, moment: Moment) -> Ending | None:
        process = self._current
        print(json.dumps([arguments, str(lake), moment.change, moment.blow]), file=process.stdin, flush=True)
        timer = Timer(moment.seconds or 0, process.send_signal, [moment.blow])
        if (line := process.stdout.readline()) == '"holding"\n':
            if moment.seconds is not None:
                timer.start()
            line = process.stdout.readline()
            timer.cancel()
        return Ending(*json.loads(line)) if line else None

    @staticmethod
    def _start() -> subprocess.Popen[str]:
        command = [sys.executable, Path(__file__).with_name("victim.py")]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    @staticmethod
    def _end(process: subprocess.Popen[str]) -> None:
        process.kill()
        process.communicate()


def state_of(lake: Path) -> frozenset[tuple[object, ...]]:
    """Every row of every table, the number of their files, and the arrays' checksums."""
    snapshot = current_snapshot(lake)
    harmed = [name for name, seal in snapshot.seals.items() if seal.harm_to(lake / name, by_size_alone=True)]
    sums = []
    for name, table in TABLES.items():
        if paths := snapshot.paths(name):
            columns = ", ".join(f'"{column}"' for column in table.columns if not column.endswith(_DIFFER_BY_RUN))
            if name == "accuracy":  # DuckDB's threads add in any order, which moves a figure's sixteenth digit
                columns = columns.replace('"value"', '"value"::float')
            sums.append(f"select '{name}', {len(paths)}, count(*), sum(hash({columns})) from stored_{name}")
    with connect(snapshot) as db:
        tables = db.execute(" union all ".join(sums)).fetchall()
        pointed_at = {name for (name,) in db.execute("select distinct terms_file from stored_texts").fetchall()}
    dangling = pointed_at - {path.name for path in snapshot.paths("terms")}
    arrays = [name for name in names_in(snapshot.kept_file_lists()) if name.startswith(ARRAYS)]
    return frozenset([*tables, (*harmed, *dangling), *((name.split(".")[1], snapshot.seals[name]) for name in arrays)])


@contextmanager
def reader_looping(lake: Path) -> Iterator[list[object]]:
    """Gathers each state that it sees, or else the error."""
    seen, stop = [], Event()

    def loop() -> None:
        while not stop.wait(0.1):
            try:
                seen.append(state_of(lake))
            except Exception as error:
                seen.append(repr(error))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(loop)
        try:
            yield seen
        finally:
            stop.set()


def finished_partitions(lake: Path) -> list[set[str]]:
    """The names of each one's files."""
    receipts = (path.read_text("utf-8") for path in lake.glob(".bunrui-staging/finished/*/receipt.json"))
    return [{Path(name).name for name in json.loads(receipt)["sizes"]} for receipt in receipts if receipt]


def strays(lake: Path) -> set[str]:
    """Files that the snapshot does not account for."""
    snapshot = current_snapshot(lake)
    named = {*snapshot.seals, *snapshot.superseded, *snapshot.reports.values(), *_NOT_NAMED}
    files = (path for path in lake.rglob("*") if path.is_file() and path != snapshot_path(lake, snapshot.number))
    return {path.relative_to(lake).as_posix() for path in files} - named


class Job:
    """A command, the lake that it starts from, and what it makes of that when undisturbed."""

    def __init__(self, victims: Victims, before: Path, *arguments: object) -> None:
        self._victims, self._before, self._arguments = victims, before, list(map(str, arguments))
        self.name = self._arguments[0]
        self.after = _copy(before, f"after-{self.name}")
        with reader_looping(self.after):  # which slows it as it will the victims
            self.undisturbed = victims.finish(self._arguments, self.after)
        self._old, self._new = state_of(before), state_of(self.after)
        self._repeated = None

    def random_moment(self, chance: random.Random, blow: int) -> Moment:
        if chance.random() < SHARE_AIMED_AT_CHANGES:
            return Moment(change=chance.randint(1, self.undisturbed.changes), blow=blow)
        return Moment(seconds=chance.uniform(0, self.undisturbed.seconds), blow=blow)

    def trial(self, moment: Moment) -> Counter[str]:
        """Empty if the command ended before the moment came."""
        lake = _copy(self._before, "struck")
        with reader_looping(lake) as seen:
            ending = self._victims.strike(self._arguments, lake, moment)
            if ending and not ending.status:
                return Counter()
            left, finished = state_of(lake), finished_partitions(lake)
            self._victims.finish(self._arguments, lake)
        # A command that was killed after its switch had done its job, and so has now been run twice.
        expected = self._state_when_repeated() if left == self._new else self._new
        refuse_if_damaged(snapshot := current_snapshot(lake))
        published = {Path(name).name for name in snapshot.seals}
        return Counter(
            {
                "Kills": 1,
                "After the switch": left == self._new,
                "Reads": len(seen) + 1,
                "Reads of neither state": sum(state not in (self._old, self._new, expected) for state in [*seen, left]),
                "Other endings": state_of(lake) != expected,
                "Finished partitions": len(finished),
                "Redone": sum(not files <= published for files in finished),
                "Stray files": len(strays(lake)),
                "Unclear messages": bool(ending) and not ending.is_plain_interruption,
            }
        )

    def _state_when_repeated(self) -> frozenset[tuple[object, ...]]:
        if not self._repeated:
            self._victims.finish(self._arguments, lake := _copy(self.after, "repeated"))
            self._repeated = state_of(lake)
        return self._repeated


FAULTS = ("Reads of neither state", "Other endings", "Redone", "Stray files", "Unclear messages")


def jobs(work: Path, documents_per_file: int = DOCUMENTS_PER_FILE) -> Iterator[Job]:
    """Each starts from what the one before it made."""
    inventor = Inventor(categories=20, seed=0)
    gazettes = list(inventor.gazettes(12 * documents_per_file))
    files = [write_rows(work / f"{number}.csv", gazettes[number::12]) for number in range(12)]
    victims, lake = Victims(), work / "first"
    try:
        victims.finish(["ingest", *map(str, files[:4])], lake)
        victims.finish(["rebuild"], lake)
        yield (job := Job(victims, lake, "ingest", *files[4:8]))
        (job.after / "stopwords.txt").write_text("装置", "utf-8")  # so that the rebuild has every text to analyse
        yield (job := Job(victims, job.after, "rebuild"))
        yield (job := Job(victims, job.after, "classify", *files[8:]))
        yield Job(victims, _aged(job.after), "tidy")
    finally:
        victims.close()


def _aged(lake: Path) -> Path:
    snapshot = current_snapshot(lake)
    snapshot.superseded = dict.fromkeys(snapshot.superseded, (datetime.now(UTC) - timedelta(days=40)).isoformat())
    snapshot_path(lake, snapshot.number).write_text(snapshot.to_json(), "utf-8")
    return lake


def _copy(lake: Path, name: str) -> Path:
    shutil.rmtree(copy := lake.with_name(name), ignore_errors=True)
    return Path(shutil.copytree(lake, copy))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, help="in all, shared equally among the four commands")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--ctrl-c", action="store_true", help="send SIGINT instead of SIGKILL")
    options = parser.parse_args()
    chance, blow = random.Random(options.seed), signal.SIGINT if options.ctrl_c else signal.SIGKILL
    totals: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as work:
        for number, job in enumerate(jobs(Path(work).resolve())):
            total = totals[job.name] = Counter()
            while total["Kills"] < len(range(number, options.kills, 4)):
                total.update(counts := job.trial(moment := job.random_moment(chance, blow)))
                print(job.name, moment, dict(+counts) or "came too late", file=sys.stderr)
    headings = list(totals["ingest"])
    print("| Command |", " | ".join(headings), "|\n" + "|---" * (len(headings) + 1) + "|")
    for name, total in totals.items():
        print(f"| `{name}` |", " | ".join(str(int(total[heading])) for heading in headings), "|")
    sys.exit(any(total[fault] for total in totals.values() for fault in FAULTS))


if __name__ == "__main__":
    main()
