import io
from pathlib import Path

import polars as pl
import pytest
from bunrui.flows.classify import classify
from bunrui.tasks.scoring.suggestion import suggest
from samples import SUBJECTS, TRAINING, ask, read_results, row, st36, st36_claims, write_table

NEW = [row(serial, code) for serial, code in zip((104, 103, 102, 101), SUBJECTS, strict=True)]


def test_results_keep_the_inputs_order_and_spelling(bunrui, trained):
    batch = write_table("batch.csv", [*NEW, NEW[0], NEW[0] | {"文献番号": "特開2020-104"}])
    bunrui("classify", batch, "--top", 1, "--out", "result.csv")
    assert Path("result.csv").read_bytes().startswith(b"\xef\xbb\xbfsource_id,doc_id,rank,category,score,")
    assert [(result["source_id"], result["category"]) for result in read_results("result.csv")] == [
        *((cells["文献番号"], cells["FI"]) for cells in NEW),
        ("特開2020-104", "H01M4/02"),
    ]
    assert ask(trained, "select count(*), max(version), bool_and(is_latest) from predictions") == [(4, 1, True)]


def test_the_batchs_codes_neither_sway_the_results_nor_become_labels(trained):
    labelled = classify([write_table("labelled.csv", [cells | {"FI": "A01B1/00"} for cells in NEW])])
    blank = classify([write_table("blank.csv", [cells | {"FI": ""} for cells in NEW])])
    assert labelled.results.equals(blank.results)
    assert (labelled.accuracy.filter(metric="map")["value"].max(), blank.accuracy) == (0, None)
    assert ask(trained, "select count(*), count(distinct category) from labels where scheme = 'fi'") == [(40, 4)]


def test_a_classified_file_can_be_ingested_later(bunrui, trained):
    bunrui("classify", write_table("batch.csv", NEW))
    assert "4 new" in bunrui("ingest", "batch.csv").out
    assert ask(trained, "select count(*) from labels where scheme = 'fi'") == [(44,)]


def test_an_overlapping_batch_is_scored_on_its_unseen_part(trained):
    grant = TRAINING[1] | {"文献番号": "特許7000001", "出願番号": "", "公開番号": TRAINING[1]["文献番号"]}
    classified = classify([write_table("batch.csv", [TRAINING[0], grant, NEW[0], NEW[1] | {"FI": "A01B1/00"}])], top=1)
    assert "learned from 2 of the batch's 4 labelled applications. Accuracy on the 2 unseen" in str(classified.report)
    at_1 = classified.accuracy.filter(level="detailed", ranker="best", metric="accuracy", n=1)
    assert at_1.select("value", "documents").rows() == [(0.5, 2)]


def test_a_batch_that_was_all_learned_gets_no_accuracy(trained):
    classified = classify([write_table("batch.csv", TRAINING)])
    assert (classified.results["doc_id"].n_unique(), classified.accuracy) == (40, None)


def test_a_document_that_cannot_be_ranked_is_listed_and_not_guessed(trained):
    batch = [
        NEW[0] | {"発明の名称": title, "要約": "", "文献番号": f"特許{n}"}
        for n, title in enumerate(["", "方法", "釣竿"], 1)
    ]
    classified = classify([write_table("batch.csv", batch)])
    assert classified.results.select("rank", "category", "score", "note").rows() == [
        (None, None, None, "no usable text"),
        (None, None, None, "no usable text"),
        (None, None, None, "none of its keywords is in the knowledge"),
    ]


def test_a_batchs_rejects_are_reported_every_time(bunrui, trained):
    write_table("batch.csv", [NEW[0] | {"公知日": "来週"}])
    for _ in range(2):
        outcome = bunrui("classify", "batch.csv")
        assert outcome.out.startswith("source_id,")
        assert "'来週' is not a date" in outcome.err


@pytest.mark.parametrize("title", ["=1+電池", "{=1+電池}", "@電池"])
def test_users_text_stays_text(trained, title):
    batch = write_table("batch.csv", [NEW[0] | {"発明の名称": title}])
    for out in ("result.csv", "result.parquet"):
        classify([batch], top=1, out=out)
    assert read_results("result.csv")[0]["title"] == (title if title.startswith("{") else f"'{title}")
    assert pl.read_parquet("result.parquet")["title"].item() == title


def test_an_earlier_result_is_replaced_unless_it_is_open_or_has_been_added_to(trained):
    batch = write_table("batch.csv", NEW)
    assert classify([batch], out="result.csv").written == classify([batch], out="result.csv").written

    Path("~$result.csv").touch()
    assert classify([batch], out="result.csv").written.name == "result-2.csv"
    write_table(
        "result-2.csv", [{"category": result["category"], "判断": "○"} for result in read_results("result-2.csv")]
    )
    assert classify([batch], out="result-2.csv").written.name == "result-2-2.csv"
    assert read_results("result-2.csv")[0]["判断"] == "○"


def test_an_input_is_never_replaced(trained):
    classify([write_table("batch.csv", NEW)], out="batch.csv")
    assert read_results("batch.csv") == NEW


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "a.pdf"], "must end in"),
        (["--top", "0"], "--top must be"),
        (["--precision", "90"], "such as 0.9"),
        (["--precision", "nan"], "such as 0.9"),
        (["--scheme", "fi"], "fi has no knowledge"),
    ],
)
def test_a_bad_option_is_named(bunrui, trained, arguments, message):
    assert message in bunrui("classify", write_table("batch.csv", NEW), *arguments, status=1).err


def test_suggest_agrees_with_classify_and_stores_nothing(trained):
    Path("gazette.xml").write_text(st36(body=st36_claims("活物質を含む正極。")), "utf-8")
    draft = "【発明の名称】電池の電極\n【特許請求の範囲】\n【請求項１】活物質を含む正極。"
    Path("draft.txt").write_text(draft, "cp932")
    before = set(trained.rglob("*"))
    suggestions = [suggest(given).proposals for given in ("gazette.xml", "draft.txt", draft)]
    assert set(trained.rglob("*")) == before

    classified = classify(["gazette.xml"]).results.select(suggestions[0].columns)
    assert all(proposals.equals(classified) for proposals in suggestions)
    assert classified[0, "category"] == "H01M4/02"


def test_the_papers_reasons_add_up_to_its_score(trained_by_paper):
    first = suggest("【発明の名称】電極【請求項１】正極。").proposals.row(0, named=True)
    # 正極 weighs 5 and 電極 3, and this category alone has them.
    assert (first["score"], first["keywords"], first["passage"]) == (8, "正極 +5.00, 電極 +3.00", "正極")
    assert (first["assign"], first["similar"]) == (True, None)


def test_precision_needs_probabilities(bunrui, trained_by_paper):
    assert "--method best" in bunrui("suggest", "電極", "--precision", 0.9, status=1).err


def test_suggest_does_not_take_a_mistyped_file_name_for_text(bunrui, trained):
    assert "cannot be opened" in bunrui("suggest", "電池.txt", status=1).err
    assert "several documents" in bunrui("suggest", write_table("batch.csv", NEW), status=1).err


def test_a_home_made_number_that_two_files_use_for_different_texts_is_refused(bunrui, trained):
    files = [write_table(f"{n}.csv", [NEW[n] | {"文献番号": "案1"}]) for n in range(2)]
    assert "'案1' stands for different texts, in 0.csv, line 2 and 1.csv" in bunrui("classify", *files, status=1).err


def test_suggest_reads_standard_input_like_a_file(trained, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(st36().encode())))
    assert suggest("-").title == "電池の電極"


@pytest.mark.parametrize("body", ["【課題を解決するための手段】水素", "【発明を実施するための形態】水素"])
def test_a_draft_with_no_claims_yet_is_read_beyond_its_title(trained, body):
    assert suggest(f"【発明の名称】装置{body}").keywords.rows() == [("水素", 3), ("装置", 3)]


def test_rows_without_numbers_are_told_apart_by_their_place(trained):
    results = classify([write_table("batch.csv", [{"発明の名称": "燃料電池"}] * 2)], top=1).results
    assert results.select("place", "category").rows() == [(f"batch.csv, line {n}", "H01M8/10") for n in (2, 3)]


def test_a_result_that_someone_has_corrected_is_kept(trained):
    batch = write_table("batch.csv", NEW)
    written = classify([batch], out="result.csv").written
    written.write_bytes(written.read_bytes().replace(b"H01M4/02", b"H01M4/04"))
    assert classify([batch], out="result.csv").written.name == "result-2.csv"
