"""Reading and editing a workbook, as tests need to."""

import re
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZipFile

from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import current_snapshot
from bunrui.tasks.report.keeping import reason_to_keep
from python_calamine import CalamineWorkbook

SHEET = "xl/worksheets/sheet1.xml"


def cells_of(path, sheet=0):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(sheet, load_merged_cells=False).to_python()


def rows_of(path):
    """Each row's filled cells, by heading."""
    _, _, _, headings, *rows = cells_of(path)
    return [{name: cell for name, cell in zip(headings, row, strict=True) if cell != ""} for row in rows]


def column(rows, heading):
    return [row.get(heading) for row in rows]


def xml_of(path, part=SHEET):
    with ZipFile(path) as file:
        return file.read(part).decode()


def type_into(path, **texts):
    """Puts texts into cells, such as C4, of a workbook as bunrui wrote it."""
    with ZipFile(path) as file:
        parts = {name: file.read(name).decode() for name in file.namelist()}
    for cell, text in texts.items():
        typed = f'<c r="{cell}" t="inlineStr"><is><t>{escape(text)}</t></is></c>'
        parts[SHEET], found = re.subn(rf'<c r="{cell}"[^>]*?(/>|>.*?</c>)', typed, parts[SHEET], flags=re.DOTALL)
        assert found == 1
    with ZipFile(path, "w") as file:
        for name, xml in parts.items():
            file.writestr(name, xml)
    return Path(path)


def why_kept(path, columns=("doc_id", "category")):
    with connect(current_snapshot(Path("data_lake").resolve())) as db:
        return reason_to_keep(Path(path).resolve(), list(columns), db)
