"""What the inbox holds. A file is only ever read, and its digest is taken again only when its size or times change."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ..console import say
from ..digests import file_digest
from ..errors import BunruiError
from ..ingest.sources import files_in, printable
from ..lake.run import Run
from ..lake.staging import frame
from .settings import Inbox, NightlySettings

# What browsers and transfer programs call a file until it is whole. Some hold its place with an empty one.
_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp")

_LATEST_SIGHTINGS = """
    select name, arg_max(stamp, seen), arg_max(sha256, seen) from stored_sightings where folder = ? group by name
"""
_LAST_ARRIVAL = "select max(t) from (select min(seen) as t from stored_sightings where folder = ? group by sha256)"


class Stamp(NamedTuple):
    """Times are in nanoseconds. A copy can be given any time of modification, but not the other."""

    modified: int
    changed: int
    size: int

    @classmethod
    def of(cls, path: Path) -> "Stamp | None":
        try:
            status = path.stat()
        except OSError:
            return None
        return cls(status.st_mtime_ns, status.st_ctime_ns, status.st_size)

    def __str__(self) -> str:
        return " ".join(map(str, self))


class File(NamedTuple):
    path: Path
    stamp: Stamp
    sha256: str

    def is_as_found(self) -> bool:
        try:
            self.path.open("rb").close()
        except OSError:
            return False
        return Stamp.of(self.path) == self.stamp


class Folder(NamedTuple):
    inbox: Inbox
    files: list[File]  # one of each content, oldest first, so that a later sheet's labels stand
    unfinished: list[Path]
    unopened: list[Path]
    last_arrival: datetime  # of new content, or else the first look


def look_into(run: Run, settings: NightlySettings, inbox: Inbox, now: datetime) -> Folder:
    """Also notes what it has found, for the next night."""
    key = {"folder": inbox.folder, "seen": now.replace(tzinfo=None)}
    with run.connect() as db:
        sightings = db.execute(_LATEST_SIGHTINGS, [inbox.folder]).fetchall()
    if not sightings:  # from when a folder that stays empty is overdue
        run.write("sightings", frame("sightings", [key]))
    known = {(name, stamp): sha256 for name, stamp, sha256 in sightings}

    folder = inbox.path(run.snapshot.root)
    stamps = _stamps_in(folder, [run.snapshot.root, *settings.folders(run.snapshot.root)])
    names = {path: printable(path.relative_to(folder).as_posix()) for path in stamps}
    digests = {path: known.get((names[path], str(stamp))) for path, stamp in stamps.items()}
    unknown = {path: stamps[path] for path, sha256 in digests.items() if not sha256}
    _let_settle(inbox, unknown.values(), settings.settle_seconds)
    digests |= {path: file_digest(path) for path, stamp in unknown.items() if Stamp.of(path) == stamp}
    unfinished = {path for path, stamp in unknown.items() if Stamp.of(path) != stamp}
    files = [File(path, stamps[path], sha256) for path, sha256 in digests.items() if sha256 and path not in unfinished]

    new = [{"name": names[path], "stamp": str(stamp), "sha256": sha} for path, stamp, sha in files if path in unknown]
    run.write("sightings", frame("sightings", [key | row for row in new]))
    with run.connect() as db:
        [(last_arrival,)] = db.execute(_LAST_ARRIVAL, [inbox.folder]).fetchall()
    files.sort(key=lambda file: (file.stamp.modified, file.path))
    return Folder(
        inbox,
        list({file.sha256: file for file in files}.values()),
        sorted(unfinished),
        [path for path, sha256 in digests.items() if not sha256 and path not in unfinished],
        last_arrival.replace(tzinfo=UTC),
    )


def _stamps_in(folder: Path, avoided: list[Path]) -> dict[Path, Stamp]:
    if not folder.is_dir():
        raise BunruiError(f"{printable(folder)} is not there, or is not a folder.")
    paths = files_in(folder, avoided)
    downloads = {path for path in paths if path.suffix.lower() in _UNFINISHED}
    places_held = {path.with_suffix("") for path in downloads}
    stamps = {path: Stamp.of(path) for path in paths if path not in downloads}
    return {path: stamp for path, stamp in stamps.items() if stamp and (stamp.size or path not in places_held)}


def _let_settle(inbox: Inbox, stamps: Iterable[Stamp], seconds: float) -> None:
    """Until the youngest has been left alone for that long, or for that long if its server's clock is ahead."""
    age = time.time() - max((max(stamp.modified, stamp.changed) for stamp in stamps), default=0) / 1e9
    if (wait := min(seconds - age, seconds)) > 0:
        say(f"Waiting {wait:.0f} s to see that the newest files in {inbox.folder} are complete.")
        time.sleep(wait)
