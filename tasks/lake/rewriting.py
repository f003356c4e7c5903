"""Published files never change, so rows are merged or removed by writing files that take their place."""

from collections.abc import Callable
from pathlib import Path

import polars as pl
import pyarrow as pa

from .damage import refuse_if_damaged
from .row_writer import ROWS_PER_GROUP
from .run import Run
from .snapshot import Files, Snapshot
from .tables import NUMBERED


def merge(run: Run, table: str, groups: list[list[str]]) -> None:
    """Each group of neighbouring files becomes one, with the same rows in the same order."""
    _rewrite(run, run.snapshot.files, table, groups)


def remove_rows(run: Run, table: str, condition: pl.Expr) -> None:
    """Also from the versions that are kept. Only files that have such rows are written again."""
    for files in run.snapshot.kept_file_lists():
        names = _having(run, files.get(table, []), condition)
        _rewrite(run, files, table, [[name] for name in names], lambda rows: rows.remove(condition))


def revise_rows(run: Run, table: str, condition: pl.Expr, change: pl.Expr) -> None:
    """`change` is a column's new value in the rows that meet the condition."""
    files, column = run.snapshot.files, change.meta.output_name()
    revised = pl.when(condition).then(change).otherwise(column)
    names = _having(run, files.get(table, []), condition)
    _rewrite(run, files, table, [[name] for name in names], lambda rows: rows.with_columns(revised))


def count_rows(snapshot: Snapshot, table: str, condition: pl.Expr) -> int:
    names = snapshot.files.get(table)
    return _scan(snapshot, names).filter(condition).select(pl.len()).collect().item() if names else 0


def _rewrite(
    run: Run,
    files: Files,
    table: str,
    groups: list[list[str]],
    edit: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
) -> None:
    renamed = {}
    for group in groups:
        if (rows := edit(_read(run, group))).is_empty():
            files[table] = [name for name in files[table] if name not in group]
            continue
        written = _replace(run, files, table, group, rows)
        renamed |= {Path(name).name: written.name for name in group}
    if table == "terms" and renamed:
        file = pl.col("terms_file")
        for name in _having(run, files["texts"], file.is_in(list(renamed))):
            _replace(run, files, "texts", [name], _read(run, [name]).with_columns(file.replace(renamed)))


def _having(run: Run, names: list[str], condition: pl.Expr) -> list[str]:
    return [name for name in names if _scan(run.snapshot, [name]).select(condition.any()).collect().item()]


def _scan(snapshot: Snapshot, names: list[str]) -> pl.LazyFrame:
    return pl.scan_parquet([snapshot.root / name for name in names], glob=False, hive_partitioning=False)


def _read(run: Run, names: list[str]) -> pl.DataFrame:
    refuse_if_damaged(run.snapshot, names)  # or the damage would get a new seal
    return _scan(run.snapshot, names).collect()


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
