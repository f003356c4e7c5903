"""Published files never change, so rows are merged or removed by writing files that take their place."""

from pathlib import Path

import polars as pl
import pyarrow as pa

from .damage import refuse_if_damaged
from .row_writer import ROWS_PER_GROUP
from .run import Run
from .snapshot import Files
from .tables import NUMBERED


def merge(run: Run, table: str, groups: list[list[str]]) -> None:
    """Each group of neighbouring files becomes one, with the same rows in the same order."""
    _rewrite(run, run.snapshot.files, table, groups)


def remove_rows(run: Run, table: str, condition: pl.Expr) -> None:
    """Also from the versions that are kept. Only files that have such rows are written again."""
    for files in run.snapshot.kept_file_lists():
        names = _having(run, files.get(table, []), condition)
        _rewrite(run, files, table, [[name] for name in names], without=condition)


def _rewrite(run: Run, files: Files, table: str, groups: list[list[str]], without: pl.Expr | None = None) -> None:
    renamed = {}
    for group in groups:
        rows = _read(run, group)
        written = _replace(run, files, table, group, rows if without is None else rows.remove(without))
        renamed |= {Path(name).name: written.name for name in group}
    if table == "terms" and renamed:
        file = pl.col("terms_file")
        for name in _having(run, files["texts"], file.is_in(list(renamed))):
            _replace(run, files, "texts", [name], _read(run, [name]).with_columns(file.replace(renamed)))


def _having(run: Run, names: list[str], condition: pl.Expr) -> list[str]:
    return [name for name in names if _scan(run, [name]).select(condition.any()).collect().item()]


def _scan(run: Run, names: list[str]) -> pl.LazyFrame:
    return pl.scan_parquet([run.snapshot.root / name for name in names], glob=False, hive_partitioning=False)


def _read(run: Run, names: list[str]) -> pl.DataFrame:
    refuse_if_damaged(run.snapshot, names)  # or the damage would get a new seal
    return _scan(run, names).collect()


def _replace(run: Run, files: Files, table: str, group: list[str], rows: pl.DataFrame) -> Path:
    if table in NUMBERED:
        path = run.staging.write_numbered(table, _numbered(rows))
    else:
        path = run.staging.write(table, rows, ROWS_PER_GROUP if table == "records" else None)
    first = files[table].index(group[0])
    files[table][first : first + len(group)] = [run.name_of(path)]
    return path


def _numbered(rows: pl.DataFrame) -> pa.Table:
    """Each dictionary is made anew, so that it has no term that only removed rows had."""
    arrays = {column.name: column.rechunk().to_arrow() for column in rows}
    return pa.table({n: a.dictionary_encode() if rows.schema[n] == pl.String else a for n, a in arrays.items()})
