"""A ranking, as people read it: with names and reasons, and a note for each document that has none."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ..errors import BunruiError
from ..knowledge.versions import Version
from ..lake.terms import TermSource
from ..lake.views import Database, fetch
from ..methods import METHODS
from .passages import TEXT_FIELDS, find_passages
from .ranking import RANKS_WITH_REASONS
from .sample import SAMPLE_COLUMNS, sample_of

USUAL_PROPOSALS = 5
MOST_PROPOSALS = 1_000
KEYWORDS_PER_REASON = 5
SIMILAR_PER_REASON = 3
DOCUMENT_COLUMNS = ("doc_id", *SAMPLE_COLUMNS, *TEXT_FIELDS)  # what a Proposer needs of `documents`

NO_TEXT = "no usable text"
NO_MATCH = "none of its keywords is in the knowledge"
NOT_IN_THE_LAKE = "the lake lacks this document"
STRANGER = "it is unlike the labelled documents"

# What a person accepts by saying yes: the assigned proposals, or else the first.
IS_PROPOSED = pl.col("assign") | (pl.col("needs_review") & (pl.col("rank") == 1))

_PROPOSAL = ["document", "rank"]
_WITH_TEXT = "select document from sampled join stored_texts using (text_id) where keywords > 0"
_EXAMPLES = """
    select example, doc_id as similar from stored_learned semi join nearest using (example) where version = $version
"""


class Request(NamedTuple):
    top: int | None  # None is the usual number, or as many as are assigned
    precision: float | None

    def check(self, version: Version) -> None:
        if self.top is not None and not 1 <= self.top <= MOST_PROPOSALS:
            raise BunruiError(f"--top must be from 1 to {MOST_PROPOSALS:,}.")
        if self.precision is None:
            return
        if not 0 < self.precision < 1:
            raise BunruiError("--precision must be above 0 and below 1, such as 0.9.")
        if not METHODS[version.method].gives_probabilities:
            raise BunruiError(
                f"--precision needs probabilities, which the {version.method} method does not give. "
                f"Run `bunrui rebuild --scheme {version.scheme} --method best`."
            )


class Proposer:
    def __init__(self, db: Database, version: Version, documents: pl.DataFrame, sources: Sequence[TermSource]) -> None:
        self._db, self._version, self._documents = db, version, documents
        self._sample = sample_of(documents, version.scheme)
        self.ranker = METHODS[version.method].ranker(db, version, self._sample, sources)
        self.catalogue = fetch(db, "from stored_catalogue where version = $version", version=version.version)

    def propose(self, request: Request) -> pl.DataFrame:
        """A row for each document and rank, and one for a document that has no proposal."""
        assigned = self.ranker.assigned(request.precision).select(_PROPOSAL).with_columns(assign=True)
        top = request.top or max([USUAL_PROPOSALS, *assigned["rank"].top_k(1)])
        ranked = self.ranker.rank("detailed", top).join(assigned, on=_PROPOSAL, how="left", maintain_order="left")
        if not request.top:
            ranked = ranked.filter((pl.col("rank") <= USUAL_PROPOSALS) | pl.col("assign").is_not_null())
        names = self.catalogue.filter(level="detailed").select("category_id", "category", category_title="title")

        with_text = fetch(self._db.register("sampled", self._sample), _WITH_TEXT)["document"]
        why_not = pl.when(_is_among(with_text)).then(pl.lit(NO_MATCH)).otherwise(pl.lit(NO_TEXT))
        note = (
            pl.when(pl.col("rank").is_null())
            .then(why_not)
            .when(_is_among(self.ranker.strangers()))
            .then(pl.lit(STRANGER))
        )
        return (
            self._sample.select("document")
            .join(ranked, on="document", how="left", maintain_order="left_right")
            .join(names, on="category_id", how="left", maintain_order="left")
            .join(self._reasons(min(top, RANKS_WITH_REASONS)), on=_PROPOSAL, how="left", maintain_order="left")
            .select(
                *_PROPOSAL,
                "category",
                pl.col("score").cast(pl.Float64).round_sig_figs(6),
                pl.col("assign").fill_null(False),
                (~_is_among(assigned["document"])).alias("needs_review"),
                *("category_title", "keywords", "passage", "similar"),
                note=note,
            )
        )

    def _reasons(self, top: int) -> pl.DataFrame:
        keywords, nearest = self.ranker.reasons(top, KEYWORDS_PER_REASON)
        amount = pl.col("contribution").round(2).cast(pl.Decimal(scale=2))
        listed = (
            keywords.filter(amount > 0)
            .with_columns(spelled=pl.format("{} +{}", "keyword", amount))
            .sort(*_PROPOSAL, -pl.col("contribution"), "keyword")
            .group_by(_PROPOSAL, maintain_order=True)
            .agg("keyword", "contribution", "spelled")
        )
        passages = find_passages(self._documents, listed)
        with_passages = listed.select(*_PROPOSAL, passages, keywords=pl.col("spelled").list.join(", "))
        return with_passages.join(self._similar(nearest), on=_PROPOSAL, how="full", coalesce=True)

    def _similar(self, nearest: pl.DataFrame) -> pl.DataFrame:
        examples = fetch(self._db.register("nearest", nearest), _EXAMPLES, version=self._version.version)
        itself = self._documents["doc_id"].gather(nearest["document"])
        return (
            nearest.with_columns(itself=itself)
            .join(examples, on="example", maintain_order="left")
            .filter(pl.col("similar") != pl.col("itself"))
            .group_by(_PROPOSAL)
            .agg("similar")
            .with_columns(pl.col("similar").list.head(SIMILAR_PER_REASON).list.join(", "))
        )


def _is_among(documents: pl.Series) -> pl.Expr:
    return pl.col("document").is_in(documents.implode())
