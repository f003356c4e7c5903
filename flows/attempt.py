"""One attempt at a flow, and what Prefect is told of how it went."""

from collections.abc import Callable
from typing import Any, NamedTuple

import httpx
from prefect import get_client, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import FlowRun, FlowRunPolicy
from prefect.states import Completed, Failed

from ..tasks.console import say
from ..tasks.passing_faults import may_pass
from ..tasks.report.figures import figures_report
from .loopback import are_events_dropped
from .privacy import WithheldError, refuse_debug_mode, withholding

SECONDS_BEFORE_RETRIES = (10, 60, 300)


class Call(NamedTuple):
    flow_name: str
    flow_run: FlowRun
    parameters: dict[str, Any]
    function: Callable[[], object]  # the flow's own, with its arguments


def attempt(call: Call) -> object:
    """A failure is returned as a state, because Prefect pickles one that is raised into its result storage."""
    try:
        withholding(refuse_debug_mode)
        outcome = withholding(call.function)
    except WithheldError as failure:
        if may_pass(failure.error) and not call.flow_run.parent_task_run_id:
            _allow_a_retry(call.flow_run, failure.error)
        return Failed(message=str(failure), data=failure)
    if not are_events_dropped():  # the embedded server keeps nothing
        _publish_figures(call.flow_name, outcome)
    if alarm := getattr(outcome, "alarm", None):  # the job is done, and an automation can listen for this name
        return Completed(name="Alarm", message=alarm, data=outcome)
    return outcome


def _allow_a_retry(flow_run: FlowRun, error: BaseException) -> None:
    """Prefect's retries of a flow take no condition, so each is granted as it is earned.

    The whole flow is repeated, which is safe: what it had not committed is not in the lake, and files that it had
    are known by content.
    """
    if flow_run.run_count <= len(SECONDS_BEFORE_RETRIES):
        seconds = SECONDS_BEFORE_RETRIES[flow_run.run_count - 1]
        say(f"This may pass, so it is tried again in {seconds} seconds: {error}")
        policy = FlowRunPolicy(retries=flow_run.run_count, retry_delay=seconds)
        get_client(sync_client=True).update_flow_run(flow_run.id, empirical_policy=policy)


def _publish_figures(flow_name: str, outcome: object) -> None:
    if (report := figures_report(flow_name, outcome)).blocks:
        try:
            create_markdown_artifact(report.markdown(), key=flow_name)
        except httpx.HTTPError as error:  # the job is done, and its report is in the lake
            get_run_logger().warning(f"The figures could not be stored: {error}")
