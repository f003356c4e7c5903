"""Adding decisions to the lake. They are only ever added, and the views work out which of them stand."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ...sql import model, over
from ..digests import file_digest
from ..filtering.repeats import Sighting, repeated_since
from ..ingest.forgotten import forgotten_marks, is_forgotten
from ..ingest.imports import Import
from ..ingest.record import Row
from ..ingest.sources import printable
from ..lake.numbering import last_import_id
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import Database, count, fetch, stored
from .reading import Hints, ReviewedFile, read_decisions

PURPOSE = "review"

_STEPS = "select step, started from filter_steps join runs using (run_id) where filter = ?"


def record_decisions(run: Run, files: Sequence[ReviewedFile]) -> list[Import]:
    """An import for each file, which is marked as a repeat, and not stored, if the file brings nothing."""
    imports, decisions, rejects = [], [], []
    with run.connect() as db:
        import_id, marks = last_import_id(db), set(forgotten_marks(db))
        for file in files:
            sha256 = file_digest(file.path)
            rows = _backdated(db, _rows_to_store(db, file), printable(file.path), sha256)
            was_read = count(
                db, "imports where purpose = $purpose and sha256 = $sha256", purpose=PURPOSE, sha256=sha256
            )
            is_repeat = not rows and bool(was_read or not file.rejects)
            import_id += not is_repeat
            read = Import(import_id, file.path, printable(file.path), sha256, is_repeat, None, len(rows), file.rejects)
            read.forgotten = sum(is_forgotten(row, marks) for row in rows)
            imports.append(read)
            if not is_repeat:
                decisions += [row | {"import_id": import_id, "ordinal": n} for n, row in enumerate(rows)]
                rejects += [reject._asdict() | {"import_id": import_id} for reject in file.rejects]
    run.write("imports", frame("imports", [_import_row(run, read) for read in imports if not read.is_repeat]))
    run.write("decisions", frame("decisions", decisions))
    run.write("rejects", frame("rejects", rejects))
    return imports


def holds_new_decisions(db: Database, path: Path) -> bool:
    """Whether anything that a person put into the file would be lost with it, be it only a note on an undecided row."""
    [file] = read_decisions(db, [path], Hints())
    is_noted = file.undecided or any("note" in entry.cells for entry in file.blank)
    return bool(is_noted or (file.has_answers and file.rejects) or _rows_to_store(db, file))


def _rows_to_store(db: Database, file: ReviewedFile) -> list[Row]:
    """Beside the new ones, all that state no time: a version of the file that comes later may be older than this."""
    if not file.rows:
        return []
    meanings = pl.Series([row["meaning"] for row in file.rows], dtype=pl.Boolean)
    offered = frame("decisions", file.rows).with_columns(ordinal=pl.int_range(pl.len()), meaning=meanings)
    query = model("review/news")
    if offered["decided"].is_null().all():  # then the view is not worked out
        query = over(query, decisions=stored("decisions", []))
    news = set(fetch(db.register("offered", offered), query, path=printable(file.path))["ordinal"])
    return [row for ordinal, row in enumerate(file.rows) if ordinal in news or not row["decided"]] if news else []


def _backdated(db: Database, rows: list[Row], path: str, sha256: str | None) -> list[Row]:
    """A row that its sheet already had when it was given to `filter train` is no newer than that."""
    sightings = [Sighting(path, sha256, row["doc_id"], row["judgement"]) for row in rows]
    for name in {str(row["filter"]) for row in rows if row["filter"]}:
        untimed = {n: sightings[n] for n, row in enumerate(rows) if row["filter"] == name and not row["decided"]}
        since = repeated_since(db, name, untimed.values())
        started = dict(db.execute(_STEPS, [name]).fetchall())
        for n, sighting in untimed.items():
            if trained := started.get(since.get(sighting)):
                rows[n] |= {"saved": min(trained, rows[n]["saved"])}
    return rows


def _import_row(run: Run, read: Import) -> Row:
    origin: Row = {"import_id": read.import_id, "run_id": run.id, "purpose": PURPOSE, "label_columns": []}
    return origin | {"path": read.name, "sha256": read.sha256, "records": read.records, "rejects": len(read.rejects)}
