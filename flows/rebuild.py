from pathlib import Path

from ..tasks.knowledge.plan import Effort, plan_builds
from ..tasks.knowledge.versions import Settings
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.knowledge import Evaluation
from .building import build
from .runtime import flow
from .stages import analyse


@flow
def rebuild(
    scheme: str | None = None,
    method: str | None = None,
    settings: Settings | None = None,
    lake: Path | None = None,
    effort: Effort = "usual",
) -> list[Evaluation]:
    """Build, evaluate and publish knowledge. With no scheme, for all that are in use."""
    with open_run(lake_root(lake), "rebuild") as run:
        plans = plan_builds(run, scheme, method, settings or {}, effort)
        analyse(run)
        evaluations = [build(run, plan, publish=True) for plan in plans]
        run.commit()
    return evaluations
