"""Where a run writes its files until it commits."""

import os
import uuid
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from .tables import ARRAYS, TABLES, WEIGHTS

STAGING = ".bunrui-staging"  # in the lake, with a folder for each run

_TYPES = {
    "varchar": pl.String(),
    "varchar[]": pl.List(pl.String),
    "boolean": pl.Boolean(),
    "utinyint": pl.UInt8(),
    "integer": pl.Int32(),
    "integer[]": pl.List(pl.Int32),
    "bigint": pl.Int64(),
    "float": pl.Float32(),
    "float[]": pl.List(pl.Float32),
    "double": pl.Float64(),
    "date": pl.Date(),
    "timestamp": pl.Datetime("us"),
}


def schema(table: str) -> pl.Schema:
    return pl.Schema({name: _TYPES[kind] for name, kind in TABLES[table].columns.items()})


def frame(table: str, rows: Sequence[dict[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(batch(table, rows))


def batch(table: str, rows: Sequence[dict[str, Any]]) -> pa.RecordBatch:
    # Arrow converts Python lists several times faster than Polars does.
    return pa.RecordBatch.from_struct_array(pa.array(rows, _row_type(table)))


@cache
def _row_type(table: str) -> pa.StructType:
    return pa.struct(pl.DataFrame(schema=schema(table)).to_arrow().schema)


class Staging(NamedTuple):
    """Parallel tasks write here, and hand the paths back to the run."""

    folder: Path

    def new_path(self, group: str, suffix: str) -> Path:
        (self.folder / group).mkdir(exist_ok=True)
        return self.folder / group / f"{self.folder.name}-{uuid.uuid4().hex[:8]}{suffix}"

    def write(self, table: str, rows: pl.DataFrame, rows_per_group: int | None = None) -> Path:
        rows = rows.select(pl.col(name).cast(kind) for name, kind in schema(table).items())
        write = partial(rows.write_parquet, compression="zstd", compression_level=1, row_group_size=rows_per_group)
        return write_to_disk(self.new_path(table, ".parquet"), write)

    def write_numbered(self, table: str, rows: pa.Table) -> Path:
        """For rows whose strings are dictionary arrays. They go to disk as one row group, without being spelled out."""
        import pyarrow.parquet as pq  # `suggest` starts faster without it

        options = {"row_group_size": max(len(rows), 1), "dictionary_pagesize_limit": 1 << 30, "store_schema": False}
        write = partial(pq.write_table, rows, compression="zstd", write_statistics=["text_id"], **options)
        return write_to_disk(self.new_path(table, ".parquet"), write)

    def write_array(self, name: str, array: np.ndarray) -> Path:
        return write_to_disk(self.new_path(ARRAYS, f".{name}.npy"), partial(np.save, arr=array, allow_pickle=False))

    def write_weights(self, safetensors: bytes) -> Path:
        return write_to_disk(self.new_path(WEIGHTS, ".safetensors"), lambda file: file.write(safetensors))


def write_to_disk(path: Path, write: Callable[[BinaryIO], object]) -> Path:
    with path.open("wb") as file:
        write(file)
        file.flush()
        os.fsync(file.fileno())
    return path
