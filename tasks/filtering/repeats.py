"""A sheet that is given again, as it was or with more rows, renews none of its old judgements."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from ...sql import model
from ..lake.views import Database


class Sighting(NamedTuple):
    path: str  # resolved
    sha256: str | None
    doc_id: object
    judgement: object  # as typed


def repeated_since(db: Database, filter_name: str, sightings: Iterable[Sighting]) -> dict[Sighting, int]:
    """The step that first had each of those that are repeats. It is 0 for one that came through `review`."""
    offered = pl.DataFrame(list(sightings), dict.fromkeys(Sighting._fields, pl.String), orient="row")
    rows = db.register("offered", offered).execute(model("filter/repeats"), {"filter": filter_name}).fetchall()
    return {Sighting(*sighting): since for *sighting, since in rows}
