"""The SQL models of the 1998 method and its score, worked by hand."""

import duckdb
import numpy as np
import polars as pl
import pytest
from bunrui.sql import model
from bunrui.tasks.paper.scores import Knowledge, Scorer
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from samples import run_model
from scipy.sparse import csr_array

WEIGHTS = "category_id int, keyword_id int, weight double"
SHARES = ["category_id", "keyword_id", "weight", "share"]


def knowledge(weights, keywords, categories):
    shares = pl.DataFrame(run_model("shares", weights=(WEIGHTS, weights)), SHARES, orient="row")
    return Knowledge(shares.cast({"share": pl.Float32}), keywords, categories)


def document(*weights):
    return csr_array(np.array([weights], np.float32))


def test_the_papers_worked_example():
    # The categories are 通信 and 計算機応用, and the keywords 伝送 and ネットワーク.
    learned = knowledge([(0, 0, 20), (0, 1, 50), (1, 1, 20)], keywords=2, categories=2)
    assert learned.scores(document(3, 5))[0] == approx([7.2258, 2.6726], abs=5e-5)


@pytest.mark.parametrize(
    ("staging", "expected"),
    [
        # One keyword of weight 10. Its shares are .16, .36 and .48, and of the upper categories .64 and .36.
        ("none", [(2, 10 * 0.48**0.5), (1, 6), (0, 4)]),
        # The upper scores are 8 and 6.
        ("weighted", [(1, 6 * 8 / 14), (2, 10 * 0.48**0.5 * 6 / 14), (0, 4 * 8 / 14)]),
        ("pruned", [(1, 6), (0, 4)]),
    ],
)
def test_staging(staging, expected):
    levels = {
        "detailed": knowledge([(0, 0, 16), (1, 0, 36), (2, 0, 48)], 1, 3),
        "upper": knowledge([(0, 0, 64), (1, 0, 36)], 1, 2),
    }
    scorer = Scorer(document(10), np.array([0, 0, 1]), levels.get, {"staging": staging, "keep": 1})
    assert scorer.rank("detailed", 5).select("category_id", "score").rows() == [approx(row) for row in expected]


@given(st.integers(0, 2**32 - 1))
def test_dense_and_sparse_keywords_score_as_the_formula_says(seed):
    random = np.random.default_rng(seed)
    shares = (random.random((8, 40)) * (random.random((8, 40)) < random.random((8, 1)) ** 3)).astype(np.float32)
    weights = random.integers(0, 4, (3, 8)).astype(np.float32)
    keyword, category = np.nonzero(shares)
    rows = pl.DataFrame({"keyword_id": keyword, "category_id": category, "share": shares[keyword, category]})
    assert Knowledge(rows, 8, 40).scores(csr_array(weights)) == approx(weights @ np.sqrt(shares), rel=1e-5)


def test_vocabulary_numbers_distinct_keywords_in_order():
    assert sorted(run_model("vocabulary", used_keywords=("keyword text", [["b"], ["a"], ["b"]]))) == [
        (0, "a"),
        (1, "b"),
    ]


def test_example_keywords_leaves_out_weights_of_2_or_less():
    rows = run_model(
        "paper/example_keywords",
        examples=("document int, text_id int, part text", [(0, 7, "test"), (1, 7, "validation")]),
        stored_keywords=("text_id int, keyword text, weight int", [(7, "a", 2), (7, "b", 3), (8, "a", 9)]),
        vocabulary=("keyword_id int, keyword text", [(0, "a"), (1, "b")]),
    )
    assert sorted(rows) == [(0, 1, 3, False, True), (1, 1, 3, True, False)]


def test_evidence_keeps_a_running_total_for_each_part():
    rows = run_model(
        "paper/evidence",
        {"level": "detailed"},
        example_keywords=(
            "document int, keyword_id int, weight int, is_validation bool, is_test bool",
            [(0, 0, 100, False, True), (1, 0, 20, True, False), (2, 0, 3, False, False), (3, 0, 4, False, False)],
        ),
        truth=("document int, level text, category_id int", [*((n, "detailed", 5) for n in range(4)), (3, "upper", 5)]),
        manual_keywords=(
            "level text, category_id int, keyword text, frequency int",
            [("detailed", 5, "a", 2), ("detailed", 6, "a", 1), ("upper", 5, "a", 9)],
        ),
        vocabulary=("keyword_id int, keyword text", [(0, "a")]),
    )
    assert sorted(rows) == [(5, 0, 3 + 4, 7 + 20, 27 + 100, 2), (6, 0, 0, 0, 0, 1)]


@pytest.mark.parametrize(
    ("gazette_cap", "manual_cap", "expected"),
    [
        (100, 3, {0: 100 / 8 + 3, 1: 40 / 8, 2: 2}),
        (None, None, {0: 120 / 8 + 5, 1: 40 / 8, 2: 2}),
        (0, None, {0: 5, 2: 2}),
        (None, 0, {0: 120 / 8, 1: 40 / 8}),
    ],
)
def test_merged_weights_caps_each_source_before_scaling(gazette_cap, manual_cap, expected):
    rows = run_model(
        "paper/merged_weights",
        {"gazette_cap": gazette_cap, "c": 8, "manual_cap": manual_cap},
        evidence=(
            "category_id int, keyword_id int, gazette_weight int, manual_frequency int",
            [(0, 0, 120, 5), (0, 1, 40, 0), (0, 2, 0, 2)],
        ),
    )
    assert {keyword: weight for _, keyword, weight in rows} == expected


@pytest.mark.parametrize(
    ("t", "expected"),
    [
        # The mean is 5 and the standard deviation 2. At T = 60 the top is 7, so each step above 2 is 99 / 5.
        (60, [1, 40.6, 40.6, 40.6, 60.4, 60.4, 100, 100]),
        # At T = 200 it would be 35, so it is the largest weight, 9.
        (200, [1 + 99 * (weight - 2) / 7 for weight in (2, 4, 4, 4, 5, 5, 7, 9)]),
    ],
)
def test_normalised_weights(t, expected):
    weights = [(0, keyword, weight) for keyword, weight in enumerate((2, 4, 4, 4, 5, 5, 7, 9))]
    all_equal = [(1, 0, 0.1), (1, 1, 0.1), (1, 2, 0.1)]
    rows = run_model("paper/normalised_weights", {"t": t}, merged_weights=(WEIGHTS, weights + all_equal))
    assert [weight for *_, weight in sorted(rows)] == approx([*expected, 100, 100, 100])


@given(st.lists(st.floats(0.01, 1e6), min_size=1, max_size=20), st.integers(50, 400))
def test_normalising_keeps_the_order_and_the_range(weights, t):
    db = duckdb.connect()
    db.register(
        "merged_weights", pl.DataFrame({"category_id": 0, "weight": sorted(weights)}).with_row_index("keyword_id")
    )
    normalised = [weight for *_, weight in sorted(db.execute(model("paper/normalised_weights"), {"t": t}).fetchall())]
    assert normalised == sorted(normalised)
    assert normalised[0] >= 1
    assert normalised[-1] == 100


def test_shares_divide_each_keyword_among_the_categories():
    rows = run_model("shares", weights=(WEIGHTS, [(0, 0, 20), (0, 1, 30), (1, 1, 10)]))
    assert sorted(rows) == [(0, 0, 20, 1), (0, 1, 30, 0.75), (1, 1, 10, 0.25)]


def test_reasons_are_the_largest_contributions():
    rows = run_model(
        "paper/reasons",
        {"most": 2},
        ranked=("document int, rank int, category_id int, score double", [(0, 1, 7, 4.5)]),
        document_keywords=(
            "document int, keyword text, weight int",
            [(0, "a", 10), (0, "b", 4), (0, "c", 6), (0, "d", 9)],
        ),
        shares=(
            "category_id int, keyword text, share double",
            [(7, "a", 0.04), (7, "b", 1), (7, "c", 0.25), (8, "d", 1)],
        ),
    )
    # a: 10 × .2. b: 4 × 1. c: 6 × .5. Staging has halved their sum.
    assert sorted(rows) == [(0, 1, "b", 2), (0, 1, "c", 1.5)]


IPC_TITLES = {
    "G06F": ([], "計算"),
    "G06F1/00": (["G06F"], "細部"),
    "G06F1/04": (["G06F", "G06F1/00"], "時計"),
    "G06F3/00": (["G06F"], "細部"),
}


def manual_keywords(scheme, *categories):
    """`categories` are (level, category_id, category, upper_id, manual_code)."""
    entries = [("ipc", code, ancestors, [], word) for code, (ancestors, word) in IPC_TITLES.items()]
    entries.append(("theme", "5B001", [], ["G06F1/04,301-G06F1/14"], "同期"))
    rows = run_model(
        "manual_keywords",
        {"scheme": scheme},
        catalogue=(
            "level text, category_id int, category text, upper_id int, manual_code text",
            categories,
        ),
        stored_manual_entries=(
            "manual text, code text, ancestors text[], coverage text[], text_id text, is_retired bool, "
            "import_id int, ordinal int, title text, wording text, parent text, successors text[]",
            [(*entry, False, 1, 1, None, None, None, []) for entry in entries],
        ),
        stored_terms=(
            "text_id text, term text, field text, occurrences int",
            [(w, w, "manual", 1) for w in {e[-1] for e in entries}],
        ),
    )
    found = {}
    for level, category, keyword, frequency, _ in rows:
        found.setdefault((level, category), {})[keyword] = frequency
    return found


def test_a_subgroups_manual_text_takes_in_the_titles_above_it():
    assert manual_keywords(
        "fi",
        ("detailed", 0, "G06F1/04,301", 0, "G06F1/04"),
        ("detailed", 1, "G06F3/00", 0, "G06F3/00"),
        ("upper", 0, "G06F", None, "G06F"),
    ) == {
        ("detailed", 0): {"計算": 1, "細部": 1, "時計": 1},
        ("detailed", 1): {"計算": 1, "細部": 1},
        ("upper", 0): {"計算": 1, "細部": 2, "時計": 1},  # each title once, however many categories share it
    }


def test_a_subclasss_manual_text_takes_in_its_groups():
    found = manual_keywords("ipc-subclass", ("detailed", 0, "G06F", 0, "G06F"))
    assert found["detailed", 0] == {"計算": 1, "細部": 2, "時計": 1}


def test_a_themes_manual_text_takes_in_the_groups_that_it_covers():
    found = manual_keywords("theme", ("detailed", 0, "5B001", 0, "5B001"))
    assert found["detailed", 0] == {"同期": 1, "計算": 1, "細部": 1, "時計": 1}
