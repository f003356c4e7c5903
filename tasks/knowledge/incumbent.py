"""The live version, as the gate puts it to the test."""

from typing import NamedTuple

import polars as pl

from ..lake.snapshot import Snapshot
from ..lake.terms import locate_terms
from ..lake.views import Database, fetch
from ..methods import method_named
from ..scoring.sample import Sample
from .versions import Version

_ORIGIN = """
    select origin.version, origin.examples, coalesce(updates.changed, 0)
    from versions left join updates using (version)
    join versions as origin on origin.version = coalesce(updates.settings_version, versions.version)
    where versions.version = $version
"""
_HELD_OUT = """
    select level, metric, n, value, documents, ranker from accuracy where version = $version and sample = 'held-out'
"""
_CATEGORIES = "select category_id, category from stored_catalogue where version = $version and level = 'detailed'"


class Origin(NamedTuple):
    """The version that chose another's settings, which may be that one itself."""

    version: int
    examples: int
    changed: int  # examples, from then to the other

    @classmethod
    def of(cls, db: Database, version: Version) -> "Origin":
        return cls(*db.execute(_ORIGIN, {"version": version.version}).fetchall()[0])

    def accuracy(self, db: Database) -> pl.DataFrame | None:
        """As it was measured when the settings were chosen."""
        figures = fetch(db, _HELD_OUT, version=self.version)
        return None if figures.is_empty() else figures


def proposals_of(db: Database, snapshot: Snapshot, live: Version, sample: Sample, top: int) -> pl.DataFrame:
    """(document, rank, category), at the detailed level."""
    with db.cursor() as apart:  # a ranker defines tables that a learner has too
        sources = list(locate_terms(apart, snapshot, sample["text_id"]))
        ranked = method_named(live.method).ranker(apart, live, sample, sources).rank("detailed", top)
        names = fetch(apart, _CATEGORIES, version=live.version)
    return ranked.join(names, on="category_id").select("document", "rank", "category")
