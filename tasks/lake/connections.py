"""Connections to a snapshot. There is no database file, so no reader ever locks the lake."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import duckdb

from ..errors import BunruiError
from .faults import faults_explained
from .snapshot import Snapshot
from .views import Database, definitions

# Unlike memory_limit, this limit fails no query that cannot spill. The threads hand freed memory back at once.
_SETTINGS = """
    set operator_memory_limit = '1GB'; set allocator_background_threads = true;
    set enable_progress_bar = false; set parquet_metadata_cache = true
"""


class _Engine:
    """It serves one connection at a time, as the next may change its views."""

    def __init__(self, scratch: Path) -> None:
        spill = scratch / f"bunrui-{uuid.uuid4().hex}"
        self.db = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": str(spill)})
        self._defined: set[str] = set()

    @contextmanager
    def connect(self, snapshot: Snapshot) -> Iterator[Database]:
        wanted = definitions(snapshot)
        with self.db.cursor() as db:
            db.execute(_SETTINGS)
            db.execute("\n".join(statement for statement in wanted if statement not in self._defined))
            self._defined = set(wanted)
            yield db


class Connections:
    """To start DuckDB and define the views takes 30 ms, so each connection takes over from one that has ended.

    A sort or a hash table that outgrows its memory spills to `scratch`.
    """

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._idle: list[_Engine] = []

    @contextmanager
    def to(self, snapshot: Snapshot) -> Iterator[Database]:
        """It sees the snapshot as it is now, and no other connection's temporary tables."""
        engine = self._take()
        try:
            with faults_explained(snapshot.root), engine.connect(snapshot) as db:
                yield db
        except BaseException as error:
            engine.db.close()
            if isinstance(error, duckdb.OperationalError | duckdb.InvalidInputException):  # such as for want of memory
                raise BunruiError(f"The lake at {snapshot.root} could not be read. {error}") from error
            raise
        self._idle.append(engine)

    def _take(self) -> _Engine:
        with suppress(IndexError):  # another thread may take the last between a look and the pop
            return self._idle.pop()
        return _Engine(self._scratch)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().db.close()


@contextmanager
def connect(snapshot: Snapshot) -> Iterator[Database]:
    """For a reader, which spills to the system's temporary folder."""
    with closing(Connections(Path(tempfile.gettempdir()))) as connections, connections.to(snapshot) as db:
        yield db
