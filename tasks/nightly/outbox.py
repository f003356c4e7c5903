"""Where a night's results and its report go: a folder for each day, in which nothing is ever replaced."""

from collections.abc import Iterator
from datetime import datetime
from itertools import count as numbers_from
from pathlib import Path
from typing import NamedTuple

from ..digests import file_digest
from ..errors import BunruiError
from ..ingest.sources import printable
from ..lake.run import Run, safe_name
from ..lake.views import count
from ..report.language import Language, chosen_language
from ..report.layout import Report
from .jobs import Job
from .settings import NightlySettings, located

_FOLDER_CHARACTERS = 20  # so that a name stays within 255 bytes


class Outbox(NamedTuple):
    folder: Path
    day: str
    suffix: str
    language: Language

    @classmethod
    def of(cls, root: Path, settings: NightlySettings, now: datetime) -> "Outbox":
        day = f"{settings.schedule.local(now):%Y-%m-%d}"
        return cls(located(root, settings.outbox), day, f".{settings.format}", chosen_language(settings.language))

    def place_for(self, run: Run, job: Job) -> Path:
        """A result that the lake does not know is that of a run that was killed, and this one takes its place."""
        stem = safe_name(f"{job.subject}-{Path(job.inbox.folder).name[:_FOLDER_CHARACTERS]}")
        known = "stored_exports where path = $path or sha256 = $sha256"
        with run.connect() as db:
            return next(
                path
                for path in self._names(stem, self.suffix)
                if not path.exists() or not count(db, known, path=printable(path), sha256=file_digest(path))
            )

    def write_report(self, report: Report) -> Path:
        path = next(path for path in self._names("night", ".txt") if not path.exists())
        path.write_text(f"{report}\n", "utf-8-sig", "replace")  # Notepad and Excel go by the BOM
        return path

    def _names(self, stem: str, suffix: str) -> Iterator[Path]:
        if not self.folder.parent.is_dir():  # or else the results would hide under a share's mount point
            raise BunruiError(f"The outbox cannot be made, because {printable(self.folder.parent)} is not there.")
        (folder := self.folder / self.day).mkdir(parents=True, exist_ok=True)
        yield folder / f"{stem}{suffix}"
        yield from (folder / f"{stem}-{number}{suffix}" for number in numbers_from(2))
