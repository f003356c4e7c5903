"""Which Prefect server a flow runs on: the lake's `bunrui serve`, a configured one, or else the embedded one."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import httpx
from prefect import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import get_current_settings, temporary_settings

from ..tasks.console import say
from ..tasks.errors import BunruiError
from .address import Address, served_at
from .loopback import bypass_proxies, drop_events
from .runners import refuse_distant_scheduler
from .server import embedded_server

_SECONDS_BETWEEN_CALLS = (1, 2, 4)  # to a configured server, which may be restarting
_MOST_SECONDS_TO_WAIT = 10


@contextmanager
def connected(root: Path) -> Iterator[None]:
    with _server(root):
        try:
            yield
        except httpx.HTTPError as error:
            url, reason = get_current_settings().api.url, str(error).partition("\n")[0]
            raise BunruiError(
                f"The Prefect server at {url} failed ({reason}). `bunrui status` shows whether the job was done."
            ) from error


def _server(root: Path) -> AbstractContextManager[None]:
    if (address := served_at(root)) and _answers(address):
        return _served(address)
    return _configured() if get_current_settings().api.url else _embedded()


def _answers(address: Address) -> bool:
    try:
        httpx.get(f"{address.url}/health", timeout=_MOST_SECONDS_TO_WAIT, trust_env=False)
    except httpx.TransportError:
        say("The lake's `bunrui serve` does not answer, so this runs without it.")
        return False
    return True


@contextmanager
def _served(address: Address) -> Iterator[None]:
    with _on_loopback(address, {"client.max_retries": 3}):
        try:
            yield
        finally:
            # The next flow of this process may find another server. In a notebook, this thread could not wait.
            for sender in (EventsWorker, APILogWorker):
                draining = threading.Thread(target=sender.drain_all, args=[_MOST_SECONDS_TO_WAIT])
                draining.start()
                draining.join()


@contextmanager
def _configured() -> Iterator[None]:
    pauses = iter(_SECONDS_BETWEEN_CALLS)
    with get_client(sync_client=True) as client:
        while failure := client.api_healthcheck():
            if not (pause := next(pauses, None)):
                raise BunruiError(f"The Prefect server at {get_current_settings().api.url} does not answer: {failure}")
            time.sleep(pause)
    yield


@contextmanager
def _embedded() -> Iterator[None]:
    server = embedded_server()
    with _on_loopback(Address(server.url, server.credentials), {"logging.to_api.enabled": False}):
        drop_events(True)
        try:
            yield
        finally:
            drop_events(False)


def _on_loopback(address: Address, more_settings: dict[str, Any]) -> AbstractContextManager[object]:
    refuse_distant_scheduler()
    bypass_proxies()
    settings: Any = {
        "api.url": address.url,
        "api.auth_string": address.credentials,
        "client.csrf_support_enabled": False,
        "client.server_version_check_enabled": False,
        "telemetry.enable_resource_metrics": False,
    }
    return temporary_settings(settings | more_settings)
