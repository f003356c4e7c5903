"""What a review did: which decisions are new, which stand, and where colleagues disagree."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ...sql import model
from ..console import counted
from ..errors import BunruiError
from ..filtering.contract import Trained
from ..filtering.search import Search
from ..filtering.training import record_step, what_it_lacks
from ..ingest.imports import Import
from ..ingest.record import Reject
from ..ingest.sources import printable
from ..lake.run import Run
from ..lake.views import Database, define, fetch
from ..review.reading import ReviewedFile
from ..schemes import NONE_OF_THESE
from .filters import standing
from .imports import reject_blocks
from .layout import Report, Table, listed

CONFLICTS_SHOWN = 20

_CONFLICTS = """
    from conflicts where application in (select application from decisions where doc_id in (select doc_id from read))
        and coalesce(scheme, filter) in (select subject from read)
    order by scheme, filter, doc_id, decided
"""
_CLEARED = """
    select distinct coalesce(source_id, standing.doc_id) from standing_decisions as standing
    semi join blank on standing.doc_id = blank.doc_id and coalesce(standing.run_id = blank.run_id, true)
    where file = $file and not is_withdrawn order by 1
"""


class Review(NamedTuple):
    decisions: int  # that the lake did not have
    conflicts: pl.DataFrame  # the rows of that view for the documents in the files
    rejects: list[Reject]
    written: Path | None
    report: Report


def refuse_if_nothing_read(run: Run, files: Sequence[ReviewedFile], imports: list[Import]) -> None:
    if any(file.rejects for file in files) and not any(file.rows for file in files):
        run.commit()
        raise BunruiError(str(Report("No decision could be read.", reject_blocks(imports))))


def record_learning(run: Run, search: Search, trained: Trained | None) -> str:
    figures = record_step(run, search, trained.held_out if trained else None)
    f1 = f" Its cross-validated F1 is {figures.f1:.1%}." if figures else ""
    return what_it_lacks(search) or f"The filter {search.topic.name} has learned anew, and has {standing(search)}.{f1}"


def record_review(
    run: Run, files: Sequence[ReviewedFile], imports: list[Import], lessons: list[str], export: tuple[Path, int] | None
) -> Review:
    rows = [row for file in files for row in file.rows]
    read = {"subject": [row["scheme"] or row["filter"] for row in rows], "doc_id": [row["doc_id"] for row in rows]}
    with run.connect() as db:
        define(db, "decisions", "from main.decisions")  # in place of the view, which each query would work out again
        db.register("read", pl.DataFrame(read, dict.fromkeys(read, pl.String)))
        first = min((read.import_id for read in imports if not read.is_repeat), default=None)
        new, conflicts = fetch(db, model("review/new_decisions"), since=first), fetch(db, _CONFLICTS)
        cleared = [number for file in files for number in _cleared(db, file)]

    title = f"Read {counted(len(rows), 'decision')} from {counted(len(files), 'file')}: {len(new):,} new."
    report = Report(title if files else "Export", [*_subject_blocks(new), *lessons, *_conflict_blocks(conflicts)])
    remarks = {
        "The column of decisions is empty in": [
            file.path.name for file in files if file.blank and not file.has_answers
        ],
        "Kept, but a newer decision stands. To insist, edit the row's note and import the file again": (
            new.filter("is_overruled")["number"].to_list()
        ),
        "Not in the lake, so the decision waits for the document": [
            str(row["source_id"] or row["doc_id"]) for row in rows if not row["is_in_lake"]
        ],
        "Blank now, which changes nothing. To take back the earlier decision, write 取消 or withdraw": cleared,
        "Left undecided, and so not kept": [
            entry.place for file in files for entry in file.undecided + [e for e in file.blank if "note" in e.cells]
        ],
    }
    report.blocks += [f"{remark}: {listed(names, 5)}." for remark, names in remarks.items() if names]
    report.blocks += reject_blocks(imports)
    if schemes := new["scheme"].drop_nulls().unique(maintain_order=True).to_list():
        report.blocks.append(f"Proposals for {', '.join(schemes)} will follow once you run `bunrui rebuild`.")
    if export:
        report.blocks.append(f"Exported {counted(export[1], 'decision')} to {export[0]}")
    rejects = [reject for file in files for reject in file.rejects]
    return Review(len(new), conflicts, rejects, export and export[0], report)


def _cleared(db: Database, file: ReviewedFile) -> list[str]:
    """Of the documents that were decided in an earlier saving of the file."""
    decided = {row["doc_id"] for row in file.rows}
    rows = [(entry.cells.get("doc_id"), entry.cells.get("run_id")) for entry in file.blank]
    if not (rows := [row for row in rows if row[0] not in decided]):
        return []
    db.register("blank", pl.DataFrame(rows, {"doc_id": pl.String, "run_id": pl.String}, orient="row"))
    return fetch(db, _CLEARED, file=printable(file.path)).to_series().to_list()


def _subject_blocks(new: pl.DataFrame) -> list[str]:
    categories, relevant = pl.col("categories"), pl.col("relevant")
    has_none = categories.list.set_difference([NONE_OF_THESE]).list.len() == 0
    kinds = {
        "accepted": pl.col("is_accepted"),
        "given categories": ~pl.col("is_accepted") & ~has_none,
        "given none": ~pl.col("is_accepted") & has_none,
        "with only a rejection": categories.is_null() & (pl.col("rejected").list.len() > 0),
        "relevant": relevant,
        "noise": ~relevant,
        "withdrawn": pl.col("is_withdrawn"),
    }
    blocks = []
    for (subject,), rows in new.partition_by("subject", as_dict=True).items():
        tally = rows.select(**kinds).sum().row(0, named=True)
        block = f"{subject}: {', '.join(f'{number:,} {kind}' for kind, number in tally.items() if number)}."
        if again := rows.filter("is_last", "had_earlier")["number"].to_list():
            block += f" Decided anew: {listed(again, 5)}."
        blocks.append(block)
    return blocks


def _conflict_blocks(conflicts: pl.DataFrame) -> list[str | Table]:
    if conflicts.is_empty():
        return []
    rows = [
        [row["scheme"] or row["filter"], row["source_id"] or row["doc_id"], *_side(row, "standing_"), *_side(row, "")]
        for row in conflicts.head(CONFLICTS_SHOWN).rows(named=True)
    ]
    return [
        f"{counted(len(conflicts), 'conflict')}, in which the newer decision stands. See the view `conflicts`:",
        Table(["In", "Document", "Stands", "By", "Overruled", "By"], rows),
    ]


def _side(conflict: dict[str, Any], prefix: str) -> tuple[str, str]:
    """What was decided, and by whom."""
    categories, rejected, relevant = (conflict[prefix + name] for name in ("categories", "rejected", "relevant"))
    if relevant is not None:
        said = "relevant" if relevant else "noise"
    elif categories is not None:
        said = listed(categories, 3) or "none"
    else:
        said = f"not {listed(rejected, 3)}" if rejected else "withdrawn"
    who = conflict[f"{prefix}reviewer"] or Path(conflict[f"{prefix}file"]).name
    return said, f"{who}, {conflict[f'{prefix}decided']:%Y-%m-%d %H:%M} UTC"
