"""`bunrui serve`: a Prefect server for one lake, and the runner of its deployments.

Both are in this process, so that no part of the server can outlive it. Each flow run gets a process of its own.
"""

import os
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack, chdir, suppress
from pathlib import Path

from ..tasks.console import say
from ..tasks.errors import BunruiError
from ..tasks.lake.snapshot import current_snapshot, lake_root, latest_number
from ..tasks.nightly.settings import settings_for_a_night
from .address import SERVED_LAKE, Address, ServerFolder
from .heap import lasting_objects
from .loopback import bypass_proxies
from .server_process import COMMON_SETTINGS, listen

USUAL_PORT = 4280  # 4200 is left to any Prefect server of the user's own

_SETTINGS = COMMON_SETTINGS | {
    "PREFECT_CLIENT_CSRF_SUPPORT_ENABLED": "false",
    "PREFECT_CLIENT_MAX_RETRIES": "3",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
    # With one night planned at a time, only one is left to make up for, however long the machine was off or asleep.
    "PREFECT_SERVER_SERVICES_SCHEDULER_MAX_RUNS": "1",
    "PREFECT_SERVER_SERVICES_SCHEDULER_MIN_RUNS": "1",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_SERVER_UI_API_URL": "/api",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}


def serve(lake: Path | None, port: int | None) -> None:
    """Until Ctrl-C or SIGTERM. It takes over the process's environment, so it is only for the command line."""
    root = lake_root(lake)
    if latest_number(root):
        current_snapshot(root)  # refuse a newer lake before touching it
    else:
        say(f"There is no lake at {root} yet. The first night or ingest makes it.")
        root.mkdir(parents=True, exist_ok=True)
    schedule = settings_for_a_night(root).schedule
    folder = ServerFolder(root)
    # Prefect reads settings from files in the working folder.
    with suppress(KeyboardInterrupt), folder.claimed(), _listener(port) as listener, chdir(folder.path):
        _on_stop(signal.default_int_handler)
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        address = Address(f"{origin}/api", f"bunrui:{secrets.token_urlsafe()}")
        _set_environment(root, folder, origin, address)
        say("Starting Prefect. The first time takes longest.")
        with ExitStack() as running:
            with lasting_objects():
                from .deployments import LakeRunner
                from .full_server import full_server

                running.enter_context(full_server(listener))
                runner = LakeRunner(root, schedule)
            running.enter_context(folder.announcing(address))
            print(f"Serving {root} at {origin}\nThe password is in {folder.secret}", flush=True)
            say("Stop with Ctrl-C.")
            _on_stop(runner.handle_sigterm)
            runner.run()


def _listener(port: int | None) -> socket.socket:
    try:
        return listen(USUAL_PORT if port is None else port)
    except OverflowError as error:
        raise BunruiError(f"{port} is not a port. Choose one from 1024 to 65535.") from error
    except OSError as error:
        if port is None:
            return listen(0)
        reason = os.strerror(error.errno or 0)
        raise BunruiError(f"Port {port} cannot be used: {reason}. Choose another, or leave out --port.") from error


def _set_environment(root: Path, folder: ServerFolder, origin: str, address: Address) -> None:
    """For Prefect, which reads it as it is imported, and for the flows' processes. The user's settings do not apply."""
    for name in [name for name in os.environ if name.startswith("PREFECT_")]:
        del os.environ[name]
    os.environ.update(
        _SETTINGS | {SERVED_LAKE: str(root)},
        BUNRUI_LAKE=str(root),
        PREFECT_HOME=str(folder.path),
        PREFECT_API_URL=address.url,
        PREFECT_API_AUTH_STRING=address.credentials,
        PREFECT_SERVER_API_AUTH_STRING=address.credentials,
        PREFECT_SERVER_CORS_ALLOWED_ORIGINS=origin,
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(folder.path / "ui"),
    )
    bypass_proxies()


def _on_stop(handler: Callable[..., object]) -> None:
    """SIGHUP comes as a terminal closes, unless nohup has it ignored. SIGBREAK is Ctrl-Break on Windows."""
    for stop in signal.Signals:
        if stop.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, handler)
