"""What a review page holds, without a browser."""

import duckdb
import polars as pl
import pytest
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.page.contents import CLAIM_CHARACTERS, classified_documents
from bunrui.tasks.page.review import MOST_DOCUMENTS, write_page
from bunrui.tasks.report.result import Result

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


def test_too_many_documents_are_refused(tmp_path):
    rows = pl.DataFrame({"doc_id": range(MOST_DOCUMENTS + 1)})
    with pytest.raises(BunruiError, match="up to 50,000 documents, and these are 50,001"):
        write_page(Result._make([rows, *[None] * (len(Result._fields) - 1)]), tmp_path / "result.html")
