"""Classifying the documents of some imports."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ...sql import model, over
from ..errors import BatchError
from ..keywords.store import define_batch
from ..knowledge.versions import Version
from ..lake.snapshot import Snapshot
from ..lake.terms import locate_terms
from ..lake.views import LABEL_MODELS, Database, count, define, fetch
from ..methods import METHODS
from ..report.layout import listed
from .accuracy import assess, with_reliability
from .proposals import DOCUMENT_COLUMNS, NOT_IN_THE_LAKE, Proposer, Request

# A document that the input spells in two ways is listed under both, so that every row of the input can be joined.
# A row with no number is joined by its place.
_INPUT_ROWS = """
    select source_id, doc_id, if(starts_with(doc_id, 'text-'), place, null) as place
    from (
        select import_id, ordinal, source_id, doc_id, place from batch_records
        union all by name select import_id, ordinal, source_id, coalesce(picked, doc_id) as doc_id from picks
    ) join batch_imports using (import_id)
    group by all order by min((position, ordinal))
"""
_PICKED = """
    select * replace (true as is_ingested) from documents
    where doc_id in (select picked from picks) and doc_id not in (select doc_id from batch_records)
"""
WHOLE_BATCH = "from batch union all by name from picked_documents"
_LACKING = "select source_id from picks where picked is null group by all order by min((import_id, ordinal))"

_BATCH_CELLS = "from stored_label_cells semi join batch_imports using (import_id)"

_CLASHES = """
    select doc_id, min(place), max(place) from batch_records where not is_official group by doc_id
    having count(distinct (title_digest, abstract_digest, technical_field_digest, claims_digest)) > 1 limit 1
"""


class BatchScore(NamedTuple):
    labelled: int  # applications
    seen: int  # of those, in training
    partial: int  # of the others, known only by a list of codes that was cut short
    accuracy: pl.DataFrame | None  # on the rest


class Batch:
    def __init__(
        self, db: Database, snapshot: Snapshot, version: Version, import_ids: Sequence[int], request: Request
    ) -> None:
        self._db = db
        self._version = version
        self._request = request
        define_batch(db, import_ids)
        if clash := db.execute(_CLASHES).fetchone():
            number, first, second = clash
            raise BatchError(
                f"The number {number!r} stands for different texts, in {first} and {second}. "
                "Give them different numbers, or classify the files one at a time."
            )
        _pick_documents(db)
        documents = fetch(db, f"select {', '.join(DOCUMENT_COLUMNS)} from ({WHOLE_BATCH})")
        if documents.is_empty():
            raise BatchError(
                "The batch has numbers but no text, and the lake has none of their documents: "
                f"{listed(fetch(db, _LACKING)['source_id'].drop_nulls().to_list())}. "
                "Ingest those first, or name the batch's text as in --column abstract=COLUMN."
            )
        self._documents = documents.select("doc_id", "title", document=pl.int_range(pl.len(), dtype=pl.Int32))
        self._proposer = Proposer(db, version, documents, list(locate_terms(db, snapshot, documents["text_id"])))

    def classify(self) -> pl.DataFrame:
        """One row per document and rank, in the input's order."""
        proposals = self._proposer.propose(self._request)
        return (
            fetch(self._db, _INPUT_ROWS)
            .join(self._documents, on="doc_id", how="left", maintain_order="left")
            .join(proposals, on="document", how="left", maintain_order="left_right")
            .with_columns(
                pl.col("assign").fill_null(False),
                pl.col("needs_review").fill_null(True),
                note=pl.when(pl.col("document").is_null()).then(pl.lit(NOT_IN_THE_LAKE)).otherwise("note"),
            )
            .select("source_id", "doc_id", *proposals.columns[1:], "title", "place", version=self._version.version)
        )

    def measure(self) -> BatchScore:
        """The batch's own labels are read here alone, and only to compare with."""
        db, version, proposer = self._db, self._version, self._proposer
        steps = {"documents": WHOLE_BATCH, "standing_cells": _BATCH_CELLS}
        steps |= {name: model(f"views/{name}") for name in (*LABEL_MODELS, "publications")}
        steps |= {"labels": "from imported_labels", "applications": model("applications")}
        parameters = {"scheme": version.scheme, "version": version.version}
        labelled = fetch(db, over(model("batch_applications"), **steps), **parameters)
        unseen = marked = labelled.filter(~pl.col("is_seen")).join(self._documents, on="doc_id")
        if count(db, "stored_partial_lists"):
            partial = fetch(db, over(model("partly_labelled"), **steps), scheme=version.scheme)
            marked = unseen.join(partial, on="doc_id", how="anti")
        score = BatchScore(len(labelled), len(labelled) - len(unseen), len(unseen) - len(marked), None)
        if marked.is_empty():
            return score

        db.register("labelled", marked).register("catalogue", proposer.catalogue)
        truth = fetch(db, model("truth"), scheme=version.scheme)
        assessment = assess(db, version.method, proposer.ranker, proposer.catalogue, truth)
        if METHODS[version.method].gives_probabilities:
            assessment = with_reliability(db, assessment, proposer.ranker, filter(None, [self._request.precision]))
        return score._replace(accuracy=assessment.figures)


def _pick_documents(db: Database) -> None:
    """Defines `picks`, the numbers that came without text, and `picked_documents`, what the lake has of them."""
    picks, documents = model("picked"), _PICKED
    if not count(db, "stored_mentions semi join batch_imports using (import_id)"):  # then the lake is not gone through
        picks, documents = f"{picks} limit 0", f"{documents} limit 0"
    define(db, "picks", picks)
    define(db, "picked_documents", documents)
