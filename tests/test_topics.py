"""The default filter method, on invented documents."""

import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from bunrui.flows.ingest import ingest
from bunrui.tasks.best.matrices import from_cells
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.filtering.verdicts import verdicts
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import current_snapshot
from bunrui.tasks.lake.views import fetch
from bunrui.tasks.topics import learner
from bunrui.tasks.topics.grams import count_grams
from bunrui.tasks.topics.guises import Guise, guises
from bunrui.tasks.topics.learner import TopicLearner
from bunrui.tasks.topics.regression import Evidence, Regression, Usual
from hypothesis import given
from hypothesis import strategies as st
from samples import INVENTED, INVENTED_MANUAL, write_table

ENGLISH = [
    *(f"A {part} that stores hydrogen in a metal hydride" for part in ("tank", "vessel", "cartridge", "canister")),
    *(f"A {part} that brews coffee under pressure" for part in ("tank", "vessel", "cartridge", "canister")),
    "Storing hydrides",
    "Brewing espresso coffees",
]
LEARNED = 400  # of INVENTED, by the lake's classifier
NO_CODES = {"themes": pl.lit([], pl.List(pl.String))}


@pytest.fixture(scope="module")
def shelf(_invented_once, tmp_path_factory):
    """A lake's connection, its snapshot, its Japanese documents and its English ones."""
    folder = tmp_path_factory.mktemp("topics")
    lake = shutil.copytree(_invented_once, folder / "lake")
    english = [{"文献番号": f"EN-{place}", "要約": text} for place, text in enumerate(ENGLISH)]
    ingest([write_table(folder / "new.csv", INVENTED[LEARNED:]), write_table(folder / "en.csv", english)], lake=lake)
    snapshot = current_snapshot(lake)
    with connect(snapshot) as db:
        documents = fetch(db, "from documents order by doc_id")
        yield db, snapshot, documents[: len(INVENTED)], documents[len(INVENTED) :]


def of_field(documents, field="0A"):
    return documents["themes"].list.join(",").str.contains(field).to_numpy()


def first(truth, size):
    return np.append(np.flatnonzero(truth)[:size], np.flatnonzero(~truth)[:size])


def area(scores, truth, judged=()):
    """The chance that an unjudged relevant document outscores one of noise."""
    scores, truth = (np.delete(values, np.array(judged, int)) for values in (scores, truth))
    return (scores[truth][:, None] > scores[~truth]).mean()


def grams(*texts):
    return [dict(zip(row.indices, row.data, strict=True)) for row in count_grams(pl.Series(texts, dtype=pl.String))]


def test_japanese_grams_have_up_to_three_characters_and_english_ones_five():
    # 駐 twice, 車 twice, 駐車 twice, 車駐, 駐車駐, 車駐車; " tank", "tanks".
    assert [sorted(found.values()) for found in grams("駐車駐車", "tanks", "", None)] == [
        [1, 1, 1, 2, 2, 2],
        [1, 1],
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("車両の駐車", "【課題】前記車両（１０）を駐\n車する"),
        ("ガスタンク", "ｶﾞｽﾀﾝｸ"),
        ("fuel cell", "ＦＵＥＬ-\n(3) Cell"),
    ],
)
def test_grams_see_through_layout_and_spelling(one, other):
    assert grams(one) == grams(other) != [{}]


@given(st.lists(st.text("駐車のａb 1。【】\0𠮷ｶﾞ", max_size=12), min_size=1, max_size=6))
def test_a_texts_grams_do_not_depend_on_its_neighbours(texts):
    assert grams(*texts) == [grams(text)[0] for text in texts]


def test_the_weights_that_reasons_show_give_the_scores():
    random = np.random.default_rng(0)
    text = from_cells(random.integers(40, size=400), random.integers(30, size=400), 0.3, (40, 30))
    evidence = Evidence(text, np.zeros((40, 0), np.float32), from_cells([], [], [], (40, 0)))
    regression = Regression(Usual.of(evidence), evidence.rows(slice(20)), np.arange(20) < 8)
    offsets = regression.scores(evidence) - text @ regression.text_weights()
    assert offsets == pytest.approx(offsets[0], abs=1e-5)


def test_the_lakes_classifier_lifts_five_examples_of_each_kind(shelf):
    db, snapshot, documents, _ = shelf
    new = documents[LEARNED:]
    carrying, alone = (
        TopicLearner(db, known, new.with_columns(**NO_CODES), None) for known in (snapshot, replace(snapshot, live={}))
    )
    topics = [of_field(new, field) for field in sorted({row["テーマコード"][:2] for row in INVENTED_MANUAL})]
    with_it, without = (
        np.mean([area(each.learn(judged := first(t, 5), t[judged]).scores, t, judged) for t in topics])
        for each in (carrying, alone)
    )
    assert with_it > without + 0.02 > 0.8


def test_english_needs_no_classifier_and_a_word_is_known_by_its_stem(shelf):
    db, snapshot, documents, english = shelf
    both = pl.concat([english, documents[:2].with_columns(**NO_CODES)])
    scored = TopicLearner(db, replace(snapshot, live={}), both, None).learn(np.arange(8), np.arange(8) < 4)
    assert scored.scores[8] > scored.scores[10] > scored.scores[9]
    assert np.flatnonzero(scored.is_stranger).tolist() == [10, 11]
    weightiest_last = scored.reasons(1).sort(pl.col("contribution").abs())
    reasons = {document: (word, amount) for document, word, amount in weightiest_last.rows()}
    assert reasons[0][0] in ("hydrogen", "hydride", "metal", "stores")
    assert reasons[4][0] in ("coffee", "brews", "pressure")
    assert reasons[0][1] > 0 > reasons[4][1]


def test_a_later_claim_alone_can_tell(lake):
    parts = ["リチウム電池", "油圧ポンプ"] * 6
    claims = "【請求項1】筐体を備える装置。【請求項2】{}を備える請求項1に記載の装置。"
    rows = [{"文献番号": f"C-{n:02}", "請求の範囲": claims.format(part)} for n, part in enumerate(parts)]
    ingest([write_table("claims.csv", rows)], lake=lake)
    with connect(snapshot := current_snapshot(lake)) as db:
        topic = TopicLearner(db, snapshot, fetch(db, "from documents order by doc_id"), None)
    truth = np.arange(12) % 2 == 0
    assert area(topic.learn(np.arange(4), truth[:4]).scores, truth) == 1


def test_a_description_alone_ranks_the_topic_first(shelf):
    db, snapshot, documents, _ = shelf
    code, name = INVENTED_MANUAL[0].values()
    scored = TopicLearner(db, snapshot, documents, name).learn(np.zeros(0, int), np.zeros(0, bool))
    assert area(scored.scores, of_field(documents, code)) > 0.85
    assert (len(scored.held_out.scores), scored.is_stranger.any()) == (0, False)
    assert scored.reasons(3)["document"].max() == len(documents) - 1


def test_a_description_with_no_keywords_is_refused(shelf):
    with pytest.raises(BunruiError, match="no keywords"):
        TopicLearner(*shelf[:3], "これ")


def test_codes_count_and_a_document_without_them_is_not_skipped_for_that(shelf):
    db, snapshot, documents, _ = shelf
    truth = of_field(documents)
    judged, is_bare = first(truth, 40), np.arange(len(documents)) >= LEARNED
    mixed = pl.concat([documents[:LEARNED], documents[LEARNED:].with_columns(**NO_CODES)])
    scored = TopicLearner(db, snapshot, mixed, None).learn(judged, truth[judged])
    read = verdicts(scored.scores, scored.held_out, 0.95)["read"].to_numpy()
    assert area(scored.scores[~is_bare], truth[~is_bare], judged) > 0.99
    assert read[is_bare & truth].mean() > 0.9
    assert read[is_bare & ~truth].mean() < 0.7


def test_a_classifier_that_learned_the_judged_documents_speaks_only_for_its_own_examples():
    coded, examples = np.array([1, 1, 1, 0, 0, 0], bool), np.array([1, 1, 1, 1, 0, 0], bool)
    found = guises(np.arange(2, 6), [np.array([0]), np.array([1])], coded, [examples, ~examples])
    assert [(guise, rows.tolist()) for guise, rows in found.items()] == [
        (Guise(False, (False, True)), [4, 5]),
        (Guise(False, (True, True)), [3]),
        (Guise(True, (True, True)), [2]),
    ]


def test_held_out_scores_find_nothing_in_judgements_made_at_random(shelf):
    db, snapshot, documents, _ = shelf
    relevant = np.random.default_rng(0).random(200) < 0.5
    scored = TopicLearner(db, snapshot, documents, None).learn(np.arange(200), relevant)
    assert area(scored.scores[:200], relevant) > 0.8
    assert area(scored.held_out.scores, scored.held_out.relevant) < 0.6


def test_copies_of_a_text_do_not_give_each_other_away(shelf):
    db, snapshot, documents, _ = shelf
    copied = documents[LEARNED : LEARNED + 95]
    twice = pl.concat([copied, copied.with_columns(doc_id=pl.col("doc_id") + "-copy")])
    relevant = np.tile(np.random.default_rng(0).random(len(copied)) < 0.5, 2)
    held_out = TopicLearner(db, snapshot, twice, None).learn(np.arange(len(twice)), relevant).held_out
    assert area(held_out.scores, held_out.relevant) < 0.65


def test_the_order_of_judging_changes_nothing(shelf):
    db, snapshot, documents, _ = shelf
    truth, topic = of_field(documents), TopicLearner(db, snapshot, documents, None)
    one, other = (topic.learn(rows, truth[rows]) for rows in (first(truth, 20), first(truth, 20)[::-1]))
    assert np.array_equal(one.scores, other.scores)
    assert np.array_equal(one.held_out.scores, other.held_out.scores)


def test_past_the_limit_the_commoner_kind_is_thinned(shelf, monkeypatch):
    db, snapshot, documents, _ = shelf
    monkeypatch.setattr(learner, "MOST_JUDGEMENTS", 100)
    relevant = np.arange(300) < 30
    held_out = TopicLearner(db, snapshot, documents, None).learn(np.arange(300), relevant).held_out
    assert np.bincount(held_out.relevant).tolist() == [70, 30]
