import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from bunrui.flows.ingest import ingest
from samples import TRAINING, ask, row, st36, st36_claims, table_text, write_table


def test_files_are_known_by_content_and_a_bad_one_stops_nothing(bunrui, lake):
    Path("in").mkdir()
    Path("in/table.xml").write_text(table_text(TRAINING[:2]), "utf-8")
    Path("in/gazette.csv").write_text(st36(), "utf-8")
    Path("in/error.xml").write_text("<html><title>502</title></html>")
    with zipfile.ZipFile("in/more.zip", "w") as archive:
        archive.writestr("export.csv", table_text(TRAINING[2:3]))

    outcome = bunrui("ingest", "in")

    assert outcome.err.startswith(f"Creating a lake at {lake}\n")
    assert "Read 4 records from 4 files, with 1 reject." in outcome.out
    assert ask(lake, "select count(*) from documents") == [(4,)]
    assert ask(lake, "select place, reason from rejects") == [
        (str(Path("in/error.xml")), "it is a web page, not a gazette: '502'")
    ]


def test_ingesting_again_changes_nothing(bunrui, trained):
    before = {path: path.read_bytes() for path in trained.rglob("*") if path.is_file()}
    assert "Passed over 1 file" in bunrui("ingest", write_table("renamed.csv", TRAINING)).out
    assert {path: path.read_bytes() for path in trained.rglob("*") if path.is_file()} == before


def test_a_later_row_updates_a_gazette_but_leaves_its_claims(bunrui, lake):
    Path("gazette.xml").write_text(st36(body=st36_claims("樹脂を含む電極。")), "utf-8")
    bunrui("ingest", "gazette.xml")
    later = write_table("later.csv", [row(28455, "B60T8/17", 公知日="")])
    assert "0 new and 1 updated" in bunrui("ingest", later).out

    assert ask(lake, "select title, claims, fi from documents") == [
        ("車両のブレーキ", ["樹脂を含む電極。"], ["B60T8/17"])
    ]
    assert dict(ask(lake, "select keyword, weight from keywords")) == {"車両": 3, "ブレーキ": 3, "樹脂": 2, "電極": 5}


def test_nothing_readable_fails_and_keeps_the_reason(bunrui, lake):
    Path("empty.csv").touch()
    for _ in range(2):
        assert "the file is empty" in bunrui("ingest", "empty.csv", status=1).err
    assert ask(lake, "select reason from rejects") == [("the file is empty",)]


def test_a_missing_path_is_named_and_creates_no_lake(bunrui, lake):
    assert "absent.csv does not exist" in bunrui("ingest", "absent.csv", status=1).err
    assert not lake.exists()


def test_the_flow_runs_from_python_over_many_partitions(lake, monkeypatch):
    monkeypatch.setattr("bunrui.tasks.ingest.imports.PARTITION_BYTES", 1)
    monkeypatch.setattr("bunrui.tasks.keywords.excerpts.PARTITION_BYTES", 1)
    imported = ingest([str(write_table(f"{n}.csv", TRAINING[n : n + 1])) for n in range(4)], lake)
    assert (imported.records, imported.rejects) == (4, [])
    assert len(list((lake / "terms").iterdir())) == 4
    assert ask(lake, "select count(distinct doc_id) from keywords") == [(4,)]


def test_new_documents_are_added_without_reading_old_text(bunrui, trained):
    [old] = (trained / "records").iterdir()
    group, content = pq.read_metadata(old).row_group(0), bytearray(old.read_bytes())
    [abstracts] = (column for n in range(group.num_columns) if (column := group.column(n)).path_in_schema == "abstract")
    start = abstracts.dictionary_page_offset or abstracts.data_page_offset
    content[start : start + abstracts.total_compressed_size] = b"\xff" * abstracts.total_compressed_size
    old.write_bytes(content)

    copies = [row(99, "H01M4/02", 要約="潜水艦。"), row(99, "H01M8/10", 要約="")]
    assert "2 new" in bunrui("ingest", write_table("new.csv", [row(98, "B60T8/17", 要約="飛行船。"), *copies])).out
    assert len(ask(trained, "select doc_id from keywords where keyword in ('潜水艦', '飛行船')")) == 2

    (trained / "stopwords.txt").write_text("電極", "utf-8")
    assert f"records/{old.name} is altered" in bunrui("rebuild", status=1).err


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_a_damaged_member_is_named_and_stops_no_other(bunrui, lake, encoding):
    name = "二番目の特許の一覧.csv".encode(encoding)
    with zipfile.ZipFile("exports.zip", "w") as archive:
        for member, cells in zip(["a.csv", "b" * len(name), "c.csv"], TRAINING, strict=False):
            archive.writestr(member, table_text([cells]))
    content = Path("exports.zip").read_bytes()
    Path("exports.zip").write_bytes(content.replace(b"b" * len(name), name).replace(b"H01M8/10", b"damaged!"))

    assert "2 new" in bunrui("ingest", "exports.zip").out
    assert ask(lake, "select place from rejects") == [("exports.zip/二番目の特許の一覧.csv",)]


def test_a_home_made_number_with_another_title_replaces_its_document_and_says_so(bunrui, lake):
    bunrui("ingest", write_table("first.csv", [row(1, "H01M4/02", 文献番号="案1"), row(2, "H01M8/10", 文献番号="案2")]))
    second = [row(3, "B60T8/17", 文献番号="案1", 要約=""), row(2, "H01M8/10", 文献番号="案2", 要約="")]
    assert "1 home-made number came with another title" in bunrui("ingest", write_table("second.csv", second)).out
    assert ask(lake, "select doc_id, title, abstract is null from documents order by 1") == [
        ("案1", "車両のブレーキ", True),
        ("案2", "燃料電池", False),
    ]


def test_row_numbers_tie_no_documents_together(bunrui, lake):
    bunrui("ingest", *(write_table(f"{n}.csv", [TRAINING[n] | {"文献番号": "1"}]) for n in range(2)))
    assert ask(lake, "select source_id, fi from documents order by fi") == [("1", ["H01M4/02"]), ("1", ["H01M8/10"])]


def test_no_lake_is_taken_for_input(bunrui, trained):
    write_table("new.csv", [row(99, "H01M4/02")])
    assert "from 1 file, with 0 rejects" in bunrui("ingest", ".", "--lake", "second").out


def test_the_columns_are_named_once_for_like_files(bunrui):
    table = write_table("new.csv", [row(1, "H01M4/02", 備考="電極。", 文献URL="")])
    like_it = write_table("next.csv", [row(2, "H01M4/02", 備考="", 文献URL="")])
    assert (
        "new.csv, and 1 more like it\n"
        "  Columns read: number=文献番号, application=出願番号, published=公知日, "
        "title=発明の名称, abstract=要約, fi=FI\n"
        "  Not read: 備考. To read one: --column FIELD=COLUMN\n"
    ) in bunrui("ingest", table, like_it).err
