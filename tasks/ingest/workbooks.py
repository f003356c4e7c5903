"""The rows of an Excel workbook's sheets."""

import struct
from collections.abc import Iterator
from itertools import count

import fastexcel

from ..errors import UnreadableError
from .cells import Line
from .sources import Source
from .xls import refuse_xls_if_it_swells
from .xlsx import refuse_xlsx_if_it_swells

_DAMAGED = "it is not an Excel workbook that can be opened: it is damaged or protected"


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
    try:
        if source.members:
            refuse_xlsx_if_it_swells(source)
        else:
            refuse_xls_if_it_swells(source.data())
    except (ValueError, LookupError, struct.error) as error:
        raise UnreadableError(_DAMAGED) from error
