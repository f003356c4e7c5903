"""Knowing what was forgotten when it comes again. The lake keeps only marks, which are digests."""

from collections.abc import Iterable, Iterator, Set
from functools import reduce
from operator import xor
from typing import Any

from ..digests import digest
from ..lake.views import Database
from .record import Reject, Row
from .spelling import compact

_NUMBERS = ("doc_id", "application_id", "first_publication", "grant_id")
_DIGESTS = ("title_digest", "abstract_digest", "technical_field_digest", "claims_digest")


def forgotten_marks(db: Database) -> tuple[int, ...]:
    query = "select distinct mark from stored_forgotten where kind = 'document' order by mark"
    return tuple(mark for (mark,) in db.execute(query).fetchall())


def number_mark(number: str) -> int:
    return digest("number", number)


def name_mark(kind: str, name: str) -> int:
    """Of a scheme or a filter."""
    return digest(kind, compact(name))


def marks_of(row: dict[str, Any]) -> Iterator[int]:
    """Its numbers and, under a home-made one, its text, unless that is only a title."""
    yield from (number_mark(number) for name in _NUMBERS if (number := row.get(name)))
    if not row.get("is_official") and (row.get("abstract_digest") or row.get("claims_digest")):
        yield reduce(xor, (row.get(name) or 0 for name in _DIGESTS))


def is_forgotten(row: Row, marks: Set[int]) -> bool:
    return bool(marks) and not marks.isdisjoint(marks_of(row))


def with_forgotten_told(items: Iterable[Row | Reject], marks: Set[int]) -> Iterator[tuple[Row | Reject, bool]]:
    """Each item, with whether it is of a forgotten document. The rejects of a row's cells come just before it."""
    waiting: list[Reject] = []
    for item in items:
        if isinstance(item, Reject):
            waiting.append(item)
            continue
        is_its_row = is_forgotten(item, marks)
        yield from ((reject, is_its_row and reject.place == item["place"]) for reject in waiting)
        waiting.clear()
        yield item, is_its_row
    yield from ((reject, False) for reject in waiting)
