"""A snapshot names every file of one state of the lake. The highest number is current."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import BunruiError, LakeError
from .seals import Seal

FORMAT = 1

Files = dict[str, list[str]]  # table: paths relative to the lake, with forward slashes


@dataclass
class Live:
    """The version of a scheme's knowledge, or of a filter, that is in use, with the files that belong to it alone."""

    version: int
    files: Files = field(default_factory=dict)


@dataclass
class Snapshot:
    root: Path
    number: int = 0
    analyser: str | None = None  # what made the stored terms
    files: Files = field(default_factory=dict)
    live: dict[str, Live] = field(default_factory=dict)  # by scheme
    filters: dict[str, Live] = field(default_factory=dict)  # those that have had enough to learn from
    earlier: dict[str, list[Live]] = field(default_factory=dict)  # by scheme, oldest first: kept for `rollback`
    unbuilt: dict[str, int] = field(default_factory=dict)  # schemes in use, each with the version that was forgotten
    seals: dict[str, Seal] = field(default_factory=dict)  # of each file that is kept
    reports: dict[str, str] = field(default_factory=dict)  # the latest of each command and subject
    superseded: dict[str, str] = field(default_factory=dict)  # file: since when, in ISO 8601

    @property
    def in_use(self) -> list[str]:
        return sorted([*self.live, *self.unbuilt])

    def file_lists(self) -> list[Files]:
        """The files that the views read."""
        return [self.files, *(live.files for live in [*self.live.values(), *self.filters.values()])]

    def kept_file_lists(self) -> list[Files]:
        """Every file that must survive."""
        return [*self.file_lists(), *(version.files for versions in self.earlier.values() for version in versions)]

    def paths(self, table: str) -> list[Path]:
        return [self.root / name for files in self.file_lists() for name in files.get(table, [])]

    def to_json(self) -> str:
        state = {name: value for name, value in asdict(self).items() if name not in ("root", "number")}
        return json.dumps({"format": FORMAT, **state}, ensure_ascii=False, indent=1)


def names_in(file_lists: Iterable[Files]) -> list[str]:
    return [name for files in file_lists for names in files.values() for name in names]


def lake_root(lake: Path | str | None = None) -> Path:
    return Path(lake or os.environ.get("BUNRUI_LAKE") or "data_lake").expanduser().resolve()


def snapshot_path(root: Path, number: int) -> Path:
    return root / "snapshots" / f"{number:08}.json"


def latest_number(root: Path) -> int:
    """Zero where there is no lake yet."""
    return max((int(path.stem) for path in (root / "snapshots").glob("[0-9]" * 8 + ".json")), default=0)


def current_snapshot(root: Path) -> Snapshot:
    number = latest_number(root)
    if not number:
        raise BunruiError(f"There is no lake at {root}. Create one with `bunrui ingest`, or name one with --lake.")
    path = snapshot_path(root, number)
    try:
        state = json.loads(path.read_text("utf-8"))
        if (found := state.pop("format")) > FORMAT:
            raise BunruiError(f"The lake at {root} has format {found}. Upgrade bunrui to open it.")
        return _from_json(root, number, state)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        way_back = ", or remove it to go back to the state before" if snapshot_path(root, number - 1).exists() else ""
        raise LakeError(f"{path} is damaged. Restore it from a backup{way_back}.") from error


def _from_json(root: Path, number: int, state: dict[str, Any]) -> Snapshot:
    parsed = {
        "live": {scheme: Live(**entry) for scheme, entry in state["live"].items()},
        "filters": {name: Live(**entry) for name, entry in state["filters"].items()},
        "earlier": {scheme: [Live(**entry) for entry in kept] for scheme, kept in state["earlier"].items()},
        "seals": {name: Seal(*seal) for name, seal in state["seals"].items()},
    }
    return Snapshot(root, number, **state | parsed)
