"""What a review page holds, without a browser."""

from pathlib import Path

import duckdb
import polars as pl
import pytest
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.ingest.imports import Import
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.staging import frame
from bunrui.tasks.page.contents import CLAIM_CHARACTERS, classified_documents
from bunrui.tasks.report.files import PAGE_DOCUMENTS, check_room_for_files
from bunrui.tasks.report.notes import translated_place

TEXT = dict.fromkeys(["place", "title", "note", "keywords", "similar"], "")


def documents_of(proposals, abstract="", claims=()):
    rows = [
        TEXT | {"source_id": number, "doc_id": number.upper(), "rank": rank, "category": f"c{rank}", "score": 0.5}
        for number, rank, _ in proposals
    ]
    rows = pl.DataFrame(rows).with_columns(assign=pl.Series([assign for *_, assign in proposals]))
    rows = rows.with_columns(needs_review=~pl.col("assign").any().over("doc_id"))
    text = {"doc_id": "A", "abstract": abstract, "technical_field": "", "claims": [*claims]}
    batch = pl.DataFrame([text], schema_overrides={"claims": pl.List(pl.String)})
    db = duckdb.connect().register("batch", batch).register("picked_documents", batch.clear())
    return classified_documents(rows, db).rows(named=True)


def test_a_document_is_there_once_with_its_first_ten_proposals_and_all_that_are_assigned():
    deep = [("a", rank, rank in (2, 12)) for rank in range(1, 14)]
    first, unsure, empty = documents_of([*deep, ("A", 1, False), ("b", 1, False), ("b", 2, False), ("c", None, False)])
    assert [proposal["category"] for proposal in first["proposals"]] == [f"c{rank}" for rank in [*range(1, 11), 12]]
    assert [document["proposed"] for document in (first, unsure, empty)] == [["c2", "c12"], ["c1"], []]
    assert empty["proposals"] == []


@pytest.mark.parametrize(("tenths", "kept"), [([], 0), ([4, 5], 2), ([4, 5, 2, 1], 2), ([11, 1], 1)])
def test_claims_share_the_page_and_the_first_is_always_kept(tenths, kept):
    batch = [("a", 1, True), *((f"other-{number}", 1, True) for number in range(999))]
    claims = ["あ" * (size * CLAIM_CHARACTERS // 10_000) for size in tenths]
    first, *_ = documents_of(batch, claims=claims)
    assert (first["claims"], first["claims_left_out"]) == (claims[:kept], len(claims) - kept)


def test_wrapped_lines_go_on():
    [document] = documents_of([("a", 1, True)], abstract="活物\n　質と、\n正\n極\nと。\n光\n【構成】gene\nediting")
    assert document["abstract"] == "活物質と、\n正極と。\n光\n【構成】gene editing"


def test_too_many_documents_are_refused_once_they_are_read(lake):
    imports = [Import(number, Path("a.csv"), "a.csv", None) for number in (1, 2)]
    with open_run(lake, "test", create=True) as run:
        run.write("mentions", frame("mentions", [{"import_id": 1, "doc_id": str(n)} for n in range(PAGE_DOCUMENTS)]))
        run.write("records", frame("records", [{"import_id": 1, "doc_id": "0"}, {"import_id": 2, "doc_id": "new"}]))
        check_room_for_files(Path("result.html"), run, imports[:1])
        check_room_for_files(Path("result.xlsx"), run, imports)
        with pytest.raises(BunruiError, match="up to 50,000 documents, and these are 50,001"):
            check_room_for_files(Path("result.HTML"), run, imports)


def test_places_are_translated():
    japanese = {
        "$1.xlsx, sheet 一覧, row 4": "$1.xlsx シート「一覧」4行目",
        "a.zip/b.csv, lines 2 to 5": "a.zip/b.csv 2～5行目",
        "a.txt, document 2": "a.txt 2件目",
        "a.pdf": "a.pdf",
    }
    places = pl.DataFrame({"place": list(japanese)})
    assert places.select(translated_place("ja"))["place"].to_list() == list(japanese.values())
    assert places.select(translated_place("en")).equals(places)
