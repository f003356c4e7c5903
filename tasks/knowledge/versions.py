"""Published versions of a scheme's knowledge."""

import json
from typing import Any, NamedTuple

from ..errors import BunruiError
from ..keywords.configuration import Configuration
from ..lake.schemes import scheme_named
from ..lake.snapshot import Snapshot
from ..lake.views import Database, connect

Setting = float | str | None
Settings = dict[str, Setting]

FREE = "auto"  # hands a fixed setting back to validation


class Version(NamedTuple):
    version: int
    scheme: str
    method: str
    analyser: str
    examples: int
    categories: int
    settings: Settings
    fixed_settings: Settings

    def row(self) -> dict[str, Any]:
        return self._asdict() | {name: json.dumps(getattr(self, name)) for name in ("settings", "fixed_settings")}


def live_versions(db: Database, snapshot: Snapshot) -> dict[str, Version]:
    query = f"select {', '.join(Version._fields)} from versions where list_contains($live, version) order by scheme"
    rows = db.execute(query, {"live": [live.version for live in snapshot.live.values()]}).fetchall()
    versions = (Version._make([*columns, json.loads(chosen), json.loads(fixed)]) for *columns, chosen, fixed in rows)
    return {version.scheme: version for version in versions}


def version_to_classify_with(snapshot: Snapshot, scheme: str | None) -> Version:
    with connect(snapshot) as db:
        live = live_versions(db, snapshot)
        name = scheme_named(db, scheme) if scheme else only_scheme(list(live))
    if name not in live:
        raise BunruiError(f"{name} has no knowledge yet. Build it with `bunrui rebuild --scheme {name}`.")
    if live[name].analyser != Configuration.of(snapshot.root).fingerprint():
        raise BunruiError(
            f"The stop words, the dictionary or the keyword rules have changed since {name} was built, "
            "so its knowledge no longer matches. Run `bunrui rebuild`."
        )
    return live[name]


def only_scheme(in_use: list[str]) -> str:
    if not in_use:
        raise BunruiError("The lake has no knowledge yet. Build it with `bunrui rebuild`.")
    if len(in_use) > 1:
        raise BunruiError(f"Several schemes are in use. Choose one with --scheme: {', '.join(in_use)}.")
    return in_use[0]
