"""Rows that come one at a time, written as staged files in bounded memory."""

from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import polars as pl
import pyarrow as pa

from .staging import Staging, batch

ROWS_PER_FILE = 10_000
ROWS_PER_GROUP = 2_500  # so that part of a file can be read alone
_ROWS_AT_ONCE = 250  # few enough to be still in the processor's cache when they are converted


class RowWriter:
    """Making rows keeps Python busy, so another thread compresses and writes them meanwhile."""

    def __init__(self, staging: Staging) -> None:
        self._staging = staging
        self._rows: dict[str, list[dict[str, object]]] = defaultdict(list)
        self._batches: dict[str, list[pa.RecordBatch]] = defaultdict(list)
        self._thread = ThreadPoolExecutor(1)
        self._files: list[Future[Path]] = []

    def append(self, table: str, row: dict[str, object]) -> None:
        rows = self._rows[table]
        rows.append(row)
        if len(rows) == _ROWS_AT_ONCE:
            self._convert(table)
            if len(self._batches[table]) * _ROWS_AT_ONCE >= ROWS_PER_FILE:
                self._hand_over(table)

    def finish(self) -> list[Path]:
        for table in list(self._rows):
            self._convert(table)
        for table in list(self._batches):
            self._hand_over(table)
        self._thread.shutdown()
        return [file.result() for file in self._files]

    def _convert(self, table: str) -> None:
        self._batches[table].append(batch(table, self._rows.pop(table)))

    def _hand_over(self, table: str) -> None:
        wait(self._files[-1:])  # or rows would pile up before a slow disk
        self._files.append(self._thread.submit(self._write, table, self._batches.pop(table)))

    def _write(self, table: str, batches: list[pa.RecordBatch]) -> Path:
        return self._staging.write(table, pl.DataFrame(pa.Table.from_batches(batches)), ROWS_PER_GROUP)
