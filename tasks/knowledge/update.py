"""An ordinary night: the live version's settings stay, and only the examples that have changed are read."""

from typing import NamedTuple

import duckdb
import polars as pl

from ..errors import BunruiError
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import Database, count, fetch
from ..methods import method_named
from .changes import Changes, find_changes
from .corpus import Corpus
from .plan import Plan
from .publication import publish
from .versions import Version, has_newer_manual, live_versions
from .workshop import Workshop

MOST_CHANGE = 0.1  # of the examples that the settings were chosen on

_SETTINGS_ORIGIN = """
    select origin.version, origin.examples, coalesce(updates.changed, 0)
    from versions left join updates using (version)
    join versions as origin on origin.version = coalesce(updates.settings_version, versions.version)
    where versions.version = $version
"""
_HELD_OUT = """
    select level, metric, n, value, documents, ranker from accuracy where version = $version and sample = 'held-out'
"""


class Update(NamedTuple):
    changes: Changes
    settings_version: int  # the last that chose its settings
    changed: int  # examples, from that version to this night
    limit: float  # for that number

    def publish(self, corpus: Corpus, plan: Plan, workshop: Workshop) -> Version:
        learn = method_named(plan.method).update
        assert learn is not None
        learned = learn(corpus, self.changes, workshop, plan.effort == "recount")
        version = publish(workshop.run, corpus, plan, self.changes.since.settings, learned)
        row = {"version": version.version, "settings_version": self.settings_version, "changed": self.changed}
        workshop.run.write("updates", frame("updates", [row]))
        return version

    def accuracy(self, db: Database) -> pl.DataFrame | None:
        """As it was measured when the settings were chosen."""
        figures = fetch(db, _HELD_OUT, version=self.settings_version)
        return None if figures.is_empty() else figures


class FreshStart(NamedTuple):
    reason: str | None  # why the live version's settings do not stay, if one could expect them to


_OTHER_TERMS = FreshStart("the stop words, the dictionary or the keyword rules have changed")


def plan_update(run: Run, corpus: Corpus, plan: Plan) -> Update | FreshStart:
    db = corpus.db
    live = live_versions(db, run.snapshot).get(plan.scheme)
    if not live or plan.effort == "full" or not method_named(plan.method).update:
        return FreshStart(None)
    if (live.method, live.fixed_settings) != (plan.method, plan.fixed_settings):
        return FreshStart("the method or its parts have changed")
    if live.analyser != run.snapshot.analyser:
        return _OTHER_TERMS
    if has_newer_manual(db, live):
        return FreshStart("its manual has changed")
    try:
        live.arrays()
        count(db, "stored_vocabulary")
        changes = find_changes(corpus, live)
    except (BunruiError, duckdb.IOException, duckdb.InvalidInputException):
        return FreshStart(f"a file of version {live.version} is missing or damaged")
    # Stop words that came and went again have taken with them the terms of texts that were replaced meanwhile.
    if count(db.register("gone", changes.gone), "gone anti join stored_texts using (text_id)"):
        return _OTHER_TERMS

    [(origin, examples, changed_before)] = db.execute(_SETTINGS_ORIGIN, {"version": live.version}).fetchall()
    update = Update(changes, origin, changed_before + changes.size, MOST_CHANGE * examples)
    if update.changed < update.limit or (examples and plan.effort == "recount"):
        return update
    return FreshStart(
        f"{update.changed:,} applications were added, changed or withdrawn since version {origin}" if examples else None
    )
