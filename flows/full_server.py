"""Prefect's own server, with its UI and services, kept from asking anything of other hosts."""

import socket
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import uvicorn
from prefect.server.api import collections
from prefect.server.api.server import create_app
from prefect.settings import get_current_settings
from starlette.requests import Request
from starlette.responses import Response

from ..tasks.errors import BunruiError

# The browser then refuses whatever a page would fetch from elsewhere.
_ONLY_THIS_HOST = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
_MOST_SECONDS_TO_STOP = 10


@contextmanager
def full_server(listener: socket.socket) -> Iterator[None]:
    # Its lists of integrations come from GitHub. With no address, it reads the copies that it was installed with.
    collections.KNOWN_VIEWS.update(dict.fromkeys(collections.KNOWN_VIEWS, ""))
    app = create_app(final=True)
    app.middleware("http")(_confine_pages)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise BunruiError(
                    "The Prefect server did not start, for the reason above. If its database is damaged, remove "
                    f"{get_current_settings().home}, which holds only the history of runs."
                )
            time.sleep(0.1)
        yield
    finally:
        server.should_exit = True
        thread.join(_MOST_SECONDS_TO_STOP)


async def _confine_pages(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await respond(request)
    response.headers["Content-Security-Policy"] = _ONLY_THIS_HOST
    return response
