"""Which documents the rows of a table mean."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ...sql import model
from ..errors import UnreadableError
from ..ingest.numbers import is_counter, is_official, named_application, publication_id
from ..lake.views import Database
from .sheets import Entry


class Document(NamedTuple):
    doc_id: str | None
    application: str
    title: str | None  # of one with a home-made number
    is_in_lake: bool
    is_replaced: bool

    def check(self, entry: Entry, *, is_exported: bool) -> None:
        """A decision on an official number can wait for its document."""
        number = entry.cells.get("doc_id") or entry.cells.get("source_id")
        if not number:
            raise UnreadableError("the row does not say which document it is about")
        if self.is_replaced and not is_exported:
            raise UnreadableError(f"in the lake, the number {number[:60]!r} stands for a document with another title")
        if not (self.is_in_lake or is_exported or is_official(number) or named_application(number)):
            raise UnreadableError(f"the lake has no document {number[:60]!r}. Excel may have changed the number")


def documents_meant(db: Database, entries: Sequence[Entry]) -> list[Document]:
    if not entries:
        return []
    columns = {"doc_id": pl.String, "spelling": pl.String, "run_id": pl.String}
    named = pl.DataFrame([(*_numbers(entry), entry.cells.get("run_id")) for entry in entries], columns, orient="row")
    db.register("named", named.with_row_index("position"))
    return list(map(Document._make, db.execute(model("review/named_documents")).fetchall()))


def _numbers(entry: Entry) -> tuple[str | None, str | None]:
    """The document's id as far as the row tells it, and the spelling to look for where that is in doubt."""
    if doc_id := entry.cells.get("doc_id"):
        return publication_id(doc_id) or doc_id, None
    number = entry.cells.get("source_id", "")
    if official := publication_id(number) or named_application(number):
        return official, None
    return number or None, None if is_counter(number) else number
