"""Which schemes a rebuild takes, and how."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from ..lake.run import Run
from ..lake.schemes import own_schemes, scheme_named
from ..lake.views import Database, count
from ..methods import DEFAULT_METHOD, method_named
from ..schemes import SCHEMES
from .corpus import Scope
from .versions import FREE, Settings, Version, live_versions, only_scheme, paused_versions, version_numbered

# full chooses the settings anew, recount keeps them and sums every example again, and usual goes by what has changed.
Effort = Literal["usual", "full", "recount"]


class Plan(NamedTuple):
    scheme: str
    method: str
    fixed_settings: Settings
    scope: Scope = Scope()
    effort: Effort = "usual"
    is_forced: bool = False  # past the gate
    is_paused: bool = False  # by a rollback

    def within(self, **changes: float) -> "Plan":
        return self._replace(scope=self.scope._replace(**changes))


def plan_builds(
    run: Run,
    scheme: str | None,
    method: str | None,
    settings: Mapping[str, object],
    effort: Effort = "usual",
    force: bool = False,
) -> list[Plan]:
    """A scheme keeps its method and its fixed settings until it is given others."""
    with run.connect() as db:
        live = live_versions(db, run.snapshot)
        in_use = sorted([*live, *_teachable(db, run.snapshot.unbuilt)])
        live |= {name: version_numbered(db, version) for name, version in run.snapshot.unbuilt.items()}
        if scheme:
            schemes = [scheme_named(db, scheme)]
        else:
            schemes = in_use or _teachable(db, own_schemes(db)) or [_first_scheme(db)]
        paused = {} if scheme or force else paused_versions(db, run.snapshot)
    plans = (_plan(name, live.get(name), method, settings) for name in schemes)
    return [plan._replace(effort=effort, is_forced=force, is_paused=plan.scheme in paused) for plan in plans]


def plan_evaluation(run: Run, scheme: str | None, method: str | None, settings: Mapping[str, object]) -> Plan:
    plans = plan_builds(run, scheme, method, settings)
    only_scheme([plan.scheme for plan in plans])  # refuses to choose among several
    return plans[0]


def _plan(scheme: str, live: Version | None, method: str | None, settings: Mapping[str, object]) -> Plan:
    method = method.strip().lower() if method else live.method if live else DEFAULT_METHOD
    parse = method_named(method).parse_setting
    fixed = dict(live.fixed_settings) if live and live.method == method else {}
    for given, value in settings.items():
        name, text = given.strip().lower().replace("-", "_"), str(value).strip().lower().removesuffix(".0")
        fixed[name] = parse(name, text)
    return Plan(scheme, method, {name: value for name, value in fixed.items() if value != FREE})


def _teachable(db: Database, schemes: Iterable[str]) -> list[str]:
    """Those that have anything to learn."""
    live_categories = "categories where scheme = $scheme and not is_retired"
    return [scheme for scheme in schemes if count(db, live_categories, scheme=scheme)]


def _first_scheme(db: Database) -> str:
    """The first of these that documents carry. Without any labels, the scheme whose manual is there."""
    for scheme in ("theme", "fi-subgroup", "ipc-subgroup", "fterm"):
        if count(db, f"documents where is_ingested and len({SCHEMES[scheme].codes}) > 0"):
            return scheme
    return "theme" if count(db, "manuals where manual = 'theme'") else "fi-subgroup"
