"""What is learned from the examples and the manual, and the signals that it gives for a document and a category."""

from typing import NamedTuple

import numpy as np
import polars as pl

from .bags import Bags
from .matrices import Array, Sparse, heaviest, row_of_each_value, scale_columns, scale_rows, with_values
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
    regression = vectors.features @ experts.ridge + experts.intercepts
    sparse_matches = text @ experts.manual
    first, last = experts.manual_columns[1, [0, -1]]
    matches, scopes = sparse_matches.toarray(), sparse_matches[:, first : last + 1]
    association, likeness = text @ experts.association, text @ experts.postings
    neighbours = heaviest(likeness, _NEIGHBOURS_KEPT)
    applicant = _applicant_vote(encoder.by_id(vectors.applicants) @ experts.postings, likeness, experts)

    # Each kind of evidence nominates its own, since the blend is not known yet.
    is_nominated = _from_regression(regression, applicant, experts, depth)
    is_nominated[heaviest(association, _BY_ASSOCIATION).nonzero()] = True
    is_nominated[_from_manual(scopes, matches, regression, experts).nonzero()] = True
    is_nominated[~_is_recognised(bags, text, vectors)] = False
    documents, categories = np.divmod(np.flatnonzero(is_nominated), is_nominated.shape[1])

    # Being the best match says little among few categories, so a match is compared with this much more.
    chance_match = np.float32(0.02 + 0.5 / np.sqrt(len(experts.examples)))
    sparse = {"association": association, "applicant": applicant}
    pairs = {
        "document": documents.astype(np.int32),
        "category_id": categories.astype(np.int32),
        **dict(zip(RIDGE_SIGNALS, regression[documents, experts.ridge_columns[:, categories]], strict=True)),
        **dict(zip(MANUAL_SIGNALS, matches[documents, experts.manual_columns[:, categories]], strict=True)),
        **{name: matrix.toarray()[documents, categories] for name, matrix in sparse.items()},
        **{name: getattr(experts, name)[categories] for name in _BY_CATEGORY},
        # What the document has at best, for any category.
        "best_ridge": regression[:, : experts.ridge_columns[0].max() + 1].max(axis=1)[documents],
        "best_scope": matches[:, first : last + 1].max(axis=1)[documents] + chance_match,
        "familiarity": heaviest(neighbours, _NEAREST).sum(axis=1)[documents] / _NEAREST,
    }
    return Signals(pl.DataFrame(pairs), neighbours)


def _applicant_vote(by_name: Sparse, by_text: Sparse, experts: Experts) -> Sparse:
    """The applicant's earlier filings vote, and those with a like text loudest."""
    voters = heaviest(by_name.multiply(by_text) + 0.05 * by_name, _APPLICANT_VOTERS)
    voices = scale_columns(voters.power(2), experts.example_weights)
    # The constant silences voters who are all far away.
    return scale_rows(voices, 1 / (voices.sum(axis=1) + 1e-3)) @ experts.labels


def _from_regression(regression: Array, votes: Sparse, experts: Experts, most: int) -> Array:
    """Documents by categories: true for the best of those that have examples."""
    used = np.flatnonzero(experts.examples)
    is_nominated = np.zeros(votes.shape, bool)
    if len(used) <= most:
        is_nominated[:, used] = True
        return is_nominated
    rough = regression.take(experts.ridge_columns[0, used], axis=1)
    rough += 0.3 * (votes[:, used].toarray() + experts.recent_share[used])
    np.put_along_axis(is_nominated, used[rough.argpartition(-most, axis=1)[:, -most:]], True, axis=1)
    return is_nominated


def _from_manual(scope: Sparse, matches: Array, regression: Array, experts: Experts) -> Sparse:
    """Categories whose scope matches, above all where their groups match too or the regression favours those."""
    branches, uppers = experts.manual_columns[2:]
    _, members, branch_ids = np.unique(branches, return_index=True, return_inverse=True)  # a category of each branch
    branch, upper = (np.maximum(regression.take(columns[members], axis=1), 0) for columns in experts.ridge_columns[1:])
    branch_match, upper_match = (matches.take(columns[members], axis=1) for columns in (branches, uppers))
    by_branch = np.log(branch + 0.15 * upper + 0.005) + 8 * branch_match + 20 * upper_match

    promise = 10 * np.sqrt(scope.data) + by_branch[row_of_each_value(scope), branch_ids[scope.indices]]
    return heaviest(with_values(scope, np.exp(promise) * experts.is_known[scope.indices]), _BY_MANUAL)


def _is_recognised(bags: Bags, text: Sparse, vectors: Vectors) -> Array:
    """With no text, or none that has been seen before even in pieces, any proposal would be a guess."""
    known_terms = with_values(text, text.indices < text.shape[1] - 1).sum(axis=1)
    return (bags.text_terms() > 0) & (known_terms + np.diff(vectors.features.indptr) > 0)
