"""Judgements as people type them, in the sheets that they keep."""

import re
import zipfile
from pathlib import Path

import pytest
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.ingest.grades import named_grades
from bunrui.tasks.ingest.judgements import Known, holds_judgements, read_judgements
from documents import DRAFT
from hypothesis import given
from hypothesis import strategies as st
from samples import write_table
from xlsxwriter import Workbook


def sheet(**columns):
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    return write_table(Path("sheet.csv"), [{"文献番号": f"特開2020-{n}"} | row for n, row in enumerate(rows, 1)])


def read(path, heading=None, relevant=None, known=None, earlier_heading=None):
    told = Known("電池", known or {}, earlier_heading)
    return read_judgements([path], heading, named_grades(relevant) if relevant else [], told)


def outcomes(path, **options):
    """A letter for each judged row: r for relevant, n for noise."""
    judgements = read(path, **options)
    return "".join("nr"[judgements.all_meanings()[judged.cell.grade]] for judged in judgements.rows)


@pytest.mark.parametrize(
    "pair",
    [
        *(
            "必要/ノイズ",
            "要/不要",
            "○/×",
            "〇/✕",
            "◯/x",
            "⭕\ufe0f/❌",
            "1/0",
            "1.0/0.0",
            "1E+00/0E+00",
            "１/０",
            "yes/no",
        ),
        *("Y/N", "TRUE/False", "該当/非該当", "Relevant/NOISE", "必要　/ﾉｲｽﾞ", "ｙｅｓ/\u200bno"),
    ],
)
@pytest.mark.parametrize("heading", ["判定", "山田さん"])
def test_the_usual_spellings_under_any_heading(pair, heading):
    yes, no = pair.split("/")
    assert outcomes(sheet(**{heading: [yes, "", no, " ", yes, "-"]})) == "rnr"


@given(st.lists(st.sampled_from(["必要", "○", "1", "ノイズ", "×", "0", "", "保留", "?"]), min_size=1))
def test_every_cell_is_a_judgement_undecided_or_blank(tmp_path_factory, cells):
    rows = [{"文献番号": f"特開2020-{n}", "判定": cell} for n, cell in enumerate(cells, 1)]
    judgements = read(write_table(tmp_path_factory.getbasetemp() / "mixed.csv", rows))
    assert [judged.cell.text for judged in judgements.rows] == [c for c in cells if c not in ("", "保留", "?")]
    assert [cell.text for cell in judgements.undecided] == [c for c in cells if c in ("保留", "?")]


@pytest.mark.parametrize(
    ("cells", "relevant", "expected"),
    [
        ("A b C Ａ D", "a，B", "rrnrn"),
        ("0 1 2", "2", "nnr"),
        ("◎ 〇 △ ×", "◎,○", "rrnn"),
        ("◎ ○ ×", "◎", "rnn"),
        ("A 保留 C", "A", "rn"),
        ("必要 保留 ノイズ", "必要,保留", "rrn"),
        ("yes no", "no", "nr"),
    ],
)
def test_named_grades_are_relevant_and_the_others_noise(cells, relevant, expected):
    assert outcomes(sheet(評価=cells.split()), relevant=relevant) == expected


@pytest.mark.parametrize(
    ("heading", "cells", "relevant", "message"),
    [
        ("判定", "○ △ ×", None, "line 3: '△' in the column '判定' is not plainly"),
        ("判定", "必要 ノイス ノイズ", None, "line 3: 'ノイス'"),
        ("判定", "0 1 2", None, "line 4: '2'"),
        ("判定", "X Y X", None, "line 2: 'X'"),
        ("ノイズ", "1 0 1", None, "may mean relevant or noise"),
        ("判定", "A B C", "A,V", "names 'V', which no row has. The grades are: A, B, C."),
        ("判定", "A 取消 C", "A", "line 3: '取消' in the column '判定' is no grade"),
        ("判定", "A C 必要", "A", "line 4: '必要' in the column '判定' looks relevant"),
        ("判定", "必要 ノイズ " * 10 + "必用", "必要", "line 22: '必用' in the column '判定' occurs once"),
    ],
)
def test_what_is_ambiguous_is_named_with_its_place(heading, cells, relevant, message):
    with pytest.raises(BunruiError, match=re.escape(message)):
        read(sheet(**{heading: cells.split()}), relevant=relevant)


def test_remembered_grades_hold_beside_plain_words_until_they_are_corrected():
    known = {"A": True, "B": True, "C": False}
    mixed = sheet(判定=["B", "C", "○"])
    assert outcomes(mixed, known=known) == outcomes(mixed, known=known, relevant="A,B") == "rnr"
    assert read(sheet(判定=["A", "C"]), known=known, relevant="A").meanings == known | {"B": False}
    assert read(sheet(判定=["高", "低"]), known=known, relevant="高").meanings == known | {"高": True, "低": False}
    with pytest.raises(BunruiError, match="'D'"):
        read(sheet(判定=["A", "D"]), known=known)


@pytest.mark.parametrize(
    ("known", "relevant", "confirmed"),
    [
        ({"1": False, "2": True, "3": True}, "2,3", "nn"),
        ({"0": False, "1": False, "2": True}, "2", "nn"),
        ({"0": True, "1": False}, "0", "nr"),
    ],
)
def test_a_plain_word_keeps_a_contrary_meaning_only_when_that_is_confirmed(known, relevant, confirmed):
    later = sheet(判定=["1", "0"])
    with pytest.raises(BunruiError, match=f"line 2: '1' .* has meant noise .* add --relevant {relevant}"):
        read(later, known=known)
    assert outcomes(later, known=known, relevant=relevant) == confirmed


def test_a_later_sheet_of_the_same_kind_needs_no_confirmation():
    assert outcomes(sheet(ノイズ=["1", "0"]), known={"0": True, "1": False}) == "nr"
    scale = {"1": False, "2": True}
    assert outcomes(sheet(判定=["1", "0", "2"]), known=scale) == "nnr"
    assert outcomes(sheet(判定=["0", "0"]), known=scale | {"0": False}) == "nn"


@pytest.mark.parametrize("cells", ["○×", "○○"])
def test_marks_that_would_all_be_noise_are_asked_about(cells):
    with pytest.raises(BunruiError, match="add --relevant ◎"):
        read(sheet(判定=cells), known={"◎": True, "○": False, "×": False})


def test_the_column_that_was_named_before_is_read_again():
    both = sheet(担当判定=["必要", "ノイズ"], 評価=["×", "○"])
    with pytest.raises(BunruiError, match="any of the columns 評価, 担当判定"):
        read(both)
    assert outcomes(both, earlier_heading="担当判定") == "rn"
    assert outcomes(both, earlier_heading="担当判定", heading="評価") == "nr"
    assert outcomes(sheet(担当判定=["", ""], 評価="×○"), earlier_heading="担当判定") == ""
    assert outcomes(sheet(judgement="×○"), earlier_heading="担当判定") == "nr"


def test_the_column_is_found_by_its_heading_and_else_by_its_cells():
    marks, flags = ["○", "×"], ["0", "1"]
    assert read(sheet(生存=flags, 要否=marks)).headings == ["要否"]
    assert read(sheet(評価=["高価", "安価"], 判定=marks)).headings == ["判定"]
    assert read(sheet(審査請求=["有", "無"], 確認済=["○", "○"], 私見=marks)).headings == ["私見"]
    assert read(sheet(生存=flags, 私見=marks), heading=" 私見").headings == ["私見"]
    assert "its columns are: ランク." in read(sheet(ランク=["A", "C"])).passed_over[0]
    for columns in ({"生存": flags, "私見": marks}, {"判定": ["", ""], "生存": flags}, {"判定": marks, "要否": marks}):
        with pytest.raises(BunruiError, match="could be in any of the columns"):
            read(sheet(**columns))


def test_a_results_own_verdicts_are_never_judgements():
    row = {"source_id": "'=1", "doc_id": "'=1", "relevant": "true", "read": "true", "title": "電池"}
    rows = [row, row | {"source_id": "", "doc_id": "text-00ab", "relevant": "false", "read": "false"}]
    path = write_table(Path("list.csv"), rows)
    assert (read(path).rows, holds_judgements(path)) == ([], False)
    with pytest.raises(BunruiError, match="never taken for a judgement"):
        read(path, heading="relevant")
    write_table(path, [cells | {"judgement": "×"} for cells in rows])
    assert [(record["doc_id"], record.get("title")) for _, record, _ in read(path).rows] == [
        ("=1", None),
        ("text-00ab", None),
    ]


def test_a_workbook_with_a_title_numbers_and_sheets_of_their_own_layout():
    with Workbook("sheets.xlsx") as workbook:
        first, second = workbook.add_worksheet(), workbook.add_worksheet()
        for place, cells in enumerate([["電池の調査"], [], ["文献番号", "判定"], ["特開2020-1", 1], ["特開2020-2", 0]]):
            first.write_row(place, 0, cells)
        for place, cells in enumerate([["要否", "出願番号"], [True, "2018-3"]]):
            second.write_row(place, 0, cells)
    assert [(record["doc_id"], cell.grade) for _, record, cell in read(Path("sheets.xlsx")).rows] == [
        ("JP2020000001A", "1"),
        ("JP2020000002A", "0"),
        ("特願2018-000003", "TRUE"),
    ]


def test_an_archive_with_a_draft_beside_its_sheet_is_not_said_to_lack_judgements():
    with zipfile.ZipFile("case.zip", "w") as archive:
        archive.write(sheet(判定="○×"))
        archive.writestr("draft.txt", DRAFT)
    assert (outcomes(Path("case.zip")), read(Path("case.zip")).passed_over) == ("rn", [])
