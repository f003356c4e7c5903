"""Removing superseded files. The snapshot lists them, each with its time, so nothing else in the lake is touched."""

import shutil
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from .lock import hold
from .snapshot import Snapshot, current_snapshot
from .staging import STAGING
from .switch import clear_staging
from .tables import REPORTS

GRACE = timedelta(days=7)  # for a reader that is still on an old snapshot
REPORT_GRACE = timedelta(days=30)


class Removal(NamedTuple):
    files: int
    size: int
    left: list[str]  # those that could not be removed, as Windows refuses one that is open. They stay listed.


def remove_expired(snapshot: Snapshot, now: datetime) -> Removal:
    """For the lake's holder, with its current snapshot."""
    expired = (
        name
        for name, since in snapshot.superseded.items()
        if now - datetime.fromisoformat(since) > (REPORT_GRACE if name.startswith(f"{REPORTS}/") else GRACE)
    )
    return _remove(snapshot.root, expired)


def purge(root: Path) -> Removal:
    """Removes at once all that is superseded or unpublished, whoever may be reading it. Not for use within a run."""
    with hold(root, "purge"):
        clear_staging(root)
        shutil.rmtree(root / STAGING, ignore_errors=True)
        return _remove(root, current_snapshot(root).superseded)


def _remove(root: Path, names: Iterable[str]) -> Removal:
    sizes, left = [], []
    for name in names:
        try:
            size = (root / name).stat().st_size
            (root / name).unlink()
            sizes.append(size)
        except FileNotFoundError:
            pass
        except OSError:
            left.append(name)
    return Removal(len(sizes), sum(sizes), left)
