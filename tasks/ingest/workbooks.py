"""The rows of an Excel workbook's sheets."""

import re
import struct
from collections.abc import Iterator
from itertools import count
from zipfile import ZipInfo

import fastexcel

from ..errors import UnreadableError
from .cells import Line
from .limits import CELLS, WORKBOOK, check_expansion
from .sources import Source
from .streams import Tape
from .xls import refuse_xls_if_it_swells
from .zips import open_member

_DAMAGED = "it is not an Excel workbook that can be opened: it is damaged or protected"
# Cells that are only formatted close themselves, and take no room.
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,30})(\d{1,30})["'](?![^<>]{0,200}/>)""")
_ROW_NUMBER = re.compile(rb"""row\s[^<>]{0,200}?\br=["'](\d{1,10})["'][^<>]{0,400}><(?:\w+:)?c(?![^<>]{0,200}\br=)""")
_CLAIMED_TEXTS = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,30})""")  # room is taken for them
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,10})<""")


def worksheets(source: Source) -> Iterator[Iterator[Line]]:
    refuse_if_it_swells(source)
    try:
        workbook = fastexcel.read_excel(source.data())
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            yield map(Line, row_places(source, name), map(list, sheet.to_polars().fill_null("").iter_rows()))
    except BaseException as error:  # the reader panics at some damage, which is no Exception and has no name to import
        if isinstance(error, fastexcel.FastExcelError) or type(error).__name__ == "PanicException":
            raise UnreadableError(_DAMAGED) from error
        raise


def row_places(source: Source, sheet: str) -> Iterator[str]:
    return (f"{source.name}, sheet {sheet}, row {number}" for number in count(1))


def refuse_if_it_swells(source: Source) -> None:
    """A sheet is loaded as a full rectangle, with a copy of a text for each cell that shares it."""
    if source.members:
        _refuse_xlsx_if_it_swells(source)
        return
    try:
        refuse_xls_if_it_swells(source.data())
    except (ValueError, LookupError, struct.error) as error:
        raise UnreadableError(_DAMAGED) from error


def _refuse_xlsx_if_it_swells(source: Source) -> None:
    with Tape(source.content.open) as tape:

        def read(part: ZipInfo) -> bytes:
            with open_member(tape, part) as file:
                return file.read()

        texts = b"".join(read(part) for part in source.members if "sharedstrings" in part.filename.lower())
        CELLS.check(max(map(int, _CLAIMED_TEXTS.findall(texts)), default=0))
        lengths = dict(enumerate(map(len, re.split(rb"</(?:\w+:)?si>", texts))))
        shared = 0
        for xml in (read(part) for part in source.members if "sharedstrings" not in part.filename.lower()):
            if b"sheetData" in xml:
                CELLS.check(_area(xml))
                shared += sum(lengths.get(int(match[1]), 0) for match in _SHARED_TEXT.finditer(xml))
    check_expansion(shared, source.size)
    WORKBOOK.check(shared)


def _area(xml: bytes) -> int:
    columns, height = set(), 0
    for match in _FILLED_CELL.finditer(xml):
        columns.add(match[1])
        height = max(height, int(match[2]))
    if columns:
        return height * max(map(_column_number, columns))
    # Cells need not name their places, and then follow each other.
    rows = re.split(rb"</(?:\w+:)?row>", xml)
    return max([len(rows), *map(int, _ROW_NUMBER.findall(xml))]) * max(row.count(b"c>") for row in rows)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
