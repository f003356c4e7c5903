"""The task runner for a Dask cluster. It turns whatever can go wrong there into one line, and never waits for ever."""

import asyncio
import logging
import socket
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from ssl import SSLError
from typing import Any, Self

import dask.config
from dask.utils import parse_timedelta
from distributed import Future, KilledWorker, Security, rpc
from distributed.comm.core import FatalCommClosedError
from distributed.versions import VersionMismatchWarning
from prefect import Task
from prefect.settings import get_current_settings
from prefect.utilities.asyncutils import run_coro_as_sync
from prefect.utilities.collections import visit_collection
from prefect_dask.task_runners import DaskTaskRunner, PrefectDaskFuture

from ..tasks.console import say
from ..tasks.errors import BunruiError
from .loopback import are_events_dropped, is_loopback
from .worker import Preparation, call_if_fit, forbid_telemetry, installation, refuse_if_different

_MOST_SECONDS_TO_CONNECT = 5
_SECONDS_BETWEEN_CHECKS = 0.5


class Cluster(DaskTaskRunner):
    def __init__(self, address: str) -> None:
        self._patience = float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))
        super().__init__(address=address, client_kwargs={"timeout": min(self._patience, _MOST_SECONDS_TO_CONNECT)})

    def __enter__(self) -> Self:
        super().__enter__()
        try:
            self._exit_stack.enter_context(_dask_silenced())
            run_coro_as_sync(self._probe())
            with self.reporting_losses():
                self.wait_for_a_worker()
                self._check_installations()
                self._check_reach()
                self.client.run_on_scheduler(forbid_telemetry)
                self.client.register_plugin(Preparation(drops_events=are_events_dropped()))
        except BaseException:
            self.__exit__(None, None, None)
            raise
        return self

    @property
    def threads(self) -> int:
        with self.reporting_losses():
            return sum(self.wait_for_a_worker().values())

    def submit(self, task: Task[..., Any], parameters: dict[str, Any], *args: Any, **kwargs: Any) -> Any:  # noqa: ANN401
        call = parameters["call"]
        checked = partial(call_if_fit, call, installation(), _existing_paths(call.args))
        with self.reporting_losses():
            future = super().submit(task, {"call": checked}, *args, **kwargs)
        return _WatchedFuture(future, self)

    def wait_for_a_worker(self) -> dict[str, int]:
        """Returns each worker's number of threads."""
        client: Any = self.client  # its annotations allow for an asynchronous one
        deadline = time.monotonic() + self._patience
        if not (workers := client.nthreads()):
            say(f"The Dask scheduler at {self.address} has no workers. Waiting {self._patience:g} seconds for one.")
        while not workers:
            if time.monotonic() > deadline:
                raise BunruiError(f"No worker came. Start one with `dask worker {self.address}`.")
            time.sleep(_SECONDS_BETWEEN_CHECKS)
            workers = client.nthreads()
        return workers

    @contextmanager
    def reporting_losses(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise BunruiError("One task has lost several Dask workers in a row. They may need more memory.") from error
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or (self._client and self._client.status != "running"):
                raise BunruiError(f"The connection to the Dask cluster at {self.address} was lost.") from error
            raise

    async def _probe(self) -> None:
        """A client that fails to connect can hang when it is collected, so a bare connection goes first."""
        seconds = self.client_kwargs["timeout"]
        try:
            server = rpc(self.address, timeout=seconds, connection_args=Security().get_connection_args("client"))
            async with asyncio.timeout(seconds), server:
                identity: Any = await server.identity()
        except (RuntimeError, TypeError, ValueError, SSLError, FileNotFoundError, FatalCommClosedError) as error:
            raise BunruiError(f"Dask's TLS settings do not suit {self.address}: {error}") from error
        except OSError as error:
            raise BunruiError(f"No Dask scheduler answers at {self.address}.") from error
        if identity["type"] != "Scheduler":
            raise BunruiError(f"{self.address} is a Dask {identity['type'].lower()}, not the scheduler.")

    def _check_installations(self) -> None:
        """The scheduler needs bunrui too, because it unpickles the tasks."""
        found = self._ask_workers(installation)
        scheduler = f"The Dask scheduler at {self.address}"
        try:
            found[scheduler] = self.client.run_on_scheduler(installation)
        except (ImportError, AttributeError) as error:
            found[scheduler] = error
        for who, theirs in found.items():
            if isinstance(theirs, Exception):
                raise BunruiError(f"{who} cannot run this version of bunrui ({theirs}). Install it, and restart it.")
            refuse_if_different(who, theirs, installation())

    def _check_reach(self) -> None:
        """A scheduler on loopback may have workers from elsewhere."""
        if is_loopback(server := get_current_settings().api.url or ""):
            for who, host in self._ask_workers(socket.gethostname).items():
                if host != socket.gethostname():
                    raise BunruiError(f"{who} is on another machine, and cannot reach the Prefect server at {server}.")

    def _ask_workers(self, question: Callable[[], object]) -> dict[str, Any]:
        """Their answers or exceptions. One that has just gone will get no tasks, and is left out."""
        answers: Any = self.client.run(question, on_error="return")
        return {f"The Dask worker at {at}": answer for at, answer in answers.items() if not isinstance(answer, OSError)}


class _WatchedFuture(PrefectDaskFuture[Any]):
    """Dask itself would wait for ever once the last worker has gone."""

    def __init__(self, future: PrefectDaskFuture[Any], cluster: Cluster) -> None:
        super().__init__(future.task_run_id, future.wrapped_future)
        self._cluster = cluster

    def result(self, timeout: float | None = None, raise_on_failure: bool = True) -> Any:  # noqa: ANN401
        with self._cluster.reporting_losses():
            while not _ends_soon(self.wrapped_future):
                self._cluster.wait_for_a_worker()
            state = self.wrapped_future.result()
        return state.result(raise_on_failure=raise_on_failure)


def _ends_soon(future: Future[Any]) -> bool:
    with suppress(TimeoutError):
        future.exception(_SECONDS_BETWEEN_CHECKS)
        return True
    return False


def _existing_paths(arguments: tuple[object, ...]) -> list[Path]:
    values: list[object] = []
    visit_collection(arguments, values.append)
    return [value for value in values if isinstance(value, Path) and value.exists()]


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """A failure shows once, as an exception. The versions that matter are compared here."""
    levels = {logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
