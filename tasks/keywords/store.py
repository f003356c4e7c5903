"""Keeping the lake's stored analysis complete and current."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ...sql import model, over
from ..console import say
from ..lake.run import Run
from ..lake.staging import Staging
from ..lake.views import Database, count, define
from .analyser import Analyser, shared_analyser
from .configuration import Configuration
from .segments import TEXTS

PARTITION_CHARACTERS = 4_000_000
_ROWS_AT_ONCE = 250


def discard_stale_analysis(run: Run, configuration: Configuration) -> None:
    previous, run.snapshot.analyser = run.snapshot.analyser, configuration.fingerprint()
    if previous not in (None, run.snapshot.analyser):
        say("The stop words, the dictionary or the keyword rules have changed, so every text is analysed again.")
        for table in ("texts", "terms", "keywords"):
            run.snapshot.files.pop(table, None)


def find_pending(db: Database, batch: Sequence[int]) -> int:
    """Notes the texts that have not been analysed, and counts them. `batch` names imports about to be classified."""
    define_batch(db, batch)
    define(db, "pending", model("pending_texts"))
    return count(db, "pending")


def define_batch(db: Database, import_ids: Sequence[int]) -> None:
    """The view `batch_records` has the rows of these imports, and `batch` the documents that they alone make."""
    imports = "from unnest($ids::integer[]) with ordinality as given (import_id, position)"
    define(db, "batch_imports", imports, ids=list(dict.fromkeys(import_ids)))
    records = "select * replace (true as is_ingested) from stored_records semi join batch_imports using (import_id)"
    db.execute(f"create temp view batch_records as {records}")
    db.execute(f"create temp view batch as {over(model('views/documents'), stored_records='from batch_records')}")


def pending_partitions(db: Database, staging: Staging) -> Iterator[Path]:
    """Streams the texts that `find_pending` noted into files of about equal work, at least one for each core."""
    most_rows = count(db, "pending") / (os.cpu_count() or 1)
    held: list[pl.DataFrame] = []
    characters = 0
    for rows in db.sql(model("pending_text_fields")).to_arrow_reader(_ROWS_AT_ONCE):
        held.append(pl.DataFrame(rows).cast(TEXTS))
        characters += rows.nbytes // 3  # Japanese takes three bytes a character
        if characters >= PARTITION_CHARACTERS or sum(map(len, held)) >= most_rows:
            yield _set_aside(held, staging)
            held, characters = [], 0
    if held:
        yield _set_aside(held, staging)


def analyse_partition(partition: Path, configuration: Configuration, staging: Staging) -> list[Path]:
    analysis = shared_analyser(configuration).analyse(pl.read_ipc(partition.read_bytes()))
    terms, keywords = (staging.write_numbered(table, analysis[table]) for table in ("terms", "keywords"))
    texts = pl.DataFrame(analysis["texts"]).with_columns(terms_file=pl.lit(terms.name))
    return [terms, keywords, staging.write("texts", texts)]


def analyse_texts(texts: pl.DataFrame, analyser: Analyser) -> dict[str, pl.DataFrame]:
    """The rows that they would add to each table of the analysis, for use without storing."""
    return {table: pl.DataFrame(rows) for table, rows in analyser.analyse(texts).items()}


def _set_aside(texts: list[pl.DataFrame], staging: Staging) -> Path:
    path = staging.new_path("pending", ".arrow")
    pl.concat(texts).write_ipc(path)
    return path
