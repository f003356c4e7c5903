"""One file is one import. Its rows, its rejects and the fact of it are appended to the lake."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..digests import file_digest
from ..errors import UnreadableError
from ..lake.run import Run
from ..lake.staging import Staging, frame
from ..lake.views import Database, define
from .record import Reject, Row
from .sources import Source, open_source, printable

ROWS_PER_FILE = 10_000
PARTITION_BYTES = 16 << 20


class Purpose(NamedTuple):
    """Why files are read, which decides how and into what."""

    name: str
    table: str
    read: Callable[[Source], Iterator[Row | Reject]]
    constants: Row  # columns that every row gets
    satisfied_by: tuple[str, ...]  # purposes under which having read the same content before is enough


@dataclass
class Import:
    import_id: int
    path: Path
    sha256: str | None
    is_repeat: bool = False  # of the import with this id
    records: int = 0
    rejects: list[Reject] = field(default_factory=list)


class Partition(NamedTuple):
    imports: list[Import]
    staged: list[Path]


def plan_imports(run: Run, files: list[Path], purpose: Purpose) -> list[Import]:
    """Files are known by content. One that gave nothing before is tried again, in case a newer reader can read it."""
    with run.connect() as db:
        past = db.execute("select import_id, sha256, purpose, records from imports order by import_id").fetchall()
    next_id = past[-1][0] + 1 if past else 1
    known = {sha256: import_id for import_id, sha256, why, records in past if records and why in purpose.satisfied_by}
    planned = []
    for path in files:
        sha256 = file_digest(path)
        if sha256 and sha256 in known:
            planned.append(Import(known[sha256], path, sha256, is_repeat=True))
        else:
            planned.append(Import(next_id, path, sha256))
            known[sha256] = next_id
            next_id += 1
    return planned


def partition_imports(imports: list[Import]) -> list[list[Import]]:
    """Small files share a task, and a Parquet file."""
    partitions: list[list[Import]] = []
    size = PARTITION_BYTES
    for planned in imports:
        if planned.is_repeat:
            continue
        if size >= PARTITION_BYTES:
            partitions.append([])
            size = 0
        partitions[-1].append(planned)
        size += planned.path.stat().st_size
    return partitions


def read_partition(imports: list[Import], purpose: Purpose, staging: Staging) -> Partition:
    staged: list[Path] = []
    rows: list[Row] = []
    for current in imports:
        for item in read_file(current.path, purpose.read):
            if isinstance(item, Reject):
                current.rejects.append(item)
                continue
            current.records += 1
            rows.append(item | purpose.constants | {"import_id": current.import_id, "ordinal": current.records})
            if len(rows) == ROWS_PER_FILE:
                staged.append(staging.write(purpose.table, frame(purpose.table, rows)))
                rows = []
    if rows:
        staged.append(staging.write(purpose.table, frame(purpose.table, rows)))
    return Partition(imports, staged)


def read_file(path: Path, read: Callable[[Source], Iterator[Row | Reject]]) -> Iterator[Row | Reject]:
    """Never fails: a file or archive member that cannot be read is one reject."""
    is_empty = True
    try:
        for name, open_member in open_source(path).unpack():
            try:
                for item in read(open_member()):
                    is_empty = False
                    yield item
            except UnreadableError as error:
                is_empty = False
                yield Reject(name, str(error))
        if is_empty:
            raise UnreadableError("it has no rows")
    except UnreadableError as error:
        yield Reject(printable(path), str(error))


def record_imports(run: Run, planned: list[Import], partitions: list[Partition], purpose: Purpose) -> list[Import]:
    """Returns the planned imports with their outcomes. A repeat has that of its first reading."""
    outcomes = {done.import_id: done for partition in partitions for done in partition.imports}
    with run.connect() as db:
        outcomes |= _earlier_outcomes(db, {read.import_id for read in planned} - set(outcomes))
        query = "select sha256 from imports where records = 0 and purpose = $purpose"
        failed_before = {sha256 for (sha256,) in db.execute(query, {"purpose": purpose.name}).fetchall()}
    imports: list[Row] = []
    rejects: list[Row] = []
    for partition in partitions:
        run.add(partition.staged)
        for done in partition.imports:
            if done.records or not done.sha256 or done.sha256 not in failed_before:
                key: Row = {"import_id": done.import_id}
                rejects += [key | reject._asdict() for reject in done.rejects]
                origin = {"run_id": run.id, "purpose": purpose.name, "path": printable(done.path.absolute())}
                counts = {"sha256": done.sha256, "records": done.records, "rejects": len(done.rejects)}
                imports.append(key | origin | counts)
    run.write("imports", frame("imports", imports))
    run.write("rejects", frame("rejects", rejects))
    return [replace(outcomes[read.import_id], path=read.path, is_repeat=read.is_repeat) for read in planned]


def _earlier_outcomes(db: Database, import_ids: set[int]) -> dict[int, Import]:
    define(db, "earlier", "select unnest($ids::integer[]) as import_id", ids=list(import_ids))
    imports = db.execute("select import_id, path, sha256, records from imports natural join earlier").fetchall()
    rejects = db.execute("select import_id, place, reason from stored_rejects natural join earlier").fetchall()
    outcomes = {
        number: Import(number, Path(path), sha256, records=records) for number, path, sha256, records in imports
    }
    for number, place, reason in rejects:
        outcomes[number].rejects.append(Reject(place, reason))
    return outcomes
