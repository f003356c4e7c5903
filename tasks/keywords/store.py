"""Keeping the lake's stored analysis complete and current."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...sql import model, over
from ..console import say
from ..lake.checkpoints import Checkpoints
from ..lake.run import Run
from ..lake.snapshot import Snapshot
from ..lake.tables import ANALYSIS, NUMBERED
from ..lake.views import Database, define
from .analyser import Analyser, shared_analyser
from .configuration import Configuration
from .excerpts import Excerpt


class Share(NamedTuple):
    """One task's texts."""

    finished: list[Path]  # the analysis of some or all, which an interrupted run left
    excerpts: list[Excerpt]  # the rest


def discard_stale_analysis(run: Run, configuration: Configuration) -> None:
    snapshot = run.snapshot
    previous, snapshot.analyser = snapshot.analyser, configuration.fingerprint()
    if previous not in (None, snapshot.analyser):
        reason = "The stop words, the dictionary or the keyword rules have changed"
    elif not (reason := next(_visibly_damaged(snapshot), None)):
        return
    say(f"{reason}, so every text is analysed again.")
    for table in ANALYSIS:
        snapshot.files.pop(table, None)


def _visibly_damaged(snapshot: Snapshot) -> Iterator[str]:
    for name in (name for table in ANALYSIS for name in snapshot.files.get(table, []) if name in snapshot.seals):
        if harm := snapshot.seals[name].harm_to(snapshot.root / name, by_size_alone=True):
            yield f"{name} is {harm}"


def define_batch(db: Database, import_ids: Sequence[int], *, is_merged: bool = False) -> None:
    """The view `batch_records` has the rows of these imports, and `batch` the documents that they alone make.

    A merged batch also has the lake's other copies of those documents, which `merged_copies` lists.
    """
    imports = "from unnest($ids::integer[]) with ordinality as given (import_id, position)"
    define(db, "batch_imports", imports, ids=list(dict.fromkeys(import_ids)))
    rows = "stored_records semi join batch_imports using (import_id)"
    if is_merged:
        define(db, "merged_copies", model("merged_copies"))
        rows = "stored_records semi join merged_copies using (import_id, ordinal)"
    records = f"select * replace (true as is_ingested) from {rows}"
    db.execute(f"create temp view batch_records as {records}")
    db.execute(f"create temp view batch as {over(model('views/documents'), stored_records='from batch_records')}")


def analyse_partition(share: Share, configuration: Configuration, checkpoints: Checkpoints) -> list[Path]:
    if not share.excerpts:
        return share.finished
    analysis = shared_analyser(configuration).analyse(pl.concat(map(Excerpt.read, share.excerpts), rechunk=True))
    staging = checkpoints.begin()
    terms, keywords = (staging.write_numbered(table, analysis[table]) for table in NUMBERED)
    texts = pl.DataFrame(analysis["texts"]).with_columns(terms_file=pl.lit(terms.name))
    staged = [terms, keywords, staging.write("texts", texts)]
    checkpoints.finish(staging, staged)
    return [*share.finished, *staged]


def analyse_texts(texts: pl.DataFrame, analyser: Analyser) -> dict[str, pl.DataFrame]:
    """The rows that they would add to each table of the analysis, for use without storing."""
    return {table: pl.DataFrame(rows) for table, rows in analyser.analyse(texts).items()}
