"""The workbooks of `classify` and of a filter's lists, from invented files."""

import csv
import io
import re
import shutil
from contextlib import chdir
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
from bunrui.flows.classify import classify
from bunrui.flows.filter_apply import filter_apply
from bunrui.flows.filter_next import filter_next
from bunrui.flows.filter_train import filter_train
from bunrui.flows.filter_watch import filter_watch
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.filtering.assessment import DOUBTS
from bunrui.tasks.ingest.imports import read_file
from bunrui.tasks.ingest.judgements import Known, read_judgements
from bunrui.tasks.ingest.labels import LabelColumn
from bunrui.tasks.ingest.readers import read_records, readers_for
from bunrui.tasks.ingest.record import Reject
from bunrui.tasks.ingest.table import Reading
from bunrui.tasks.report.language import words
from bunrui.tasks.report.query import print_answer
from bunrui.tasks.scoring import proposals
from bunrui.tasks.workbook.values import as_text, as_value, guessed_values
from hypothesis import given
from hypothesis import strategies as st
from samples import TRAINING, ask, row, st36, table_text, write_table
from workbooks import cells_of, column, rows_of, type_into, why_kept, xml_of
from xlsxwriter import Workbook

HOSTILE = ["<script>alert(1)</script>", '=HYPERLINK("a","b")', "{=1+1}", "'); drop table labels; --", "<r><t>a</t></r>"]
TYPED = [
    ["文献番号", "発明の名称", "発明者", "期限", "件数", "コード", "判定", "=見出し", "title"],
    ["特開2021-000002", "燃料電池", "山田 太郎", date(2021, 3, 4), 12, "0012", "○", True, "a\x01b_x0041_"],
    ["", "", "", "", 13, "小計"],
    ["特開2021-000001", "車両のブレーキ", "鈴木 花子", "未定", 0.5, "5E123", "", "", "あ" * 9],
    ["JP2021000002A", "燃料電池", "", "", "12", 12],
]


def write_inputs():
    with Workbook("sheet.xlsx") as workbook:
        workbook.add_worksheet("表紙").write_row(0, 0, ["名称", "週報"])
        sheet, day = workbook.add_worksheet("一覧"), workbook.add_format({"num_format": "yyyy/mm/dd"})
        sheet.write(0, 1, "今週の公報")
        for number, cells in enumerate(TYPED, 2):
            for index, cell in enumerate(cells, 1):
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                write(number, index, cell, day if isinstance(cell, date) else None)
    titles = [
        {"番号": f"案{n}", "発明の名称": title, "要約": "電池の電極。正極に活物質を塗布する。", "公知日": "2021/1/5"}
        for n, title in enumerate(HOSTILE)
    ]
    titles[0] |= {"公知日": "来週", "備考": "長" * 40_000}
    Path("titles.csv").write_text(table_text(titles) + '"cut', "utf-8")
    with ZipFile("more.zip", "w") as archive:
        archive.writestr("numbers.csv", "文献番号,担当\n特開2020-000003,佐藤\n特開1999-000001,田中\n")
    pl.DataFrame({"title": ["文書の検索"], "期限": [date(2022, 1, 1)], "件数": [7]}).write_parquet("draft.parquet")
    Path("gazette.xml").write_text(st36(body="<abstract><p>活物質を塗る。</p></abstract>"), "utf-8")
    Path("empty.txt").touch()
    return ["sheet.xlsx", "empty.txt", "titles.csv", "more.zip", "draft.parquet", "gazette.xml"]


@pytest.fixture(scope="module")
def folder(_trained_once, tmp_path_factory):
    """Has a lake, those inputs, and their workbook."""
    with chdir(folder := tmp_path_factory.mktemp("classified")):
        shutil.copytree(_trained_once, "data_lake")
        classify(write_inputs(), out="result.xlsx", language="en")
    return folder


@pytest.fixture
def result(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    return Path("result.xlsx")


def test_every_row_keeps_its_place_and_says_what_became_of_it(result):
    rows = rows_of(result)
    shown = [tuple(row.get(f"{name} (bunrui)") for name in ("place", "proposed", "remark")) for row in rows]
    assert shown == [
        ("sheet.xlsx, sheet 一覧, row 4", "H01M8/10", None),
        ("sheet.xlsx, sheet 一覧, row 5", None, "The row names no document"),
        ("sheet.xlsx, sheet 一覧, row 6", "B60T8/17", None),
        ("sheet.xlsx, sheet 一覧, row 7", "H01M8/10", "Same as sheet.xlsx, sheet 一覧, row 4"),
        ("empty.txt", None, "the file is empty"),
        ("titles.csv, line 2", "H01M4/02", "published: '来週' is not a date. The document was kept without it"),
        *((f"titles.csv, line {line}", "H01M4/02", None) for line in range(3, 7)),
        ("titles.csv, line 7", None, "a quotation mark is misplaced or not closed"),
        ("more.zip/numbers.csv, line 2", "B60T8/17", None),
        ("more.zip/numbers.csv, line 3", None, "the lake lacks this document"),
        ("draft.parquet, row 1", "G06F16/33", None),
        ("gazette.xml", "H01M4/02", None),
    ]
    assert column(rows, "status (bunrui)")[:4] == ["assigned", "not read", "assigned", "duplicate"]
    assert column(rows, "doc_id (bunrui)")[:4] == ["JP2021000002A", None, "JP2021000001A", "JP2021000002A"]
    assert rows[-1]["abstract (bunrui)"] == "活物質を塗る。"


def test_the_users_cells_keep_their_values_and_types(result):
    headings, rows = cells_of(result)[3], rows_of(result)
    own = [name for name in headings if not name.endswith("(bunrui)")]
    assert own == headings[-len(own) :] == [*TYPED[0], "番号", "要約", "公知日", "備考", "担当"]
    for written, cells in zip(rows, TYPED[1:], strict=False):
        assert [written.get(name, "") for name in TYPED[0][: len(cells)]] == cells
    assert column(rows, "公知日")[5:7] == ["来週", date(2021, 1, 5)]
    assert (rows[-2]["期限"], rows[-2]["件数"], rows[-3]["担当"]) == (date(2022, 1, 1), 7, "田中")
    assert rows[5]["備考"] == "長" * 32_763 + " […]"


def test_the_lake_gets_no_inventor(result, lake):
    frames = (pl.read_parquet(path) for path in lake.rglob("*.parquet"))
    assert not any("山田" in str(frame.rows()) for frame in frames)


def test_a_row_has_every_candidate_with_its_reasons(result):
    first = rows_of(result)[0]
    assert re.fullmatch(r"1\. H01M8/10 \(\d+%\)(\n[2-4]\. \S+ \(\d+%\)){3}", first["candidates (bunrui)"])
    assert f"({first['probability (bunrui)']:.0%})" in first["candidates (bunrui)"].splitlines()[0]
    assert "燃料電池" in first["keywords (bunrui)"].splitlines()[0].removeprefix("1. ").split(", ")
    assert re.match(r"1\. JP2020\d{6}A, ", first["similar documents (bunrui)"])


def test_the_sheet_explains_itself_and_is_ready_for_typing(result):
    (title, *_), (instructions, *_), _, headings, *_ = cells_of(result)
    assert "fi-subgroup, knowledge version 1" in title
    assert all(part in instructions for part in ("○", "replace", "none", "Blank is undecided"))
    assert headings[:4] == ["source_id (bunrui)", "title (bunrui)", "decision (bunrui)", "note (bunrui)"]
    assert [choice for choice, _ in cells_of(result, 1)[1:5]] == ["○", "none", "withdraw", "B60T8/17"]
    xml = xml_of(result)
    assert '<pane xSplit="3" ySplit="4" topLeftCell="D5"' in xml
    assert re.search(r'<autoFilter ref="A4:\w+19"', xml)
    [drop_down] = re.findall("<dataValidation .*?>", xml)
    assert ('sqref="C5:C19"' in drop_down, "showErrorMessage" in drop_down) == (True, False)
    style = int(re.search(r'<c r="C5" s="(\d+)"', xml)[1])
    formats = re.findall(r'<xf numFmtId="(\d+)"', xml_of(result, "xl/styles.xml").partition("<cellXfs")[2])
    assert formats[style] == "49"  # text


def test_titles_stay_text_in_the_workbook_and_in_sql(result, lake, capsys):
    rows = rows_of(result)[5:10]
    assert column(rows, "title (bunrui)") == column(rows, "発明の名称") == HOSTILE
    assert not re.search("<f[ >]|<hyperlink", xml_of(result))
    titles = "select title from documents where source_id like '案%' order by source_id"
    assert [title for (title,) in ask(lake, titles)] == HOSTILE

    capsys.readouterr()
    print_answer(titles, "csv")
    print_answer(f"pivot ({titles}) on title in ('{HOSTILE[1]}') using count(*)", "csv")
    _, *cells, heading, _ = (cell for (cell,) in csv.reader(io.StringIO(capsys.readouterr().out)))
    assert [*cells, heading] == [HOSTILE[0], f"'{HOSTILE[1]}", *HOSTILE[2:], f"'{HOSTILE[1]}"]


def test_a_workbook_can_be_classified_again_in_the_other_language(result):
    before = rows_of(type_into(result, C5="○"))
    classify([result, "empty.txt"], out="again.xlsx", language="ja")
    *again, unreadable_again = rows_of("again.xlsx")
    assert unreadable_again["注記 (bunrui)"] == "the file is empty"
    kept = [row for row in before if row["place (bunrui)"] not in ("empty.txt", "titles.csv, line 7")]
    assert column(again, "文献ID (bunrui)") == column(kept, "doc_id (bunrui)")
    assert column(again, "提案 (bunrui)") == column(kept, "proposed (bunrui)")
    assert column(again, "コード") == column(kept, "コード")
    assert [name for name in cells_of("again.xlsx")[3] if name.isascii()] == ["title"]
    assert again[-3]["注記 (bunrui)"] == "この文献はまだ取り込まれていません"


def test_decisions_are_left_to_review(result):
    def read(path, heading=None):
        said, columns = [], [LabelColumn("own", heading)] if heading else []
        reader = partial(read_records, readers=readers_for(Reading(None, columns, expects_labels=True)))
        return str([row for row in read_file(Path(path), reader, say=said.append) if isinstance(row, Reject)] + said)

    assert "Its column of decisions is not read" in read(result)
    assert "are not labels as they stand" in read(result, "decision (bunrui)")
    saved = {"番号": "特開2020-1", "判定": "○", "誤りの分類": "", "判定日時": "2024-03-01", "実行ID": "r"}
    assert "are not labels as they stand" in read(write_table("page.csv", [saved]), "判定")
    with pytest.raises(BunruiError, match="taken back by `bunrui review`"):
        read_judgements([Path("page.csv")], None, [], Known("電池", {}, None))


def test_a_batchs_decisions_are_never_taken_for_a_filters(result):
    judgements = read_judgements([type_into(result, C5="○", C7="○")], None, [], Known("電池", {}, None))
    assert (judgements.headings, len(judgements.rows)) == (["判定"], 1)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({}, None),
        ({"C5": "○"}, "holds decisions that have not been imported"),
        ({"D5": "ask 山田"}, "holds decisions that have not been imported"),
        ({"B5": "another title"}, "has been edited"),
    ],
)
def test_a_saved_workbook_is_replaced_only_if_nothing_was_typed(result, typed, reason):
    assert why_kept(type_into(result, **typed)) == reason


def test_a_reviewed_workbook_is_replaced(result, bunrui):
    bunrui("review", type_into(result, C5="○", D5="plain"))
    assert why_kept(result) is None


def test_a_damaged_workbook_is_kept(result):
    result.write_bytes(result.read_bytes()[:-100])
    assert why_kept(result) == "cannot be read, and may hold decisions"


def test_a_week_with_no_hits_gives_a_header_alone(lake):
    filter_train("電池", describe="電池の電極")
    Path("week.csv").write_text("文献番号,発明の名称\n", "utf-8")
    assert rows_of(filter_watch("電池", [Path("week.csv")], out="week.xlsx").written) == []


def test_pages_and_their_decisions_are_kept(result):
    Path("page.html").write_text("<p>Saved from a browser")
    assert why_kept("page.html") == "is not a page as this lake wrote it"
    for cells in ({"doc_id": "A", "decision": "none"}, {"文献ID": "A", "判定": "", "誤りの分類": "B"}):
        assert why_kept(write_table("saved.csv", [cells]), cells) == "holds decisions that have not been imported"


def test_a_list_is_best_first_and_can_be_handed_back(lake):
    filter_train("電池", [write_table("judged.csv", [hit | {"判定": int("H01M" in hit["FI"])} for hit in TRAINING])])
    brake, cell = row(91, "B60T8/17", 判定="○"), row(92, "H01M8/10", 判定="×")
    draft = {"案件": "D-1", "発明の名称": "装置", "工夫": "車輪の制動力を調整する。"}
    hits = [brake, {"判定": "メモ"}, cell, TRAINING[0], cell | {"文献番号": "特許7000001"}]
    files = [write_table("hits.csv", hits), write_table("drafts.csv", [draft])]
    filter_apply("電池", files, out="list.xlsx", columns={"number": "案件", "abstract": "工夫"}, language="ja")
    rows = rows_of("list.xlsx")
    assert [(row["元の順 (bunrui)"], row.get("注記 (bunrui)")) for row in rows[:3]] == [
        (4, "以前の判定：1"),
        (5, None),
        (3, "「hits.csv 6行目」と同じ文献"),
    ]
    assert column(rows, "状況 (bunrui)")[:3] == ["判定済み", "要査読", "重複"]
    assert (rows[-1]["判定"], rows[-1]["状況 (bunrui)"]) == ("メモ", "読込不可")

    # The user's own 判定 is about something else, and --column need not be given again.
    of_the_draft = f"C{5 + column(rows, '案件').index('D-1')}"
    type_into("list.xlsx", C6="必要", **{of_the_draft: "×"})
    assert why_kept("list.xlsx") == "holds decisions that have not been imported"
    filter_train("電池", ["list.xlsx"])
    handed_back = "select doc_id, relevant from judgements where place like 'list%' order by all"
    assert ask(lake, handed_back) == [("D-1", False), ("JP7000001B", True)]

    assert filter_next("電池", out="list.xlsx", language="en").written.name == "list.xlsx"
    [left] = rows_of("list.xlsx")
    assert (left["文献番号"], left["公知日"], left["place (bunrui)"]) == (
        "特開2020-000091",
        date(2020, 4, 1),
        "hits.csv, line 2",
    )


def test_a_list_suits_its_filter_and_no_other(lake):
    graded = [hit | {"判定": "◎" if "H01M" in hit["FI"] else "○"} for hit in TRAINING]
    filter_train("電池", [write_table("judged.csv", graded)], relevant="◎")
    grant = next(hit for hit in graded if hit["判定"] == "◎") | {"登録番号": "特許7000001"}
    filter_watch("電池", [write_table("week.csv", [grant])], out="list.xlsx", language="en")
    assert column(rows_of("list.xlsx"), "status (bunrui)") == ["read"]
    assert "type relevant or noise." in cells_of("list.xlsx")[1][0]

    type_into("list.xlsx", C5="noise")
    with pytest.raises(BunruiError, match="is a list of the filter 電池"):
        filter_train("制動", ["list.xlsx"])
    report = filter_train("制動", ["list.xlsx"], label_column="decision (bunrui)", describe="制動").report
    assert "0 relevant, 1 noise" in str(report)


def test_a_reviewed_list_is_kept_while_any_of_its_rows_is_rejected(lake, bunrui):
    filter_train("電池", [write_table("hits.csv", TRAINING[:4])], describe="電池の電極")
    filter_next("電池", out="list.xlsx")
    bunrui("review", type_into("list.xlsx", C5="○", D5="plain", C6="perhaps so"))
    assert why_kept("list.xlsx") == "holds decisions that have not been imported"
    assert why_kept(type_into("list.xlsx", C6="")) is None


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12", "", "-0.5"], [12, None, -0.5]),
        (["0.50", "1.25"], [0.5, 1.25]),
        (["2020/02/29", "2021-1-5", "2021/02/29", "1/2"], [date(2020, 2, 29), date(2021, 1, 5), "2021/02/29", "1/2"]),
        *((codes, codes) for codes in (["12", "0012"], ["5E123"], ["1.9", "1.10"], ["123456789012"], ["１２"])),
    ],
)
def test_a_text_files_cells_get_a_type_only_where_nothing_is_lost(cells, values):
    assert guessed_values(cells) == values


def test_what_excel_cannot_hold_becomes_text():
    given = [2**63, Decimal("1.5"), float("nan"), float("inf"), date(1899, 1, 1), ["a", "b"], "a\r\nb"]
    assert list(map(as_value, given)) == [str(2**63), 1.5, None, "inf", "1899-01-01", "a\nb", "a\nb"]
    assert as_value(datetime(2020, 1, 1, 9, tzinfo=UTC)) == datetime(2020, 1, 1, 9)


@given(st.text("aあ𠮷", min_size=1, max_size=3), st.integers(5_000, 40_000))
def test_a_long_text_is_cut_to_whole_characters_that_fit_a_cell(piece, times):
    text = as_text(piece * times)
    assert len(text.encode("utf-16-le")) <= 2 * 32_767
    assert (piece * times).startswith(text.removesuffix(" […]"))


def test_every_note_has_a_translation():
    notes = {*DOUBTS, proposals.NO_MATCH, proposals.STRANGER}
    assert notes <= set(words("notes", "en").values())
