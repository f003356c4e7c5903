"""Documents in rows: a search's export, a sheet that someone keeps, or one of bunrui's own views and results."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..errors import UnreadableError
from .column_names import ALIASES, DOCUMENT_KEYS, OFFICIAL, OWN, REST_OF_AN_EXPORT, TEXT_FIELDS
from .labels import LabelColumn
from .record import Found, Reject
from .results import FOR_REVIEW, RESULT_COLUMNS, WORKBOOK_FIELDS, are_of_decisions, is_a_result, is_marked
from .sheets import Aliases, Cells, Choices, Sheet, heading_key, mention_columns, read_sheets
from .sources import Source
from .table_rows import documents_in, has_text

_OUR_FIELDS: Aliases = {name: (name,) for name in ("doc_id", "score", "partial_lists")}
_TEXT_KEYS = {heading_key(name) for field in TEXT_FIELDS for name in ALIASES[field] if isinstance(name, str)}
_FORM_ROWS = 20
_OF_A_MANUAL = re.compile("(分類|カテゴリ|親)?(コード|記号)|説明|定義|親(分類)?|CODE|DEFINITION|PARENT")


class Reading(NamedTuple):
    """What a command wants of a table."""

    choices: Choices | None = None
    label_columns: Sequence[LabelColumn] = ()
    expects_labels: bool = False  # a missing label column is a reject, and a sheet needs no text to give labels
    picks_documents: bool = False  # numbers alone stand for the lake's documents
    judgement_headings: Sequence[str] = ()  # so that a row with nothing but a judgement is a reject, and not empty
    for_training: Sequence[str] = ()  # headings of judgements, where the command takes none
    keeps_other_cells: bool = False


def aliases_for(reading: Reading) -> Aliases:
    labelling = {str(column): (column.heading,) for column in reading.label_columns}
    aliases = {**ALIASES, **_OUR_FIELDS, **WORKBOOK_FIELDS, **labelling, "judgement": tuple(reading.judgement_headings)}
    choices = reading.choices or {}
    stand_ins = (name for field in ("first_publication", "grant", "application") for name in choices.get(field, ()))
    return aliases | {"number": (*dict.fromkeys([*OFFICIAL, *filter(None, stand_ins)]), *OWN)}


def read_table(source: Source, reading: Reading) -> Iterator[Found | Reject] | None:
    choices = reading.choices or {}
    sheets = list(read_sheets(source, aliases_for(reading), choices))
    if not sheets:
        return None
    has_documents = any(not DOCUMENT_KEYS.isdisjoint(sheet.keys) for sheet in sheets)
    for sheet in sheets:
        _settle_text(sheet, choices, reading.label_columns)
        if "title" not in choices and _has_other_titles(sheet, is_beside_documents=has_documents):
            del sheet.columns["title"]
    if not (sheets := [sheet for sheet in sheets if not _is_a_form(sheet)]):
        raise UnreadableError(
            "its headings run down a column: put them in one row, or save it as text with headings such as 【要約】"
        )
    if reading.expects_labels and any(_takes_decisions_for_labels(sheet, reading.label_columns) for sheet in sheets):
        raise UnreadableError(f"its decisions, such as ○, are not labels as they stand. {FOR_REVIEW}")
    missing = list(_missing_columns(source, sheets, reading.label_columns)) if reading.expects_labels else []
    usable = [sheet for sheet in sheets if has_text(sheet) or _names_documents(sheet, reading)]
    if not usable:
        raise UnreadableError(missing[0].reason if missing else _why_unusable(sheets, reading))
    is_handed_back = reading.keeps_other_cells or bool(reading.judgement_headings)
    for sheet in usable:
        ours = [*filter(is_marked, sheet.headings), *(RESULT_COLUMNS if is_a_result(sheet) else ())]
        mention_columns(source, sheet, ALIASES, [*REST_OF_AN_EXPORT, *ours], reading.for_training)
        if "marked_decision" in sheet.fields and not (is_handed_back and "marked_filter" in sheet.fields):
            source.say(f"{source.name}\n  Its column of decisions is not read. {FOR_REVIEW}")
    found = (documents_in(sheet, reading.label_columns, reading.keeps_other_cells, is_handed_back) for sheet in usable)
    return chain(missing, *found)


def _settle_text(sheet: Sheet, choices: Choices, label_columns: Sequence[LabelColumn]) -> None:
    """Passes over the columns that mean something else beside its other ones."""
    if is_a_result(sheet):  # whose text is an excerpt
        for field in {"title", "abstract"} - choices.keys():
            sheet.pass_over(field, {"TITLE", "ABSTRACT"})
    if len(sheet.columns.get("abstract", ())) > 1:  # then it repeats the title and the abstract
        sheet.pass_over("abstract", {"TEXT"})
    for field in TEXT_FIELDS - choices.keys():  # or the label would be learned from itself
        sheet.pass_over(field, {heading_key(column.heading) for column in label_columns})


def _has_other_titles(sheet: Sheet, *, is_beside_documents: bool) -> bool:
    """A manual has a 名称 or a title too, and so has a workbook's cover."""
    has_only_titles = sheet.fields.intersection(TEXT_FIELDS) == {"title"} and DOCUMENT_KEYS.isdisjoint(sheet.keys)
    return has_only_titles and (is_beside_documents or any(map(_OF_A_MANUAL.fullmatch, sheet.keys)))


def _is_a_form(sheet: Sheet) -> bool:
    """Its first heading would be taken for a column's, and the others for documents."""
    if len(sheet.positions(ALIASES)) != 1:
        return False
    top = list(islice(sheet.rows, _FORM_ROWS))
    sheet.rows = chain(top, sheet.rows)
    pairs = (row for row in top if isinstance(row, Cells) and sum(map(bool, row.row)) > 1)
    cells = (cell for row in pairs for field, cell in row.values.items() if field in ALIASES)
    return any(heading_key(cell[:100]) in _TEXT_KEYS.difference(sheet.keys) for cell in cells)


def _takes_decisions_for_labels(sheet: Sheet, label_columns: Sequence[LabelColumn]) -> bool:
    labels = sheet.positions(list(map(str, label_columns)))
    return bool(labels & sheet.positions(["marked_decision"])) or are_of_decisions(sheet.headings)


def _names_documents(sheet: Sheet, reading: Reading) -> bool:
    has_labels = any(str(column) in sheet.fields for column in reading.label_columns)
    has_numbers = not sheet.fields.isdisjoint(("number", "marked_doc_id"))
    return has_numbers and (reading.picks_documents or (reading.expects_labels and has_labels))


def _why_unusable(sheets: list[Sheet], reading: Reading) -> str:
    if any(is_a_result(sheet) or "marked_doc_id" in sheet.fields for sheet in sheets):
        return "it is one of bunrui's results, which names documents but has only excerpts of their text"
    needs = ", ".join(str(ALIASES[field][0]) for field in TEXT_FIELDS)
    if reading.picks_documents or (reading.expects_labels and reading.label_columns):
        needs += f", or {OFFICIAL[0]} to {'pick' if reading.picks_documents else 'label'} documents that the lake has"
    elif any("number" in sheet.fields for sheet in sheets):
        needs += ". Numbers alone serve `classify` and `filter`, to pick documents that the lake has"
    return (
        f"the table has no text column: it needs one of {needs}. Its columns are: {_headings(sheets)}. "
        "If one of them is the text, name it as in --column abstract=COLUMN"
    )


def _headings(sheets: list[Sheet]) -> str:
    return ", ".join(dict.fromkeys(name for sheet in sheets for name in sheet.headings if name.strip()))[:1000]


def _missing_columns(source: Source, sheets: list[Sheet], label_columns: Sequence[LabelColumn]) -> Iterator[Reject]:
    for column in label_columns:
        if not any(str(column) in sheet.fields for sheet in sheets):
            yield Reject(source.name, f"it has no column {column.heading!r}. Its columns are: {_headings(sheets)}")
