"""Which scheme or filter a row is about, and which result it answers."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...sql import model
from ..errors import BunruiError, UnreadableError
from ..ingest.grades import Meanings
from ..ingest.sources import printable
from ..lake.schemes import matching, own_scheme_named, own_schemes, scheme_named
from ..lake.views import Database, fetch
from ..schemes import SCHEMES
from .sheets import DecisionSheet, Entry


class Subject(NamedTuple):
    scheme: str | None = None
    filter: str | None = None

    def __str__(self) -> str:
        return self.scheme or self.filter or ""


class Subjects:
    """Those of a lake. An export may add to them."""

    def __init__(self, db: Database, scheme: str | None, filter_name: str | None) -> None:
        """The names are those that the user gave, for rows that have none."""
        self._db = db
        self._schemes = [*own_schemes(db), *SCHEMES]
        self._filters = {row["filter"]: row for row in fetch(db, "from filters order by 1").rows(named=True)}
        self._named = cache(self._known)
        if scheme and filter_name:
            raise BunruiError("Give --scheme or --filter, not both.")
        if filter_name and not matching(filter_name, self._filters):
            raise BunruiError(f"There is no filter called {filter_name!r}. The filters: {_choices(self._filters)}.")
        self._given = Subject(scheme and scheme_named(db, scheme), filter_name)

    def meanings(self, filter_name: str) -> Meanings:
        row = self._filters.get(filter_name, {})
        return dict.fromkeys(row.get("relevant_grades", ()), True) | dict.fromkeys(row.get("noise_grades", ()), False)

    def completed(self, sheet: DecisionSheet, path: Path) -> list[Entry]:
        """With the subject and the run filled in where a row has no subject, as in a result with a column added."""
        stated = {_stated(entry) for entry in sheet.entries} - {Subject()}
        default: dict[str, str | None] = self._given._asdict()
        if len(stated) == 1:
            default = stated.pop()._asdict()
        elif not stated and (answered := self._answered(sheet.entries, path)):
            default = answered
        elif not stated and not any(self._given):
            raise UnreadableError("it does not say which scheme or filter it is about. Give --scheme or --filter")
        cells = {field: value for field, value in default.items() if value}
        return [entry if any(_stated(entry)) else entry._replace(cells=cells | entry.cells) for entry in sheet.entries]

    def of(self, entry: Entry, *, is_exported: bool) -> Subject:
        return self._named(_stated(entry), is_exported)

    def _known(self, stated: Subject, may_be_new: bool) -> Subject:
        if all(stated) or not any(stated):
            raise UnreadableError("the row must name one scheme or one filter")
        kind, choices = ("scheme", self._schemes) if stated.scheme else ("filter", self._filters)
        if not (name := matching(str(stated), choices)):
            if not may_be_new:
                raise UnreadableError(
                    f"the lake has no {kind} called {str(stated)[:60]!r}. It has: {_choices(choices)}"
                )
            name = own_scheme_named(stated.scheme, []) if stated.scheme else str(stated)
        return Subject(**{kind: name})

    def _answered(self, entries: list[Entry], path: Path) -> dict[str, str | None] | None:
        columns = {field: [entry.cells.get(field) for entry in entries] for field in ("doc_id", "category", "score")}
        listed = pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).cast({"score": pl.Float64}, strict=False)
        results = fetch(self._db.register("listed", listed), model("review/answered"), path=printable(path.resolve()))
        found = [
            row
            for row in results.rows(named=True)
            if not any(self._given) or Subject(row["scheme"], row["filter"]) == self._named(self._given, False)
        ]
        return found[0] if len(found) == 1 else None


def _stated(entry: Entry) -> Subject:
    return Subject(entry.cells.get("scheme"), entry.cells.get("filter"))


def _choices(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
