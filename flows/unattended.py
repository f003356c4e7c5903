"""A run that a deployment started. It has no terminal and no working folder, and its output ends up in a log."""

import os
import threading
import time
import traceback
from contextlib import redirect_stderr
from datetime import UTC, datetime, timedelta
from functools import partial
from io import StringIO
from pathlib import Path

from platformdirs import user_log_path
from prefect import get_run_logger
from prefect.client.schemas.objects import State

from ..tasks.console import say
from ..tasks.errors import BunruiError, ShareableError
from ..tasks.lake.snapshot import lake_root
from ..tasks.lake.tables import LOG_FILES
from .address import SERVED_LAKE, ServerFolder
from .attempt import Call, attempt

DEMO = "bunrui-demo"  # the one flow that needs no lake
_LOGS_ARE_KEPT_FOR = timedelta(days=30)


def attempt_unattended(call: Call) -> object:
    """What a terminal would have shown goes to a file, and Prefect is told where."""
    if served := os.getenv(SERVED_LAKE):
        threading.Thread(target=_end_with_server, args=[ServerFolder(Path(served))], daemon=True).start()
    with redirect_stderr(StringIO()) as said:
        outcome = attempt(call._replace(function=partial(_saying_failures, call)))
    if not said.getvalue():
        return outcome
    log = _keep(said.getvalue(), call.flow_name, lake_root(call.parameters.get("lake")))
    if isinstance(outcome, State) and outcome.is_failed():
        outcome.message = f"{outcome.message} See {log}"
    else:
        get_run_logger().info(f"The run had messages. See {log}")
    return outcome


def _saying_failures(call: Call) -> object:
    _refuse_relative_paths(call)
    try:
        return call.function()
    except BaseException as error:
        say(str(error) if isinstance(error, BunruiError | OSError) else traceback.format_exc())
        raise


def _refuse_relative_paths(call: Call) -> None:
    """A worker deletes the folder that it ran a flow in, with any lake or result in it."""
    lake = call.parameters.get("lake") or Path(os.getenv("BUNRUI_LAKE", ""))
    for name, value in (call.parameters | ({} if call.flow_name == DEMO else {"lake": lake})).items():
        paths = value if isinstance(value, list) else [value]
        if any(isinstance(path, Path) and not path.expanduser().is_absolute() for path in paths):
            raise ShareableError(f"A deployment has no working folder. Give `{name}` as an absolute path.")


def _keep(messages: str, flow_name: str, root: Path) -> Path:
    """In the lake, unless that is missing, full or read-only."""
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{os.getpid()}-{flow_name}.log"
    try:
        return _write_log(root / "logs" / name, messages)
    except OSError:
        folder = user_log_path("bunrui", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _write_log(folder / name, messages)


def _write_log(path: Path, messages: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    for earlier in path.parent.glob(Path(LOG_FILES).name):
        if earlier.name < f"{datetime.now(UTC) - _LOGS_ARE_KEPT_FOR:%Y%m%d}":
            earlier.unlink(missing_ok=True)
    path.write_text(messages, "utf-8", "replace")
    return path


def _end_with_server(folder: ServerFolder) -> None:
    """For a `bunrui serve` that was killed, and so could not stop this. The lake takes no harm from a kill."""
    while folder.address():
        time.sleep(1)
    os._exit(1)
