"""Plots as an `--out` file: a page, or their points as a table."""

from functools import partial
from pathlib import Path

import polars as pl

from ..lake.run import Run
from ..report.files import write_csv, write_file
from ..report.language import Language
from ..report.layout import Report
from .plot import Plots


def write_plots(plots: Plots, out: Path, language: Language, run: Run, report: Report) -> None:
    """Tells `report` where they went."""
    table, suffix = plots.table(), out.suffix.lower()
    if suffix == ".html":
        from .page import write_page  # nothing else needs Matplotlib

        write = partial(write_page, plots, language)
    else:
        write = partial(
            {".csv": write_csv, ".xlsx": _write_xlsx, ".parquet": pl.DataFrame.write_parquet}[suffix], table
        )
    report.blocks.append(f"{'Plots' if suffix == '.html' else 'Figures'}: {write_file(write, out, table.columns, run)}")


def _write_xlsx(table: pl.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

    with Workbook(path) as workbook:
        sheet = workbook.add_worksheet("figures")
        sheet.add_write_handler(str, Worksheet.write_string)  # never a formula or a link
        table.write_excel(workbook, sheet, autofit=True, freeze_panes=(1, 0))
