"""One file is one import. Its rows, its rejects and the fact of it are appended to the lake."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...sql import model
from ..console import say, say_of_files
from ..digests import file_digest
from ..errors import UnreadableError
from ..lake.checkpoints import Checkpoints
from ..lake.numbering import last_import_id
from ..lake.row_writer import RowWriter
from ..lake.run import Run
from ..lake.staging import Staging, frame
from ..lake.views import Database, define
from .archives import unpack
from .forgotten import with_forgotten_told
from .labels import LabelColumn
from .limits import DOCUMENT, OverLimitError
from .record import Reject, Row
from .sources import CANNOT_BE_OPENED, HEAD_BYTES, Source, open_source, printable

PARTITION_BYTES = 64 << 20
HUGE_BYTES = 256 << 20
_NO_ROWS = "it has no rows"


class Purpose(NamedTuple):
    """Why files are read, which decides how and into what."""

    name: str
    read: Callable[[Source], Iterator[Row | Reject]]
    store: Callable[[Row], Iterable[tuple[str, Row]]]  # the tables that a row goes into, and in what form
    satisfied_by: tuple[str, ...]  # purposes under which having read the same content before is enough
    label_columns: tuple[LabelColumn, ...] = ()
    is_revisable: bool = False  # a file is read again after another, so that one can go back to it
    choices: tuple[str, ...] = ()  # of columns. A file that was last read with others is read again.
    may_be_empty: bool = False  # a week with no hits is a header alone, and no reject
    forgotten: tuple[int, ...] = ()  # the marks of forgotten documents
    passes_over_forgotten: bool = False


@dataclass
class Import:
    import_id: int
    path: Path  # absolute, since a task may run in another folder
    name: str  # the path as the user gave it
    sha256: str | None
    is_repeat: bool = False  # of the import with this id
    refusal: str | None = None  # why it is not worth reading
    records: int = 0
    rejects: list[Reject] = field(default_factory=list)
    forgotten: int = 0  # rows of forgotten documents, whether they were taken or passed over
    is_rest: bool = False  # only those rows are taken, so that the others do not replace what has come since


class Partition(NamedTuple):
    imports: list[Import]
    staged: list[Path]
    messages: list[str]


def plan_imports(run: Run, files: Mapping[Path, str | None], purpose: Purpose) -> list[Import]:
    """Files are known by content. Those that come without a digest get one."""
    refusals = {path: _limit_passed_at_once(path, purpose) for path in files}
    digests = {path: None if refusals[path] else files[path] or file_digest(path) for path in files}
    with run.connect() as db:
        next_id = last_import_id(db) + 1
        known = _read_before(db, purpose, set(digests.values()))
        lacking = _lacking_forgotten(db, purpose)
    planned = []
    for path, sha256 in digests.items():
        if sha256 and sha256 in known and known[sha256] not in lacking:
            planned.append(Import(known[sha256], path.absolute(), printable(path), sha256, is_repeat=True))
        else:
            read = Import(next_id, path.absolute(), printable(path), sha256, refusal=refusals[path])
            planned.append(replace(read, is_rest=purpose.name == "ingest" and known.get(sha256) in lacking))
            known[sha256] = next_id
            next_id += 1
    return planned


def _limit_passed_at_once(path: Path, purpose: Purpose) -> str | None:
    """The opening of a huge file is tried first, since even to take its digest is slow."""
    try:
        if path.stat().st_size > HUGE_BYTES and not (source := open_source(path, say=lambda _: None)).packing:
            next(purpose.read(source.shortened(DOCUMENT.most + HEAD_BYTES)), None)
    except OverLimitError as error:
        return str(error)
    except (OSError, UnreadableError):  # which may be only because the rest is missing
        pass
    return None


def _read_before(db: Database, purpose: Purpose, given: set[str | None]) -> dict[str | None, int]:
    """The imports that still do, by content. One that gave nothing does not, in case a newer reader can read it."""
    query = """
        select import_id, sha256, label_columns, coalesce(choices, [])
        from imports left join stored_column_choices using (import_id)
        where records > 0 and purpose in ?
            and import_id not in (select import_id from stored_forgotten where kind = 'rest')
        order by import_id
    """
    wanted = set(map(str, purpose.label_columns))
    known: dict[str | None, int] = {}
    for import_id, sha256, label_columns, choices in db.execute(query, [list(purpose.satisfied_by)]).fetchall():
        if sha256 in given and wanted.issubset(label_columns) and tuple(choices) == purpose.choices:
            known[sha256] = import_id
        elif purpose.is_revisable and bool(label_columns) == bool(wanted):
            known.clear()  # this one may have overruled them
        elif tuple(choices) != purpose.choices:
            known.pop(sha256, None)
    return known


def _lacking_forgotten(db: Database, purpose: Purpose) -> set[int]:
    """The imports whose files are read again for a forgotten document. A batch needs all its rows in one import."""
    if purpose.passes_over_forgotten or not purpose.forgotten:
        return set()
    incomplete = db.execute(model("forget/incomplete_imports")).fetchall()
    return {import_id for import_id, is_restored in incomplete if not (is_restored and purpose.name == "ingest")}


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
    """Takes up what an interrupted run made of the same files for the same purpose."""
    checkpoints = Checkpoints(staging, imports, purpose)
    if finished := next(checkpoints.finished(), None):
        outcomes, messages = finished.notes
        imports = [
            replace(planned, records=records, rejects=list(map(Reject._make, rejects)), forgotten=forgotten)
            for planned, (records, rejects, forgotten) in zip(imports, outcomes, strict=True)
        ]
        return Partition(imports, finished.staged, messages)
    begun = checkpoints.begin()
    done = _read_anew(imports, purpose, begun)
    # A file that could not be opened may well open the next time.
    if not any(CANNOT_BE_OPENED in reject.reason for read in done.imports for reject in read.rejects):
        outcomes = [(read.records, read.rejects, read.forgotten) for read in done.imports]
        checkpoints.finish(begun, done.staged, (outcomes, done.messages))
    return done


def _read_anew(imports: list[Import], purpose: Purpose, staging: Staging) -> Partition:
    imports = [replace(planned, rejects=[]) for planned in imports]  # copies, since a task may be run again
    messages: list[str] = []
    writer, marks = RowWriter(staging), set(purpose.forgotten)
    for current in imports:
        if current.refusal:
            current.rejects.append(Reject(current.name, current.refusal))
            continue
        items = read_file(current.path, purpose.read, current.name, messages.append)
        for item, is_forgotten in with_forgotten_told(items, marks):
            current.forgotten += is_forgotten and not isinstance(item, Reject)
            if purpose.passes_over_forgotten if is_forgotten else current.is_rest:
                continue
            if isinstance(item, Reject):
                if not (purpose.may_be_empty and item.reason == _NO_ROWS):
                    current.rejects.append(item)
                continue
            current.records += 1
            for table, row in purpose.store(item | {"import_id": current.import_id, "ordinal": current.records}):
                writer.append(table, row)
    return Partition(imports, writer.finish(), messages)


def read_file(
    path: Path,
    read: Callable[[Source], Iterator[Row | Reject]],
    name: str | None = None,
    say: Callable[[str], None] = say,
) -> Iterator[Row | Reject]:
    """Never fails: a file or archive member that cannot be read is one reject."""
    try:
        source = open_source(path, name, say)
    except UnreadableError as error:
        return iter([Reject(name or printable(path), str(error))])
    return read_source(source, read)


def read_source(source: Source, read: Callable[[Source], Iterator[Row | Reject]]) -> Iterator[Row | Reject]:
    is_empty = True
    for member in unpack(source):
        for item in [member] if isinstance(member, Reject) else _until_unreadable(member, read):
            is_empty = False
            yield item
    if is_empty:
        yield Reject(source.name, _NO_ROWS)


def _until_unreadable(source: Source, read: Callable[[Source], Iterator[Row | Reject]]) -> Iterator[Row | Reject]:
    try:
        yield from read(source)
    except UnreadableError as error:
        yield Reject(source.name, str(error))


def record_imports(run: Run, planned: list[Import], partitions: list[Partition], purpose: Purpose) -> list[Import]:
    """Returns the planned imports with their outcomes. A repeat has that of its first reading."""
    outcomes = {done.import_id: done for partition in partitions for done in partition.imports}
    with run.connect() as db:
        outcomes |= _earlier_outcomes(db, {read.import_id for read in planned} - set(outcomes))
        query = "select sha256 from imports where records = 0 and purpose = $purpose"
        failed_before = {sha256 for (sha256,) in db.execute(query, {"purpose": purpose.name}).fetchall()}
    imports: list[Row] = []
    rejects: list[Row] = []
    parts: list[Row] = []
    say_of_files(message for partition in partitions for message in partition.messages)
    for partition in partitions:
        run.add(partition.staged)
        for done in partition.imports:
            if done.forgotten and purpose.passes_over_forgotten:
                if not done.records and not done.rejects:  # its name may tell as much as the document
                    continue
                parts.append({"run_id": run.id, "kind": "part", "import_id": done.import_id})
            elif done.is_rest:
                parts.append({"run_id": run.id, "kind": "rest", "import_id": done.import_id})
            if done.records or not done.sha256 or done.sha256 not in failed_before:
                key: Row = {"import_id": done.import_id}
                rejects += [key | reject._asdict() for reject in done.rejects]
                origin = {"run_id": run.id, "purpose": purpose.name, "path": printable(done.path), "name": done.name}
                counts = {"sha256": done.sha256, "records": done.records, "rejects": len(done.rejects)}
                imports.append(key | origin | counts | {"label_columns": list(map(str, purpose.label_columns))})
    run.write("imports", frame("imports", imports))
    if purpose.choices:
        run.write("column_choices", frame("column_choices", [row | {"choices": purpose.choices} for row in imports]))
    run.write("rejects", frame("rejects", rejects))
    run.write("forgotten", frame("forgotten", parts))
    return [
        replace(outcomes[read.import_id], path=read.path, name=read.name, is_repeat=read.is_repeat) for read in planned
    ]


def _earlier_outcomes(db: Database, import_ids: set[int]) -> dict[int, Import]:
    define(db, "earlier", "select unnest($ids::integer[]) as import_id", ids=list(import_ids))
    imports = db.execute("select import_id, path, sha256, records from imports natural join earlier").fetchall()
    rejects = db.execute("select import_id, place, reason from stored_rejects natural join earlier").fetchall()
    outcomes = {
        number: Import(number, Path(path), path, sha256, records=records) for number, path, sha256, records in imports
    }
    for number, place, reason in rejects:
        outcomes[number].rejects.append(Reject(place, reason))
    return outcomes
