"""From scores to ranks."""

import numpy as np
import numpy.typing as npt
import polars as pl

Scores = npt.NDArray[np.float32]  # documents by categories

LEVELS = ("detailed", "upper")
RANKED = pl.Schema({"document": pl.Int32, "rank": pl.Int32, "category_id": pl.Int32, "score": pl.Float32})


def best(scores: Scores, top: int) -> pl.DataFrame:
    """Each document's best categories, with ties in order of id. One that scores nothing is never proposed."""
    top = min(top, scores.shape[1])
    lowest_kept = np.partition(scores, -top, axis=1)[:, [-top]]
    is_kept = scores >= np.maximum(lowest_kept, np.finfo(np.float32).tiny)
    documents, categories = np.divmod(np.flatnonzero(is_kept), scores.shape[1])
    kept = pl.DataFrame({"document": documents, "category_id": categories, "score": scores[documents, categories]})
    return (
        kept.sort("document", "score", descending=[False, True], maintain_order=True)
        .with_columns(rank=np.arange(len(documents)) - np.searchsorted(documents, documents) + 1)
        .filter(pl.col("rank") <= top)
        .select(RANKED.names())
        .cast(RANKED)
    )
