"""An ordinary night: the live version's settings stay, and the examples that have changed are learned."""

from typing import NamedTuple

from ..lake.damage import is_as_published
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import Database, count
from ..methods import method_named
from .changes import Changes, find_changes
from .corpus import Corpus
from .holds import holds_of
from .incumbent import Origin
from .plan import Plan
from .publication import publish
from .versions import (
    Version,
    has_newer_manual,
    last_import_of,
    live_versions,
    retired_since,
    was_restored,
)
from .workshop import Workshop

MOST_CHANGE = 0.1  # of the examples that the settings were chosen on

_OTHER_TERMS = "the stop words, the dictionary or the keyword rules have changed"


class Update(NamedTuple):
    changes: Changes
    origin: Origin
    changed: int  # examples, up to this night, since settings were last chosen

    @property
    def room(self) -> float:
        """For more changes, before the settings are chosen anew."""
        return MOST_CHANGE * self.origin.examples - self.changed

    def is_all_held(self, db: Database, plan: Plan) -> bool:
        """Then another version would only repeat the live one. After a rollback it takes one to end the pause."""
        if self.changes.size or plan.effort != "usual" or was_restored(db, self.changes.since.version):
            return False
        return (holds_of(db, plan.scheme)["import_id"] > last_import_of(db, self.changes.since)).any()

    def publish(self, corpus: Corpus, plan: Plan, workshop: Workshop) -> Version:
        learned = method_named(plan.method).update(corpus, self.changes, workshop, plan.effort == "recount")
        version = publish(workshop.run, corpus, plan, self.changes.since.settings, learned)
        row = {"version": version.version, "settings_version": self.origin.version, "changed": self.changed}
        workshop.run.write("updates", frame("updates", [row]))
        return version


class FreshStart(NamedTuple):
    reason: str | None = None  # why the live version's settings do not stay, if one could expect them to
    rival: Version | None = None  # the live version, if the new settings are to be compared with it
    may_be_refused: bool = False  # not if the user asked for them, or the live version can no longer classify


def plan_update(run: Run, corpus: Corpus, plan: Plan) -> Update | FreshStart:
    db = corpus.db
    if not (live := live_versions(db, run.snapshot).get(plan.scheme)):
        return FreshStart()
    if not is_as_published(run.snapshot, run.snapshot.live[plan.scheme]):  # or every later version would inherit it
        return FreshStart(f"a file of version {live.version} is missing or damaged")
    rival = None if plan.is_forced else live
    if (live.method, live.fixed_settings) != (plan.method, plan.fixed_settings):
        return FreshStart("the method or its parts have changed", rival)
    if live.analyser != run.snapshot.analyser:
        return FreshStart(_OTHER_TERMS, rival)
    if has_newer_manual(db, live):
        return FreshStart("its manual has changed", rival, may_be_refused=not retired_since(db, live))
    changes = find_changes(corpus, live)
    # Stop words that came and went again have taken with them the terms of texts that were replaced meanwhile.
    if count(db.register("gone", changes.gone), "gone anti join stored_texts using (text_id)"):
        return FreshStart(_OTHER_TERMS, rival, may_be_refused=True)
    if not (origin := Origin.of(db, live)).examples:
        return FreshStart()

    update = Update(changes, origin, origin.changed + changes.size)
    if plan.effort == "recount" or (plan.effort == "usual" and update.room > 0):
        return update
    many = f"{update.changed:,} applications were added, changed or withdrawn since version {origin.version}"
    return FreshStart(None if plan.effort == "full" else many, rival, may_be_refused=True)
