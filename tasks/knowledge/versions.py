"""Published versions of a scheme's knowledge."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from ..errors import BunruiError
from ..keywords.configuration import Configuration
from ..lake.connections import connect
from ..lake.schemes import scheme_named
from ..lake.snapshot import Snapshot
from ..lake.tables import ARRAYS
from ..lake.views import Database, count

if TYPE_CHECKING:
    import numpy as np  # `status` starts faster without it

Setting = float | str | None
Settings = dict[str, Setting]

FREE = "auto"  # hands a fixed setting back to validation
_DAMAGE = (BunruiError, duckdb.IOException, duckdb.InvalidInputException)  # what reading a version's files may raise

# A theme takes in the titles of the IPC groups that it covers.
_NEWER_ENTRIES = """
    stored_manual_entries as entries, versions left join office_schemes using (scheme)
    where version = $version and import_id > last_import_id
        and entries.manual in (scheme, office_schemes.manual, if(scheme = 'theme', 'ipc', null))
"""
_RETIRED = """
    select min(code) from successions join schemes using (manual) join stored_catalogue on code = category
    where version = $version and scheme = $scheme and level = 'detailed'
"""


class Version(NamedTuple):
    version: int
    scheme: str
    method: str
    analyser: str
    examples: int
    categories: int
    settings: Settings
    fixed_settings: Settings
    array_files: Sequence[Path] = ()  # the snapshot lists these, and the table `versions` has the rest

    def row(self) -> dict[str, Any]:
        return self._asdict() | {name: json.dumps(getattr(self, name)) for name in ("settings", "fixed_settings")}

    def arrays(self) -> "dict[str, np.ndarray]":
        """Mapped into memory, so that one document reads only the parts that it needs. Changes stay in memory."""
        import numpy as np

        try:
            return {path.suffixes[-2][1:]: np.asarray(np.load(path, mmap_mode="c")) for path in self.array_files}
        except (OSError, ValueError, EOFError) as error:
            raise BunruiError(
                f"A file of {self.scheme}'s knowledge is missing or damaged. Run `bunrui rebuild`."
            ) from error


def live_versions(db: Database, snapshot: Snapshot) -> dict[str, Version]:
    return {
        scheme: version_numbered(db, live.version, [snapshot.root / name for name in live.files.get(ARRAYS, [])])
        for scheme, live in sorted(snapshot.live.items())
    }


def version_numbered(db: Database, version: int, array_files: Sequence[Path] = ()) -> Version:
    query = f"select {', '.join(Version._fields[:-1])} from versions where version = $version"
    [(*columns, chosen, fixed)] = db.execute(query, {"version": version}).fetchall()
    return Version._make([*columns, json.loads(chosen), json.loads(fixed), array_files])


def version_to_classify_with(snapshot: Snapshot, scheme: str | None) -> Version:
    with connect(snapshot) as db:
        live = live_versions(db, snapshot)
        name = scheme_named(db, scheme) if scheme else only_scheme(snapshot.in_use)
        if name in snapshot.unbuilt:
            raise BunruiError(unbuilt_note(name))
        if name not in live:
            raise BunruiError(f"{name} has no knowledge yet. Build it with `bunrui rebuild --scheme {name}`.")
        if retired := retired_since(db, live[name]):
            raise BunruiError(f"The manual has retired {retired} since {name} was built. Run `bunrui rebuild`.")
    if live[name].analyser != Configuration.of(snapshot.root).fingerprint():
        raise BunruiError(
            f"The stop words, the dictionary or the keyword rules have changed since {name} was built, "
            "so its knowledge no longer matches. Run `bunrui rebuild`."
        )
    return live[name]


def unbuilt_note(scheme: str) -> str:
    return f"{scheme} needs `bunrui rebuild`, since its live version had learned from what was forgotten."


def with_knowledge_of(scheme: str, snapshot: Snapshot) -> Snapshot:
    """And of no other scheme, so that damage to another's stops nothing."""
    return replace(snapshot, live={name: live for name, live in snapshot.live.items() if name == scheme})


def is_intact(db: Database, live: Version) -> bool:
    """Whether its files open. They are not read through."""
    try:
        live.arrays()
        for table in ("catalogue", "learned", "examples", "vocabulary", "knowledge"):
            count(db, f"stored_{table}")
    except _DAMAGE:
        return False
    return True


def paused_versions(db: Database, snapshot: Snapshot) -> dict[str, int]:
    """By scheme, the live versions that a rollback made so."""
    return {scheme: live.version for scheme, live in sorted(snapshot.live.items()) if was_restored(db, live.version)}


def was_restored(db: Database, version: int) -> bool:
    return count(db, "rollbacks where restored = $version", version=version) > 0


def last_import_of(db: Database, version: Version) -> int:
    query = "select coalesce(last_import_id, 0) from versions where version = $version"
    return db.execute(query, {"version": version.version}).fetchall()[0][0]


def has_newer_manual(db: Database, version: Version) -> bool:
    return count(db, _NEWER_ENTRIES, version=version.version) > 0


def retired_since(db: Database, version: Version) -> str | None:
    """One of the version's categories that must no longer be proposed."""
    if not has_newer_manual(db, version):  # spares most runs the reading of the manual
        return None
    return db.execute(_RETIRED, {"version": version.version, "scheme": version.scheme}).fetchall()[0][0]


def only_scheme(in_use: list[str]) -> str:
    if not in_use:
        raise BunruiError("The lake has no knowledge yet. Build it with `bunrui rebuild`.")
    if len(in_use) > 1:
        raise BunruiError(f"Several schemes are in use. Choose one with --scheme: {', '.join(in_use)}.")
    return in_use[0]
