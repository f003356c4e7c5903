"""How commands find a lake's `bunrui serve`. Imports no Prefect.

Its address, secret and database are in a folder of the user's, not in the lake, which may be shared or copied. They
are believed only while their server holds a lock, so those that a killed one left lead nobody to its port.
"""

import hashlib
import os
import platform
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from ..tasks.errors import BunruiError

# Tells a flow's process that this lake's server started it.
SERVED_LAKE = "BUNRUI_SERVED_LAKE"


class Address(NamedTuple):
    url: str  # of the API
    credentials: str


class ServerFolder:
    def __init__(self, root: Path) -> None:
        self._root = root
        # Machines may share a home folder, but not their loopback.
        key = hashlib.sha256(os.fsencode(f"{platform.node()} {root}")).hexdigest()[:16]
        self.path = user_state_path("bunrui", appauthor=False) / "servers" / key
        self.secret = self.path / "secret"
        self._url = self.path / "url"
        self._running = FileLock(self.path / "running.lock", blocking=False)
        # To test a lock is to hold it for a moment, which the next to test it must not take for a server.
        self._turn = FileLock(self.path / "turn.lock")

    def address(self) -> Address | None:
        """None unless the server is running, and ready."""
        if not os.path.exists(self._url):  # noqa: PTH110 - unlike Path's, it says no where the folder is closed to us
            return None
        with self._turn:
            try:
                with self._running:
                    self._withdraw()
            except Timeout:
                if self._url.exists():
                    return Address(self._url.read_text(), self.secret.read_text())
        return None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Be the lake's only server, among all users and machines."""
        with ExitStack() as locks:
            try:
                locks.enter_context(FileLock(self._root / ".bunrui-serve", blocking=False))
            except Timeout:
                where = f" at {address.url.removesuffix('/api')}" if (address := self.address()) else ""
                raise BunruiError(f"The lake at {self._root} is already being served{where}.") from None
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)  # Windows has no such modes, but keeps a user's local application data private
            with self._turn:
                self._withdraw()
                self._running.acquire()
            locks.callback(self._running.release)
            yield

    @contextmanager
    def announcing(self, address: Address) -> Iterator[None]:
        with self._turn:
            self.secret.touch(0o600)
            self.secret.write_text(address.credentials)
            self._url.write_text(address.url)
        try:
            yield
        finally:
            with self._turn:
                self._withdraw()

    def _withdraw(self) -> None:
        self._url.unlink(missing_ok=True)
        self.secret.unlink(missing_ok=True)


def served_at(root: Path) -> Address | None:
    """A server that is named in the environment comes before the lake's own."""
    return None if os.getenv("PREFECT_API_URL") else ServerFolder(root).address()
