"""Scores examples that the experts have not learned yet, which gives the blend something to learn from."""

import numpy as np
import polars as pl

from ..scoring.ranking import DEPTH
from .bags import Bags
from .chunks import in_chunks
from .experts import FROM_EXAMPLES, SHARES, Experts, consult
from .matrices import Sparse, values_at
from .space import Encoder

_NEWCOMERS = 2  # how many of the categories with no example are taken to be new, and of the usual size
_TRIALS_PER_DOCUMENT = 10


def rehearse(experts: Experts, encoder: Encoder, bags: Bags, truth: Sparse, span: range) -> pl.DataFrame:
    """The signals for these examples, with is_true, age, true_categories, is_real and emphasis."""

    def score(start: int, stop: int) -> pl.DataFrame:
        pairs = consult(experts, encoder, bags.rows(start, stop), DEPTH).pairs
        documents = pairs["document"].to_numpy() + start + span.start
        return pairs.with_columns(
            document=documents,
            is_true=values_at(truth, documents, pairs["category_id"].to_numpy()),
            age=documents / truth.shape[0],
            true_categories=np.diff(truth.indptr)[documents],
            is_real=True,
        )

    pairs = pl.concat(in_chunks(score, len(span), truth.shape[1]))
    # Before a category was added, nobody could choose it, so its past says nothing.
    without_examples = max(np.count_nonzero(experts.is_known & (experts.examples == 0)), _NEWCOMERS)
    emphasis = pl.when(pl.col("examples") == 0).then(1 - _NEWCOMERS / without_examples).otherwise(1.0)
    return pl.concat([pairs.with_columns(emphasis=emphasis), _as_newcomers(pairs, experts)], how="diagonal")


def _as_newcomers(pairs: pl.DataFrame, experts: Experts) -> pl.DataFrame:
    """Some of the pairs again, as if their category had only its text in the manual.

    History alone teaches that a category with no example never comes true, which is wrong for one that was just added.
    One with no text counts as wrong, which tells the blend how unlikely a category is that nothing speaks for.
    """
    has_text = np.bincount(experts.manual.indices, minlength=experts.manual.shape[1])[experts.manual_columns[0]] > 0
    used = max(int(np.count_nonzero(experts.examples)), 1)
    stride = -(-used // _TRIALS_PER_DOCUMENT)
    ridge, best_ridge = pl.col("ridge"), pl.col("best_ridge")
    runner_up = ridge.top_k(2).min().clip(lower_bound=0).over("document")
    is_drawn = (pl.col("document") + pl.col("category_id")) % stride == 0
    return (
        pairs.with_columns(
            best_ridge=pl.when(ridge == best_ridge).then(runner_up).otherwise(best_ridge),
            is_true=pl.col("is_true") * has_text[pairs["category_id"].to_numpy()],
        )
        .filter(pl.col("examples") > 0, is_drawn)
        .with_columns(
            pl.col(FROM_EXAMPLES) * 0,
            *(pl.lit(getattr(experts, share).min(), pl.Float32).alias(share) for share in SHARES),
            is_real=False,
            emphasis=_NEWCOMERS * stride / used,
        )
    )
