"""The pieces of the best method, on cases worked by hand and on seeded random ones."""

from itertools import pairwise
from math import log, sqrt

import numpy as np
import polars as pl
import pytest
from bunrui.tasks.best.assignment import THRESHOLDS, consistent, likeliest_set, precision_floors, thresholds_for
from bunrui.tasks.best.bags import Bags
from bunrui.tasks.best.learner import stretch_bounds
from bunrui.tasks.best.logistic import fit_logistic, probability
from bunrui.tasks.best.matrices import from_cells
from bunrui.tasks.best.ridge import Ridge
from bunrui.tasks.best.space import Encoder, choose_space
from bunrui.tasks.schemes import BRANCH_PATTERN
from hypothesis import given
from hypothesis import strategies as st
from samples import run_model
from scipy.sparse import csr_array


@given(st.integers(10, 10_000_000))
def test_stretches_lie_between_the_test_part_and_the_oldest_fifth(examples):
    tests = min(examples // 5, 5_000)
    bounds = stretch_bounds(examples, tests)
    assert bounds[-1] == tests < bounds[0] <= 0.8 * examples
    assert all(older > newer for older, newer in pairwise(bounds))
    assert bounds[0] - tests < 4_000


@given(st.integers(1, 39), st.integers(0, 100))
def test_examples_can_be_added_to_the_regression_and_taken_out_in_any_steps(cut, seed):
    random = np.random.default_rng(seed)
    features, targets = (csr_array(random.random((40, width), np.float32).round()) for width in (6, 3))
    ages, weights = np.linspace(0, 1, 40), random.random(40, np.float32) + 0.1
    at_once, in_steps = Ridge.empty(6, 3), Ridge.empty(6, 3)
    at_once.add(features, ages, weights, targets)
    for span in (slice(cut, None), slice(cut)):
        in_steps.add(features[span], ages[span], weights[span], targets[span])
    in_steps.add(features[:5], ages[:5] / 2, weights[:5], targets[5:10])
    in_steps.add(features[:5], ages[:5] / 2, -weights[:5], targets[5:10])
    for expected, found in zip(at_once.solve(40), in_steps.solve(40), strict=True):
        assert found == pytest.approx(expected, abs=1e-4)


def test_a_new_term_speaks_through_its_pieces_unless_it_is_in_letters():
    def bags(terms):
        nothing = from_cells([], [], [], (terms, terms))
        return Bags(from_cells(range(terms), range(terms), 1, (terms, terms)), nothing, nothing, nothing)

    known, new = pl.Series(["lidar", "車速", "電池"]), pl.Series(["lid", "自車速"])
    space = choose_space(known, np.ones(3), np.zeros(3), 3, use_pieces=True)
    learned = Encoder(space, known, np.arange(3)).encode(bags(3)).features
    asked = Encoder(space, new, np.array([3, 3])).encode(bags(2)).features
    assert ((asked @ learned.T).toarray() > 0).tolist() == [[False, False, False], [False, True, False]]


@pytest.mark.parametrize(
    ("scores", "assigned"),
    [([0.9, 0.8, 0.1], 2), ([0.9, 0.3, 0.1], 1), ([0.02, 0.001], 0), ([0.3, 0.3, 0.3, 0.01], 3)],
)
def test_the_likeliest_set(scores, assigned):
    proposals = pl.DataFrame({"score": scores}).with_row_index("rank", 1).with_columns(document=0)
    assert proposals.filter(likeliest_set())["rank"].to_list() == list(range(1, assigned + 1))


def test_none_of_these_is_assigned_alone_or_not_at_all():
    assigned = pl.DataFrame({"document": [0, 0, 1, 1, 1], "category_id": [2, 0, 0, 2, 1]})
    kept = consistent(assigned, np.array([False, False, True]))
    assert kept.select("document", "category_id").rows() == [(0, 2), (1, 0), (1, 1)]


def test_a_precision_is_promised_only_where_enough_proposals_vouch_for_it():
    # 98 of 98 are right at .8, and 52 of 100 at .4. With two imagined errors, that is 98 of 100 and 150 of 200.
    floors = precision_floors(np.repeat([0.8, 0.4], [98, 100]), np.repeat([1, 0], [150, 48]))
    for floor, right, proposed in ((floors[THRESHOLDS == 0.8].item(), 98, 100), (floors[0], 150, 200)):
        assert right / proposed - floor == pytest.approx(1.28 * sqrt(floor * (1 - floor) / proposed))
    found = [thresholds_for(precision, floors[None], np.ones((1, 1))).item() for precision in (0.6, 0.9, 0.99)]
    assert found == [0.01, 0.41, np.inf]


def test_associations_count_what_chance_does_not_explain():
    # A quarter of 16 examples are in category 1. Term 7 is in those four, and term 8 in all.
    rows = run_model(
        "best/associations",
        {},
        meetings=("keyword_id int, category_id int, examples int", [(7, 1, 4), (8, 0, 12), (8, 1, 4)]),
        term_counts=("keyword_id int, examples int", [(7, 4), (8, 16)]),
        category_shares=("category_id int, share double", [(0, 0.75), (1, 0.25)]),
    )
    # Chance gives term 7 one meeting with category 1: (4 + 1) / (1 + 2 + 1).
    assert rows == [(7, 1, pytest.approx(log(5 / 4)))]


def test_known_terms_keep_their_ids_and_new_ones_follow():
    known, used = [(0, "b"), (1, "z")], [("c",), ("z",), ("a",), ("c",)]
    rows = run_model(
        "best/vocabulary", {}, known=("keyword_id int, keyword text", known), used_keywords=("keyword text", used)
    )
    assert sorted(rows) == [*known, (2, "a"), (3, "c")]


def test_the_tree_has_branches_and_knows_what_the_manual_lists():
    categories = [
        ("B60W30/00", "B60W", "B60W30/00"),
        ("B60W30/09", "B60W30/00", "B60W30/09"),
        ("B60W30/09@A", "B60W30/09", "B60W30/09"),
        ("B60W40/00", "B60W", None),
        ("対象外", None, None),
    ]
    rows = run_model(
        "best/tree",
        {"branch_pattern": BRANCH_PATTERN},
        catalogue=(
            "level text, upper_id int, category_id int, category text, parent text, manual_code text",
            [("detailed", 0, number, *category) for number, category in enumerate(categories)],
        ),
    )
    assert [row[1:] for row in rows] == [
        (0, True, False),
        (0, True, False),
        (0, False, False),
        (1, False, False),
        (2, False, True),
    ]


@given(st.integers(0, 100))
def test_logistic_regression_finds_the_true_weights_within_their_bounds(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(5_000, 3))
    truth = random.random(5_000) < probability(values @ [2, -1, -0.3])
    weights = fit_logistic(values, truth, np.ones(5_000), np.full(3, 5.0), 0.1, (np.array([0, -np.inf, 0]), np.inf))
    assert weights == pytest.approx([2, -1, 0], abs=0.25)
    assert weights[2] == pytest.approx(0)
