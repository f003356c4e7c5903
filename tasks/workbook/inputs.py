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
_FILES = """
    select import_id, position, path, name, sha256, coalesce(choices, [])
    from unnest(?::integer[]) with ordinality as wanted (import_id, position)
    join imports using (import_id) left join stored_column_choices using (import_id)
"""


class _File(NamedTuple):
    position: int
    path: Path
    name: str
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
    """Those stored rows and the given tables' other rows, in the input's order. `own_row` is a number in `own.rows`."""
    files = _files(db, given, rows["import_id"].unique().sort().to_list())
    in_tables = rows.filter(pl.col("place").str.contains(_ROW_OF_A_TABLE)).group_by("import_id").agg("place")
    lines = [
        (import_id, place, own_row)
        for import_id, places in sorted(in_tables.rows(), key=lambda group: files[group[0]].position)
        for table in _tables(files[import_id], set(places))
        for place, own_row in own.add(table)
    ]

    def of_its_file(field: str) -> pl.Expr:
        values = {import_id: getattr(file, field) for import_id, file in files.items()}
        return pl.col("import_id").replace_strict(values, return_dtype=pl.UInt32 if field == "position" else pl.String)

    is_given = pl.col("import_id").is_in([read.import_id for read in given])
    return (
        pl.DataFrame(lines, {"import_id": pl.Int32, "place": pl.String, "own_row": pl.UInt32}, orient="row")
        .with_row_index("line")
        .join(rows, on=("import_id", "place"), how="full", coalesce=True)
        .filter(
            pl.col("doc_id").is_not_null()
            | pl.col("fault").is_not_null()
            | (is_given & pl.col("own_row").is_not_null())
        )
        .sort(of_its_file("position"), "line", "ordinal", "place", nulls_last=True)
        .with_columns(place=of_its_file("name") + pl.col("place").str.strip_prefix(of_its_file("first_name")))
        .with_columns(order=pl.when(is_given).then(is_given.cum_sum()))
    )


def _files(db: Database, given: Sequence[Import], others: Sequence[int]) -> dict[int, _File]:
    """A file that is given again may have moved. Its folder is shown only where its name is not enough."""
    import_ids = list(dict.fromkeys([*(read.import_id for read in given), *others]))
    stored = db.execute(_FILES, [import_ids]).fetchall()
    paths = {import_id: Path(path) for import_id, _, path, *_ in stored}
    paths |= {read.import_id: read.path for read in reversed(given)}
    namesakes = Counter(path.name for path in paths.values())
    names = {import_id: printable(path if namesakes[path.name] > 1 else path.name) for import_id, path in paths.items()}
    return {
        import_id: _File(position, paths[import_id], names[import_id], *as_imported)
        for import_id, position, _, *as_imported in stored
    }


def _tables(file: _File, places: set[str]) -> Iterator[Table]:
    """Those with any of these places, unlike a cover or a legend."""
    if file_digest(file.path) != file.sha256:
        say(f"{file.name} has changed or moved since it was read, so the workbook lacks its columns.")
        return
    choices = choices_spelled_as(file.choices)
    finder = HeaderFinder(aliases_for(Reading(choices)), choices)
    names = {re.sub(_ROW_OF_A_TABLE, "", place) for place in places}
    for source in unpack(open_source(file.path, file.first_name, say=lambda _: None)):
        with suppress(UnreadableError):  # which was reported when it was imported
            if isinstance(source, Source) and (source.name in names or source.is_workbook):
                yield from (table for table in tables_in(source, finder) if not places.isdisjoint(table.rows))
