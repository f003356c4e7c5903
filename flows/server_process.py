"""The embedded Prefect server. Run as a script: it prints its port, and serves until standard input closes.

Prefect's own spends most of ten seconds migrating a database, registering blocks and starting services. This one
keeps nothing and schedules nothing, so it has empty tables in memory and only the routes that running flows use.
"""

import asyncio
import base64
import gc
import os
import secrets
import shutil
import socket
import sys
import threading
from contextlib import suppress
from typing import Any

COMMON_SETTINGS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_API_MAX_PARAMETER_SIZE": "0",
}
_SETTINGS = COMMON_SETTINGS | {"PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///:memory:"}


def listen(port: int) -> socket.socket:
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an acknowledgement
    return listener


def exit_with_parent(home: str) -> None:
    """For a parent that was killed, and so could not stop this."""
    sys.stdin.read()
    os.chdir(os.pardir)
    shutil.rmtree(home, ignore_errors=True)
    os._exit(0)


async def create_tables() -> None:
    from prefect.server.database import provide_database_interface
    from sqlalchemy.schema import CreateIndex, CreateTable

    database = provide_database_interface()
    async with (await database.engine()).begin() as connection:
        for table in database.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in table.indexes:
                if index.unique:
                    await connection.execute(CreateIndex(index, if_not_exists=True))


def create_app() -> Any:  # noqa: ANN401 - FastAPI is imported late
    from fastapi import FastAPI, Request, Response
    from prefect.server.api import events, flow_runs, flows, task_runs

    routes = [route for api in (flows, flow_runs, task_runs, events) for route in api.router.routes]
    app = FastAPI(routes=routes, root_path="/api", openapi_url=None)
    app.get("/health")(lambda: True)
    secret = b"Basic " + base64.b64encode(os.environ["PREFECT_SERVER_API_AUTH_STRING"].encode())
    one_at_a_time = asyncio.Lock()  # a database in memory has one connection

    @app.middleware("http")  # the events' WebSocket asks for the secret itself
    async def admit(request: Request, respond: Any) -> Response:  # noqa: ANN401
        if not secrets.compare_digest(request.headers.get("Authorization", "").encode(), secret):
            return Response(status_code=401)
        async with one_at_a_time:
            return await respond(request)

    return app


async def serve(home: str) -> None:
    gc.disable()  # importing makes millions of objects and little garbage
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="critical"))
    await create_tables()
    gc.freeze()
    gc.enable()

    listener = listen(0)
    # Not before the imports: on Windows, a thread that waits on standard input stalls those of native modules.
    threading.Thread(target=exit_with_parent, args=[home], daemon=True).start()
    with suppress(BrokenPipeError):
        print(listener.getsockname()[1], flush=True)
    sys.stdout = sys.stderr  # nobody reads the pipe from here on
    await server.serve([listener])


if __name__ == "__main__":
    [temporary_home] = sys.argv[1:]
    os.environ.update(_SETTINGS, PREFECT_HOME=temporary_home)
    asyncio.run(serve(temporary_home))
