"""What `forget` shows before it asks, and what it says afterwards."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..console import counted
from ..errors import BunruiError, LakeError
from ..forgetting.erasure import prose_files
from ..forgetting.loss import Loss, find_loss
from ..forgetting.rules import removals
from ..forgetting.target import Kind, find_target
from ..knowledge.versions import paused_versions, unbuilt_note
from ..lake.cleanup import Removal
from ..lake.connections import connect
from ..lake.rewriting import count_rows
from ..lake.schemes import matching
from ..lake.snapshot import Snapshot, current_snapshot
from ..nightly.settings import FILE_NAME, read_settings
from .gate import pause_note
from .layout import Report, Table, listed, shortened

ROWS_SHOWN = 20

_COUNTED = {
    "records": "Copies of documents",
    "mentions": "Rows that only name a document",
    "label_cells": "Label cells",
    "manual_entries": "Manual entries",
    "decisions": "People's decisions",
    "judgements": "Filters' judgements",
    "predictions": "Predictions",
    "filter_results": "Rows of filters' lists",
    "rejects": "Rejects",
    "encoders": "Pre-trained encoders",
}


class Preview(NamedTuple):
    snapshot: int
    names: list[str]  # imports by their ids, since a file may change before the answer
    is_empty: bool  # all that was named has been forgotten before
    report: Report


class Forgotten(NamedTuple):
    unbuilt: list[str]  # the schemes that need a rebuild
    report: Report


def preview(root: Path, kind: Kind, names: Sequence[str]) -> Preview:
    """Takes no lock, so a night does not wait for a person's answer."""
    snapshot = current_snapshot(root)
    with connect(snapshot) as db:
        loss = find_loss(db, snapshot, find_target(db, snapshot, kind, names))
    conditions = removals(loss, snapshot)
    counts = [(label, count_rows(snapshot, table, conditions[table])) for table, label in _COUNTED.items()]
    counts += [
        ("Fine-tuned classifiers", len(loss.classifiers)),
        ("Reports and logs (all)", len(prose_files(snapshot))),
    ]
    blocks = [*_subject_blocks(loss), Table(("What goes", "Count"), [row for row in counts if row[1]])]
    report = Report(f"This removes from {root}, for good:", [*blocks, *_version_blocks(snapshot, loss)])
    return Preview(snapshot.number, list(map(str, loss.target.imports or names)), not any(loss.target), report)


def report_forgetting(root: Path, loss: Loss | None, removal: Removal) -> Forgotten:
    """Without a loss, there was only an interrupted run's work to finish."""
    snapshot = current_snapshot(root)
    if removal.left:
        raise LakeError(
            f"It is gone from the views, but {counted(len(removal.left), 'old file')} could not be removed: "
            f"{listed(removal.left, 3)}. Close what has the lake open, and run `bunrui tidy`."
        )
    with connect(snapshot) as db:
        paused = paused_versions(db, snapshot)
    blocks: list[str | Table] = [unbuilt_note(scheme) for scheme in sorted(snapshot.unbuilt)]
    blocks += [pause_note(*pause) for pause in paused.items()]
    if not loss:
        return Forgotten(sorted(snapshot.unbuilt), Report("That has been forgotten before.", blocks))
    blocks += [
        f'The filter {name} learns again at its next use. `bunrui filter train "{name}"` also renews its figures.'
        for name in sorted({*loss.classifiers, *loss.taught_filters})
        if name != loss.target.filter
    ]
    title = f"Forgotten. Removed {counted(removal.files, 'file')} of {removal.size / 1e6:,.1f} MB from the lake."
    return Forgotten(sorted(snapshot.unbuilt), Report(title, [*blocks, *_beyond_reach(root, loss)]))


def _subject_blocks(loss: Loss) -> Iterator[str | Table]:
    target, imports = loss.target, loss.lost_imports
    if target.scheme or target.filter:
        stays = "The documents stay" + (", with their codes." if target.scheme and not loss.own_scheme else ".")
        yield f"The scheme {target.scheme}. {stays}" if target.scheme else f"The filter {target.filter}. {stays}"
    if len(imports):
        yield from _first(("Import", "Read for", "Rows", "File"), imports["import_id", "purpose", "records", "path"])
    documents = loss.records.filter(pl.col("doc_id").is_in(loss.documents.implode()))
    if target.numbers:
        yield f"Every publication under the numbers {listed(target.numbers, ROWS_SHOWN)}."
    elif len(loss.records):
        gone, touched = documents["doc_id"].n_unique(), loss.records["doc_id"].n_unique()
        yield f"Of {counted(touched, 'document')}, other imports also brought {touched - gone:,}, which stay."
    if len(documents):
        # Under a home-made number, another title makes another document.
        own_title = pl.when(~pl.col("is_official")).then("title").alias("own_title")
        shown = documents.group_by("doc_id", own_title).agg(pl.col("source_id", "title").drop_nulls().last())
        yield from _first(("Document", "As spelled", "Title"), shown.drop("own_title").sort("doc_id", "title"))


def _first(headings: Sequence[str], rows: pl.DataFrame) -> Iterator[str | Table]:
    cells = [
        [shortened(cell, 120) if isinstance(cell, str) else cell for cell in row] for row in rows[:ROWS_SHOWN].rows()
    ]
    yield Table(headings, cells)
    if len(rows) > ROWS_SHOWN:
        yield f"And {len(rows) - ROWS_SHOWN:,} more."


def _version_blocks(snapshot: Snapshot, loss: Loss) -> Iterator[str]:
    for scheme, versions in loss.versions.group_by("scheme", maintain_order=True).agg("version").rows():
        told = f"Version{'s' * (len(versions) > 1)} {listed(list(map(str, versions)))} of {scheme}."
        is_live = scheme in snapshot.live and snapshot.live[scheme].version in versions
        needs_rebuild = is_live and scheme != loss.target.scheme
        yield f"{told} It cannot classify until it is rebuilt." if needs_rebuild else told


def _named_for_nights(root: Path) -> list[str]:
    try:
        return [name for inbox in read_settings(root).inbox for name in (*(inbox.schemes or ()), *inbox.filters)]
    except (BunruiError, OSError):  # there are no settings, or a night will say what is wrong with them
        return []


def _beyond_reach(root: Path, loss: Loss) -> Iterator[str | Table]:
    if (name := loss.target.scheme or loss.target.filter) and matching(name, _named_for_nights(root)):
        yield f"{FILE_NAME} still names {name}. Take it out, or nights will fail to find it."
    yield (
        "Your own files are never changed, in the inbox or elsewhere. Nor are result files, the outbox, "
        "a review page's storage in a browser, or backups."
    )
    files = [(path, "read") for path in loss.imports["path"].unique(maintain_order=True)]
    files += [(path, "written") for path in loss.result_files]
    if there := [file for file in files if Path(file[0]).exists()]:
        yield from _first(("Still holds some of it", "Was"), pl.DataFrame(there, orient="row"))
