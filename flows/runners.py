"""Which task runner a flow gets: threads, or the Dask cluster that BUNRUI_DASK names."""

import os
import re
from importlib.util import find_spec
from typing import Any, Protocol

from prefect.task_runners import ThreadPoolTaskRunner

from ..tasks.cores import CORES
from ..tasks.errors import BunruiError
from .loopback import is_loopback

SETTING = "BUNRUI_DASK"
_ADDRESS = re.compile(r"(tcp|tls)://([\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})")


class Runner(Protocol):
    @property
    def threads(self) -> int:
        """How many tasks can run at once."""
        ...


class Threads(ThreadPoolTaskRunner[Any]):
    """Threads are enough, because Sudachi, Polars and DuckDB all release the GIL."""

    threads = CORES


class ConfiguredRunner(Threads):
    """Prefect duplicates a flow's runner as each run starts, however it was started. That is when this one chooses."""

    def duplicate(self) -> Any:  # noqa: ANN401 - a runner of another class
        if not (address := scheduler_address()):
            return Threads(max_workers=self.threads)
        if not find_spec("prefect_dask"):
            raise BunruiError(f'{SETTING} is set, but Dask is not installed. Install bunrui with its "dask" extra.')
        from .cluster import Cluster

        return Cluster(address)


def scheduler_address() -> str | None:
    if not (address := os.getenv(SETTING, "").strip()):
        return None
    if not (match := _ADDRESS.fullmatch(address)) or not 0 < int(match["port"]) < 1 << 16:
        raise BunruiError(f"{SETTING} is {address!r}, which is not a scheduler's address such as tcp://127.0.0.1:8786.")
    return address


def refuse_distant_scheduler() -> None:
    """For a flow on the embedded server, which only this machine can reach."""
    if (address := scheduler_address()) and not is_loopback(address):
        raise BunruiError(
            f"The Dask scheduler at {address} is not on loopback, so its workers need a Prefect server that they can "
            "reach. Start one, and name it in PREFECT_API_URL."
        )
