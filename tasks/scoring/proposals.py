"""A ranking, as people read it: with names and reasons, and a note for each document that has none."""

import polars as pl

from ..errors import BunruiError
from ..knowledge.versions import Version
from ..lake.views import Database, fetch
from ..methods import method_named
from .sample import Sample

MOST_PROPOSALS = 1_000
RANKS_WITH_REASONS = 10

NO_TEXT = "no usable text"
NO_MATCH = "none of its keywords is in the knowledge"


def check_top(top: int) -> None:
    if not 1 <= top <= MOST_PROPOSALS:
        raise BunruiError(f"--top must be from 1 to {MOST_PROPOSALS:,}.")


class Proposer:
    def __init__(self, db: Database, version: Version, sample: Sample) -> None:
        self._sample = sample
        self.ranker = method_named(version.method).ranker(db, version, sample)
        self.catalogue = fetch(db, "from stored_catalogue where version = $version", version=version.version)

    def propose(self, top: int) -> pl.DataFrame:
        """(document, rank, category, score, category_title, keywords, note), with a row for every document."""
        ranked = self.ranker.rank("detailed", top)
        reasons = self.ranker.reasons(ranked.filter(pl.col("rank") <= RANKS_WITH_REASONS))
        names = self.catalogue.filter(level="detailed").select("category_id", "category", category_title="title")
        has_text = pl.col("document").is_in(self._sample.keywords["document"].unique().implode())
        why_not = pl.when(has_text).then(pl.lit(NO_MATCH)).otherwise(pl.lit(NO_TEXT))
        return (
            pl.select(document=pl.int_range(self._sample.size, dtype=pl.Int32))
            .join(ranked, on="document", how="left", maintain_order="left_right")
            .join(names, on="category_id", how="left", maintain_order="left")
            .join(reasons, on=["document", "rank"], how="left", maintain_order="left")
            .select(
                "document",
                "rank",
                "category",
                pl.col("score").cast(pl.Float64).round_sig_figs(6),
                "category_title",
                pl.col("keywords").list.join(" "),
                note=pl.when(pl.col("rank").is_null()).then(why_not),
            )
        )
