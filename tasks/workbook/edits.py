"""What people have done to a workbook. Saving it changes every byte, so it carries a digest of its cells."""

import zlib
from collections.abc import Iterable
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from ..ingest.results import WORKBOOK_FIELDS
from ..ingest.sheets import HEADER_WITHIN_ROWS, HeaderFinder
from ..ingest.sources import Source
from ..ingest.streams import Tape
from ..ingest.workbooks import refuse_if_it_swells
from ..ingest.zips import open_member
from .tables import as_lines, worksheets

SEAL = "bunrui seal"  # a custom property, which Excel and LibreOffice keep

_PROPERTIES = "docProps/custom.xml"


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
    has_decisions: bool
    has_others: bool  # in any other cell or sheet, notes too


def edits_in(source: Source) -> Edits | None:
    """None unless bunrui wrote it as a workbook."""
    properties = _custom_properties(source)
    if SEAL.encode() not in properties:
        return None
    refuse_if_it_swells(source)
    seal, has_decisions = Seal(), False
    finder = HeaderFinder({"decision": WORKBOOK_FIELDS["marked_decision"]}, {})
    for grid in worksheets(source):
        top = list(islice(grid, HEADER_WITHIN_ROWS))
        header = finder.find(as_lines(top))
        decision = header.columns["decision"][0][0] if header.columns else None
        for position, (_, cells) in enumerate(chain(top, grid)):
            cells = list(cells)
            if decision is not None and position > header.position:
                has_decisions |= bool(str(cells.pop(decision)).strip())
            seal.add(cells)
    return Edits(has_decisions, str(seal).encode() not in properties)


def _custom_properties(source: Source) -> bytes:
    for part in source.members:
        if part.filename == _PROPERTIES:
            with Tape(source.content.open) as tape, open_member(tape, part) as file:
                return file.read()
    return b""


def _spelled(cell: object) -> str:
    """Only as exactly as a spreadsheet keeps it."""
    match cell:
        case int() | float():
            return f"{cell:.10g}"
        case date():
            return str(cell.toordinal())
    return str(cell)
