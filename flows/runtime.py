"""How flows and tasks run: where, how many at once, and what the terminal shows meanwhile."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial, wraps
from operator import length_hint
from typing import Any, ParamSpec, TypeVar, TypeVarTuple, cast

# Prefect reads this as it is imported.
os.environ["DO_NOT_TRACK"] = "1"

from prefect import Flow, Task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext
from prefect.utilities.callables import get_call_parameters
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ..tasks.cores import taken_early
from ..tasks.lake.snapshot import lake_root
from .attempt import Call, attempt
from .connection import connected
from .privacy import revealed, shown, withholding
from .runners import ConfiguredRunner, Runner
from .unattended import attempt_unattended

P = ParamSpec("P")
R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")

# Enough to keep every thread busy behind one slow task.
_TASKS_AHEAD_FOR_EACH_THREAD = 4
# An installation's own could store results, log messages that quote a document, or repeat what must not be.
_WHATEVER_THE_DEFAULTS: dict[str, Any] = {"persist_result": False, "log_prints": False, "retries": 0}
# One for all, so that a stage's progress and its tasks' do not draw over each other.
_CONSOLE = Console(stderr=True)


class ServedFlow(Flow[P, R]):
    """A flow that finds a server or brings its own, and tells it nothing of the documents."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:  # pyright: ignore[reportIncompatibleMethodOverride]
        own = {name: value for name, value in kwargs.items() if name not in ("return_state", "wait_for")}
        root = lake_root(get_call_parameters(self.fn, args, own).get("lake"))
        with revealed(), _logs_off_the_terminal(), nullcontext() if FlowRunContext.get() else connected(root):
            return super().__call__(*args, **kwargs)

    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        return super().serialize_parameters(shown(parameters))


def flow(function: Callable[P, R]) -> ServedFlow[P, R]:
    name = f"bunrui-{function.__name__}".replace("_", "-")

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> Any:  # noqa: ANN401 - Prefect raises a failed state's error
        context: Any = FlowRunContext.get()
        call = Call(name, context.flow_run, context.parameters, partial(function, *args, **kwargs))
        return attempt_unattended(call) if call.flow_run.deployment_id else attempt(call)

    runner: Any = ConfiguredRunner()
    return ServedFlow(run, name=name, task_runner=runner, **_WHATEVER_THE_DEFAULTS)


def step(description: str, function: Callable[[*Arguments], R], *args: *Arguments) -> R:
    """Runs one task, in the flow's own process."""
    with revealed(), _progress(description):
        return _task(function)(partial(function, *args))


def stage(description: str, function: Callable[[*Arguments], R], *args: *Arguments) -> R:
    """Runs something that starts tasks. Were it a task itself, Prefect would send its arguments to Dask with them."""
    with _progress(description):
        return function(*args)


def in_parallel(description: str, function: Callable[..., R], items: Iterable[object], *shared: object) -> list[R]:
    """Runs a task for each item, on the flow's threads or Dask's workers. Items are taken only a little ahead."""
    task, flow_run = _task(function), FlowRunContext.get()
    assert flow_run, "only a flow has a task runner"
    most_ahead = _TASKS_AHEAD_FOR_EACH_THREAD * cast(Runner, flow_run.task_runner).threads
    submitted = (task.submit(partial(function, item, *shared)) for item in items)
    results = (future.result() for future in taken_early(submitted, most_ahead - 1))
    with revealed(), _progress(description) as progress:
        return list(progress.track(results, length_hint(items) or None, task_id=progress.task_ids[0]))


def _task(function: Callable[..., R]) -> Task[[partial[R]], R]:
    """Its one parameter is the call to make, which keeps Prefect from searching through the arguments."""
    name = function.__qualname__.replace("_", "-").replace(".", "-").lower()
    return Task(withholding, name=name, cache_policy=NO_CACHE, **_WHATEVER_THE_DEFAULTS)


@contextmanager
def _progress(description: str) -> Iterator[Progress]:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=_CONSOLE, transient=True, disable=not _CONSOLE.is_terminal) as progress:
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
