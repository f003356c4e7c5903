"""How flows and tasks run: where, how many at once, and what the terminal shows meanwhile."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar, TypeVarTuple

# Prefect reads this as it is imported.
os.environ["DO_NOT_TRACK"] = "1"

from prefect import Flow, Task, get_client
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.settings import get_current_settings, temporary_settings
from prefect.task_runners import ThreadPoolTaskRunner
from prefect.utilities.annotations import quote
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ..tasks.errors import BunruiError
from .server import embedded_server

P = ParamSpec("P")
R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")


class ServedFlow(Flow[P, R]):
    """A flow that brings its own server when none is configured."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:  # pyright: ignore[reportIncompatibleMethodOverride]
        with _logs_off_the_terminal(), _server():
            return super().__call__(*args, **kwargs)


def flow(function: Callable[P, R]) -> ServedFlow[P, R]:
    # Threads, because Sudachi, Polars and DuckDB all release the GIL.
    threads: Any = ThreadPoolTaskRunner(max_workers=os.cpu_count())
    return ServedFlow(function, name=f"bunrui-{function.__name__}", task_runner=threads, persist_result=False)


def step(description: str, function: Callable[[*Arguments], R], *args: *Arguments) -> R:
    """Runs one task."""
    with _progress(description):
        return _task(function)(*map(quote, args))


def in_parallel(description: str, function: Callable[..., R], items: Iterable[object], *shared: object) -> list[R]:
    """Runs a task for each item, starting each as soon as its item is there."""
    task = _task(function)
    with _progress(description) as progress:
        futures = [task.submit(*map(quote, (item, *shared))) for item in items]
        return [future.result() for future in progress.track(futures, task_id=progress.task_ids[0])]


def _task(function: Callable[..., R]) -> Task[..., R]:
    name = function.__qualname__.replace("_", "-").replace(".", "-").lower()
    return Task(lambda *args: function(*args), name=name, cache_policy=NO_CACHE, persist_result=False)


@contextmanager
def _progress(description: str) -> Iterator[Progress]:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        progress.add_task(description, total=None)
        yield progress


@contextmanager
def _logs_off_the_terminal() -> Iterator[None]:
    """A failure shows once, as an exception. A configured server still gets the logs."""
    logger, sink = logging.getLogger("prefect"), logging.NullHandler()
    propagated, logger.propagate = logger.propagate, False
    logger.addHandler(sink)
    try:
        yield
    finally:
        logger.removeHandler(sink)
        logger.propagate = propagated


@contextmanager
def _server() -> Iterator[None]:
    if FlowRunContext.get():
        yield
    elif url := get_current_settings().api.url:
        with get_client(sync_client=True) as client:
            if failure := client.api_healthcheck():
                raise BunruiError(f"The Prefect server at {url} does not answer: {failure}")
        yield
    else:
        with _embedded():
            yield


@contextmanager
def _embedded() -> Iterator[None]:
    server = embedded_server()
    # A proxy must not see the requests, and could not pass them on.
    direct = os.getenv("no_proxy") or os.getenv("NO_PROXY") or ""
    if "127.0.0.1" not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},127.0.0.1".lstrip(",")
    settings: Any = {
        "api.url": server.url,
        "api.auth_string": server.credentials,
        "client.server_version_check_enabled": False,
        "logging.to_api.enabled": False,
        "telemetry.enable_resource_metrics": False,
    }
    with temporary_settings(settings):
        try:
            yield
        finally:
            EventsWorker.drain_all()
