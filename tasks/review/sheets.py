"""Finding the tables of decisions in a file, and their columns."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, get_args

from ..errors import UnreadableError
from ..ingest.archives import unpack
from ..ingest.column_names import JUDGEMENTS, OFFICIAL, OWN
from ..ingest.record import Reject
from ..ingest.results import is_a_result
from ..ingest.sheets import Aliases, Cells, Choices, Sheet, read_sheets
from ..ingest.sources import Source, open_source, printable
from ..report.formulas import unescaped
from .columns import Field, headings, marked
from .times import Saving, last_saving

_OURS = {field: headings(field) for field in get_args(Field)}
_MARKED: Aliases = {marked(field): tuple(map(marked, names)) for field, names in _OURS.items()}
ALIASES: Aliases = _OURS | {
    "source_id": ("source_id", *OFFICIAL, *(name for name in OWN if name not in ("source_id", "doc_id"))),
    # Under `relevant`, a list has the filter's own opinion.
    "decision": (*_OURS["decision"], "judgement", *(name for name in JUDGEMENTS if name != "relevant")),
    "note": (*_OURS["note"], "メモ", "コメント", "comment"),
    # A result has a row for each proposal.
    "category": ("category",),
    "score": ("score",),
}


class Entry(NamedTuple):
    place: str
    cells: dict[str, str]  # by field; empty ones are left out

    @property
    def is_filled_in(self) -> bool:
        return "decision" in self.cells or "rejected" in self.cells


class DecisionSheet(NamedTuple):
    name: str
    fields: set[str]
    entries: list[Entry]
    saving: Saving


def decision_sheets(path: Path, choices: Choices) -> Iterator[DecisionSheet | Reject]:
    try:
        for source in unpack(open_source(path)):
            yield from [source] if isinstance(source, Reject) else _sheets_in(source, path, choices)
    except UnreadableError as error:
        yield Reject(printable(path), str(error))


def _sheets_in(source: Source, path: Path, choices: Choices) -> Iterator[DecisionSheet | Reject]:
    try:
        sheets = list(read_sheets(source, {**ALIASES, **_MARKED}, choices))
        for sheet in (sheets := [sheet for sheet in sheets if _is_marked(sheet)] or sheets):
            _settle_columns(sheet, choices)
        if not (usable := [sheet for sheet in sheets if _has_decisions(sheet)]):
            raise UnreadableError(_why_unusable(source, sheets))
        saving = last_saving(source, path)
        for sheet in usable:
            rows = list(sheet.rows)
            yield from (row for row in rows if isinstance(row, Reject))
            entries = _entries(sheet, [row for row in rows if isinstance(row, Cells)])
            yield DecisionSheet(source.name, sheet.fields, entries, saving)
    except UnreadableError as error:
        yield Reject(source.name, str(error))


def _is_marked(sheet: Sheet) -> bool:
    return not sheet.fields.isdisjoint(_MARKED)


def _settle_columns(sheet: Sheet, choices: Choices) -> None:
    """Passes over the user's own columns in a workbook, and bunrui's own notes in a result."""
    if _is_marked(sheet):
        ours = {field: sheet.columns[marked(field)] for field in _OURS if marked(field) in sheet.columns}
        kept = {*choices, *(() if "doc_id" in ours else ["source_id"])}
        sheet.columns = {field: groups for field, groups in sheet.columns.items() if field in kept} | {
            field: groups for field, groups in ours.items() if field not in choices
        }
    elif is_a_result(sheet) and "note" not in choices:
        sheet.pass_over("note", {"NOTE"})


def _has_decisions(sheet: Sheet) -> bool:
    return bool(sheet.fields & {"decision", "rejected"} and sheet.fields & {"doc_id", "source_id"})


def _why_unusable(source: Source, sheets: list[Sheet]) -> str:
    if source.head.lstrip()[:15].lower() == b"<!doctype html>":
        return "it is a page. Save the decisions in it, and give the file that it saves"
    found = ", ".join(dict.fromkeys(name for sheet in sheets for name in sheet.headings if name.strip()))
    return "it has no table with a column doc_id or 文献番号 and a column decision or 判定" + (
        f". Its columns are: {found[:500]}. To name one: --column decision=COLUMN" if found else ""
    )


def _entries(sheet: Sheet, rows: list[Cells]) -> list[Entry]:
    """Decisions come from one column alone, so that a blank in it is not filled in from another."""
    filled = {index for row in rows for index, cell in enumerate(row.row) if cell.strip()}
    groups = (sorted(filled.intersection(group)) for group in sheet.columns.get("decision", ()))
    if len(column := next(filter(None, groups), [])) > 1:
        raise UnreadableError(f"it has {len(column)} columns called {sheet.headings[column[0]]}. Rename all but one")
    entries = []
    for row in rows:
        values = row.values | {"decision": row.row[column[0]] if column and column[0] < len(row.row) else ""}
        cells = {field: text for field, cell in values.items() if (text := unescaped(cell.strip()))}
        entries.append(Entry(row.place, cells))
    return entries
