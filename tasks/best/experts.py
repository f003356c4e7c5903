"""What is learned from the examples and the manual, and the signals that it gives for a document and a category."""

from typing import NamedTuple

import numpy as np
import polars as pl

from .bags import Bags
from .matrices import Array, Sparse, heaviest, row_of_each_value, scale_columns, scale_rows, with_values
from .space import Encoder, Vectors

RIDGE_SIGNALS = ("ridge", "branch", "upper")  # the rows of `ridge_columns`
TERM_SIGNALS = ("association", "title_match", "scope_match")  # each is the text times the matrix of that name

_VOTERS = 10
_APPLICANT_VOTERS = 20
NEIGHBOURS_KEPT = 50
_BY_ASSOCIATION = 30
_BY_MANUAL = 30


class Experts(NamedTuple):
    ridge: Array  # features by targets, which are the categories, branches and upper categories that have examples
    intercepts: Array
    ridge_columns: Array  # 3 by categories: the target of each, of its branch and of its upper category
    association: Sparse  # terms by categories, from the examples
    title_match: Sparse  # the same, from the category's own text in the manual
    scope_match: Sparse  # the same, with the text above it
    postings: Sparse  # terms by examples
    labels: Sparse  # examples by categories
    example_weights: Array
    examples: Array  # by category, like the rest
    recent_share: Array
    branch_size: Array
    is_known: Array
    upper_ids: Array


class Signals(NamedTuple):
    pairs: pl.DataFrame  # one row per document and shortlisted category
    neighbours: Sparse  # documents by examples


def consult(experts: Experts, encoder: Encoder, bags: Bags, depth: int) -> Signals:
    """At least `depth` categories are shortlisted for each document, if that many have examples."""
    vectors = encoder.encode(bags)
    text = encoder.by_id(vectors.text)
    regression = vectors.features @ experts.ridge + experts.intercepts
    matches = {name: text @ getattr(experts, name) for name in TERM_SIGNALS}
    likeness = text @ experts.postings
    neighbours = heaviest(likeness, NEIGHBOURS_KEPT)
    votes = {
        "neighbours": _vote(heaviest(neighbours, _VOTERS).power(3), experts),
        "applicant": _applicant_vote(encoder.by_id(vectors.applicants) @ experts.postings, likeness, experts),
    }

    used = np.flatnonzero(experts.examples)
    ridge = regression[:, experts.ridge_columns[0, used]]
    rough = ridge + 0.3 * (sum(votes.values()).toarray()[:, used] + experts.recent_share[used])  # pyright: ignore[reportAttributeAccessIssue]
    is_listed = np.zeros((text.shape[0], len(experts.examples)), bool)
    np.put_along_axis(is_listed, used[_largest(rough, depth)], True, axis=1)
    is_listed[heaviest(matches["association"], _BY_ASSOCIATION).nonzero()] = True
    is_listed[_from_manual(matches["scope_match"], regression, experts).nonzero()] = True
    is_listed[~_is_recognised(text, vectors) | (bags.text_terms() == 0)] = False
    documents, categories = np.divmod(np.flatnonzero(is_listed), is_listed.shape[1])

    columns = dict(zip(RIDGE_SIGNALS, experts.ridge_columns[:, categories], strict=True))
    pairs = {
        "document": documents.astype(np.int32),
        "category_id": categories.astype(np.int32),
        **{name: regression[documents, column] for name, column in columns.items()},
        **{name: matrix.toarray()[documents, categories] for name, matrix in (matches | votes).items()},
        **{name: getattr(experts, name)[categories] for name in ("examples", "recent_share", "branch_size")},
        "strongest": ridge.max(axis=1, initial=0)[documents],
    }
    return Signals(pl.DataFrame(pairs), neighbours)


def _largest(scores: Array, most: int) -> Array:
    """The columns of each row's largest scores, in no order."""
    if scores.shape[1] <= most:
        return np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    return scores.argpartition(-most, axis=1)[:, -most:]


def _vote(voters: Sparse, experts: Experts) -> Sparse:
    # The constant silences voters who are all far away.
    return scale_rows(voters, 1 / (voters.sum(axis=1) + 1e-3)) @ experts.labels


def _applicant_vote(by_name: Sparse, by_text: Sparse, experts: Experts) -> Sparse:
    """The applicant's earlier filings vote, and those with a like text loudest."""
    voters = heaviest(by_name.multiply(by_text) + 0.05 * by_name, _APPLICANT_VOTERS)
    return _vote(scale_columns(voters.power(2), experts.example_weights), experts)


def _from_manual(match: Sparse, regression: Array, experts: Experts) -> Sparse:
    """Categories whose text matches, above all in the parts of the scheme that the regression points to."""
    documents, categories = row_of_each_value(match), match.indices
    positive = np.maximum(regression, 0)
    branch, upper = (positive[documents, columns[categories]] for columns in experts.ridge_columns[1:])
    promise = (branch + 0.15 * upper + 0.003) * (match.data + 0.03) ** 2 * experts.is_known[categories]
    return heaviest(with_values(match, promise), _BY_MANUAL)


def _is_recognised(text: Sparse, vectors: Vectors) -> Array:
    """Where nothing in a text has been seen before, any proposal would be a guess."""
    is_known = text.indices < text.shape[1] - 1
    return (with_values(text, is_known).sum(axis=1) + np.diff(vectors.features.indptr)) > 0
