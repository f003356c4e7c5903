"""Going back to the version before. Imports and decisions are no part of a version, so they stay."""

from typing import NamedTuple

from ..errors import BunruiError
from ..keywords.configuration import Configuration
from ..lake.damage import is_as_published
from ..lake.run import Run
from ..lake.schemes import scheme_named
from ..lake.snapshot import Snapshot
from ..lake.staging import frame
from ..lake.views import Database
from .holds import restore_holds
from .publication import EARLIER_KEPT
from .versions import Version, live_versions, only_scheme, retired_since, with_knowledge_of


class Rollback(NamedTuple):
    abandoned: int
    restored: Version
    earlier: list[int]  # the versions that are still kept, oldest first
    held_again: int  # imports


def roll_back(run: Run, scheme: str | None) -> Rollback:
    snapshot = run.snapshot
    with run.connect() as db:
        name = scheme_named(db, scheme) if scheme else only_scheme(snapshot.in_use)
    if name not in snapshot.in_use:
        raise BunruiError(f"{name} has no knowledge to roll back.")
    abandoned = snapshot.unbuilt.pop(name, None) or snapshot.live[name].version
    if not (earlier := snapshot.earlier.get(name)):
        raise BunruiError(
            f"{name} has no version before {abandoned} to go back to. The last {EARLIER_KEPT} are kept, if it had any."
        )
    snapshot.live[name] = earlier.pop()
    with run.connections.to(with_knowledge_of(name, snapshot)) as db:
        restored = live_versions(db, snapshot)[name]
        if obstacle := _obstacle(db, snapshot, restored):
            raise BunruiError(f"{name} stays at version {abandoned}. Version {restored.version} {obstacle}.")
        held_again = restore_holds(run, db, abandoned)
    row = {"run_id": run.id, "scheme": name, "abandoned": abandoned, "restored": restored.version}
    run.write("rollbacks", frame("rollbacks", [row]))
    return Rollback(abandoned, restored, [kept.version for kept in earlier], held_again)


def _obstacle(db: Database, snapshot: Snapshot, version: Version) -> str | None:
    """Why it could not classify."""
    if version.analyser != Configuration.of(snapshot.root).fingerprint():
        return "was built before the stop words, the dictionary or the keyword rules changed"
    if not is_as_published(snapshot, snapshot.live[version.scheme]):
        return "has a file that is missing or damaged"
    if retired := retired_since(db, version):
        return f"would propose {retired}, which the manual has retired since"
    return None
