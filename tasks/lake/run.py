"""A run changes the lake all at once, or not at all."""

import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from copy import deepcopy
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from ..console import say
from ..passing_faults import may_pass
from .checkpoints import discard_checkpoints
from .cleanup import remove_expired
from .connections import Connections
from .faults import faults_explained
from .lock import hold
from .snapshot import Live, Snapshot, current_snapshot, latest_number
from .staging import STAGING, Staging, frame, write_to_disk
from .switch import clear_staging, home_of, switch_to
from .tables import REPORTS
from .views import Database

_UNSAFE_IN_A_NAME = re.compile(r'[<>:"/\\|?*%]')  # on Windows, and the escape itself


class Run:
    """The next snapshot in the making. Its own queries see its files; nobody else's do until `commit`."""

    def __init__(self, snapshot: Snapshot, command: str) -> None:
        self.snapshot = snapshot
        self.command = command
        self.started = _now()
        self.id = f"{self.started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        self.staging = Staging(snapshot.root / STAGING / self.id)
        self.staging.folder.mkdir(parents=True)
        self.connections = Connections(self.staging.folder)
        self._reports: dict[str, Path] = {}
        self._published = deepcopy(_contents(snapshot))

    def connect(self) -> AbstractContextManager[Database]:
        return self.connections.to(self.snapshot)

    def add(self, staged: Iterable[Path], to: Live | None = None) -> None:
        """Take in staged files, for good or, with `to`, for as long as that version is live."""
        files = (to or self.snapshot).files
        for path in staged:
            files.setdefault(path.parent.name, []).append(self.name_of(path))

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.snapshot.root).as_posix()

    def write(self, table: str, rows: pl.DataFrame) -> None:
        if not rows.is_empty():
            self.add([self.staging.write(table, rows)])

    def write_report(self, subject: str, markdown: str) -> Path:
        """Returns the path that the report has once the run is committed."""
        path = self.staging.folder / REPORTS / f"{self.id}-{safe_name(subject)}.md"
        path.parent.mkdir(exist_ok=True)
        self._reports[f"{self.command}: {subject}"] = write_to_disk(path, lambda file: file.write(markdown.encode()))
        return self.snapshot.root / home_of(self.name_of(path))

    def commit(self, now: datetime | None = None) -> None:
        """A run that changed nothing leaves no trace. What it supersedes counts as superseded from `now`."""
        snapshot = self.snapshot
        if _contents(snapshot) == self._published and not self._reports:
            return
        snapshot.number += 1
        record = {"run_id": self.id, "snapshot": snapshot.number, "command": self.command}
        self.write("runs", frame("runs", [record | {"started": self.started, "finished": _now()}]))
        switch_to(snapshot, self.staging, self._reports, now or datetime.now(UTC))
        self._reports, self._published = {}, deepcopy(_contents(snapshot))


def safe_name(text: str) -> str:
    """For a file that is named after a scheme or a filter."""
    return _UNSAFE_IN_A_NAME.sub(lambda match: f"%{ord(match[0]):02X}", text)


@contextmanager
def open_run(root: Path, command: str, *, create: bool = False) -> Iterator[Run]:
    """Hold the lake as its only writer.

    Whatever has not been committed on leaving is discarded, but for finished partitions if a next try is likely.
    """
    with hold(root, command, create=create):
        if latest_number(root):
            snapshot = current_snapshot(root)
            remove_expired(snapshot, datetime.now(UTC))
        else:
            snapshot = Snapshot(root)
            say(f"Creating a lake at {root}")
        clear_staging(root)  # of what a killed run left
        run = Run(snapshot, command)
        try:
            with faults_explained(root), closing(run.connections):
                yield run
        except Exception as error:
            if not may_pass(error):
                discard_checkpoints(run.staging)
            raise
        finally:
            clear_staging(root)


def _contents(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.files, snapshot.live, snapshot.filters, snapshot.earlier


def _now() -> datetime:
    """UTC with no zone attached, which every Parquet reader takes without further packages."""
    return datetime.now(UTC).replace(tzinfo=None)
