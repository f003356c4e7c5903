"""A snapshot as DuckDB views, and the ways to query them."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from ...sql import literal, model, over
from ..schemes import NONE_OF_THESE, SCHEMES, Scheme
from .snapshot import Snapshot
from .tables import TABLES

if TYPE_CHECKING:
    import polars as pl  # `query` and `status` start faster without it

Database = duckdb.DuckDBPyConnection

# Each may read those before it.
LABEL_MODELS = ("own_labels", "code_labels", "theme_labels", "imported_labels")
MODELS = ("held_imports", "documents", "schemes", "spellings", "latest_entries", "successions", "manuals")
MODELS += ("theme_ranges", "label_cells", "standing_cells", *LABEL_MODELS)
MODELS += ("keywords", "terms", "knowledge", "predictions", "rejects")
MODELS += ("publications", "speakers", "bare_numbers", "application_numbers", "filters", "judged_rows", "judgements")
MODELS += ("decided_rows", "decisions", "standing_decisions", "conflicts", "labels", "categories")
AS_STORED = ("accuracy", "filter_results", "filter_steps", "imports", "misses", "runs", "updates", "versions")
AS_STORED += ("refusals", "rollbacks")


def definitions(snapshot: Snapshot) -> list[str]:
    """The statements that define the macros and views. Their names are the same for every snapshot."""
    views = {
        f"stored_{name}": f"-- Grain: one row per {table.grain}.\n{stored(name, snapshot.paths(name))}"
        for name, table in TABLES.items()
    }
    views["office_schemes"] = _office_schemes()
    views |= {table: f"select * from stored_{table}" for table in AS_STORED}
    views |= {name: model(f"views/{name}").rstrip() for name in MODELS}
    if not snapshot.paths("decisions"):  # merely to plan the corrections would slow every query of the labels
        views["labels"] = "select * from imported_labels"
    if snapshot.paths("holds"):  # other lakes are spared the join
        views["documents"] = over(views["documents"], stored_records=model("gate/trusted_records"))
    macros = {
        "fi_order(code)": model("views/fi_order"),
        "category_key(name)": model("views/category_key"),
        "none_of_these()": literal(NONE_OF_THESE),
    }
    statements = [f"create or replace macro {call} as (\n{body});" for call, body in macros.items()]
    # Binding every view now would cost each connection a sixth of a second.
    statements += [f"create or replace view {name} with (defer_binding) as\n{query};" for name, query in views.items()]
    return statements


def define(db: Database, table: str, query: str, **parameters: object) -> None:
    """Keeps a query's result for as long as the connection lasts."""
    db.execute(f"create or replace temp table {table} as {query}", parameters)


def fetch(db: Database, query: str, **parameters: object) -> "pl.DataFrame":
    return db.sql(query, params=parameters).pl()


def count(db: Database, rows: str, **parameters: object) -> int:
    """The number of rows in what follows FROM."""
    return db.execute(f"select count(*) from {rows}", parameters).fetchall()[0][0]


def stored(table: str, paths: list[Path]) -> str:
    """A query for these files of a table, of which there may be none."""
    if not paths:
        nulls = ", ".join(f'null::{kind} as "{name}"' for name, kind in TABLES[table].columns.items())
        return f"select {nulls} where false"
    return scan(paths)


def scan(paths: list[Path]) -> str:
    """A query for the rows of these Parquet files."""
    # DuckDB would otherwise read [ and * in a folder's name as a pattern, and a=b as a column.
    names = ",\n".join("    " + literal(glob.escape(path.as_posix())) for path in paths)
    return f"select * from read_parquet([\n{names}\n], hive_partitioning = false)"


def _office_schemes() -> str:
    rows = (", ".join(literal(value) if value else "null" for value in scheme) for scheme in SCHEMES.values())
    values = ",\n".join(f"    ({row})" for row in rows)
    return f"select * from (values\n{values}\n) as schemes (scheme, {', '.join(Scheme._fields[1:])})"
