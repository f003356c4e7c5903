"""--column, numbers alone and lists cut short, through the commands."""

from pathlib import Path

from bunrui.flows.classify import classify
from bunrui.flows.evaluate import evaluate
from bunrui.flows.filter_train import filter_train
from bunrui.flows.ingest import ingest
from bunrui.flows.manual import manual
from bunrui.tasks.ingest.imports import read_file
from bunrui.tasks.ingest.purposes import filter_purpose
from bunrui.tasks.scoring.suggestion import suggest
from samples import TRAINING, ask, row, st36, write_table


def test_a_file_is_read_again_with_other_columns(bunrui, lake):
    table = write_table("own.csv", [{"文献番号": "特開2020-1", "名称": "電池", "背景": "劣化。", "工夫": "被覆。"}])
    assert (
        "The columns are: 文献番号, 名称, 背景, 工夫" in bunrui("ingest", table, "--column", "要約=背影", status=1).err
    )
    assert "'titel' is no field" in bunrui("ingest", table, "--column", "titel=名称", status=1).err
    for headings, records, abstract in [
        ("背景", 1, "劣化。"),
        (["工夫", "背景"], 1, "被覆。\n劣化。"),
        ("背景", 1, "劣化。"),
        ("背景", 0, "劣化。"),
    ]:
        assert ingest([table], columns={"abstract": headings}).records == records
        assert ask(lake, "select abstract from documents") == [(abstract,)]


def test_a_manual_and_a_suggestion_take_columns(trained):
    manual(
        "ipc",
        [write_table("ipc.csv", [{"IPC": "H01M4/02", "見出し": "電極"}])],
        columns={"code": "IPC", "title": "見出し"},
    )
    assert ask(trained, "select code, title from manuals") == [("H01M4/02", "電極")]
    suggestion = suggest(write_table("one.csv", [{"件名": "車両のブレーキ"}]), columns={"title": "件名"})
    assert suggestion.proposals["category"][0] == "B60T8/17"


def test_numbers_alone_pick_documents_from_the_lake(trained):
    Path("numbers.txt").write_text("特開2020-3\n特開2021-9\n特願2018-1 JP2020000002A\n2020/01/05\n", "utf-8")
    classified = classify([Path("numbers.txt")], top=1)
    assert classified.results.select("source_id", "doc_id", "category", "note").rows()[:4] == [
        ("特開2020-3", "JP2020000003A", "B60T8/17", None),
        ("特開2021-9", "JP2021000009A", None, "the lake lacks this document"),
        ("特願2018-1", "JP2020000001A", "H01M4/02", None),
        ("JP2020000002A", "JP2020000002A", "H01M8/10", None),
    ]
    assert "Not found in the lake: 特開2021-9." in str(classified.report)
    assert "numbers.txt, line 4" in str(classified.report)


def test_a_number_is_found_as_its_gazette_spelled_it(trained):
    gazettes = [("3211191", "U"), ("WO2019038878", "A1"), ("3211192", "U"), ("3211192", "B2")]
    for serial, (number, kind) in enumerate(gazettes):
        Path(f"{serial}.xml").write_text(st36(number, kind).replace("2018156001", f"201815600{serial}"), "utf-8")
    ingest(list(Path().glob("*.xml")))
    rows = [{"文献番号": number, "判定": grade} for (number, _), grade in zip(gazettes, "○×○", strict=False)]
    sheets = [write_table("typed.csv", rows), write_table("patents.csv", [{"特許番号": "3211191"}])]
    picked = classify(sheets, top=1).results["doc_id"].to_list()
    assert picked == ["JP3211191U", "JPWO2019038878A1", "3211192", "JP3211191B"]
    Path("list.txt").write_text("3211191\n")
    assert classify([Path("list.txt")], top=1).results["doc_id"].to_list() == ["JP3211191U"]
    filter_train("電池", sheets[:1])
    judged = ask(trained, "select application, relevant from judgements order by 1")
    assert judged == [("3211192", True), ("実願2018-156000", True), ("特願2018-156001", False)]


def test_judgements_given_to_a_list_are_said_to_be_for_training():
    def unread(cells):
        said = []
        list(read_file(write_table(Path("sheet.csv"), [cells]), filter_purpose({}).read, say=said.append))
        return said[0].split("\n  ")[2:]

    assert unread({"文献番号": "特開2020-1", "判定": "○", "備考": "済"}) == [
        "Not read: 判定. Only `filter train` reads judgements",
        "Not read: 備考. To read one: --column FIELD=COLUMN",
    ]
    our_list = {"source_id": "特開2020-1", "score": "0.4", "relevant": "False", "read": "True", "judgement": "○"}
    assert unread(our_list) == ["Not read: judgement. Only `filter train` reads judgements"]


def test_a_list_cut_short_is_not_the_whole_truth(trained):
    cut = [row(serial, "H01M4/02", FI="H01M8/10\n他") for serial in (1, 98)]
    batch = write_table("new.csv", [*cut, row(99, "B60T8/17")])
    accuracy = classify([batch]).accuracy.filter(ranker="best", level="detailed", metric="accuracy", n=1)
    assert accuracy.select("value", "documents").row(0) == (1, 1)

    ingest([batch])
    assert ask(trained, "select fi, partial_lists from documents where title = '電池の電極' order by doc_id")[::10] == [
        ([TRAINING[0]["FI"]], []),
        (["H01M8/10"], ["fi"]),
    ]
    evaluation = evaluate(method="paper")
    assert evaluation.accuracy["documents"].unique().to_list() == [7]  # of the newest 8
    assert "may be right: 1 application." in str(evaluation.report)
