"""Partitions that are finished but not yet published. They outlive a run that is killed, for the next to take up.

Each has a folder, `finished/<digest of its inputs>-<unique>/<run>`, and counts once its receipt is there.
"""

import hashlib
import json
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from ..digests import code_digest
from .staging import Staging

FINISHED = "finished"
MOST_SECONDS_UNCLAIMED = 7 * 24 * 3600
_RECEIPT = "receipt.json"


class Finished(NamedTuple):
    staged: list[Path]
    notes: Any  # the rest of the result, in JSON's types


class Checkpoints:
    """Those of one kind of work, whose result follows from `inputs` and from bunrui's code."""

    def __init__(self, staging: Staging, *inputs: object) -> None:
        described = json.dumps([code_digest(), inputs], default=_described)
        self._key = hashlib.sha256(described.encode()).hexdigest()[:20]
        self._folder, self._run_id = staging.folder.with_name(FINISHED), staging.folder.name

    def finished(self) -> Iterator[Finished]:
        return filter(None, map(_intact, sorted(self._folder.glob(f"{self._key}-*"))))

    def begin(self) -> Staging:
        folder = self._folder / f"{self._key}-{uuid.uuid4().hex[:8]}" / self._run_id
        folder.mkdir(parents=True)
        return Staging(folder)

    @staticmethod
    def finish(begun: Staging, staged: list[Path], notes: object = None) -> None:
        checkpoint = begun.folder.parent
        sizes = {path.relative_to(checkpoint).as_posix(): path.stat().st_size for path in staged}
        (checkpoint / _RECEIPT).write_text(json.dumps({"sizes": sizes, "notes": notes}), "utf-8")


def discard_checkpoints(staging: Staging) -> None:
    """Those that this run began."""
    for folder in list(staging.folder.with_name(FINISHED).glob(f"*/{staging.folder.name}")):
        shutil.rmtree(folder.parent, ignore_errors=True)


def discard_all_checkpoints(staging: Staging) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(staging.folder.with_name(FINISHED))


def sweep_checkpoints(folder: Path) -> None:
    """Removes those that were never finished, have been published, or that no run has come for."""
    for checkpoint in list(folder.glob("*")):
        if not _intact(checkpoint) or time.time() - checkpoint.stat().st_mtime > MOST_SECONDS_UNCLAIMED:
            shutil.rmtree(checkpoint, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


def _intact(checkpoint: Path) -> Finished | None:
    with suppress(OSError, ValueError):  # a receipt may have been cut short
        receipt = json.loads((checkpoint / _RECEIPT).read_text("utf-8"))
        sizes = {checkpoint / name: size for name, size in receipt["sizes"].items()}
        if sizes and all(path.stat().st_size == size for path, size in sizes.items()):
            return Finished(list(sizes), receipt["notes"])
    return None


def _described(value: object) -> object:
    """What cannot be described in full is like nothing else, so that its work is never taken up."""
    match value:
        case partial():
            return [value.func, value.args, value.keywords]
        case FunctionType() if "<" not in value.__qualname__:  # neither a lambda nor a closure
            return [value.__module__, value.__qualname__]
        case Path():
            return str(value)
        case _ if is_dataclass(value) and not isinstance(value, type):
            return asdict(value)
    return uuid.uuid4().hex
