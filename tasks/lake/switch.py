"""From staged files to the current snapshot, and back from an attempt that was cut short."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..cores import on_every_core
from .checkpoints import FINISHED, sweep_checkpoints
from .seals import Seal
from .snapshot import Snapshot, latest_number, names_in, snapshot_path
from .staging import STAGING, Staging, write_to_disk

_MOVES = "moves.json"


def switch_to(snapshot: Snapshot, staging: Staging, reports: dict[str, Path], now: datetime) -> None:
    """Makes the snapshot current. The files that it names as staged, and the reports, are moved into the lake."""
    root = snapshot.root
    staged = [name for name in names_in(snapshot.kept_file_lists()) if name.startswith(STAGING)]
    staged += [path.relative_to(root).as_posix() for path in reports.values()]
    _note_files(snapshot, {subject: home_of(path.as_posix()) for subject, path in reports.items()}, now)

    (staging.folder / _MOVES).write_text(json.dumps({"snapshot": snapshot.number, "staged": staged}), "utf-8")
    target = snapshot_path(root, snapshot.number)
    draft = write_to_disk(staging.folder / target.name, lambda file: file.write(snapshot.to_json().encode()))
    folders = {(root / home_of(name)).parent for name in staged}
    for folder in (*folders, target.parent):
        folder.mkdir(exist_ok=True)
    for name in staged:
        (root / name).rename(root / home_of(name))
    _sync([*folders, root])
    # The switch. A new name, unlike a replaced file, cannot be blocked by a reader on Windows.
    draft.rename(target)
    _sync([target.parent])


def home_of(name: str) -> str:
    """The name that a file has once it is published."""
    return "/".join(name.split("/")[-2:])


def clear_staging(root: Path) -> None:
    """For the lake's holder. Only finished partitions stay, including any that a switch had moved before it failed."""
    staging = root / STAGING
    for folder in list(staging.glob("*")):
        if folder.name != FINISHED:
            _move_back(root, folder / _MOVES)
            shutil.rmtree(folder, ignore_errors=True)
    sweep_checkpoints(staging / FINISHED)
    with suppress(OSError):
        staging.rmdir()


def _note_files(snapshot: Snapshot, reports: dict[str, str], now: datetime) -> None:
    """Gives new files their names and seals, and notes when the snapshot let go of others."""
    root, before = snapshot.root, {*snapshot.seals, *snapshot.reports.values()}
    kept = names_in(snapshot.kept_file_lists())
    new = [name for name in kept if name not in snapshot.seals]
    seals = snapshot.seals | dict(zip(new, on_every_core(Seal.of, (root / name for name in new)), strict=True))
    snapshot.seals = {home_of(name): seals[name] for name in kept}
    snapshot.reports |= reports
    for files in snapshot.kept_file_lists():
        for names in files.values():
            names[:] = map(home_of, names)

    before.add(home_of(snapshot_path(root, snapshot.number - 1).as_posix()))
    needed = {*snapshot.seals, *snapshot.reports.values()}
    superseded = snapshot.superseded | dict.fromkeys(sorted(before), now.isoformat(timespec="seconds"))
    snapshot.superseded = {n: time for n, time in superseded.items() if n not in needed and (root / n).exists()}


def _move_back(root: Path, record: Path) -> None:
    try:
        moves = json.loads(record.read_text("utf-8"))
    except (OSError, ValueError):  # then nothing has been moved
        return
    if moves["snapshot"] > latest_number(root):
        for name in moves["staged"]:
            with suppress(OSError):
                (root / home_of(name)).rename(root / name)


def _sync(folders: Iterable[Path]) -> None:
    """So that after a power cut a snapshot is not there without its files."""
    for folder in folders:
        with suppress(PermissionError):  # Windows opens no folder, and NTFS journals its renames in order
            descriptor = os.open(folder, os.O_RDONLY)
            with suppress(OSError):  # some network file systems cannot
                os.fsync(descriptor)
            os.close(descriptor)
