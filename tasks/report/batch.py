"""The report of a classified batch."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..console import counted
from ..ingest.imports import Import
from ..knowledge.versions import Version
from ..lake.run import Run
from ..scoring.accuracy import record_accuracy
from ..scoring.batch import BatchScore
from ..scoring.proposals import NOT_IN_THE_LAKE, Request
from .accuracy import accuracy_blocks, partly_labelled
from .imports import reject_blocks
from .layout import Report, Table, listed


class Classification(NamedTuple):
    results: pl.DataFrame
    accuracy: pl.DataFrame | None  # if the batch has labels that were not learned from
    written: Path | None
    report: Report


def record_classification(
    run: Run,
    version: Version,
    imports: list[Import],
    request: Request,
    results: pl.DataFrame,
    score: BatchScore,
    written: Path | None,
) -> Classification:
    predictions = results.unique(["doc_id", "rank"], maintain_order=True)
    origin = {"run_id": pl.lit(run.id), "scheme": pl.lit(version.scheme)}
    run.write("predictions", predictions.with_columns(**origin))
    record_accuracy(run, score.accuracy, version.scheme, "batch", version.version)

    documents = counted(predictions["doc_id"].n_unique(), "document")
    report = Report(f"{version.scheme}: {documents} classified with version {version.version}", [])
    by_document = predictions.unique("doc_id", keep="first")
    noted = by_document.drop_nulls("note").group_by("note", is_ranked=pl.col("rank").is_not_null()).len()
    for note, is_ranked, number in noted.sort("note").rows():
        what = "Ranked with doubt" if is_ranked else "Listed with no category"
        report.blocks.append(f"{what} ({note}): {counted(number, 'document')}.")
    if lacking := results.filter(note=NOT_IN_THE_LAKE).select(pl.coalesce("source_id", "doc_id")).to_series().to_list():
        report.blocks.append(f"Not found in the lake: {listed(lacking)}.")
    report.blocks.append(_assigned(by_document["needs_review"], request.precision))
    report.blocks += reject_blocks(imports) + _score_blocks(score)
    if written and written.suffix.lower() == ".xlsx":
        report.blocks.append(f'Fill in the decisions, and hand it back: bunrui review "{written}"')
    if written:
        report.blocks.append(f"Results: {written}")
    report.blocks.append(f"This report: {run.write_report(version.scheme, report.markdown())}")
    return Classification(results, score.accuracy, written, report)


def _assigned(needs_review: pl.Series, precision: float | None) -> str:
    for_review = int(needs_review.sum())
    automatic = len(needs_review) - for_review
    if precision and not automatic:
        return (
            f"Nothing is assigned, and every document is marked needs_review: a precision of {precision:g} takes "
            "surer proposals, or more labelled documents to prove it on."
        )
    how = f"Assigned at a precision of {precision:g}" if precision else "Assigned"
    share = automatic / len(needs_review)
    return f"{how}: {counted(automatic, 'document')} ({share:.0%}). Marked needs_review: {for_review:,}."


def _score_blocks(score: BatchScore) -> list[str | Table]:
    labelled = counted(score.labelled, "labelled application")
    if not score.labelled:
        return ["The batch has no labels in this scheme, so accuracy was not measured."]
    if score.seen == score.labelled:
        return [f"The knowledge has learned from all of the batch's {labelled}, so accuracy was not measured."]
    overlap = f"The knowledge has learned from {score.seen:,} of the batch's {labelled}."
    marked = score.labelled - score.seen - score.partial
    if score.accuracy is None:
        return [*partly_labelled(score.partial), "That leaves none, so accuracy was not measured."]
    whole = f"Accuracy on the batch's {counted(marked, 'labelled application')}:"
    heading = f"{overlap} Accuracy on the {marked:,} unseen:" if score.seen else whole
    return [*partly_labelled(score.partial), heading, *accuracy_blocks(score.accuracy)]
