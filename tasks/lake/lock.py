"""One writer at a time. The lock is the operating system's, so it ends with its holder, however that dies."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from ..console import one_line, say
from .faults import faults_explained
from .snapshot import current_snapshot, latest_number

_LOCK = ".bunrui-lock"
_HOLDER = ".bunrui-holder"  # apart, since Windows lets nobody read a locked file

# Prefect's tasks inherit it on their threads. Any other thread is another writer.
_held = ContextVar[frozenset[Path]]("held", default=frozenset())


@contextmanager
def hold(root: Path, command: str, *, create: bool = False) -> Iterator[None]:
    """Be the lake's only writer, after waiting for any other. What is called meanwhile may hold it again."""
    if latest_number(root) or not create:
        current_snapshot(root)  # refuse a missing or newer lake before touching it
    root = root.resolve()
    if root in _held.get():
        yield
        return
    with faults_explained(root), _locked(root), _signed(root, command):
        token = _held.set(_held.get() | {root})
        try:
            yield
        finally:
            _held.reset(token)


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for the lake at {root}, which is held by {_holder(root)}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _signed(root: Path, command: str) -> Iterator[None]:
    since = datetime.now().astimezone().isoformat(" ", "seconds")
    with suppress(OSError):  # a full disk must not stop the clean-up that would make room
        (root / _HOLDER).write_text(f"`{command}` (process {os.getpid()} on {platform.node()}) since {since}", "utf-8")
    try:
        yield
    finally:
        with suppress(OSError):
            (root / _HOLDER).unlink()


def _holder(root: Path) -> str:
    with suppress(OSError):
        if signature := (root / _HOLDER).read_text("utf-8", "replace"):
            return one_line(signature)
    return "another run"
