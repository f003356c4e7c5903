"""What is learned from the examples and the manual, and the signals that it gives for a document and a category."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from .bags import Bags
from .matrices import (
    Array,
    Sparse,
    add_product,
    cells_of_any,
    heaviest,
    product,
    row_of_each_value,
    scale_rows,
    values_by_row,
    with_values,
    without_zeros,
)
from .space import Encoder, Vectors

RIDGE_SIGNALS = ("ridge", "branch", "upper")  # the rows of `ridge_columns`
MANUAL_SIGNALS = ("title_match", "scope_match", "branch_match", "upper_match")  # the rows of `manual_columns`
FROM_EXAMPLES = (*RIDGE_SIGNALS, "association", "applicant", "examples")
SHARES = ("recent_share", "latest_share", "overall_share")
_BY_CATEGORY = ("examples", *SHARES, "branch_size")

_NEAREST = 10  # the examples whose likeness makes a document familiar
_APPLICANT_VOTERS = 20
_NEIGHBOURS_KEPT = 50
_BY_ASSOCIATION = 30
_BY_MANUAL = 50


class Experts(NamedTuple):
    ridge: Array  # features by targets: a blank one, then the categories, branches and upper categories with examples
    intercepts: Array
    ridge_columns: Array  # 3 by categories: the target of each, of its branch and of its upper category
    association: Sparse  # terms by categories, from the examples
    manual: Sparse  # terms by the manual's texts
    manual_columns: Array  # 4 by categories
    postings: Sparse  # terms by examples
    labels: Sparse  # examples by categories
    example_weights: Array
    examples: Array  # by category, like the rest
    recent_share: Array
    latest_share: Array
    overall_share: Array
    branch_size: Array
    is_known: Array
    is_exclusive: Array
    upper_ids: Array


class Signals(NamedTuple):
    pairs: pl.DataFrame  # one row per document and shortlisted category
    neighbours: Sparse  # documents by examples


def consult(experts: Experts, encoder: Encoder, bags: Bags, depth: int) -> Signals:
    """At least `depth` categories are shortlisted for each document, if that many have examples."""
    vectors = encoder.encode(bags)
    text = encoder.by_id(vectors.text)
    regression = add_product(np.tile(experts.intercepts, (bags.size, 1)), vectors.features, experts.ridge)
    matches, association, likeness = (product(text, m) for m in (experts.manual, experts.association, experts.postings))
    first, last = experts.manual_columns[1, [0, -1]]
    scopes = matches[:, first : last + 1]
    neighbours = heaviest(likeness, _NEIGHBOURS_KEPT)
    applicant = _applicant_vote(product(encoder.by_id(vectors.applicants), experts.postings), likeness, experts)

    # Each kind of evidence nominates its own, since the blend is not known yet.
    nominated = [_from_regression(regression, applicant, experts, depth), heaviest(association, _BY_ASSOCIATION)]
    if scopes.nnz:
        nominated.append(_from_manual(scopes, matches, regression, experts))
    documents, categories = cells_of_any(nominated, among=_is_recognised(bags, text, vectors))

    # Being the best match says little among few categories, so a match is compared with this much more.
    chance_match = np.float32(0.02 + 0.5 / np.sqrt(len(experts.examples)))
    by_manual = values_by_row(matches, documents, experts.manual_columns.take(categories, axis=1))
    places = experts.ridge_columns.take(categories, axis=1) + documents * np.int64(regression.shape[1])
    pairs = {
        "document": documents,
        "category_id": categories,
        **dict(zip(RIDGE_SIGNALS, regression.take(places), strict=True)),
        **dict(zip(MANUAL_SIGNALS, by_manual, strict=True)),
        "association": values_by_row(association, documents, categories),
        "applicant": values_by_row(applicant, documents, categories),
        **{name: getattr(experts, name).take(categories) for name in _BY_CATEGORY},
        # What the document has at best, for any category.
        "best_ridge": regression[:, : experts.ridge_columns[0].max() + 1].max(axis=1)[documents],
        "best_scope": heaviest(scopes, 1).sum(axis=1)[documents] + chance_match,
        "familiarity": heaviest(neighbours, _NEAREST).sum(axis=1)[documents] / _NEAREST,
    }
    return Signals(pl.DataFrame(pairs), neighbours)


def _applicant_vote(by_name: Sparse, by_text: Sparse, experts: Experts) -> Sparse:
    """The applicant's earlier filings vote, and those with a like text loudest."""
    likeness = values_by_row(by_text, row_of_each_value(by_name), by_name.indices)
    voters = heaviest(with_values(by_name, by_name.data * (likeness + 0.05)), _APPLICANT_VOTERS)
    voices = with_values(voters, np.square(voters.data) * experts.example_weights[voters.indices])
    # The constant silences voters who are all far away.
    return product(scale_rows(voices, 1 / (voices.sum(axis=1) + 1e-3)), experts.labels)


def _from_regression(regression: Array, votes: Sparse, experts: Experts, most: int) -> Sparse:
    """Documents by categories: the best of those that have examples."""
    used = np.flatnonzero(experts.examples).astype(np.int32)
    rough = regression.take(experts.ridge_columns[0, used], axis=1)
    rough += 0.3 * experts.recent_share[used]
    rough[row_of_each_value(votes), np.searchsorted(used, votes.indices)] += 0.3 * votes.data
    starts = np.arange(len(rough) + 1, dtype=np.int32) * len(used)
    return heaviest(csr_array((rough.ravel(), np.tile(used, len(rough)), starts), shape=votes.shape), most)


def _from_manual(scope: Sparse, matches: Sparse, regression: Array, experts: Experts) -> Sparse:
    """Categories whose scope matches, above all where their groups match too or the regression favours those."""
    branches, uppers = experts.manual_columns[2:]
    _, members, branch_ids = np.unique(branches, return_index=True, return_inverse=True)  # a category of each branch
    branch, upper = (np.maximum(regression.take(columns[members], axis=1), 0) for columns in experts.ridge_columns[1:])
    first = branches.min()
    by_group = matches[:, first:].toarray()
    branch_match, upper_match = (by_group.take(columns[members] - first, axis=1) for columns in (branches, uppers))
    by_branch = np.log(branch + 0.15 * upper + 0.005) + 8 * branch_match + 20 * upper_match

    promise = 10 * np.sqrt(scope.data) + by_branch[row_of_each_value(scope), branch_ids[scope.indices]]
    return without_zeros(heaviest(with_values(scope, np.exp(promise) * experts.is_known[scope.indices]), _BY_MANUAL))


def _is_recognised(bags: Bags, text: Sparse, vectors: Vectors) -> Array:
    """With no text, or none that has been seen before even in pieces, any proposal would be a guess."""
    known_terms = with_values(text, text.indices < text.shape[1] - 1).sum(axis=1)
    return (bags.text_terms() > 0) & (known_terms + np.diff(vectors.features.indptr) > 0)
