"""The compiled loops, against dense NumPy on seeded random matrices."""

import numpy as np
from bunrui.tasks.best import matrices
from bunrui.tasks.best.pile import Pile
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

sizes = st.sampled_from([1, 2, 5, 9, 140])
seeds = st.integers(0, 1_000)


def whole_numbers(seed, *shapes):
    """Small ones with many zeros and ties, so that every sum is exact."""
    random = np.random.default_rng(seed)
    return [random.choice([0, 0, 0, -1, 1, 2], shape).astype(np.float32) for shape in shapes]


@given(seeds, sizes, sizes, sizes)
def test_products(seed, height, inner, width):
    left, right, start = whole_numbers(seed, (height, inner), (inner, width), (height, width))
    assert (matrices.dense_product(csr_array(left), csr_array(right)) == left @ right).all()
    found = matrices.product(csr_array(left), csr_array(right))
    assert (found.toarray() == left @ right).all()
    assert found.nnz == np.count_nonzero(left @ right)
    for given_right in (right, csr_array(right)):
        assert (matrices.add_product(start.copy(), csr_array(left), given_right) == start + left @ right).all()

    squares = np.zeros((width, width), np.float32)
    matrices.add_lower_product(squares, csr_array(right.T), right)
    assert (np.tril(squares) == np.tril(right.T @ right)).all()


@given(seeds, sizes, sizes, sizes)
def test_through_features(seed, rows, terms, features):
    text, projection, weights, factors = whole_numbers(seed, (rows, terms), (terms, features), (features, 4), (3, rows))
    targets = np.random.default_rng(seed).integers(4, size=(3, rows))
    found = matrices.through_features(csr_array(text), csr_array(projection), weights, targets, factors)
    assert (found == ((projection @ weights).T[targets] * factors[:, :, None]).sum(axis=0)[text != 0]).all()


@given(seeds, sizes, sizes, st.integers(1, 6))
def test_heaviest_keeps_each_rows_largest_and_of_equals_the_first(seed, height, width, most):
    [dense] = whole_numbers(seed, (height, width))
    places = np.argsort(np.where(dense == 0, np.inf, -dense), axis=1, kind="stable").argsort(axis=1)
    backwards = matrices.product(csr_array(dense[:, ::-1]), csr_array(np.eye(width)[::-1]))
    for matrix in (csr_array(dense), backwards):
        assert (matrices.heaviest(matrix, most).toarray() == dense * (places < most)).all()


@given(seeds, sizes, sizes)
def test_look_ups_agree_with_dense_indexing(seed, height, width):
    [dense] = whole_numbers(seed, (height, width))
    rows, columns = (axis.ravel()[::-1] for axis in np.indices(dense.shape))
    assert (matrices.values_at(csr_array(dense), rows, columns) == dense[rows, columns]).all()
    layers = np.array([columns, columns // 2])
    assert (matrices.values_by_row(csr_array(dense), rows, layers) == dense[rows, layers]).all()


@given(seeds, sizes, sizes)
def test_cells_of_any(seed, height, width):
    first, second, marks = whole_numbers(seed, (height, width), (height, width), (height, 1))
    found = matrices.cells_of_any([csr_array(first), csr_array(second)], among=marks[:, 0] == 0)
    assert np.array_equal(found, np.nonzero(((first != 0) | (second != 0)) & (marks == 0)))


@given(seeds, sizes, st.lists(st.booleans(), max_size=5))
def test_a_pile_sums_whenever_it_is_merged(seed, width, merges):
    expected, *additions = whole_numbers(seed, (9, width), *[(4, width)] * len(merges))
    pile, random = Pile(csr_array(expected)), np.random.default_rng(seed)
    for addition, merge in zip(additions, merges, strict=True):
        rows = random.permutation(9)[:4]
        pile.add(rows, csr_array(addition))
        expected[rows] += addition
        if merge:
            pile.merge()
    assert (pile.merge().toarray() == expected).all()


@given(seeds, sizes, sizes)
def test_column_moments(seed, height, width):
    [dense] = whole_numbers(seed, (height, width))
    expected = [(dense != 0).mean(axis=0), dense.mean(axis=0), np.square(dense).mean(axis=0)]
    assert np.allclose(matrices.column_moments(csr_array(dense)), expected)
