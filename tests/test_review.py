"""Decisions, from the cell to the labels. The lake is made by hand, and the steps are those of the flow."""

import os
import re
import shutil
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from bunrui.tasks.errors import UnreadableError
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.snapshot import current_snapshot
from bunrui.tasks.lake.staging import frame
from bunrui.tasks.report.labels import label_blocks
from bunrui.tasks.report.review import record_review
from bunrui.tasks.review.categories import Categories
from bunrui.tasks.review.columns import marked
from bunrui.tasks.review.export import export_decisions
from bunrui.tasks.review.reading import Hints, read_decisions
from bunrui.tasks.review.store import holds_new_decisions, record_decisions
from bunrui.tasks.review.times import parse_time
from bunrui.tasks.review.verdicts import scheme_verdict
from samples import ask, cells, entry, record, table_text, write_table
from xlsxwriter import Workbook

A, GRANT, B, C = "JP2020000001A", "JP7000001B", "JP2020000002A", "JP2020000003A"
DOCUMENTS = [
    record(doc_id=A, application_id="1", themes=["5B075", "5E123"], fi=["G06F17/30,170@A", "B60W30/09"]),
    record(doc_id=GRANT, application_id="1", themes=["5B075"]),
    record(doc_id=B, themes=["5E001"]),
    record(doc_id=C, themes=["3D241"], fi=["B60T8/17"], is_ingested=False),
    record(doc_id="R-1", source_id="R-1", title="草案", is_official=False, is_ingested=False),
]
MANUALS = [
    entry("theme", "5B075", title="検索装置"),
    entry("theme", "3D241", title="車両の制御"),
    entry("theme", "5B175", is_retired=True, successors=["5B075"]),
    *(entry("own", code, wording=code, text_id=0) for code in ("センサ", "制動", "操舵", "制動,操舵", "1-2", "OK品")),
]
TABLES = {
    "records": DOCUMENTS,
    "texts": [{"text_id": 0, "keywords": 1}],
    "manual_entries": MANUALS,
    "label_cells": cells(1, **{A: ["センサ"]}),
    "imports": [{"import_id": 1, "purpose": "ingest", "records": 5, "run_id": "old"}],
    "runs": [{"run_id": name, "snapshot": n, "started": datetime(2024, n, 1)} for n, name in ((1, "old"), (2, "new"))],
}


def add(lake, **tables):
    with open_run(lake, "test", create=True) as run:
        for table, rows in tables.items():
            run.write(table, frame(table, rows))
        run.commit()
    return lake


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return add(tmp_path_factory.mktemp("review") / "lake", **TABLES)


@pytest.fixture
def lake(fresh, lake):
    return shutil.copytree(fresh, lake)


def take(lake, *paths, reports=False, **hints):
    with open_run(lake, "review") as run:
        with run.connect() as db:
            files = read_decisions(db, list(map(Path, paths)), Hints(**hints))
        imports = record_decisions(run, files)
        outcome = record_review(run, files, imports, [], None) if reports else None
        run.commit()
    return outcome or [str(reject) for file in files for reject in file.rejects]


def labels(lake, scheme="own"):
    query = (
        f"select doc_id, string_agg(category, ' ' order by category) from labels where scheme = '{scheme}' group by 1"
    )
    return dict(ask(lake, query))


def sheet(name, day, decisions, scheme="own", **columns):
    """One that states no time, saved on a day of March 2024."""
    write_table(
        name, [{"scheme": scheme, "doc_id": key, "decision": cell} | columns for key, cell in decisions.items()]
    )
    os.utime(name, (saved := datetime(2024, 3, day, tzinfo=UTC).timestamp(), saved))
    return name


def workbook(name, day, author, rows):
    with Workbook(name, {"strings_to_formulas": False}) as book:
        book.set_properties({"author": author, "created": datetime(2024, 3, day)})
        page = book.add_worksheet()
        for number, row in enumerate([["分類の確認"], [], *rows]):
            page.write_row(number, 0, row)
    return name


@pytest.fixture(scope="module")
def verdict(fresh):
    with connect(current_snapshot(fresh)) as db:
        schemes = {scheme: Categories(db, scheme) for scheme in ("own", "theme", "fi", "fi-subgroup")}

    def read(scheme, decision, rejected="", proposed="5B075; 5E123"):
        found = scheme_verdict(decision, rejected, proposed, schemes[scheme])
        return found and (found.categories and " ".join(sorted(found.categories)), " ".join(sorted(found.rejected)))

    return read


@pytest.mark.parametrize(
    ("scheme", "decision", "categories"),
    [
        *(("theme", cell, "5B075 5E123") for cell in ("○", "〇", "ｏｋ", "Yes", "５ｂ０７５、5e123", "5B075 5E123")),
        *(("theme", cell, "5B075") for cell in ("検索装置", "5B075 検索装置", "5B075（検索装置）", "5B075;")),
        *(("theme", cell, "対象外") for cell in ("なし", "None", "該当なし")),
        ("theme", "○, 車両の制御", "3D241 5B075 5E123"),
        ("fi", "G06F17/30,170@A, B60W 30/09", "B60W30/09 G06F17/30,170@A"),
        ("fi-subgroup", "G06F 17/30,170@A", "G06F17/30"),
        *(("own", cell, "センサ 制動") for cell in ("ｾﾝｻ，制動", "センサ\n制動", "センサ・制動", "制動　センサ")),
        ("own", "制動、操舵", "制動,操舵"),
        ("own", "制動; 操舵", "制動 操舵"),
    ],
)
def test_a_decision_is_read_as_people_type_it(verdict, scheme, decision, categories):
    assert verdict(scheme, decision) == (categories, "")


def test_rejections_and_undecided_cells(verdict):
    assert verdict("theme", "×") == (None, "5B075 5E123")
    assert verdict("theme", "○", "5E123") == ("5B075", "5E123")
    assert verdict("theme", "", "検索装置") == (None, "5B075")
    assert [verdict("theme", cell) for cell in ("保留", "？", "ー")] == [None] * 3


@pytest.mark.parametrize(
    ("scheme", "arguments", "message"),
    [
        ("own", ["センサー"], "Is it センサ? To add it, write new:センサー"),
        *(("theme", [cell], "If Excel has turned a code") for cell in ("5.00E+123", "50", "5e+123")),
        *(("own", [cell], "If Excel has turned a code") for cell in ("1月2日", "2-Jan", "2024/1/2")),
        ("theme", ["○", "", "5.00E+123"], "If Excel has turned a code"),
        ("theme", ["5B076"], "To add it, write new:5B076"),
        ("theme", ["5B175"], "has retired 5B175. It became 5B075"),
        ("theme", ["5B"], "is above the categories"),
        ("theme", ["たぶん"], "neither a decision nor a code"),
        ("theme", ["○", "", ""], "no proposal"),
        ("theme", ["5B075", "5B075"], "both chosen and rejected"),
        ("own", ["なし、制動"], "both no category and 制動"),
    ],
)
def test_a_doubtful_decision_says_why(verdict, scheme, arguments, message):
    with pytest.raises(UnreadableError, match=re.escape(message)):
        verdict(scheme, *arguments)


def test_times():
    assert parse_time("2024-03-01T09:00:00.5+09:00") == datetime(2024, 3, 1, 0, 0, 0, 500_000)
    assert parse_time("２０２４/３/１ 1:05 PM") == parse_time("2024-03-01 13:05")
    for text in ("昨日", "2999-01-01", "2024/3/1 25:00"):
        with pytest.raises(UnreadableError):
            parse_time(text)


def test_corrections_come_first_and_hold_for_the_application(lake):
    rows = [
        {"分類体系": "Theme", "文献ID": GRANT, "誤りの分類": "5B075"},
        {"分類体系": "theme", "文献ID": B, "判定": "なし"},
        {"分類体系": "own", "文献ID": GRANT, "判定": "制動、新規：地図"},
        {"分類体系": "own", "文献ID": B, "判定": "なし"},
        {"分類体系": "own", "文献ID": C, "判定": "地図"},
        {"分類体系": "own", "番号": "R-1", "判定": "操舵"},
        {"分類体系": "own", "文献ID": "JP2020000009A", "判定": "操舵"},
        {"分類体系": "own", "文献ID": "1.2E+11", "判定": "操舵"},
        {"分類体系": "owm", "文献ID": B, "判定": "操舵"},
    ]
    Path("d.csv").write_text("確認結果\n\n" + table_text(rows, delimiter="\t"), "cp932")
    assert [reject[:38] for reject in take(lake, "d.csv")] == [
        "d.csv, line 12: the lake has no scheme",
        "d.csv, line 11: the lake has no docume",
    ]
    assert ask(lake, "select doc_id, category, origin from labels where scheme = 'theme'") == [(A, "5E123", "imported")]
    corrected = {A: "制動 地図", GRANT: "制動 地図", B: "対象外", C: "地図", "R-1": "操舵"}
    assert labels(lake) == corrected
    assert C not in labels(lake, "fi")

    # A later ingest changes none of it, brings the document that was awaited, and gives R-1 to another draft.
    add(
        lake,
        records=[record(9, doc_id="JP2020000009A"), DOCUMENTS[4] | {"import_id": 9, "title": "別", "title_digest": 0}],
        label_cells=cells(9, **{A: ["操舵"]}),
        manual_entries=[entry("own", "地図", 9, is_retired=True, successors=["測位"])],
    )
    assert labels(lake) == {A: "制動 測位", GRANT: "制動 測位", B: "対象外", C: "測位", "JP2020000009A": "操舵"}
    with connect(current_snapshot(lake)) as db:
        assert f"A reviewer's decision outranks the labels read for: {A}." in label_blocks(db, "own", 9)


def test_a_workbook_among_the_users_own_columns(lake):
    ours = map(marked, ["分類体系", "文献ID", "提案", "判定", "備考"])
    rows = [
        ["判定", "備考", "rejected", *ours, "note", "reviewer"],
        ["制動", "私の", "センサ", "own", B, "センサ", "○", "=1+1", "私の", "誰か"],
        ["制動", "私の", "", "own", C, "センサ", "", "", "私の", "誰か"],
    ]
    with connect(current_snapshot(lake)) as db:
        assert not holds_new_decisions(db, Path(workbook("blank.xlsx", 1, "佐藤", rows[::2])))
        assert holds_new_decisions(db, Path(workbook("r.xlsx", 1, "佐藤", rows)))
    assert take(lake, "r.xlsx") == []
    assert ask(lake, "select doc_id, categories, is_accepted, note, reviewer, decided, place from decisions") == [
        (B, ["センサ"], True, "=1+1", "佐藤", datetime(2024, 3, 1), "r.xlsx, sheet Sheet1, row 4")
    ]
    snapshot = current_snapshot(lake)
    take(lake, workbook("r.xlsx", 2, "鈴木", rows))
    assert current_snapshot(lake).number == snapshot.number
    assert take(lake, workbook("copy.xlsx", 1, "佐藤", rows), reports=True).decisions == 0
    with connect(snapshot) as db:
        assert not holds_new_decisions(db, Path("r.xlsx"))


def test_a_decision_is_changed_changed_back_and_withdrawn(lake):
    for day, cells_now in enumerate([("制動", "制動", "制動"), ("操舵", "操舵", "制動"), ("取消", "制動", "")], 1):
        outcome = take(lake, sheet("d.csv", day, dict(zip((A, B, C), cells_now, strict=True))), reports=day == 3)
    assert labels(lake) == {A: "センサ", B: "制動", C: "制動"}
    assert f"write 取消 or withdraw: {C}." in str(outcome.report)


def test_no_order_of_files_lets_an_old_one_undo_a_newer_decision(fresh):
    files = [
        sheet("first.csv", 1, {A: "制動", B: "制動"}, run_id="old", reviewer="佐藤"),
        sheet("page.csv", 9, {GRANT: "操舵"}, decided="2024-03-02T09:00+09:00", reviewer="鈴木"),
        sheet("newer.csv", 3, {C: "操舵"}, run_id="new", reviewer="鈴木"),
        sheet("resaved.csv", 4, {A: "制動", B: "制動", C: "制動", "R-1": "制動"}, run_id="old", reviewer="高橋"),
    ]
    for number, order in enumerate([files, files[::-1]]):
        take(lake := shutil.copytree(fresh, Path(f"lake{number}").resolve()), *order)
        assert labels(lake) == {A: "操舵", GRANT: "操舵", B: "制動", C: "操舵", "R-1": "制動"}


def test_conflicts_are_reported_with_what_stands(lake):
    newer = sheet("b.csv", 2, {GRANT: "操舵", B: "制動"}, reviewer="鈴木")
    outcome = take(lake, newer, sheet("a.csv", 1, {A: "制動", B: "制動", C: "保留"}), reviewer="佐藤", reports=True)
    assert outcome.conflicts.select("doc_id", "reviewer", "standing_reviewer").rows() == [(A, "佐藤", "鈴木")]
    assert re.search(f"own +{A} +操舵 +鈴木, 2024-03-02 00:00 UTC +制動 +佐藤, 2024-03-01", str(outcome.report))
    assert "Left undecided, and so not kept: a.csv, line 4." in str(outcome.report)


def test_only_a_contradicted_decision_is_said_to_be_overruled(lake):
    older = sheet("a.csv", 1, {A: "制動", B: "制動", C: "×"}, proposed="制動", note="再確認")
    outcome = take(lake, older, sheet("b.csv", 2, {A: "操舵", B: "制動", C: "×"}, proposed="操舵"), reports=True)
    assert f"import the file again: {A}." in str(outcome.report)


def test_the_rows_of_one_application_are_one_decision(lake):
    rows = [(A, "制動"), (GRANT, "操舵"), (B, "制動"), (B, "取消"), (C, "制動"), (C, "制勤")]
    rejects = take(lake, write_table("d.csv", [{"doc_id": key, "判定": cell} for key, cell in rows]), scheme="own")
    assert sorted(reject[7:13] for reject in rejects) == ["line 4", "line 5", "line 6", "line 7"]
    assert labels(lake) == {A: "制動 操舵", GRANT: "制動 操舵"}


def test_an_export_gives_the_same_state_anywhere(lake):
    take(
        lake,
        sheet("a.csv", 1, {A: "制動,操舵", B: "○", C: "new:=SUM(A1)", "R-1": "なし"}, proposed="1-2", note="-メモ"),
        sheet("b.csv", 2, {A: "", C: "取消"}, rejected="制動,操舵", reviewer="鈴木"),
        sheet("c.csv", 3, {A: "none", C: "new:9Z999"}, scheme="theme"),
    )
    with open_run(lake, "review") as run:
        export_decisions(run, Path("all.xlsx"), "ja")
        table, _ = export_decisions(run, Path("all.csv"), "en")
    other = add(lake.with_name("other"), records=DOCUMENTS, texts=TABLES["texts"])
    assert take(other, "all.xlsx") == []
    for query in ("select * exclude (place, import_id) from decisions", "from labels where origin = 'corrected'"):
        assert ask(other, f"{query} order by all") == ask(lake, f"{query} order by all")

    # An edit counts from when it was saved, though its row still states the old time. The other rows are known.
    table.write_text(table.read_text("utf-8").replace('"制動,操舵"', "センサ", 1), "utf-8")
    take(lake, table)
    assert ask(lake, "select count(*), arg_max((doc_id, categories), decided) from decisions") == [(9, (A, ["センサ"]))]


def test_files_with_no_decisions_say_what_they_lack(lake):
    Path("page.html").write_text("<!DOCTYPE html><p>")
    write_table("result.csv", [{"doc_id": A, "category": "制動", "確認": "○"}])
    write_table("bare.csv", [{"文献番号": "特開2020-1", "判定": "制動"}])
    with zipfile.ZipFile("two.zip", "w") as archive:
        archive.writestr("two.csv", f"doc_id,判定,判定\n{A},制動,操舵\n")
    messages = ("it is a page", "--column decision=COLUMN", "Give --scheme or --filter", "2 columns called 判定")
    rejects = take(lake, "page.html", "result.csv", "bare.csv", "two.zip")
    assert [message in reject for message, reject in zip(messages, rejects, strict=True)] == [True] * 4
