"""A run changes the lake all at once, or not at all."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from ..console import say
from .lock import hold
from .snapshot import Live, Snapshot, current_snapshot, latest_number, snapshot_path
from .staging import Staging, frame
from .views import Database, connect

_STAGING = ".bunrui-staging"
_UNSAFE_IN_A_NAME = re.compile(r'[<>:"/\\|?*%]')  # on Windows, and the escape itself


class Run:
    """The next snapshot in the making. Its own queries see its files; nobody else's do until `commit`."""

    def __init__(self, snapshot: Snapshot, command: str) -> None:
        self.snapshot = snapshot
        self.command = command
        self.started = _now()
        self.id = f"{self.started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        self.staging = Staging(snapshot.root / _STAGING / self.id)
        self.staging.folder.mkdir(parents=True)
        self._reports: list[Path] = []

    def connect(self) -> AbstractContextManager[Database]:
        return connect(self.snapshot, self.staging.folder)

    def add(self, staged: Iterable[Path], to: Live | None = None) -> None:
        """Take in staged files, for good or, with `to`, for as long as that version is live."""
        files = (to or self.snapshot).files
        for path in staged:
            files.setdefault(path.parent.name, []).append(path.relative_to(self.snapshot.root).as_posix())

    def write(self, table: str, rows: pl.DataFrame) -> None:
        if not rows.is_empty():
            self.add([self.staging.write(table, rows)])

    def write_report(self, subject: str, markdown: str) -> Path:
        """Returns the path that the report has once the run is committed."""
        path = self.staging.folder / "reports" / f"{self.id}-{safe_name(subject)}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(markdown, "utf-8")
        self._reports.append(path)
        return self._home(path)

    def commit(self) -> None:
        """A run that wrote nothing leaves no trace."""
        snapshot = self.snapshot
        if not any(self.staging.folder.glob("*/*.parquet")):
            return
        snapshot.number += 1
        record = {"run_id": self.id, "snapshot": snapshot.number, "command": self.command}
        self.write("runs", frame("runs", [record | {"started": self.started, "finished": _now()}]))
        for files in snapshot.file_lists():
            for names in files.values():
                names[:] = [self._publish(snapshot.root / n) if n.startswith(_STAGING) else n for n in names]
        for report in self._reports:
            self._publish(report)

        draft = self.staging.folder / "snapshots" / snapshot_path(snapshot.root, snapshot.number).name
        draft.parent.mkdir()
        with draft.open("w", encoding="utf-8") as file:
            file.write(snapshot.to_json())
            file.flush()
            os.fsync(file.fileno())
        # The switch. A new name, unlike a replaced file, cannot be blocked by a reader on Windows.
        self._publish(draft)

    def _home(self, staged: Path) -> Path:
        return self.snapshot.root / staged.relative_to(self.staging.folder)

    def _publish(self, staged: Path) -> str:
        home = self._home(staged)
        home.parent.mkdir(exist_ok=True)
        return staged.rename(home).relative_to(self.snapshot.root).as_posix()


def safe_name(text: str) -> str:
    """For a file that is named after a scheme or a filter."""
    return _UNSAFE_IN_A_NAME.sub(lambda match: f"%{ord(match[0]):02X}", text)


@contextmanager
def open_run(root: Path, command: str, *, create: bool = False) -> Iterator[Run]:
    """Hold the lake as its only writer. Whatever has not been committed on leaving is discarded."""
    with hold(root, command, create=create):
        is_new = not latest_number(root)
        if is_new:
            say(f"Creating a lake at {root}")
        try:
            yield Run(Snapshot(root) if is_new else current_snapshot(root), command)
        finally:
            # With the lock held, anything else in there was left by a run that was killed.
            shutil.rmtree(root / _STAGING, ignore_errors=True)


def _now() -> datetime:
    """UTC with no zone attached, which every Parquet reader takes without further packages."""
    return datetime.now(UTC).replace(tzinfo=None)
