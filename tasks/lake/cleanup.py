"""Removing superseded files. The snapshot lists them, each with its time, so nothing else in the lake is touched."""

from datetime import datetime, timedelta
from typing import NamedTuple

from .snapshot import Snapshot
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
    root, sizes, left = snapshot.root, [], []
    for name in expired:
        try:
            size = (root / name).stat().st_size
            (root / name).unlink()
            sizes.append(size)
        except FileNotFoundError:
            pass
        except OSError:
            left.append(name)
    return Removal(len(sizes), sum(sizes), left)
