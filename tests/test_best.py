"""The best method as users meet it, on invented gazettes."""

import shutil

import numpy as np
import polars as pl
import pytest
from bunrui.flows.classify import classify
from bunrui.flows.ingest import ingest
from bunrui.flows.rebuild import rebuild
from bunrui.tasks.best import ranker
from bunrui.tasks.best.blend import features
from bunrui.tasks.best.experts import consult
from bunrui.tasks.best.matrices import with_values
from bunrui.tasks.best.reasons import contributions
from bunrui.tasks.knowledge.versions import version_to_classify_with
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import current_snapshot
from bunrui.tasks.lake.views import fetch
from bunrui.tasks.scoring.proposals import STRANGER
from bunrui.tasks.scoring.sample import sample_of
from bunrui.tasks.scoring.suggestion import suggest
from samples import INVENTED, SUBJECTS, TRAINING, ask, row, write_table

BATCH = INVENTED[400:]
BODY = ("技術分野", "要約", "請求の範囲")


def figure(accuracy, metric, n=None):
    return accuracy.filter(pl.col("n").eq_missing(n), metric=metric, level="detailed", ranker="best")["value"].item()


def test_the_output_is_the_same_without_the_codes_on_a_second_run_and_after_a_second_rebuild(invented):
    with_codes = write_table("with.csv", [cells | {"FI": "B60W30/09", "Fターム": "0A001AA01"} for cells in BATCH])
    first = classify([with_codes]).results
    assert first.equals(classify([write_table("without.csv", [c | {"テーマコード": ""} for c in BATCH])]).results)
    assert first.equals(classify([with_codes]).results)
    for effort in ("full", "usual"):
        rebuild(effort=effort)
        again = classify([with_codes]).results
        assert first.drop("version").equals(again.drop("version"))
    alone = classify([write_table("one.csv", BATCH[7:8])]).results
    assert alone.equals(again.filter(source_id=BATCH[7]["文献番号"]))


@pytest.mark.parametrize("lacking", [(), BODY])
def test_probabilities_and_precision_hold_even_for_titles_alone(invented, lacking):
    batch = write_table("batch.csv", [cells | dict.fromkeys(lacking, "") for cells in BATCH])
    results, accuracy, *_ = classify([batch], precision=0.8)
    assert figure(accuracy, "calibration_error", 10) < 0.05
    truth = {cells["文献番号"]: cells["テーマコード"] for cells in BATCH}
    firsts = results.filter(rank=1)
    share_right = np.mean(
        [category in truth[number] for number, category in firsts.select("source_id", "category").rows()]
    )
    assert firsts["score"].mean() == pytest.approx(share_right, abs=0.08)

    by_document = results.group_by("doc_id").agg(pl.col("assign").any(), pl.col("needs_review").first())
    assert (by_document["assign"] != by_document["needs_review"]).all()
    assert figure(accuracy, "assigned_coverage", 800) == pytest.approx(by_document["assign"].mean())
    assert lacking or figure(accuracy, "assigned_precision", 800) > 0.75


def test_each_document_is_assigned_a_set_of_its_own_size(invented):
    sizes = classify([write_table("batch.csv", BATCH)]).results.group_by("doc_id").agg(pl.col("assign").sum())["assign"]
    assert sizes.min() == 1 < sizes.max()


def test_contributions_add_up_to_what_the_log_odds_lose_when_the_terms_say_nothing(invented):
    snapshot = current_snapshot(invented)
    version = version_to_classify_with(snapshot, None)
    with connect(snapshot) as db:
        sample = sample_of(fetch(db, "from documents order by doc_id limit 20"), "theme")
        model, encoder, bags = ranker.published_inputs(db, version, sample, snapshot.paths("terms"))
    experts, blend = model.experts, model.calibration.blends[0]
    pairs = consult(experts, encoder, bags, 100).pairs
    documents = pairs["document"].to_numpy()
    added = contributions(pairs, np.tile(blend, (len(pairs), 1)), documents, encoder.encode(bags), encoder, experts)

    muted = {
        name: with_values(getattr(experts, name), getattr(experts, name).data * 0) for name in ("association", "manual")
    }
    context = ["best_ridge", "best_scope"]
    silent = consult(experts._replace(ridge=experts.ridge * 0, **muted), encoder, bags, 100).pairs
    silent = pairs.select("document", "category_id", *context).join(
        silent.drop(context), on=["document", "category_id"], maintain_order="left"
    )
    assert added.sum(axis=1) == pytest.approx((features(pairs) - features(silent)) @ blend, abs=1e-3)
    assert abs(added).sum() > len(pairs)


def test_reasons_give_keywords_their_passage_and_the_nearest_examples(trained):
    draft = "【要約】【課題】安価にする。【解決手段】外箱を設け、そして塗装する。電解質膜に水素を供給する。"
    first = suggest(draft).proposals.row(0, named=True)
    assert (first["category"], first["passage"]) == ("H01M8/10", "電解質膜に水素を供給する")
    assert {reason.split()[0] for reason in first["keywords"].split(", ")} <= {
        "電解質",
        "膜",
        "電解質膜",
        "水素",
        "供給",
    }
    examples = {doc_id for (doc_id,) in ask(trained, "select doc_id from labels where category = 'H01M8/10'")}
    assert len(set(first["similar"].split(", ")) & examples) == 3


@pytest.mark.parametrize("examples", [TRAINING, []])
def test_a_category_with_no_example_is_proposed_from_the_manual(bunrui, lake, examples):
    titles = {"A01K": "畜産;漁業", "A01K87/00": "釣竿", "A01K89/00": "リール", "H01M": "電池", "H01M4/02": "電極"}
    bunrui(
        "manual", "ipc", write_table("ipc.csv", [{"記号": code, "タイトル": title} for code, title in titles.items()])
    )
    if examples:
        bunrui("ingest", write_table("training.csv", examples))
    bunrui("rebuild")
    assert suggest("釣竿").proposals.select("category", "category_title").row(0) == ("A01K87/00", "釣竿")


def test_a_code_that_has_fallen_out_of_use_fades(lake):
    history = [row(30 * month, code) for month, code in enumerate([*SUBJECTS] * 25, 1)]
    revised = [
        cells | {"FI": "G06F17/30"} if n < 75 and cells["FI"] == "G06F16/33" else cells
        for n, cells in enumerate(history)
    ]
    ingest([write_table("training.csv", revised)])
    rebuild()
    scores = dict(suggest("文書の検索。索引から文書を検索する。").proposals.select("category", "score").rows())
    assert scores["G06F16/33"] > 0.5 > 2 * scores["G06F17/30"]  # 7 recent examples against 18 older ones


def test_codes_are_evidence_for_own_categories_and_their_absence_lowers_confidence(lake):
    def sheet(serials):
        codes = {"甲": "H01M4/02", "乙": "B60T8/17", "対象外": "G06F16/33"}
        return [row(n, "H01M4/02", FI=[*codes.values()][n % 3], 分類=[*codes][n % 3]) for n in serials]

    ingest([write_table("sheet.csv", sheet(range(1, 61)))], labels={"own": "分類"})
    rebuild()
    batch, lacking = sheet(range(99, 102)), [row(200, "H01M4/02", FI=""), row(201, "H01M4/02", FI="A01B1/00")]
    firsts = classify([write_table("batch.csv", [*batch, *lacking])], top=1).results
    assert firsts["category"].to_list()[:3] == ["甲", "乙", "対象外"]
    assert firsts["score"][:3].min() > 0.9 > 0.5 > firsts["score"][3] == firsts["score"][4]
    assert firsts["keywords"][1].startswith("B60T")


def test_knowledge_that_a_manual_has_outdated_is_not_used(bunrui, invented):
    bunrui("manual", "theme", write_table("themes.csv", [{"テーマコード": "0A001", "テーマ名": "旧", "解析停止": "○"}]))
    assert "has retired 0A001" in bunrui("suggest", "冷媒", status=1).err
    bunrui("rebuild")
    assert "0A001" not in suggest("冷媒", top=100).proposals["category"]


def test_a_lost_array_is_named_and_a_rebuild_mends_it(bunrui, trained):
    shutil.rmtree(trained / "arrays")
    assert "missing or damaged" in bunrui("suggest", "電極", status=1).err
    bunrui("rebuild")
    assert "H01M4/02" in bunrui("suggest", "電極").out


def test_a_stranger_is_ranked_with_doubt_and_goes_to_a_person(invented):
    cake = {"文献番号": "特開2030-1", "発明の名称": "チョコレートケーキ", "要約": "生地に砂糖と卵を混ぜて焼く装置。"}
    classified = classify([write_table("batch.csv", [cake, BATCH[0]])], top=1)
    assert classified.results.select("needs_review", "note").rows() == [(True, STRANGER), (False, None)]
    assert classified.results[0, "score"] < 0.05
    assert f"Ranked with doubt ({STRANGER}): 1 document" in str(classified.report)


def test_categories_that_follow_the_applicant_say_so_and_hold_without_one(lake):
    def sheet(serials):
        names = ["東西電機株式会社", "南北化学株式会社"]
        return [row(n, "H01M4/02", **{"出願人/権利者": names[n % 2], "分類": names[n % 2][:2]}) for n in serials]

    ingest([write_table("sheet.csv", sheet(range(1, 61)))], labels={"own": "分類"})
    rebuild()
    results = classify([write_table("batch.csv", [*sheet([100]), row(101, "H01M4/02")])], top=2).results
    assert (results[0, "category"], results[0, "keywords"].split()[0]) == ("東西", "(applicant)")
    assert results["score"].to_list() == pytest.approx([1, 0, 0.5, 0.5], abs=0.2)


def test_a_category_that_alone_is_new_and_described_is_assigned(bunrui, lake):
    judged = [cells | {"分類": f"分類{cells['テーマコード'][:2]}", "テーマコード": ""} for cells in INVENTED[:200]]
    bunrui("ingest", write_table("sheet.csv", judged), "--labels", "own=分類")
    bunrui("manual", "own", write_table("manual.csv", [{"分類": "吸着", "説明": "真空パッドで負圧により吸引する"}]))
    bunrui("rebuild")
    assert suggest("真空パッドで吸着する装置").proposals.select("category", "assign").row(0) == ("吸着", True)
    assert not suggest("真空パッドで吸着する装置", precision=0.5).proposals[0, "assign"]
    assert suggest(INVENTED[300]["要約"] + "負圧。").proposals.filter(category="吸着")["score"].item() < 0.2


@pytest.mark.parametrize(("each", "dated"), [(2, False), (6, False), (25, True)])
def test_a_small_sheet_sorted_by_category_teaches_them_all(lake, each, dated):
    undated = {} if dated else {"公知日": ""}
    sheet = [row(n, code, **undated) for n, code in enumerate(np.repeat([*SUBJECTS], each).tolist(), 1)]
    ingest([write_table("sheet.csv", sheet)])
    rebuild()
    results = classify([write_table("batch.csv", [row(n, code) for n, code in enumerate(SUBJECTS, 200)])]).results
    assert results.filter("assign")["category"].to_list() == [*SUBJECTS]


def test_one_text_under_two_home_made_numbers_is_one_example(lake):
    twice = [
        cells | {"文献番号": f"{sheet}-{n}", "技術分野": "本発明は、甲板、乙種、丙酸、丁字に関する。"}
        for n, cells in enumerate(INVENTED[:20])
        for sheet in "甲乙"
    ]
    ingest([write_table("sheet.csv", twice)])
    assert "from 20 applications" in str(rebuild()[0].report)


def test_a_learned_document_is_not_its_own_neighbour(trained):
    first = classify([write_table("batch.csv", TRAINING[-1:])]).results.row(0, named=True)
    assert len(set(first["similar"].split(", ")) - {first["doc_id"]}) == 3
