"""Writing a layout as a workbook: its look, its cells and its controls."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_range, xl_range_abs

from ..errors import BunruiError
from ..ingest.limits import COLUMNS
from ..knowledge.versions import Version
from ..report.language import Language
from ..report.result import Result
from ..review.columns import marked
from .edits import SEAL, Seal
from .layout import FROZEN, STATUS, Layout, heading, vocabulary, worth_showing
from .proposals import proposals_layout
from .reading_list import reading_list_layout
from .values import Value, as_text

_MOST_ROWS = 1_048_576
_HEADER_ROW = 3  # below the title, the instructions and an empty row, without which sorting would take them in
_LINE_POINTS = 14.5
_NARROWEST, _WIDEST, _SAMPLE_ROWS = 10, 50, 200  # for the user's columns
_FONT = {"font_name": "Meiryo UI", "font_size": 10}
_OPTIONS = {"constant_memory": True, "use_zip64": True, "default_format_properties": _FONT}

# Typing into a cell that is formatted as text (49) makes neither a number of 5E123 nor a formula of a title.
_TEXT = {"num_format": 49, "text_wrap": True, "valign": "top"}
_HEADING = _TEXT | {"bold": True, "valign": "vcenter", "border": 1, "border_color": "#FFFFFF"}
_STYLES = {
    "title": {"bold": True, "valign": "vcenter"},
    "instructions": {"valign": "vcenter"},
    "our heading": _HEADING | {"bg_color": "#1F4E79", "font_color": "#FFFFFF"},
    "entry heading": _HEADING | {"bg_color": "#FFD966"},
    "own heading": _HEADING | {"bg_color": "#D9D9D9"},
    "mark": {"font_size": 7, "font_color": "#8496B0"},
    "entry": _TEXT | {"bg_color": "#FFF9E5", "border": 1, "border_color": "#D9CFAE"},
    "text": _TEXT,
    "status": _TEXT | {"align": "center"},
    "hidden": _TEXT,
    "percent": {"num_format": "0%", "valign": "top", "align": "center"},
    "score": {"num_format": "0.00", "valign": "top", "align": "center"},
    "count": {"valign": "top", "align": "center"},
    "plain": {"valign": "top"},
    "date": {"num_format": "yyyy/mm/dd", "valign": "top", "align": "left"},
    "datetime": {"num_format": "yyyy/mm/dd hh:mm:ss", "valign": "top", "align": "left"},
    "time": {"num_format": "[h]:mm:ss", "valign": "top"},
}
_STYLE_BY_TYPE = {
    str: "text",
    float: "plain",
    bool: "plain",
    date: "date",
    datetime: "datetime",
    time: "time",
    timedelta: "time",
}
_ALERT = {"bg_color": "#FCE4D6", "font_color": "#9C3D00", "bold": True}


def write_workbook(result: Result, path: Path) -> None:
    subject = result.subject
    layout = proposals_layout(result, subject) if isinstance(subject, Version) else reading_list_layout(result, subject)
    layout = layout._replace(columns=worth_showing(layout.columns, layout.rows))
    height, width = _HEADER_ROW + 1 + len(layout.rows), len(layout.columns) + len(layout.own.headings)
    if height > _MOST_ROWS or width > COLUMNS.most:
        raise BunruiError(f"{height:,} rows of {width:,} columns do not fit a worksheet. Write .csv or .parquet.")
    # The rows wait outside the lake, which must not hold inventors' names even for a while.
    with TemporaryDirectory() as folder, path.open("wb") as file, Workbook(file, _OPTIONS | {"tmpdir": folder}) as book:
        _Writer(book, layout, result.language).write()


class _Writer:
    def __init__(self, book: Workbook, layout: Layout, language: Language) -> None:
        self._book, self._layout, self._say = book, layout, vocabulary(language)
        self._headings = [heading(column, language) for column in layout.columns]
        self._formats = {name: book.add_format(style) for name, style in _STYLES.items()}
        self._sheet = book.add_worksheet(self._say["results"])
        self._choices = book.add_worksheet(self._say["choices"])
        self._seal = Seal()

    def write(self) -> None:
        self._set_columns()
        self._write_top()
        self._write_header()
        self._write_rows()
        self._write_choices()
        self._add_controls()
        self._book.set_properties({"title": self._layout.title})
        self._book.set_custom_property(SEAL, str(self._seal))

    def _set_columns(self) -> None:
        layout = self._layout
        for index, column in enumerate(layout.columns):
            self._sheet.set_column(index, index, column.width, options={"hidden": column.style == "hidden"})
        sample = list(islice(filter(None, layout.own.rows), 0, None, len(layout.own.rows) // _SAMPLE_ROWS + 1))
        for position, name in enumerate(layout.own.headings):
            index = len(layout.columns) + position
            self._sheet.set_column(index, index, _width_for([name, *(row.get(position) for row in sample)]))

    def _write_top(self) -> None:
        layout, sheet = self._layout, self._sheet
        sheet.set_default_row(layout.lines * _LINE_POINTS + 4)
        title = f"{layout.title}   {self._say['hand_back']}"
        for row, (text, style) in enumerate([(title, "title"), (layout.instructions, "instructions")]):
            sheet.set_row(row, 1.4 * _LINE_POINTS)
            sheet.write_string(row, 0, text, self._formats[style])
            self._seal.add([text])
        sheet.set_row(_HEADER_ROW - 1, 3)
        sheet.write_blank(_HEADER_ROW - 1, 0, None, self._formats["instructions"])  # or the row would not be written

    def _write_header(self) -> None:
        layout, sheet, formats = self._layout, self._sheet, self._formats
        sheet.set_row(_HEADER_ROW, 2.3 * _LINE_POINTS)
        for index, (column, name) in enumerate(zip(layout.columns, self._headings, strict=True)):
            style = formats["entry heading" if column.style == "entry" else "our heading"]
            sheet.write_rich_string(_HEADER_ROW, index, style, name, formats["mark"], marked(""), style)
        own = [as_text(name) or "" for name in layout.own.headings]
        for index, name in enumerate(own, len(layout.columns)):
            sheet.write_string(_HEADER_ROW, index, name, formats["own heading"])
        self._seal.add([*map(marked, self._headings), *own])

    def _write_rows(self) -> None:
        """Each cell is written by its type, since `write` would take {=…} for a formula."""
        layout, sheet = self._layout, self._sheet
        formats = [self._formats[column.style] for column in layout.columns]
        own_formats: dict[type, Format] = {kind: self._formats[style] for kind, style in _STYLE_BY_TYPE.items()}
        writers: dict[type, Callable[..., int]] = {str: sheet.write_string, bool: sheet.write_boolean}
        writers |= dict.fromkeys((int, float), sheet.write_number)
        writers |= dict.fromkeys((date, datetime, time, timedelta), sheet.write_datetime)
        entries = [index for index, column in enumerate(layout.columns) if column.style == "entry"]
        rows = layout.rows.select("own_row", *(column.name for column in layout.columns))
        for row, (own_row, *cells) in enumerate(rows.iter_rows(), _HEADER_ROW + 1):
            cells = [as_text(cell) if type(cell) is str else cell for cell in cells]
            for index, cell in enumerate(cells):
                if cell is not None:
                    writers[type(cell)](row, index, cell, formats[index])
            for index in entries:
                sheet.write_blank(row, index, None, formats[index])
            own = {} if own_row is None else layout.own.rows[own_row]
            for position, cell in own.items():
                writers[type(cell)](row, len(cells) + position, cell, own_formats[type(cell)])
            self._seal.add([*cells, *own.values()])

    def _write_choices(self) -> None:
        sheet = self._choices
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, 1, 100)
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate([(marked(self._say["choices"]), self._say["meaning"]), *self._layout.choices]):
            texts = [as_text(cell or "") for cell in cells]
            for index, text in enumerate(texts):
                sheet.write_string(row, index, text or "", self._formats["text" if row else "our heading"])
            self._seal.add(texts)

    def _add_controls(self) -> None:
        layout, sheet = self._layout, self._sheet
        first, last = _HEADER_ROW + 1, _HEADER_ROW + max(len(layout.rows), 1)
        last_column = len(layout.columns) + len(layout.own.headings) - 1
        decision, status = len(FROZEN) - 1, layout.columns.index(STATUS)
        sheet.hide_gridlines(0)  # which means that they are printed too
        sheet.freeze_panes(first, len(FROZEN))
        sheet.set_selection(first, decision, first, decision)
        sheet.autofilter(_HEADER_ROW, 0, last, last_column)
        sheet.ignore_errors({"number_stored_as_text": xl_range(first, 0, last, last_column)})
        source = f"='{self._choices.name}'!{xl_range_abs(1, 0, len(layout.choices), 0)}"
        drop_down = {"validate": "list", "source": source, "show_error": False}  # so anything else can be typed
        sheet.data_validation(first, decision, last, decision, drop_down)
        alert = {"type": "cell", "criteria": "==", "format": self._book.add_format(_ALERT)}
        for name in ("needs_review", "read", "spot_check", "unread"):
            sheet.conditional_format(first, status, last, status, alert | {"value": f'"{self._say[name]}"'})


def _width_for(cells: Iterable[Value]) -> int:
    widest = max(cell_len(line) for cell in cells for line in str(cell or "")[: _WIDEST * 2].split("\n"))
    return min(max(widest + 3, _NARROWEST), _WIDEST)  # with room for the filter's button
