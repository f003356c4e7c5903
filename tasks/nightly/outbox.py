"""Where a night's results and its report go: a folder for each day, in which nothing is ever replaced."""

from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..errors import BunruiError
from ..ingest.sources import printable
from ..lake.run import safe_name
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

    def place_for(self, job: Job) -> Path:
        stem = safe_name(f"{job.subject}-{Path(job.inbox.folder).name[:_FOLDER_CHARACTERS]}")
        return self._free_place(stem, self.suffix)

    def write_report(self, report: Report) -> Path:
        path = self._free_place("night", ".txt")
        path.write_text(f"{report}\n", "utf-8-sig", "replace")  # Notepad and Excel go by the BOM
        return path

    def _free_place(self, stem: str, suffix: str) -> Path:
        if not self.folder.parent.is_dir():  # or else the results would hide under a share's mount point
            raise BunruiError(f"The outbox cannot be made, because {printable(self.folder.parent)} is not there.")
        (folder := self.folder / self.day).mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
        return next(path for path in paths if not path.exists())
