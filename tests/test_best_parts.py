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
from bunrui.tasks.best.matrices import from_cells, heaviest, values_at
from bunrui.tasks.best.ridge import Ridge
from bunrui.tasks.best.space import Encoder, choose_space
from bunrui.tasks.schemes import BRANCH_PATTERN
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from samples import run_model
from scipy.sparse import csr_array

matrices = arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 0, 1, 2, 3.5]))


@given(matrices, st.integers(1, 4))
def test_heaviest_keeps_each_rows_largest_in_their_places(dense, most):
    kept = heaviest(csr_array(dense), most).toarray()
    assert ((kept == dense) | (kept == 0)).all()
    assert kept.sum(axis=1).tolist() == np.sort(dense)[:, -most:].sum(axis=1).tolist()


@given(matrices)
def test_values_at_agrees_with_dense_indexing(dense):
    rows, columns = (axis.ravel()[::-1] for axis in np.indices(dense.shape))
    assert values_at(csr_array(dense), rows, columns).tolist() == dense[rows, columns].tolist()


@given(st.integers(10, 10_000_000))
def test_stretches_lie_between_the_test_part_and_the_oldest_fifth(examples):
    tests = min(examples // 5, 5_000)
    bounds = stretch_bounds(examples, tests)
    assert bounds[-1] == tests < bounds[0] <= 0.8 * examples
    assert all(older > newer for older, newer in pairwise(bounds))
    assert bounds[0] - tests < 4_000


@given(st.integers(1, 39), st.integers(0, 100))
def test_examples_can_be_added_to_the_regression_in_any_steps(cut, seed):
    random = np.random.default_rng(seed)
    features, targets = (csr_array(random.random((40, width), np.float32).round()) for width in (6, 3))
    ages, weights = np.linspace(0, 1, 40), random.random(40, np.float32) + 0.1
    at_once, in_steps = Ridge(6, 3), Ridge(6, 3)
    at_once.add(features, ages, weights, targets)
    for span in (slice(cut, None), slice(cut)):
        in_steps.add(features[span], ages[span], weights[span], targets[span])
    for expected, found in zip(at_once.solve(), in_steps.solve(), strict=True):
        assert found == pytest.approx(expected, abs=1e-4)


def test_a_new_term_speaks_through_its_pieces_unless_it_is_in_letters():
    def bags(terms):
        nothing = from_cells([], [], [], (terms, terms))
        return Bags(from_cells(range(terms), range(terms), 1, (terms, terms)), nothing, nothing, nothing)

    known, new = pl.Series(["lidar", "車速", "電池"]), pl.Series(["lid", "自車速"])
    space = choose_space(known, bags(3), use_pieces=True)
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
    # Documents 1 to 4 of the 16 that are learned are in category 1. Term 7 is in those four, and term 8 in all.
    terms = [(0, 9), *((n, 7) for n in range(5)), *((n, 8) for n in range(17))]
    rows = run_model(
        "best/associations",
        {"newest": 1},
        truth=("document int, level text, category_id int", [(n, "detailed", int(n <= 4)) for n in range(17)]),
        example_terms=("document int, keyword_id int", terms),
    )
    # Chance gives term 7 one meeting with category 1: (4 + 1) / (1 + 2 + 1).
    assert rows == [(7, 1, pytest.approx(log(5 / 4)))]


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
