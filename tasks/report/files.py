"""Result files. The suffix picks the format."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count as numbers_from
from pathlib import Path

import polars as pl

from ...sql import model
from ..console import say
from ..digests import file_digest
from ..errors import BunruiError, UnreadableError
from ..ingest.judgements import holds_judgements
from ..ingest.results import RESULT_COLUMNS
from ..ingest.sheets import Cells, read_sheets
from ..ingest.sources import open_source, printable
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import count, fetch
from .formulas import FORMULA_START
from .result import Result

EXCEL_ROWS = 1_048_576
_IS_OPEN = "is open in another program"


def as_csv(rows: pl.DataFrame) -> str:
    return _without_formulas(rows).collect().write_csv()


def write_csv(rows: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        _without_formulas(rows).sink_csv(file, include_bom=True)  # Excel needs the BOM


def _without_formulas(rows: pl.DataFrame) -> pl.LazyFrame:
    text = pl.col(pl.String)
    return rows.lazy().with_columns(
        pl.when(text.str.contains(FORMULA_START)).then("'" + text).otherwise(text).name.keep()
    )


def _write_xlsx(result: Result, path: Path) -> None:
    from xlsxwriter import Workbook

    rows = result.rows
    if len(rows) >= EXCEL_ROWS:
        raise BunruiError(f"{len(rows):,} rows do not fit a worksheet. Lower --top, or write .csv or .parquet.")
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(path, options) as workbook:
        sheet = workbook.add_worksheet("results")
        for column, (name, kind) in enumerate(rows.schema.items()):
            is_prose = name in (
                "category_title",
                "keywords",
                "keywords_against",
                "passage",
                "similar",
                "title",
                "abstract",
            )
            sheet.set_column(column, column, 40 if is_prose else 18 if kind == pl.String else 9)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), rows.width - 1)
        sheet.write_row(0, 0, rows.columns, workbook.add_format({"bold": True}))
        # `write` would take {=…} for a formula, whatever the options say.
        by_kind = {pl.String: sheet.write_string, pl.Boolean: sheet.write_boolean}
        writers = [by_kind.get(type(kind), sheet.write_number) for kind in rows.dtypes]
        for number, row in enumerate(rows.iter_rows(), 1):
            for column, cell in enumerate(row):
                if cell is not None:
                    writers[column](number, column, cell)


def _write_parquet(result: Result, path: Path) -> None:
    result.rows.write_parquet(path)


FORMATS: dict[str, Callable[[Result, Path], None]] = {
    ".csv": lambda result, path: write_csv(result.rows, path),
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
}


def check_destination(out: Path | None) -> None:
    """Fails before the work rather than after it."""
    if out is None:
        return
    if out.suffix.lower() not in FORMATS:
        raise BunruiError(f"--out must end in one of {', '.join(FORMATS)}, which {out.name} does not.")
    if out.expanduser().is_dir():
        raise BunruiError(f"{out} is a folder. Give --out the name of a file.")
    out.expanduser().parent.mkdir(parents=True, exist_ok=True)


def write_results(result: Result, out: Path) -> Path:
    return write_file(partial(FORMATS[out.suffix.lower()], result), out, result.rows.columns, result.run)


def write_file(write: Callable[[Path], object], out: Path, columns: list[str], run: Run) -> Path:
    """Returns where it went, which is beside `out` if that must not be replaced."""
    out = out.expanduser().resolve()
    draft = out.with_name(f".{run.id}{out.suffix}")
    try:
        write(draft)
        written = _put_in_place(draft, out, _reason_to_keep(out, columns, run))
    finally:
        draft.unlink(missing_ok=True)
    export = {"run_id": run.id, "path": printable(written), "sha256": file_digest(written)}
    run.write("exports", frame("exports", [export]))
    return written


def _put_in_place(draft: Path, out: Path, reason_to_keep: str | None) -> Path:
    if not reason_to_keep:
        with suppress(PermissionError):  # how Windows refuses a file that is open
            return draft.replace(out)
    beside = next(path for n in numbers_from(2) if not (path := out.with_stem(f"{out.stem}-{n}")).exists())
    say(f"{out.name} {reason_to_keep or _IS_OPEN}, so the results are in {beside.name}.")
    return draft.rename(beside)


def _reason_to_keep(path: Path, columns: list[str], run: Run) -> str | None:
    if not path.exists():
        return None
    # Excel and LibreOffice mark an open file with one beside it.
    if any(path.with_name(mark).exists() for mark in (f"~${path.name}", f".~lock.{path.name}#")):
        return _IS_OPEN
    file = {"path": printable(path), "sha256": file_digest(path)}
    with run.connect() as db:
        if count(db, "stored_exports where sha256 = $sha256", sha256=file["sha256"]):
            return None
        is_input = count(db, "imports where sha256 = $sha256", sha256=file["sha256"])
        is_handed_back = is_input and count(db, f"({model('filter/handed_back')})", **file)
        was_written_here = count(db, "stored_exports where path = $path", path=file["path"])
        our_notes = {None, *fetch(db, "select distinct note from filter_results")["note"]}
    if is_input and not is_handed_back:
        return "is one of the lake's input files"
    with suppress(UnreadableError):
        for sheet in read_sheets(open_source(path), {name: (name,) for name in columns}):
            has_more_columns = any(name not in (*columns, *RESULT_COLUMNS) for name in sheet.headings)
            notes = (row.values.get("note") for row in sheet.rows if isinstance(row, Cells))
            if has_more_columns or (not our_notes.issuperset(notes) if is_handed_back else was_written_here):
                return "has been edited"
    return None if is_handed_back or not holds_judgements(path) else "holds judgements that have not been imported"
