"""The user's own SQL, over the lake's views."""

import csv
import json
import sys
from pathlib import Path

import duckdb

from ..errors import BunruiError
from ..lake.connections import connect
from ..lake.snapshot import current_snapshot, lake_root
from .formulas import escaped
from .layout import Table

Answer = duckdb.DuckDBPyRelation


def print_answer(sql: str, form: str = "table", lake: Path | None = None) -> None:
    """CSV and JSON are streamed."""
    if not sql.strip():
        raise BunruiError('The query is empty. Try: bunrui query "show tables"')
    with connect(current_snapshot(lake_root(lake))) as db:
        try:
            if (answer := db.sql(sql)) is not None:
                {"table": _print_table, "csv": _print_csv, "json": _print_json}[form](answer)
        except duckdb.Error as error:
            raise BunruiError(str(error)) from error


def _print_table(answer: Answer) -> None:
    if answer.columns == ["explain_key", "explain_value"]:
        print(*(plan for _, plan in answer.fetchall()), sep="\n")
    else:
        print(*Table(answer.columns, _as_text(answer).fetchall()).lines(), sep="\n")


def _print_csv(answer: Answer) -> None:
    text_columns = [column for column, kind in enumerate(answer.types) if kind.id in ("varchar", "enum")]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(escaped, answer.columns))  # PIVOT makes headings of values
    for row in map(list, _as_text(answer).iter_rows()):
        for column in text_columns:
            row[column] = row[column] and escaped(row[column])
        writer.writerow(row)


def _print_json(answer: Answer) -> None:
    print("[", end="")
    for number, (row,) in enumerate(answer.set_alias("whole_row").select("to_json(whole_row)").iter_rows()):
        if "NaN" in row or "Infinity" in row:  # which JSON does not have
            row = json.dumps(json.loads(row, parse_constant=lambda _: None), ensure_ascii=False)
        print("," if number else "", row, sep="\n", end="")
    print("\n]")


def _as_text(answer: Answer) -> Answer:
    return answer.select("columns(*)::varchar")
