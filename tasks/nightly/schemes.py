"""Which schemes a night keeps up, and which of them need a rebuild."""

from collections.abc import Iterable
from typing import NamedTuple

from ...sql import model
from ..errors import BunruiError
from ..ingest.forgotten import name_mark
from ..knowledge.plan import Plan, plan_builds
from ..knowledge.versions import is_intact, version_to_classify_with, with_knowledge_of
from ..lake.run import Run
from ..lake.schemes import matching, own_schemes
from ..lake.staging import frame
from ..lake.views import Database, count, define
from ..schemes import SCHEMES
from .settings import NightlySettings

# A rebuild in which everything is held publishes no version, and need not be repeated.
_NEW_LESSONS = """
    lessons where coalesce(scheme, $scheme) = $scheme and import_id > (
        select coalesce(max(last_import_id), 0)
        from (from versions union all by name from stored_night_builds) where scheme = $scheme
    )
"""


class Schemes(NamedTuple):
    in_use: list[str]  # or about to be
    unusable: list[str]  # of those, until they are rebuilt
    due: list[Plan]
    paused: list[str]  # by a rollback

    def can_classify(self, scheme: str) -> bool:
        return scheme in self.in_use and scheme not in self.unusable


def survey_schemes(run: Run, settings: NightlySettings) -> Schemes:
    with run.connect() as db:
        define(db, "lessons", model("lessons"))
        plans = _plans(run, db, settings) if count(db, "lessons") else []
        behind = {plan.scheme for plan in plans if count(db, _NEW_LESSONS, scheme=plan.scheme)}
    unusable = [plan.scheme for plan in plans if not _is_usable(run, plan.scheme)]
    due = [plan for plan in plans if plan.scheme in {*behind, *unusable} and not plan.is_paused]
    return Schemes([plan.scheme for plan in plans], unusable, due, [plan.scheme for plan in plans if plan.is_paused])


def forgotten_among(run: Run, names: Iterable[str]) -> list[str]:
    with run.connect() as db:
        return [name for name in names if _stays_forgotten(run, db, name)]


def note_rebuild(run: Run, scheme: str) -> None:
    with run.connect() as db:
        [(last,)] = db.execute("select max(import_id) from imports").fetchall()
    run.write("night_builds", frame("night_builds", [{"run_id": run.id, "scheme": scheme, "last_import_id": last}]))


def _plans(run: Run, db: Database, settings: NightlySettings) -> list[Plan]:
    """For the schemes in use, and those that the settings name. With neither, for those that `rebuild` would take."""
    named = [name for inbox in settings.inbox for name in (*(inbox.schemes or ()), *inbox.labels)]
    takes_any = not named and any(inbox.schemes is None for inbox in settings.inbox)
    plans = plan_builds(run, None, None, {}) if run.snapshot.in_use or takes_any else []
    choices = [*own_schemes(db), *SCHEMES]
    new = {scheme for name in named if (scheme := matching(name, choices))} - set(run.snapshot.in_use)
    plans += [plan for scheme in sorted(new) for plan in plan_builds(run, scheme, None, {})]
    return [plan for plan in plans if not _stays_forgotten(run, db, plan.scheme)]


def _stays_forgotten(run: Run, db: Database, name: str) -> bool:
    """Until a person rebuilds it, or gives it labels or a manual."""
    was_forgotten = count(db, "stored_forgotten where mark = $mark", mark=name_mark("scheme", name)) > 0
    return was_forgotten and not matching(name, [*run.snapshot.in_use, *own_schemes(db)])


def _is_usable(run: Run, scheme: str) -> bool:
    try:
        version = version_to_classify_with(run.snapshot, scheme)
    except BunruiError:
        return False
    with run.connections.to(with_knowledge_of(scheme, run.snapshot)) as db:
        return is_intact(db, version)
