"""Why a file must not be replaced by a new result."""

from pathlib import Path
from typing import NamedTuple

from ...sql import model
from ..digests import file_digest
from ..errors import UnreadableError
from ..ingest.judgements import holds_judgements
from ..ingest.results import RESULT_COLUMNS
from ..ingest.sheets import Cells, read_sheets
from ..ingest.sources import open_source, printable
from ..lake.views import Database, fetch
from ..review.store import PURPOSE, holds_new_decisions
from ..workbook.edits import edits_in

IS_OPEN = "is open in another program"
_IS_EDITED = "has been edited"
_HOLDS_DECISIONS = "holds decisions that have not been imported"

_PAST = f"""
    select
        exists (from stored_exports where sha256 = $sha256),
        exists (from stored_exports where path = $path),
        exists (from imports where sha256 = $sha256 and purpose != '{PURPOSE}'),
        exists ({model("filter/handed_back")})
"""


class _Past(NamedTuple):
    """What the lake knows of a file."""

    is_as_written: bool
    was_written_here: bool
    is_input: bool  # of any command but `review`. `filter train` keeps a list's judgements, but not its notes.
    is_handed_back: bool  # as a filter's list


def reason_to_keep(path: Path, columns: list[str], db: Database) -> str | None:
    """`columns` are those of the new result."""
    if not path.exists():
        return None
    # Excel and LibreOffice mark an open file with one beside it.
    if any(path.with_name(mark).exists() for mark in (f"~${path.name}", f".~lock.{path.name}#")):
        return IS_OPEN
    past = _Past(*db.execute(_PAST, {"path": printable(path), "sha256": file_digest(path)}).fetchall()[0])
    if past.is_as_written:  # a page too, whose decisions are in the browser, where the next page finds them
        return None
    if past.is_input and not past.is_handed_back:
        return "is one of the lake's input files"
    if path.suffix.lower() == ".html" and path.stat().st_size:
        return "is not a page as this lake wrote it"
    if not past.is_input and holds_new_decisions(db, path):
        return _HOLDS_DECISIONS
    try:
        if edits := edits_in(open_source(path)):
            return _IS_EDITED if edits.has_others or (edits.has_notes and past.is_input) else None
        return _reason_to_keep_table(path, columns, past, db)
    except UnreadableError:  # such as a workbook with a password
        return "cannot be read, and may hold decisions"


def _reason_to_keep_table(path: Path, columns: list[str], past: _Past, db: Database) -> str | None:
    our_notes = {None, *fetch(db, "select distinct note from filter_results")["note"]}
    for sheet in read_sheets(open_source(path), {name: (name,) for name in columns}):
        has_more_columns = any(name not in (*columns, *RESULT_COLUMNS) for name in sheet.headings)
        notes = (row.values.get("note") for row in sheet.rows if isinstance(row, Cells))
        if has_more_columns or (not our_notes.issuperset(notes) if past.is_handed_back else past.was_written_here):
            return _IS_EDITED
    return "holds judgements" if not past.is_handed_back and holds_judgements(path) else None
