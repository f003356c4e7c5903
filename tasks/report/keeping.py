"""Why a file must not be replaced by a new result."""

from contextlib import suppress
from pathlib import Path

from ...sql import model
from ..digests import file_digest
from ..errors import UnreadableError
from ..ingest.judgements import holds_judgements
from ..ingest.results import RESULT_COLUMNS, headings_of
from ..ingest.sheets import Cells, read_sheets
from ..ingest.sources import Source, open_source, printable
from ..lake.views import Database, count, fetch
from ..workbook.edits import edits_in

IS_OPEN = "is open in another program"
_IS_EDITED = "has been edited"
_HOLDS_DECISIONS = "holds decisions that have not been imported"

_DECISIONS = {field: (*headings_of(field), *headings_of(field, are_marked=True)) for field in ("decision", "rejected")}


def reason_to_keep(path: Path, columns: list[str], db: Database) -> str | None:
    """`columns` are those of the new result."""
    if not path.exists():
        return None
    # Excel and LibreOffice mark an open file with one beside it.
    if any(path.with_name(mark).exists() for mark in (f"~${path.name}", f".~lock.{path.name}#")):
        return IS_OPEN
    sha256 = file_digest(path)
    if count(db, "stored_exports where sha256 = $sha256", sha256=sha256):
        return None
    is_handed_back = bool(count(db, f"({model('handed_back')})", path=printable(path), sha256=sha256))
    if not is_handed_back and count(db, "imports where sha256 = $sha256", sha256=sha256):
        return "is one of the lake's input files"
    if path.suffix.lower() == ".html" and path.stat().st_size:
        return "is not a page as this lake wrote it"
    with suppress(UnreadableError):
        source = open_source(path, say=lambda _: None)
        if edits := edits_in(source):
            has_decisions, is_edited = edits
        else:
            has_decisions = _has_decisions(source) or holds_judgements(path)
            is_edited = _is_edited_table(source, path, columns, db, is_handed_back=is_handed_back)
        return _HOLDS_DECISIONS if has_decisions and not is_handed_back else _IS_EDITED if is_edited else None
    return None


def _has_decisions(source: Source) -> bool:
    return any(isinstance(row, Cells) for sheet in read_sheets(source, _DECISIONS) for row in sheet.rows)


def _is_edited_table(source: Source, path: Path, columns: list[str], db: Database, *, is_handed_back: bool) -> bool:
    """In a list that was handed back, only the judgements are safe in the lake."""
    was_written_here = count(db, "stored_exports where path = $path", path=printable(path))
    our_notes = {None, *fetch(db, "select distinct note from filter_results")["note"]}
    for sheet in read_sheets(source, {name: (name,) for name in columns}):
        has_more_columns = any(name not in (*columns, *RESULT_COLUMNS) for name in sheet.headings)
        notes = (row.values.get("note") for row in sheet.rows if isinstance(row, Cells))
        if has_more_columns or (not our_notes.issuperset(notes) if is_handed_back else was_written_here):
            return True
    return False
