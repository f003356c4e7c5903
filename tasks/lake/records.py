"""Reading some documents' records straight from their files, which passes over the text of all the others."""

import polars as pl

from .snapshot import Snapshot
from .staging import schema


def records_of(snapshot: Snapshot, doc_ids: pl.Series) -> pl.DataFrame:
    if not (files := snapshot.paths("records")):
        return pl.DataFrame(schema=schema("records"))
    records = pl.scan_parquet(files, glob=False, hive_partitioning=False)
    return records.filter(pl.col("doc_id").is_in(doc_ids.implode())).collect()
