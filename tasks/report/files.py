"""Result files. The suffix picks the format."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count as numbers_from
from pathlib import Path

import polars as pl

from ..console import say
from ..digests import file_digest
from ..errors import BunruiError
from ..ingest.imports import Import
from ..ingest.sources import printable
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import count
from .formulas import FORMULA_START
from .keeping import IS_OPEN, reason_to_keep
from .result import Result

PAGE_DOCUMENTS = 50_000

_GIVEN = """(
    select doc_id from stored_records where import_id in $ids
    union select doc_id from stored_mentions where import_id in $ids
)"""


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
    from ..workbook.writer import write_workbook

    write_workbook(result, path)


def _write_parquet(result: Result, path: Path) -> None:
    result.rows.write_parquet(path)


def _write_html(result: Result, path: Path) -> None:
    from ..page.review import write_page

    write_page(result, path)


FORMATS: dict[str, Callable[[Result, Path], None]] = {
    ".csv": lambda result, path: write_csv(result.rows, path),
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
    ".html": _write_html,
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


def check_room(out: Path | None, documents: int) -> None:
    if _is_a_page(out) and documents > PAGE_DOCUMENTS:
        raise BunruiError(
            f"A review page holds up to {PAGE_DOCUMENTS:,} documents, and these are {documents:,}. "
            "Give the files in parts, or write .xlsx, .csv or .parquet."
        )


def check_room_for_files(out: Path | None, run: Run, imports: Sequence[Import]) -> None:
    """Before their documents are analysed."""
    if _is_a_page(out):
        with run.connect() as db:
            check_room(out, count(db, _GIVEN, ids=[read.import_id for read in imports]))


def _is_a_page(out: Path | None) -> bool:
    return out is not None and out.suffix.lower() == ".html"


def write_results(result: Result, out: Path) -> Path:
    return write_file(partial(FORMATS[out.suffix.lower()], result), out, result.rows.columns, result.run)


def write_file(write: Callable[[Path], object], out: Path, columns: list[str], run: Run) -> Path:
    """Returns where it went, which is beside `out` if that must not be replaced."""
    out = out.expanduser().resolve()
    draft = out.with_name(f".{run.id}{out.suffix}")
    try:
        write(draft)
        with run.connect() as db:
            written = _put_in_place(draft, out, reason_to_keep(out, columns, db))
    finally:
        draft.unlink(missing_ok=True)
    export = {"run_id": run.id, "path": printable(written), "sha256": file_digest(written)}
    run.write("exports", frame("exports", [export]))
    return written


def _put_in_place(draft: Path, out: Path, reason: str | None) -> Path:
    if not reason:
        with suppress(PermissionError):  # how Windows refuses a file that is open
            return draft.replace(out)
    beside = next(path for n in numbers_from(2) if not (path := out.with_stem(f"{out.stem}-{n}")).exists())
    say(f"{out.name} {reason or IS_OPEN}, so the results are in {beside.name}.")
    return draft.rename(beside)
