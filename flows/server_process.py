"""The embedded Prefect server. Run as a script: it prints its port, and serves until standard input closes.

Prefect's own spends most of ten seconds migrating a database and registering blocks. This one keeps nothing,
so it starts from empty tables in memory.
"""

import asyncio
import gc
import os
import shutil
import socket
import sys
import threading
from contextlib import suppress

SETTINGS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_API_MAX_PARAMETER_SIZE": "0",
    "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///:memory:",
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_UI_ENABLED": "false",
}


def exit_with_parent(home: str) -> None:
    """For a parent that was killed, and so could not stop this."""
    sys.stdin.read()
    os.chdir(os.pardir)
    shutil.rmtree(home, ignore_errors=True)
    os._exit(0)


async def serve(home: str) -> None:
    gc.disable()  # importing makes millions of objects and little garbage
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface
    from sqlalchemy.schema import CreateIndex, CreateTable

    database = provide_database_interface()
    async with (await database.engine()).begin() as connection:
        for table in database.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in table.indexes:
                if index.unique:
                    await connection.execute(CreateIndex(index, if_not_exists=True))
    server = uvicorn.Server(uvicorn.Config(create_app(ephemeral=True), log_level="critical"))
    gc.freeze()
    gc.enable()

    listener = socket.create_server(("127.0.0.1", 0))
    # Not before the imports: on Windows, a thread that waits on standard input stalls those of native modules.
    threading.Thread(target=exit_with_parent, args=[home], daemon=True).start()
    with suppress(BrokenPipeError):
        print(listener.getsockname()[1], flush=True)
    sys.stdout = sys.stderr  # nobody reads the pipe from here on
    await server.serve([listener])


if __name__ == "__main__":
    [temporary_home] = sys.argv[1:]
    os.environ.update(SETTINGS, PREFECT_HOME=temporary_home)
    asyncio.run(serve(temporary_home))
