from pathlib import Path

import pytest
from bunrui.tasks.manuals.history import successors
from bunrui.tasks.manuals.themes import parse_coverage
from samples import TRAINING, ask, row, write_table

THEMES = """テーマコード表,,,,,
"テーマ
コード","解析
停止",種別,テーマ名,FIカバー範囲,改正情報（メンテ内容等）
5H050,,F,電池の電極及び活物質   ,H01M4/00-4/62,
3D246,,F,ブレーキシステム（制動力調整 ）,B60T7/12-8/96,
5H014,○,F,電池の電極,(H01M4/00-4/62 ),5H050に統合
5B999,,,,,
"""
IPC = """,記号,ドット,タイトル
,H01M,,電池（電解Ｃ２５）［２］
,＜注＞,,このサブクラスは一次電池を包含する。
,H01M   4/00,,電極
,H01M   4/02,・,活物質からなる電極
,H01M   4/04,・・,製造方法
,H01M   4/86,・,触媒をもつ電極
"""


def test_coverage_carries_the_subclass_over():
    assert parse_coverage("A01F12/46;12/50-12/50@Z;A01G1/00-A01H3/00") == [
        "A01F12/46",
        "A01F12/50-A01F12/50@Z",
        "A01G1/00-A01H3/00",
    ]


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ("2B027に統合（H05）", ["2B027"]),
        ("2B028を統合（H05）、2B327へ変更（H17）", ["2B327"]),
        ("2E110から分割（H06）、２Ｅ２２０へ変更", ["2E220"]),
        ("4L019と統合、3B165、3B166へ分割（H26）", ["3B165", "3B166"]),
        ("4F072,73,201～203へ移行", ["4F072", "4F073", "4F201", "4F202", "4F203"]),
        ("旧5F013に対応、5E353へ統合", ["5E353"]),
        ("3C059", ["3C059"]),
        ("5F040→5F140", ["5F140"]),
        ("5B078から分割（H13）、1991年以降に発行された文献を解析対象としている", ["9Z002"]),
    ],
)
def test_a_themes_successors_are_those_it_points_to_or_else_those_that_point_back(history, expected):
    assert successors({"9Z001": history, "9Z002": "リスト再作成旧9Z001"})["9Z001"] == expected


def test_the_theme_table_names_themes_and_gives_them_to_tables_that_have_none(bunrui, lake):
    Path("themes.csv").write_text(THEMES, "utf-8")
    bunrui("ingest", write_table("training.csv", TRAINING[:4]))
    assert "has 4 codes, 1 of them retired" in bunrui("manual", "theme", "themes.csv").out

    assert ask(lake, "select doc_id, category, origin from labels where scheme = 'theme' order by 1") == [
        ("JP2020000001A", "5H050", "derived"),
        ("JP2020000003A", "3D246", "derived"),
    ]
    assert ask(lake, "select title, parent from categories where category = '3D246'") == [
        ("ブレーキシステム（制動力調整）", "3D")
    ]


def test_a_retired_theme_is_learned_and_measured_as_its_successor(bunrui, lake):
    Path("themes.csv").write_text(THEMES, "utf-8")
    bunrui("manual", "theme", "themes.csv")
    bunrui("ingest", write_table("training.csv", [row(1, "H01M4/02", テーマコード="5H014"), TRAINING[2]]))
    bunrui("rebuild")
    bunrui("classify", write_table("new.csv", [row(99, "H01M4/02", テーマコード="5H014", FI="")]))
    assert ask(lake, "select category from stored_catalogue where category like '5H0%'") == [("5H050",)]
    assert ask(lake, "select min(value) from accuracy where ranker = 'best' and metric = 'map'") == [(1,)]


def test_the_ipc_manual_serves_the_fi_schemes(bunrui, lake):
    Path("ipc.csv").write_text(IPC, "utf-8")
    bunrui("manual", "ipc-subgroup", "ipc.csv")
    assert ask(lake, "select category, parent, title from categories where scheme = 'fi-subgroup' order by 1") == [
        ("H01M", None, "電池"),
        ("H01M4/00", "H01M", "電極"),
        ("H01M4/02", "H01M4/00", "活物質からなる電極"),
        ("H01M4/04", "H01M4/02", "製造方法"),
        ("H01M4/86", "H01M4/00", "触媒をもつ電極"),
    ]


def test_a_manual_alone_classifies(bunrui):
    Path("themes.csv").write_text(THEMES, "utf-8")
    bunrui("manual", "theme", "themes.csv")
    assert "Measuring accuracy takes 10 labelled applications, and the lake has 0" in bunrui("rebuild").out
    suggested = bunrui("suggest", "活物質を含む電極").out
    assert "1  5H050" in suggested
    assert "5H014" not in suggested


def test_the_wrong_kind_of_manual_is_named(bunrui):
    Path("ipc.csv").write_text(IPC, "utf-8")
    assert "not a theme table" in bunrui("manual", "theme", "ipc.csv", status=1).err
    assert "learned from documents alone" in bunrui("manual", "fterm", "ipc.csv", status=1).err


def test_a_code_that_only_held_out_labels_have_takes_no_text_from_the_manual(bunrui, lake):
    Path("ipc.csv").write_text(IPC, "utf-8")
    bunrui("manual", "ipc", "ipc.csv")
    newest = [row(serial, "H01M4/02", FI="H01M4/02,101@Z") for serial in (50, 51)]
    bunrui("ingest", write_table("training.csv", [*TRAINING[:8], *newest]))
    bunrui("rebuild", "--scheme", "fi")
    assert ask(lake, "select max(value) from accuracy where level = 'detailed' and metric = 'map'") == [(0,)]
