"""From scores to ranks, and what any method's ranking offers."""

from typing import NamedTuple, Protocol

import numpy as np
import numpy.typing as npt
import polars as pl

Scores = npt.NDArray[np.float32]  # documents by categories

LEVELS = ("detailed", "upper")
RANKED = pl.Schema({"document": pl.Int32, "rank": pl.Int32, "category_id": pl.Int32, "score": pl.Float32})
DEPTH = 100  # of the ranking that MAP looks at
RANKS_WITH_REASONS = 10


class Ranking(Protocol):
    """Of one sample."""

    def rank(self, level: str, top: int) -> pl.DataFrame:
        """RANKED, with the level."""
        ...

    def assigned(self, precision: float | None) -> pl.DataFrame:
        """(document, rank, category_id) for the detailed proposals to assign."""
        ...


class Reasons(NamedTuple):
    keywords: pl.DataFrame  # (document, rank, keyword, contribution)
    examples: pl.DataFrame  # (document, rank, example), nearest first


class Ranker(Ranking, Protocol):
    """A published version's ranking."""

    def strangers(self) -> pl.Series:
        """The documents that are unlike the examples."""
        ...

    def reasons(self, top: int, most: int) -> Reasons:
        """For the detailed proposals down to `top`, with at most so many keywords and examples each."""
        ...


def best(scores: Scores, top: int) -> pl.DataFrame:
    """Each document's best categories, with ties in order of id. One that scores nothing is never proposed."""
    top = min(top, scores.shape[1])
    lowest_kept = np.partition(scores, -top, axis=1)[:, [-top]]
    is_kept = scores >= np.maximum(lowest_kept, np.finfo(np.float32).tiny)
    documents, categories = np.divmod(np.flatnonzero(is_kept), scores.shape[1])
    kept = pl.DataFrame({"document": documents, "category_id": categories, "score": scores[documents, categories]})
    return ranks_by_score(kept).filter(pl.col("rank") <= top).select(RANKED.names()).cast(RANKED)


def ranks_by_score(scored: pl.DataFrame) -> pl.DataFrame:
    """Sorts by document and score, and adds `rank`. Ties keep their order."""
    scored = scored.sort("document", "score", descending=[False, True], maintain_order=True)
    documents = scored["document"].to_numpy()
    return scored.with_columns(
        rank=(np.arange(len(documents)) - np.searchsorted(documents, documents) + 1).astype(np.int32)
    )
