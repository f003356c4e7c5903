"""What runs on Dask's workers and scheduler around the tasks. Importing it must not import Prefect."""

import os
import platform
from collections.abc import Callable
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TypeVar

from distributed import Worker, WorkerPlugin, get_worker

from ..tasks.digests import code_digest
from ..tasks.errors import BunruiError
from .loopback import bypass_proxies, drop_events

R = TypeVar("R")
Installation = dict[str, str]

# The first three decide whether calls can be unpickled, and the others what the terms are.
_PACKAGES = ("distributed", "prefect", "prefect-dask", "sudachipy", "sudachidict-core")


class Preparation(WorkerPlugin):
    """Dask applies it to each worker before that takes a task, also to one that joins or restarts later."""

    name = "bunrui"

    def __init__(self, *, drops_events: bool) -> None:
        self._drops_events = drops_events

    def setup(self, worker: Worker) -> None:
        forbid_telemetry()
        os.environ.pop("BUNRUI_DASK", None)  # Prefect makes the flow's runner again here, and threads will do
        bypass_proxies()
        drop_events(self._drops_events)


def forbid_telemetry() -> None:
    """Prefect reads this as it is imported, which unpickling a task does."""
    os.environ["DO_NOT_TRACK"] = "1"


@cache
def installation() -> Installation:
    """Cached, so that a process that has outlived an upgrade owns up to the code it runs."""
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {name: _version(name) for name in _PACKAGES} | {"bunrui": code_digest()}


def refuse_if_different(who: str, theirs: Installation, ours: Installation) -> None:
    for name, wanted in ours.items():
        if theirs.get(name) != wanted:
            raise BunruiError(
                f"{who} has {name} {theirs.get(name)}, and this flow has {wanted}. Install the same, and restart it."
            )


def call_if_fit(call: Callable[[], R], expected: Installation, paths: list[Path]) -> R:
    """Checked for each task, since workers come and go."""
    who = f"The Dask worker at {get_worker().address}"
    refuse_if_different(who, installation(), expected)
    for path in paths:
        if not path.exists():
            raise BunruiError(f"{who} cannot see {path}. Workers need the lake and the input files at the same paths.")
    return call()


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "missing"
