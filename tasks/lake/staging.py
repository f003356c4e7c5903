"""Where a run writes its files until it commits."""

import os
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pyarrow as pa

from .tables import TABLES

_TYPES = {
    "varchar": pl.String(),
    "varchar[]": pl.List(pl.String),
    "boolean": pl.Boolean(),
    "utinyint": pl.UInt8(),
    "integer": pl.Int32(),
    "bigint": pl.Int64(),
    "float": pl.Float32(),
    "double": pl.Float64(),
    "date": pl.Date(),
    "timestamp": pl.Datetime("us"),
}


def schema(table: str) -> pl.Schema:
    return pl.Schema({name: _TYPES[kind] for name, kind in TABLES[table].columns.items()})


def frame(table: str, rows: Sequence[Mapping[str, object]]) -> pl.DataFrame:
    # Arrow converts Python lists several times faster than Polars does.
    return pl.DataFrame(pa.Table.from_pylist(rows, pl.DataFrame(schema=schema(table)).to_arrow().schema))


class Staging(NamedTuple):
    """Parallel tasks write here, and hand the paths back to the run."""

    folder: Path

    def new_path(self, group: str, suffix: str) -> Path:
        (self.folder / group).mkdir(exist_ok=True)
        return self.folder / group / f"{self.folder.name}-{uuid.uuid4().hex[:8]}{suffix}"

    def write(self, table: str, rows: pl.DataFrame) -> Path:
        path = self.new_path(table, ".parquet")
        rows = rows.select(pl.col(name).cast(kind) for name, kind in schema(table).items())
        with path.open("wb") as file:
            rows.write_parquet(file, compression="zstd", compression_level=1)
            file.flush()
            os.fsync(file.fileno())
        return path
