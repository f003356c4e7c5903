"""The rows of the input files. The lake says what each gave. The files are read again for the cells that it omits."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...sql import model
from ..console import say
from ..digests import file_digest
from ..errors import UnreadableError
from ..ingest.archives import unpack
from ..ingest.columns import choices_spelled_as
from ..ingest.imports import Import
from ..ingest.results import is_marked
from ..ingest.sheets import HeaderFinder
from ..ingest.sources import Source, open_source, printable
from ..ingest.table import Reading, aliases_for
from ..lake.views import Database, fetch
from .tables import Table, tables_in
from .values import Value

_ROW_OF_A_TABLE = r", (line|lines \d+ to|row|item) \d+$"
_AT_TYPES = {"import_id": pl.Int32, "place": pl.String}
_AT = list(_AT_TYPES)
_FILES = """
    select import_id, path, name, sha256, coalesce(choices, [])
    from imports left join stored_column_choices using (import_id) where import_id in ?
"""


class _File(NamedTuple):
    import_id: int
    path: Path
    first_name: str  # under which it was imported. Its places start with that.
    sha256: str | None
    choices: list[str]


class OwnColumns:
    """The columns of any number of tables. Those with the same heading continue each other."""

    def __init__(self) -> None:
        self._positions: dict[tuple[str, int], int] = {}
        self.rows: list[dict[int, Value]] = []  # each row's filled cells, by position

    @property
    def headings(self) -> list[str]:
        return [heading for heading, _ in self._positions]

    def add(self, table: Table) -> Iterator[tuple[str, int | None]]:
        """Gives each row's place and, unless it is empty, its number in `rows`."""
        positions = self._positions_for(table)
        for place, cells in table.rows.items():
            filled = {position: cells[index] for index, position in positions if cells[index] is not None}
            yield place, len(self.rows) if filled else None
            self.rows.append(filled)

    def _positions_for(self, table: Table) -> list[tuple[int, int]]:
        """An earlier workbook's own results are left out, and so is a column with neither heading nor cells."""
        seen: Counter[str] = Counter()
        positions = []
        for index, heading in enumerate(map(str.strip, table.headings)):
            if not is_marked(heading) and (heading or any(row[index] is not None for row in table.rows.values())):
                seen[heading] += 1
                positions.append((index, self._positions.setdefault((heading, seen[heading]), len(self._positions))))
        return positions


def stored_rows(db: Database, import_ids: Sequence[int]) -> pl.DataFrame:
    return fetch(db, model("workbook/input_rows"), import_ids=list(import_ids))


def with_own_cells(db: Database, rows: pl.DataFrame, given: Sequence[Import], own: OwnColumns) -> pl.DataFrame:
    """Those stored rows, and all else in the given files, in the input's order. `own_row` is a number in `own.rows`."""
    files = _files(db, given, rows["import_id"].unique().sort().to_list())
    rows = rows.join(_faults(given), on=_AT, how="full", coalesce=True)
    in_tables = rows.filter(pl.col("place").str.contains(_ROW_OF_A_TABLE))
    places = dict(in_tables.group_by("import_id").agg("place").rows())
    lines = [
        (file.import_id, place, own_row)
        for file in files
        if file.import_id in places
        for table in _tables(file, set(places[file.import_id]))
        for place, own_row in own.add(table)
    ]
    is_given = pl.col("import_id").is_in([read.import_id for read in given])
    return (
        pl.DataFrame(lines, _AT_TYPES | {"own_row": pl.UInt32}, orient="row")
        .with_row_index("line")
        .join(rows, on=_AT, how="full", coalesce=True)
        .filter(pl.coalesce("doc_id", "fault").is_not_null() | (is_given & pl.col("own_row").is_not_null()))
        .join(_names(files), on="import_id")
        .sort("file", "line", "ordinal", "place", nulls_last=True)
        .with_columns(
            place=pl.col("name") + pl.col("place").str.strip_prefix(pl.col("first_name")),
            order=pl.when(is_given).then(is_given.cum_sum()),
        )
    )


def _faults(given: Sequence[Import]) -> pl.DataFrame:
    """What was wrong at each place, which may be only one of a row's cells."""
    rejects = [(read.import_id, *reject) for read in given for reject in read.rejects]
    faults = pl.DataFrame(rejects, _AT_TYPES | {"fault": pl.String}, orient="row")
    return faults.group_by(_AT).agg(pl.col("fault").unique(maintain_order=True).str.join("\n"))


def _files(db: Database, given: Sequence[Import], others: Sequence[int]) -> list[_File]:
    """A file that is given again may have moved. One that was unreadable before is not imported anew."""
    stored = {
        import_id: _File(import_id, Path(path), *rest)
        for import_id, path, *rest in db.execute(_FILES, [[*(read.import_id for read in given), *others]]).fetchall()
    }
    files: dict[int, _File] = {}
    for read in given:
        file = stored.get(read.import_id, _File(read.import_id, read.path, read.name, read.sha256, []))
        files.setdefault(read.import_id, file._replace(path=read.path))
    return [*files.values(), *(stored[import_id] for import_id in others if import_id not in files)]


def _names(files: Sequence[_File]) -> pl.DataFrame:
    """A folder is shown only where a file's name is not enough."""
    namesakes = Counter(file.path.name for file in files)
    names = [
        (file.import_id, file.first_name, printable(file.path if namesakes[file.path.name] > 1 else file.path.name))
        for file in files
    ]
    schema = {"import_id": pl.Int32, "first_name": pl.String, "name": pl.String}
    return pl.DataFrame(names, schema, orient="row").with_row_index("file")


def _tables(file: _File, places: set[str]) -> Iterator[Table]:
    """Those with any of these places, unlike a cover or a legend."""
    if file_digest(file.path) != file.sha256:
        say(f"{printable(file.path)} has changed or moved since it was read, so the workbook lacks its columns.")
        return
    choices = choices_spelled_as(file.choices)
    finder = HeaderFinder(aliases_for(Reading(choices)), choices)
    names = {re.sub(_ROW_OF_A_TABLE, "", place) for place in places}
    for source in unpack(open_source(file.path, file.first_name, say=lambda _: None)):
        with suppress(UnreadableError):  # which was reported when it was imported
            if isinstance(source, Source) and (source.name in names or source.is_workbook):
                yield from (table for table in tables_in(source, finder) if not places.isdisjoint(table.rows))
