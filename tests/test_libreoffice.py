"""A workbook's round trip through a real spreadsheet program."""

import shutil
import subprocess
from datetime import date
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from bunrui.flows.classify import classify
from bunrui.tasks.ingest.sources import open_source
from bunrui.tasks.workbook.edits import Edits, edits_in
from samples import SUBJECTS, ask, row, write_table
from workbooks import column, rows_of, why_kept

SOFFICE = shutil.which("soffice")
pytestmark = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")

# EnterString is typing: it goes by the cell's format, and obeys the drop-down's rule.
MACRO = """
Sub Send(book, command, argument, value)
    Dim arguments(0) As New com.sun.star.beans.PropertyValue
    arguments(0).Name = argument : arguments(0).Value = value
    helper = createUnoService("com.sun.star.frame.DispatchHelper")
    helper.executeDispatch(book.CurrentController.Frame, command, "", 0, arguments())
End Sub

Sub Main
    On Error Resume Next
    book = StarDesktop.loadComponentFromURL("{url}", "_blank", 0, Array())
    {typing}
    Send book, ".uno:GoToCell", "ToPoint", "A5"
    Send book, ".uno:SortDescending", "Unused", 0
    book.store()
    book.close(True)
End Sub
"""
MODULE = """<script:module xmlns:script="http://openoffice.org/2000/script"
    script:name="Module1" script:language="StarBasic">{}</script:module>"""


def type_sort_and_save(path, **texts):
    profile = Path("profile").resolve()
    command = [SOFFICE, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    subprocess.run([*command, "--terminate_after_init"], check=True, timeout=300)
    typing = "\n".join(
        f'Send book, ".uno:GoToCell", "ToPoint", "{cell}" : Send book, ".uno:EnterString", "StringName", "{text}"'
        for cell, text in texts.items()
    )
    macro = MACRO.format(url=path.resolve().as_uri(), typing=typing)
    (profile / "user/basic/Standard/Module1.xba").write_text(MODULE.format(escape(macro)), "utf-8")
    subprocess.run([*command, "macro:///Standard.Module1.Main"], check=True, timeout=300)


def test_decisions_typed_in_libreoffice_become_labels(bunrui, trained):
    codes = [*SUBJECTS, "H01M4/02"]
    batch = [row(serial, code, FI="", 判定="×", コード="0012") for serial, code in enumerate(codes, 91)]
    batch[0]["発明の名称"] = "=電池の電極"
    workbook = classify([write_table("batch.csv", batch)], out="result.xlsx", language="ja").written
    type_sort_and_save(workbook, C5="○", C6="B60T8/17; G06F16/33", C7="なし", C8="5E123")

    rows = rows_of(workbook)[::-1]
    assert column(rows, "判定 (bunrui)") == ["○", "B60T8/17; G06F16/33", "なし", "5E123", None]
    assert [rows[0][name] for name in ("発明の名称", "コード", "公知日")] == ["=電池の電極", "0012", date(2020, 4, 1)]
    assert why_kept(workbook) == "holds decisions that have not been imported"

    report = bunrui("review", workbook).out
    assert "5E123" in report  # a theme, and no FI code
    labels = "select doc_id, category from labels where scheme = 'fi-subgroup' and doc_id > 'JP2020000090' order by all"
    assert ask(trained, labels) == [
        ("JP2020000091A", "H01M4/02"),
        ("JP2020000092A", "B60T8/17"),
        ("JP2020000092A", "G06F16/33"),
    ]
    assert ask(trained, "select categories from decisions where doc_id = 'JP2020000093A'") == [([],)]
    assert edits_in(open_source(workbook)) == Edits(has_notes=False, has_others=False)
