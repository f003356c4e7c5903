from pathlib import Path

from ..tasks.knowledge.plan import Effort, plan_builds
from ..tasks.knowledge.versions import Settings
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.knowledge import Evaluation
from .building import rebuild_scheme, screen_imports
from .runtime import flow
from .stages import analyse


@flow
def rebuild(
    scheme: str | None = None,
    method: str | None = None,
    settings: Settings | None = None,
    lake: Path | None = None,
    effort: Effort = "usual",
    force: bool = False,
) -> list[Evaluation]:
    """Build, evaluate and publish knowledge. With no scheme, for all that are in use. `force` overrides the gate."""
    with open_run(lake_root(lake), "rebuild") as run:
        plans = plan_builds(run, scheme, method, settings or {}, effort, force)
        analyse(run)
        screened = [(plan, screen_imports(run, plan)) for plan in plans]
        evaluations = [rebuild_scheme(run, plan, verdict) for plan, verdict in screened]
        run.commit()
    return evaluations
