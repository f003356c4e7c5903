"""The documents in the rows of a sheet whose columns are settled."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..report.formulas import unescaped
from . import specification
from .applicants import applicant_names
from .cells import list_items
from .column_names import ABSTRACT_PART, ALIASES, NO_PUBLICATIONS, SERIES, TEXT_FIELDS
from .headings import lines_of
from .labels import LabelColumn
from .numbers import publication_id, qualified
from .prose import is_blank
from .record import Found, Reject
from .results import RESULT_COLUMNS, has_our_columns, is_marked, listed_as
from .sheets import Cells, Sheet, heading_key

_PLAIN_FIELDS = ALIASES.keys() - {"claims", "applicants"}
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\dA-Fa-f]{1,6}|amp|lt|gt|quot|apos|nbsp);")


def has_text(sheet: Sheet) -> bool:
    return not sheet.fields.isdisjoint(TEXT_FIELDS)


def documents_in(
    sheet: Sheet, label_columns: Sequence[LabelColumn], keeps_other_cells: bool, is_handed_back: bool
) -> Iterator[Found | Reject]:
    # Some of a scheme's columns would give some of a document's categories, and replace all of them.
    incomplete = {column.scheme for column in label_columns if str(column) not in sheet.fields}
    label_columns = [column for column in label_columns if column.scheme not in incomplete]
    other_columns = _other_columns(sheet) if keeps_other_cells else {}
    is_reference = not has_text(sheet)
    has_parts = any(map(ABSTRACT_PART.fullmatch, sheet.keys))
    for row in sheet.rows:
        if isinstance(row, Reject):
            yield row
            continue
        # A judgement holds for the document that was listed, by whichever columns that was read.
        if "marked_doc_id" in row.values and (is_handed_back or row.values.keys().isdisjoint(TEXT_FIELDS)):
            found = _listed_document(row)
        else:
            found = _document(sheet, row)
            found.is_reference = is_reference
            if has_parts:
                found.abstract = "\n".join(_headed(key, cell) for key, cell in sheet.parts(row, "abstract"))
        if label_columns:
            found.labels = _labels(sheet, row, label_columns)
        if other_columns:
            found.other_cells = _cells_by_heading(row, other_columns)
        yield found


def _document(sheet: Sheet, row: Cells) -> Found:
    values: dict[str, Any] = {field: value for field, value in row.values.items() if field in _PLAIN_FIELDS}
    found = Found(row.place, **values)
    if "&" in found.title or "&" in found.abstract:
        found.title, found.abstract = _without_entities(found.title), _without_entities(found.abstract)
    if "claims" in row.values:
        found.claims = _items(sheet, row, "claims")
    if "の名称】" in found.abstract:
        _take_apart(found)
    for _, cell in sheet.parts(row, "applicants"):
        names, is_partial = applicant_names(cell)
        found.applicants += names
        found.partial_lists += ("applicants",) * is_partial
    if found.number[:1] != "特":  # as most are, and need no more
        _qualify(found, sheet, row)
    if "doc_id" in row.values:
        _take_as_our_own(found, sheet, row)
    return found


def _listed_document(row: Cells) -> Found:
    """The one that a row of bunrui's workbook stands for."""
    doc_id = row.values["marked_doc_id"].strip()
    number, grant = row.values.get("marked_source_id", ""), row.values.get("grant", "")
    return Found(row.place, number=number, qualified_number=doc_id, doc_id=doc_id, grant=grant, is_reference=True)


def _take_apart(found: Found) -> None:
    """A cell may hold a whole gazette or draft, with its inventors and their addresses."""
    whole = next(specification.documents_in(found.place, found.abstract), None)
    if isinstance(whole, Found) and (whole.abstract or whole.claims or whole.technical_field):
        found.abstract = whole.abstract or "\n".join(lines_of(found.abstract.partition("【")[0]))
        found.title = found.title or whole.title
        found.technical_field = found.technical_field or whole.technical_field
        found.claims = found.claims or whole.claims


def _without_entities(text: str) -> str:
    """English abstracts are mostly taken from web pages."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def _qualify(found: Found, sheet: Sheet, row: Cells) -> None:
    """2020-028455 is a publication under 公開番号, and an application under 出願番号."""
    for key, cell in sheet.parts(row, "number")[:1]:
        if key not in NO_PUBLICATIONS and cell is not found.application:
            found.qualified_number = qualified(cell, SERIES.get(key, ""))
    found.first_publication = qualified(found.first_publication, "特開") or found.first_publication
    for key, cell in sheet.parts(row, "grant")[:1]:
        if key not in NO_PUBLICATIONS:
            found.grant = qualified(cell, SERIES.get(key, "")) or cell


def _take_as_our_own(found: Found, sheet: Sheet, row: Cells) -> None:
    """A row of a view or a result knows its document's id. Anyone else's doc_id is just a number."""
    found.number = unescaped(found.number)
    doc_id = unescaped(row.values["doc_id"].strip())
    official_id = publication_id(doc_id)
    found.qualified_number = official_id or found.qualified_number
    found.listed_as = listed_as(row.values.get("score", ""))
    if "SOURCEID" in sheet.keys:
        found.doc_id = official_id or doc_id
        found.applicants = _items(sheet, row, "applicants")  # among whom there are no agents
    found.partial_lists += tuple(_items(sheet, row, "partial_lists"))


def _items(sheet: Sheet, row: Cells, field: str) -> list[str]:
    items = []
    for _, cell in sheet.parts(row, field):
        listed = list_items(cell)
        items += [cell] if listed is None else listed
    return items


def _headed(key: str, cell: str) -> str:
    """The keyword rules weigh the parts of an abstract by their headings."""
    if is_blank(cell.strip()):
        return ""
    match = ABSTRACT_PART.fullmatch(key)
    return f"【{''.join(match.groups(''))}】{cell}" if match and "【" not in cell[:3] else cell


def _labels(sheet: Sheet, row: Cells, label_columns: Sequence[LabelColumn]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for column in label_columns:
        cell = row.values.get(str(column), "").lstrip()
        # Brackets alone make no list here, since a category may be called [A].
        names = _items(sheet, row, str(column)) if cell.startswith(("['", '["', "[]")) else [cell]
        labels[column.scheme] = "\n".join([labels.get(column.scheme, ""), *names]).strip()
    return labels


def _other_columns(sheet: Sheet) -> dict[int, str]:
    """The user's own, by position. In a filter's workbook, that includes the decisions and the filter's name."""
    ours = set(map(heading_key, RESULT_COLUMNS)) if has_our_columns(sheet) else set()
    taken = sheet.positions(ALIASES) | {index for index, name in enumerate(sheet.headings) if is_marked(name)}
    if "marked_filter" in sheet.fields:
        taken -= sheet.positions(["marked_decision", "marked_filter"])
    return {
        index: " ".join(name.split()) or f"column {index + 1}"
        for index, name in enumerate(sheet.headings)
        if index not in taken and sheet.keys[index] not in ours
    }


def _cells_by_heading(row: Cells, columns: dict[int, str]) -> dict[str, str]:
    """Columns with the same heading continue each other."""
    cells: dict[str, list[str]] = {heading: [] for heading in columns.values()}
    for index, cell in enumerate(row.row):
        if index in columns and cell.strip():
            cells[columns[index]].append(unescaped(cell.strip()))
    return {heading: " ".join(dict.fromkeys(parts)) for heading, parts in cells.items()}
