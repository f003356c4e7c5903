"""Starting and stopping the embedded Prefect server. Imports no Prefect, so that both can load at the same time."""

import atexit
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from functools import cache, cached_property
from pathlib import Path

from ..tasks.errors import BunruiError


class EmbeddedServer:
    """Listens on loopback only, behind a secret that only this process has."""

    def __init__(self) -> None:
        self.credentials = f"bunrui:{secrets.token_urlsafe()}"
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        # An empty home and working folder keep the user's profiles and prefect.toml from applying.
        self._home = tempfile.mkdtemp(prefix="bunrui-prefect-")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("server_process.py"), self._home],
            cwd=self._home,
            env=environment | {"PREFECT_SERVER_API_AUTH_STRING": self.credentials},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,  # so that it outlasts Ctrl-C, and hears how the flow ended
        )
        atexit.register(self.stop)

    @cached_property
    def url(self) -> str:
        """Waits until the server is up."""
        if self._process.stdout and (port := self._process.stdout.readline()):
            return f"http://127.0.0.1:{int(port)}/api"
        self._errors.seek(0)
        last_line = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise BunruiError(f"The embedded Prefect server did not start. {last_line}")

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._errors.close()
        shutil.rmtree(self._home, ignore_errors=True)


@cache
def embedded_server() -> EmbeddedServer:
    return EmbeddedServer()
