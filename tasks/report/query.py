"""The user's own SQL, over the lake's views."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb

from ..errors import BunruiError
from ..lake.snapshot import current_snapshot, lake_root
from ..lake.views import connect
from .formulas import FORMULA_START
from .layout import Table

_ROWS_AT_ONCE = 10_000


def query(sql: str, form: str = "table", lake: Path | None = None) -> Iterator[str]:
    """The answer as pieces of text. CSV and JSON are streamed."""
    with connect(current_snapshot(lake_root(lake))) as db:
        try:
            answer = db.sql(sql)
            if answer is not None:
                yield from {"table": _table, "csv": _csv, "json": _json}[form](answer)
        except duckdb.Error as error:
            raise BunruiError(str(error)) from error


def _table(answer: duckdb.DuckDBPyRelation) -> Iterator[str]:
    return (f"{line}\n" for line in Table(answer.columns, _as_text(answer).fetchall()).lines())


def _csv(answer: duckdb.DuckDBPyRelation) -> Iterator[str]:
    formula = re.compile(FORMULA_START)
    is_text = [kind.id in ("varchar", "enum") for kind in answer.types]
    yield _csv_lines([answer.columns])
    text = _as_text(answer)
    while rows := text.fetchmany(_ROWS_AT_ONCE):
        pairs = (zip(row, is_text, strict=True) for row in rows)
        yield _csv_lines([[f"'{c}" if guard and c and formula.match(c) else c for c, guard in row] for row in pairs])


def _csv_lines(rows: list[list[str]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(rows)
    return lines.getvalue()


def _json(answer: duckdb.DuckDBPyRelation) -> Iterator[str]:
    objects = answer.set_alias("bunrui_row").select("to_json(bunrui_row)")
    separator = "\n"
    yield "["
    while rows := objects.fetchmany(_ROWS_AT_ONCE):
        yield separator + ",\n".join(row for (row,) in rows)
        separator = ",\n"
    yield "\n]\n"


def _as_text(answer: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    return answer.select("columns(*)::varchar")
