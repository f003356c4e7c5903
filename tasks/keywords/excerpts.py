"""Where texts are stored, so that each task can read its own."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ..cores import CORES
from .segments import TEXTS

PARTITION_BYTES = 16 << 20
_LEAST_BYTES_PER_ROW = 1_000  # Parquet stores a repeated field once, so a row may be far larger than it seems


class Excerpt(NamedTuple):
    """Some rows of a Parquet file that has texts."""

    path: Path
    positions: np.ndarray  # ascending
    text_ids: np.ndarray

    def read(self) -> pl.DataFrame:
        first, last = int(self.positions[0]), int(self.positions[-1])
        fields = pl.selectors.by_name(TEXTS.names(), require_all=False)
        rows = pl.scan_parquet(self.path, glob=False).slice(first, last - first + 1).select(fields).collect()
        texts = rows[self.positions - first].with_columns(text_id=self.text_ids)
        return texts.match_to_schema(TEXTS, missing_columns="insert")


def shared_out(excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    """Into partitions of equal work, as many for each core."""
    sizes = np.repeat([_bytes_per_row(part.path) for part in excerpts], [len(part.positions) for part in excerpts])
    wanted = math.ceil(sizes.sum() / PARTITION_BYTES / CORES) * CORES
    numbers = (sizes.cumsum() - sizes) * wanted // sizes.sum()
    partitions: dict[int, list[Excerpt]] = {}
    for path, positions, text_ids in excerpts:
        own, numbers = np.split(numbers, [len(positions)])
        for number in np.unique(own):
            partitions.setdefault(number, []).append(Excerpt(path, positions[own == number], text_ids[own == number]))
    return list(partitions.values())


def _bytes_per_row(path: Path) -> int:
    import pyarrow.parquet as pq  # `suggest` starts faster without it

    metadata = pq.read_metadata(path)
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    return max(size // metadata.num_rows, _LEAST_BYTES_PER_ROW)
