"""What people have done to a workbook. Saving it changes every byte, so it carries a digest of its cells."""

import zlib
from collections.abc import Iterable
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from ..ingest.sheets import HEADER_WITHIN_ROWS, HeaderFinder
from ..ingest.sources import Source
from ..ingest.workbooks import refuse_if_it_swells
from ..review.columns import headings, marked
from .tables import as_lines, worksheets

SEAL = "bunrui seal"  # a custom property, which Excel and LibreOffice keep

_ENTRIES = {field: tuple(map(marked, headings(field))) for field in ("decision", "note")}


class Seal:
    """The same however the rows are sorted and the columns moved."""

    def __init__(self) -> None:
        self._sum = 0

    def add(self, row: Iterable[object]) -> None:
        texts = sorted(cell if type(cell) is str else _spelled(cell) for cell in row if cell not in (None, ""))
        self._sum += zlib.crc32("\0".join(texts).encode())

    def __str__(self) -> str:
        return f"cells-{self._sum:016x}"


class Edits(NamedTuple):
    """Besides decisions."""

    has_notes: bool
    has_others: bool  # in any other cell or sheet


def edits_in(source: Source) -> Edits | None:
    """None unless bunrui wrote it as a workbook."""
    properties = source.part("docProps/custom.xml")
    if SEAL.encode() not in properties:
        return None
    refuse_if_it_swells(source)
    seal, has_notes = Seal(), False
    for grid in worksheets(source):
        top = list(islice(grid, HEADER_WITHIN_ROWS))
        header = HeaderFinder(_ENTRIES, {}).find(as_lines(top))
        entries = {groups[0][0]: field for field, groups in header.columns.items()}
        for position, (_, cells) in enumerate(chain(top, grid)):
            typed = entries if position > header.position else {}
            has_notes |= any(field == "note" and cells[index] != "" for index, field in typed.items())
            seal.add(cell for index, cell in enumerate(cells) if index not in typed)
    return Edits(has_notes, str(seal).encode() not in properties)


def _spelled(cell: object) -> str:
    """Only as exactly as a spreadsheet keeps it."""
    match cell:
        case int() | float():
            return f"{cell:.10g}"
        case date():
            return str(cell.toordinal())
    return str(cell)
