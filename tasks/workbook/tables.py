"""The user's tables with every cell as it was. Ingesting reads only some columns, and those as text."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from ..errors import UnreadableError
from ..ingest.cells import Line, as_cell
from ..ingest.grids import read_grids
from ..ingest.parquet import parquet_rows
from ..ingest.record import Reject
from ..ingest.sheets import HEADER_WITHIN_ROWS, HeaderFinder
from ..ingest.sources import Source
from ..ingest.workbooks import row_places
from .values import Value, as_value, guessed_values

Grid = Iterator[tuple[str, Sequence[object]]]  # each row after its place


class Table(NamedTuple):
    headings: list[str]
    rows: dict[str, Sequence[Value]]  # by place. Each is as long as the headings.


def tables_in(source: Source, finder: HeaderFinder) -> Iterator[Table]:
    """Those that have a header."""
    if source.is_workbook or source.is_parquet:
        for grid in worksheets(source) if source.is_workbook else [parquet_rows(source)]:
            yield from _table(grid, finder, is_typed=True)
    else:
        for lines in read_grids(source, finder.merit):
            grid = ((line.place, ()) if isinstance(line, Reject) else line for line in lines)
            yield from _table(grid, finder, is_typed=False)


def worksheets(source: Source) -> Iterator[Grid]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(source.data())) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield zip(row_places(source, name), rows, strict=False)
    except CalamineError as error:
        raise UnreadableError("it is a damaged workbook") from error


def as_lines(rows: Iterable[tuple[str, Sequence[object]]]) -> list[Line]:
    return [Line(place, list(map(as_cell, cells))) for place, cells in rows]


def _table(grid: Grid, finder: HeaderFinder, *, is_typed: bool) -> Iterator[Table]:
    top = list(islice(grid, HEADER_WITHIN_ROWS))
    header = finder.find(as_lines(top))
    if not header.columns:
        return
    rows = {place: cells for place, cells in chain(top[header.position + 1 :], grid) if cells != header.cells}
    headings, columns = [], []
    for heading, *cells in zip_longest(header.cells, *rows.values(), fillvalue=""):
        headings.append(str(heading))
        columns.append(list(map(as_value, cells)) if is_typed else guessed_values(list(map(str, cells))))
    yield Table(headings, dict(zip(rows, zip(*columns, strict=True), strict=True)))
