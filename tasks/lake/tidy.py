"""Keeping the lake's size and its number of files bounded."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ..console import counted
from .cleanup import remove_expired
from .compaction import compact
from .lock import hold
from .run import open_run
from .snapshot import current_snapshot


class Tidied(NamedTuple):
    merged_files: int  # small ones, now superseded by fewer
    removed_files: int
    freed_bytes: int

    def __str__(self) -> str:
        merged, removed = counted(self.merged_files, "small file"), counted(self.removed_files, "superseded file")
        return f"Merged {merged}, and removed {removed} of {self.freed_bytes / 1e6:,.1f} MB."


def tidy(root: Path, now: datetime | None = None) -> Tidied:
    """Removes what has been superseded for seven days at `now`, which has a zone, and merges small files."""
    with hold(root, "tidy"):
        removal = remove_expired(current_snapshot(root), now or datetime.now(UTC))  # first, as it takes no room
        with open_run(root, "tidy") as run:
            merged = compact(run)
            run.commit(now)
    return Tidied(merged, removal.files, removal.size)
