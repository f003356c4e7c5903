"""All of a lake's decisions, as a table that gives the same state wherever it is imported."""

from functools import partial
from pathlib import Path

import polars as pl

from ..errors import BunruiError
from ..lake.run import Run
from ..lake.views import fetch
from ..report.files import check_destination, write_csv, write_file
from ..report.language import Language
from .columns import SEPARATOR, Field, heading, word

_ALL = "from decisions order by scheme, filter, application, turn"
_FORMATS = (".xlsx", ".csv")
_WIDTH = 20


def check_export(out: Path | None) -> None:
    if out and out.suffix.lower() not in _FORMATS:
        raise BunruiError(f"Decisions are exported as {' or '.join(_FORMATS)}, which {out.name} is not.")
    check_destination(out)


def export_decisions(run: Run, out: Path, language: Language) -> tuple[Path, int]:
    """Where they went, and how many. Superseded ones go too, so that conflicts and the history are kept."""
    with run.connect() as db:
        table = decisions_table(fetch(db, _ALL), language)
    write = write_csv if out.suffix.lower() == ".csv" else partial(_write_xlsx, heading("decision", language))
    return write_file(partial(write, table), out, table.columns, run), len(table)


def decisions_table(decisions: pl.DataFrame, language: Language) -> pl.DataFrame:
    categories, relevant = pl.col("categories"), pl.col("relevant")
    decision = (
        pl.when("is_withdrawn")
        .then(pl.lit(word("withdraw", language)))
        .when(relevant)
        .then(pl.lit(word("relevant", language)))
        .when(~relevant)
        .then(pl.lit(word("noise", language)))
        .when("is_accepted")
        .then(pl.lit(word("accept", language)))
        .when(categories.list.len() == 0)
        .then(pl.lit(word("none", language)))
        .otherwise(categories.list.join(SEPARATOR))
    )
    named = pl.concat_list(categories.fill_null([]), "rejected")
    columns: dict[Field, pl.Expr] = {
        **{field: pl.col(field) for field in ("scheme", "filter", "source_id", "doc_id")},
        "decision": decision,
        "rejected": pl.col("rejected").list.join(SEPARATOR),
        "proposed": pl.when("is_accepted").then(categories.list.join(SEPARATOR)),
        **{field: pl.col(field) for field in ("note", "reviewer")},
        "decided": pl.col("decided").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ"),
        **{field: pl.col(field) for field in ("run_id", "file")},
        "introduced": named.list.eval(word("new", language) + pl.element()).list.join("\n"),
    }
    return decisions.select(cells.replace("", None).alias(heading(field, language)) for field, cells in columns.items())


def _write_xlsx(name: str, table: pl.DataFrame, path: Path) -> None:
    """Every column is text, so that Excel leaves a code that is typed into it alone."""
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True}) as workbook:
        sheet, text = workbook.add_worksheet(name), workbook.add_format({"num_format": "@"})
        if len(table) >= sheet.xls_rowmax:
            raise BunruiError(f"{len(table):,} decisions do not fit a worksheet. Export them as .csv.")
        sheet.set_column(0, table.width - 1, _WIDTH, text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        sheet.write_row(0, 0, table.columns, workbook.add_format({"bold": True}))
        for number, row in enumerate(table.iter_rows(), 1):
            for column, cell in enumerate(row):
                if cell is not None:
                    sheet.write_string(number, column, cell, text)
