"""A filter's lists: their record in the lake, their report, and how they look on a terminal."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..console import counted
from ..filtering.assessment import DOUBTS
from ..filtering.contract import Scored
from ..filtering.search import GRANTED, IS_JUDGED, NEW, UNJUDGED, Search
from ..filtering.training import record_step
from ..ingest.imports import Import
from ..lake.run import Run
from ..lake.staging import schema
from .filters import ENOUGH_OF_EACH, caution_blocks, percent, spot_check_blocks, standing, stop_blocks
from .imports import reject_blocks
from .layout import Report, Table, listed, shortened

_TITLE_CHARACTERS = 30
_KEYWORDS_SHOWN = 3


class Listing(NamedTuple):
    results: pl.DataFrame
    written: Path | None
    report: Report


def record_listing(
    run: Run,
    search: Search,
    imports: list[Import],
    scored: Scored | None,
    rows: pl.DataFrame,
    results: pl.DataFrame,
    written: Path | None,
) -> Listing:
    topic = search.topic
    origin = {"run_id": pl.lit(run.id), "filter": pl.lit(topic.name), "step": pl.lit(topic.step)}
    absent = {name: None for name in schema("filter_results") if name not in rows.columns}
    run.write("filter_results", rows.with_columns(**absent | origin | {"is_judged": IS_JUDGED}))
    record_step(run, search, scored.held_out if scored else None)

    report = Report(f"{topic.name}: {counted(len(rows), 'application')} listed", [*_BLOCKS[run.command](search, rows)])
    report.blocks += _doubt_blocks(rows) + (caution_blocks(scored.held_out) if scored else [])
    report.blocks += reject_blocks(imports)
    suffix = written and written.suffix.lower()
    if len(rows) and suffix == ".html":
        report.blocks.append(
            "Judge them in your browser, and hand back the file that the page saves: bunrui review FILE"
        )
    elif len(rows) and suffix == ".xlsx":
        report.blocks.append(f'Fill in the decisions, and hand it back: bunrui review "{written}"')
    elif len(rows):
        sheet = written if written and suffix != ".parquet" else "FILE"
        report.blocks.append(
            f'Fill in the column judgement, and hand it back: bunrui filter train "{topic.name}" "{sheet}"'
        )
    if written:
        report.blocks.append(f"Results: {written}")
    report.blocks.append(f"This report: {run.write_report(topic.name, report.markdown())}")
    return Listing(results, written, report)


def listing_text(results: pl.DataFrame) -> str:
    marks = [name for name in ("relevant", "read", "spot_check") if name in results.columns]
    shown = results.select(
        pl.coalesce("source_id", "place", "doc_id").alias("number"),
        pl.col("score").round(2).cast(pl.Decimal(scale=2)),
        *(pl.when(name).then(pl.lit("yes")).alias(name) for name in marks),
        *(name for name in ("listed", "judgement") if name in results.columns),
        pl.Series("title", [shortened(title, _TITLE_CHARACTERS) for title in results["title"]], pl.String),
        pl.coalesce("note", pl.col("keywords").str.split(", ").list.head(_KEYWORDS_SHOWN).list.join(", ")).alias(
            "because of"
        ),
    )
    return "\n".join(Table([name.replace("_", " ").capitalize() for name in shown.columns], shown.rows()).lines())


def _verdict_blocks(search: Search, rows: pl.DataFrame) -> list[str]:
    unjudged = rows.filter(~IS_JUDGED)
    if unjudged.is_empty():
        return ["None is left to judge."]
    read, relevant, checks = (int(unjudged[name].sum()) for name in ("read", "relevant", "spot_check"))
    blocks = [
        f"Of {len(unjudged):,} unjudged, {relevant:,} look relevant. For a recall of {percent(search.topic.recall)}, "
        f"read {read:,} and skip {len(unjudged) - read:,} ({1 - read / len(unjudged):.0%})."
    ]
    if checks:
        blocks.append(f"Judge the {counted(checks, 'row')} marked spot_check too: they show what skipping misses.")
    if len(search.fairly_judged) < 2 * ENOUGH_OF_EACH <= len(search.lesson.judged):
        blocks.append(
            "Nearly all the judgements come from the top of lists, and say little about the bottom. "
            "To skip more, judge one file of hits whole."
        )
    return blocks


def _apply_blocks(search: Search, rows: pl.DataFrame) -> list[str]:
    judged = rows["is_relevant"].count()
    return [
        *([f"Already judged, and listed as you judged them: {judged:,}."] if judged else []),
        *_verdict_blocks(search, rows),
    ]


def _next_blocks(search: Search, rows: pl.DataFrame) -> list[str]:
    no_estimate = "A stopping estimate comes once this list has been judged, from the top down."
    if rows.is_empty():
        no_estimate = "Give it more of the search's hits as a PATH."
    return [f"The search has {standing(search)}.", *(stop_blocks(search) or [no_estimate])]


def _watch_blocks(search: Search, rows: pl.DataFrame) -> list[str]:
    new, unjudged, granted = (len(rows.filter(listed=why)) for why in (NEW, UNJUDGED, GRANTED))
    return [
        f"New: {new:,}. Still unjudged from earlier lists: {unjudged:,}. Relevant, and now granted: {granted:,}.",
        *_verdict_blocks(search, rows),
        *spot_check_blocks(search),
    ]


_BLOCKS = {"filter apply": _apply_blocks, "filter next": _next_blocks, "filter watch": _watch_blocks}


def _doubt_blocks(rows: pl.DataFrame) -> list[str]:
    doubts = rows.filter(pl.col("note").is_in(DOUBTS)).group_by("note").agg(pl.coalesce("source_id", "place", "doc_id"))
    return [
        f"Marked read whatever the score ({note}): {counted(len(numbers), 'application')}, {listed(numbers, 3)}."
        for note, numbers in doubts.sort("note").rows()
    ]
