"""Scores examples that the experts have not learned yet, which gives the blend something to learn from."""

import numpy as np
import polars as pl

from ..scoring.ranking import DEPTH
from .bags import Bags
from .chunks import in_chunks
from .experts import FROM_EXAMPLES, SHARES, Experts, consult
from .matrices import Sparse, values_at
from .space import Encoder

_NEWCOMERS = 2  # how many new categories of the usual size the blend should expect
_TRIALS_PER_DOCUMENT = 10


def rehearse(experts: Experts, encoder: Encoder, bags: Bags, truth: Sparse, span: range) -> pl.DataFrame:
    """The signals for these examples, with is_true, age, true_categories, is_real and weight."""

    def score(start: int, stop: int) -> pl.DataFrame:
        pairs = consult(experts, encoder, bags.rows(start, stop), DEPTH).pairs
        documents = pairs["document"].to_numpy() + start + span.start
        return pairs.with_columns(
            document=documents,
            is_true=values_at(truth, documents, pairs["category_id"].to_numpy()),
            age=documents / truth.shape[0],
            true_categories=np.diff(truth.indptr)[documents],
            is_real=True,
            weight=1.0,
        )

    pairs = pl.concat(in_chunks(score, len(span), truth.shape[1]))
    return pl.concat([pairs, _as_newcomers(pairs, experts)])


def _as_newcomers(pairs: pl.DataFrame, experts: Experts) -> pl.DataFrame:
    """Some of the pairs again, as if their category had only its text in the manual.

    History alone teaches that a category with no example never comes true, which is wrong for one that was just added.
    """
    has_text = np.bincount(experts.manual.indices, minlength=experts.manual.shape[1])[experts.manual_columns[0]] > 0
    is_eligible = has_text & (experts.examples > 0)
    eligible = max(int(is_eligible.sum()), 1)
    stride = -(-eligible // _TRIALS_PER_DOCUMENT)
    ridge, strongest = pl.col("ridge"), pl.col("strongest")
    runner_up = ridge.top_k(2).min().clip(lower_bound=0).over("document")
    return (
        pairs.with_columns(strongest=pl.when(ridge == strongest).then(runner_up).otherwise(strongest))
        .filter(
            is_eligible[pairs["category_id"].to_numpy()], (pl.col("document") + pl.col("category_id")) % stride == 0
        )
        .with_columns(
            pl.col(FROM_EXAMPLES) * 0,
            *(pl.lit(getattr(experts, share).min(), pl.Float32).alias(share) for share in SHARES),
            is_real=False,
            weight=_NEWCOMERS * stride / eligible,
        )
    )
