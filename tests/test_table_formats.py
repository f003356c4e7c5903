"""Typed tables, other people's headings, and tables that are too large."""

import io
import json
import re
import zipfile
from contextlib import suppress
from datetime import date

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from bunrui.tasks.errors import UnreadableError
from bunrui.tasks.ingest.cells import list_items
from bunrui.tasks.ingest.labels import LabelColumn
from bunrui.tasks.ingest.readers import read_records, readers_for
from bunrui.tasks.ingest.sources import Source
from bunrui.tasks.ingest.table import Reading
from documents import xls
from hypothesis import given
from hypothesis import strategies as st
from samples import read, table_text
from xlsxwriter import Workbook

TYPED = {
    "Publication No.": [2020028455.0, 6976480.0],
    "publication_date": [date(2020, 2, 27), None],
    "title": ["電池", "燃料電池"],
    "claims": [["電極。", "電池。\n以上"], []],
    "assignee": [[{"name": "ABC Co., Ltd.", "country": "US"}, {"name": "架空電機", "country": "JP"}], None],
    "fi": [["H01M4/02@A", "G06F9/46,452@F"], ["H01M8/10"]],
}
WIDE_ROW = [(f"{first}{second}1", "title") for first in "ABCD" for second in "ABCDEFGHIJ"]


def written(write, *arguments, **options):
    write(*arguments, content := io.BytesIO(), **options)
    return content.getvalue()


def one(**cells):
    [record], rejects = read(table_text([{"発明の名称": "電池"} | cells]))
    assert rejects == []
    return record


def workbook(cells):
    with Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for place, text in cells:
            sheet.write(place, text)
    return content.getvalue()


@pytest.mark.parametrize("write", [pl.DataFrame.write_parquet, pl.DataFrame.write_ndjson, pl.DataFrame.write_json])
def test_typed_cells(write):
    records, rejects = read(written(write, pl.DataFrame(TYPED)))
    fields = ("doc_id", "source_id", "published", "claims", "applicants", "fi")
    assert rejects == []
    assert [[record.get(field) for field in fields] for record in records] == [
        [
            "JP2020028455A",
            "2020028455",
            date(2020, 2, 27),
            TYPED["claims"][0],
            ["ABC Co., Ltd.", "架空電機"],
            TYPED["fi"][0],
        ],
        ["JP6976480B", "6976480", None, None, None, ["H01M8/10"]],
    ]


def test_a_time_that_python_cannot_hold():
    table = pa.table({"title": ["電池"], "filed": pa.array([86_400 * 10**9 + 1], pa.timestamp("ns"))})
    assert read(written(pq.write_table, table))[0][0]["filed"] == date(1970, 1, 2)


def test_a_bad_line_of_json_stops_nothing_and_any_line_may_bring_a_key():
    records, rejects = read('{"title": "電池\\ud800"}\n{"title": \n[1]\n' + "[" * 9999 + '\n{"abstract": "電極。"}')
    assert [(record.get("title"), record.get("abstract")) for record in records] == [("電池?", None), (None, "電極。")]
    assert [reject.place for reject in rejects] == ["file, line 2", "file, line 3", "file, line 4"]


@given(st.lists(st.text("電池 ,'\"\\[]\n\u3000\xa0x😀", min_size=1)))
def test_a_list_that_was_written_as_text_comes_back(items):
    assert list_items(repr(items)) == list_items(json.dumps(items)) == items


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("ABC Co., Ltd., 架空電機; XYZ, Inc.", ["ABC Co., Ltd.", "架空電機", "XYZ, Inc."]),
        (" ['架空電機', '架空化学', '弁理士法人架空', '架空  一郎']", ["架空電機", "架空化学"]),
        ("['架空  花子', '架空  一郎', 'アイ・ウエオ']", ["架空  花子"]),
        ("架空電機 他", ["架空電機"]),
        ("['抽出不可']", None),
    ],
)
def test_applicants_without_their_agents(cell, names):
    assert one(出願人=cell)["applicants"] == names


def test_several_columns_feed_one_field():
    record = one(
        要約_解決手段="被覆する。 請求の範囲 開く 図面 開く", 要約_課題="劣化。", 請求項10="車。", 請求項2="電池。"
    )
    assert (record["abstract"], record["claims"]) == ("【課題】劣化。\n【解決手段】被覆する。", ["電池。", "車。"])


def test_dates_under_each_other_in_one_cell():
    record = one(**{"出願日\n公知日\n登録日": "2018/04/12\r\n2018/11/15\r\n-"})
    assert (record["filed"], record["published"]) == (date(2018, 4, 12), date(2018, 11, 15))


@pytest.mark.parametrize(
    ("heading", "number", "doc_id"),
    [
        ("公開番号", "2020-28455", "JP2020028455A"),
        ("出願番号", "2020-028455", "2020-028455"),
        ("family_id", "6976480", "6976480"),
        ("特許番号", "3184769", "JP3184769B"),
        ("登録番号", "3184769", "3184769"),
    ],
)
def test_the_heading_says_what_bare_digits_are(heading, number, doc_id):
    assert one(**{heading: number})["doc_id"] == doc_id


def test_applications_with_one_title_and_no_number_stay_apart():
    assert (
        one(文献番号="抽出不可", 出願番号="特願2025-1")["doc_id"]
        != one(文献番号="抽出不可", 出願番号="特願2025-2")["doc_id"]
    )


def test_a_row_of_the_view_documents_comes_back_as_it_was():
    row = {"doc_id": "text-00ab", "source_id": "", "applicants": "[架空 花子, '架空 一郎']", "fi": "['G06F9/46,452@F']"}
    record = one(**row, partial_lists="[fi]")
    assert [record[name] for name in ("doc_id", "applicants", "fi", "partial_lists")] == [
        *("text-00ab", ["架空 花子", "架空 一郎"], ["G06F9/46,452@F"], ("fi",))
    ]


def test_an_english_row_is_a_lesser_copy_and_its_text_column_a_last_resort():
    [record], _ = read("id,title,abstract,text\nJP-H117980-A,Cell&#39;s lid,,Cell's lid\n")
    assert (record["title"], record.get("abstract"), record["is_lesser_copy"]) == ("Cell's lid", None, True)
    assert read("text\nA lid.\n")[0][0]["abstract"] == "A lid."


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("コード,名称,説明\nA,電池,二次電池\n", "no text column"),
        ("source_id,doc_id,score,title\n1,JP2020000001A,0.5,電池\n", "one of bunrui's results"),
        ("特開2020-1\n特許5944598\n", "numbers but no text"),
        ('{"title": "電', "not valid JSON: Unterminated string"),
        (b"PAR1 and no more", "not a Parquet file"),
        (b"\xd0\xcf\x11\xe0 and no more", "damaged or protected"),
        (b"PK\3\4" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "OpenDocument"),
        ('<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table>', "save it as .xlsx"),
    ],
)
def test_what_holds_no_documents_is_refused_with_the_cause(content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(content)


def test_neither_a_cover_sheet_nor_a_label_is_text():
    with Workbook(content := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["タイトル", "作成日"])
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["発明の名称", "技術分野"])
        sheet.write_row(1, 0, ["電池", '["電極", "材料"]'])
    readers = readers_for(Reading(label_columns=[LabelColumn("own", "技術分野")]))
    [record] = read_records(Source("file", content.getvalue()), readers)
    assert (record["title"], record.get("technical_field"), record["labels"]) == (
        "電池",
        None,
        {"own": ["電極", "材料"]},
    )


@pytest.mark.parametrize(
    ("write", "name"), [(pl.DataFrame.write_excel, b"docProps"), (pl.DataFrame.write_parquet, b"title")]
)
def test_a_name_that_is_damaged_in_one_place_ends_in_no_crash(write, name):
    content = written(write, pl.DataFrame({"title": ["電池"] * 9}))
    for match in re.finditer(name, content):
        with suppress(UnreadableError):
            assert read(content[: match.start()] + b"X" + content[match.start() + 1 :])[0][0]["title"] == "電池"


def edited(content, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return result.getvalue()


def without_references(content):
    """As some programs write a sheet: only its rows say where they are."""
    return edited(content, rb'<c r="\w+"', b"<c")


def repeated_in_parquet():
    cells = pa.DictionaryArray.from_arrays([0] * 100_000, ["電池" * 100_000])
    return written(
        pq.write_table, pa.table({"claims": pa.ListArray.from_arrays([0, 100_000], cells)}), store_schema=False
    )


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (lambda: "title" + "," * 20_000, "16,384 columns"),
        (lambda: workbook([("A1", "title"), ("XFD1048576", "電池")]), "30,000,000 cells"),
        (lambda: without_references(workbook([*WIDE_ROW, ("A1048576", "電池")])), "30,000,000 cells"),
        (lambda: workbook((f"A{row}", "電" * 30_000) for row in range(1, 1000)), "200 times its own size"),
        (lambda: edited(workbook([("A1", "title"), ("B9", "電池")]), b'"B9"', b'"ZZZZZ9"'), "30,000,000 cells"),
        (lambda: edited(workbook([("A1", "title"), ("B9", "電池")]), b'"B9"', b'"%b9"' % (b"Y" * 50)), "damaged"),
        (lambda: edited(workbook([("A1", "title"), ("B9", "電池")]), b'r="B9"', b'r = "XFD999999"'), "30,000,000"),
        (lambda: edited(workbook([*WIDE_ROW, ("A1048576", "電池")]), b' r="A1048576"', b""), "30,000,000 cells"),
        (lambda: edited(workbook([("A1", "title")]), b'uniqueCount="1', b'uniqueCount="4000000000'), "30,000,000"),
        (lambda: xls([(0, 0, 0), (65_535, 65_535, 1)]), "16,384 columns"),
        (lambda: xls(*[[(0, 0, 0), (65_535, 255, 1)]] * 2), "30,000,000 cells"),
        (lambda: xls([(row, 0, 1) for row in range(1000)], texts=["池" * 9000, "電" * 30_000]), "200 times its own"),
        (repeated_in_parquet, "200 times its own size"),
    ],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(content, limit):
    with pytest.raises(UnreadableError, match=limit):
        read(content())


@given(st.integers(0, 700), st.sampled_from([0, 2, 128, 255]))
def test_an_xls_that_is_damaged_in_one_place_ends_in_no_crash(at, byte):
    content = bytearray(xls([(0, 0, 0), (1, 0, 1)]))
    content[at] = byte
    with suppress(UnreadableError):
        read(bytes(content))


def test_an_xls_within_the_limits_is_read():
    records, _ = read(xls([(0, 0, 0), (1, 0, 1)], [(0, 1, 0), (999, 1, 2)], texts=["title", "電" * 9000, "傘"]))
    assert [record["title"] for record in records] == ["電" * 9000, "傘"]


@pytest.mark.parametrize("header", ["文献番号,発明の名称,備考", '"文献番号","発明の名称",メモ'])
def test_exports_that_were_joined_into_one_file(header):
    joined = f"\ufeff文献番号,発明の名称,備考\r\n特開2020-1,電池,\r\n\ufeff{header}\r\n特開2020-2,傘,\r\n\x1a"
    records, rejects = read(joined)
    assert ([record["title"] for record in records], rejects) == (["電池", "傘"], [])


@pytest.mark.parametrize(
    "header", ["文献番号,要約,発明の名称", "公報番号,要約,発明の名称", "文献番号,発明の名称,出願人"]
)
def test_rows_under_a_header_with_other_columns_are_not_misread(header):
    first = "文献番号,発明の名称,要約\n特開2020-1,電池,軽い。\n"
    records, [reject] = read(f"{first}{header}\n特開2020-2,丸い。,傘\n{first}")
    assert [record["title"] for record in records] == ["電池", "電池"]
    assert str(reject).startswith("file, line 3: a table with other columns begins here")


def test_a_short_export_above_a_wider_one_is_not_lost_in_silence():
    [record], [reject] = read("文献番号,発明の名称\n特開2020-1,電池\n文献番号,発明の名称,要約\n特開2020-2,傘,丸い。\n")
    assert record["title"] == "傘"
    assert str(reject).startswith("file, line 1: a table with other columns begins here")


def test_the_line_above_each_joined_export_is_no_document():
    export = "search URL:,https://example.com/{0}\nid,title,assignee\nJP-202000000{0}-A,Cell {0},X\n"
    records, rejects = read(export.format(1) + export.format(2))
    assert ([record["title"] for record in records], rejects) == (["Cell 1", "Cell 2"], [])


@pytest.mark.parametrize("above", ["出願人,架空社,要約,電池\n作成,2020年", "文献番号,発明の名称,,"])
def test_notes_and_a_headers_upper_half_are_no_other_table(above):
    records, rejects = read(f"{above}\n文献番号,発明の名称,要約,出願人\n特開2020-1,電池,軽い。,架空社\n")
    assert (len(records), rejects) == (1, [])


@pytest.mark.parametrize(
    ("number", "doc_id"), [("再表02/012345", "JPWO2002012345A1"), ("WO97/12345", "WO1997012345A1")]
)
def test_an_early_international_number_has_two_digits_for_its_year(number, doc_id):
    assert one(文献番号=number)["doc_id"] == doc_id
