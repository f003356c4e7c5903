"""The deployments of `bunrui serve`. A test holds prefect.yaml to the same flows and schedule."""

import asyncio
import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from prefect import Flow, get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from ..tasks.console import say
from ..tasks.errors import BunruiError
from ..tasks.nightly.settings import Schedule, read_settings
from .nightly import nightly
from .unattended import DEMO

_SECONDS_BETWEEN_LOOKS = 3


def every_flow() -> list[Flow[..., Any]]:
    """Each is in a file of its name."""
    paths = sorted(Path(__file__).parent.glob("*.py"))
    names = [path.stem for path in paths if "@flow" in path.read_text("utf-8").splitlines()]
    return [getattr(import_module(f".{name}", __package__), name) for name in names]


class LakeRunner(Runner):
    """Runs one flow at a time, as the lake has one writer. Stopping leaves the next night planned."""

    def __init__(self, root: Path, schedule: Schedule) -> None:
        super().__init__(query_seconds=_SECONDS_BETWEEN_LOOKS, prefetch_seconds=0, limit=1, pause_on_shutdown=False)
        self._root = root
        self._schedule = schedule
        _close_abandoned_runs()
        for flow in every_flow():
            if flow.name != DEMO:
                self.add_deployment(self._deployment(flow))

    def run(self) -> None:
        # For the flows' processes. The UI has their logs.
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        asyncio.run(self._run())

    async def _run(self) -> None:
        following = asyncio.create_task(self._follow_settings())
        try:
            await self.start()
        finally:
            following.cancel()

    async def _follow_settings(self) -> None:
        while True:
            say(f"Nights start at {self._schedule.at:%H:%M} {self._schedule.timezone}.")
            self._schedule = await self._another_schedule()
            await self.aadd_deployment(self._deployment(nightly))

    async def _another_schedule(self) -> Schedule:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            with suppress(BunruiError, OSError):  # it may be half edited. If it stays so, the night fails and says why.
                if (schedule := (await asyncio.to_thread(read_settings, self._root)).schedule) != self._schedule:
                    return schedule

    def _deployment(self, flow: Flow[..., Any]) -> RunnerDeployment:
        return RunnerDeployment.from_flow(
            flow,
            name=flow.name.removeprefix("bunrui-"),
            schedule=Cron(self._schedule.cron, timezone=self._schedule.timezone) if flow is nightly else None,
            parameters={"lake": str(self._root)},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )


def _close_abandoned_runs() -> None:
    """Those of a server that was killed would seem to run for ever."""
    under_way = FlowRunFilter.model_validate({"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}})
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=under_way):
            client.set_flow_run_state(run.id, Crashed(message="The server stopped during this run."), force=True)
