"""Classifying one draft or gazette, without storing anything."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from ..console import say
from ..errors import BunruiError, UnreadableError
from ..ingest.columns import Named, chosen_columns
from ..ingest.draft import read_draft, typed_draft
from ..ingest.imports import read_file, read_source
from ..ingest.record import Reject, Row
from ..ingest.sources import Source, names_a_file, printable
from ..keywords.analyser import Analyser
from ..keywords.configuration import Configuration
from ..keywords.segments import TEXTS
from ..keywords.store import analyse_texts
from ..knowledge.versions import Version, version_to_classify_with
from ..lake.connections import connect
from ..lake.snapshot import current_snapshot, lake_root
from ..lake.staging import frame
from .proposals import Proposer, Request


class Suggestion(NamedTuple):
    version: Version
    title: str | None
    keywords: pl.DataFrame  # (keyword, weight), heaviest first
    proposals: pl.DataFrame


def suggest(
    text_or_file: str | Path,
    scheme: str | None = None,
    top: int | None = None,
    precision: float | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
) -> Suggestion:
    snapshot = current_snapshot(lake_root(lake))
    version = version_to_classify_with(snapshot, scheme)
    request = Request(top, precision)
    request.check(version)
    document = frame("records", [_one_record(text_or_file, columns)]).with_columns(
        cs.list().fill_null([]), text_id=0, manual=None
    )
    analysis = analyse_texts(document.select(TEXTS.names()).cast(TEXTS), Analyser(Configuration.of(snapshot.root)))
    with connect(snapshot) as db:
        for table, rows in analysis.items():  # in place of the lake's own, for this connection alone
            db.register(f"stored_{table}", rows.cast({cs.categorical() | cs.enum(): pl.String}))
        proposals = Proposer(db, version, document, [analysis["terms"]]).propose(request)
    weighted = analysis["keywords"].select(pl.col("keyword").cast(pl.String), "weight")
    weighted = weighted.sort("weight", "keyword", descending=[True, False])
    return Suggestion(version, document["title"].item(), weighted, proposals.drop("document"))


def _one_record(text_or_file: str | Path, columns: Named | None) -> Row:
    try:
        items = list(islice(_read(text_or_file, columns), 100))
    except UnreadableError as error:
        raise BunruiError(f"Standard input: {error}") from error
    rejects = [str(item) for item in items if isinstance(item, Reject)]
    records = [item for item in items if not isinstance(item, Reject)]
    if len(records) > 1:
        raise BunruiError(
            "That holds several documents. Use `bunrui classify`, or for a draft put its headings in 【】."
        )
    if not records:
        raise BunruiError(rejects[0] if rejects else "There is no document in that.")
    for reject in rejects:
        say(reject)
    return records[0]


def _read(text_or_file: str | Path, columns: Named | None) -> Iterator[Row | Reject]:
    files = [Path(text_or_file)] if names_a_file(text_or_file) else []
    read = partial(read_draft, choices=chosen_columns(columns, files))
    given = printable(text_or_file)
    if given == "-":
        return read_source(Source("standard input", sys.stdin.buffer.read()), read)
    return read_file(files[0], read) if files else typed_draft("the text", given)
