from pathlib import Path

from ..tasks.knowledge.plan import plan_evaluation
from ..tasks.knowledge.versions import Settings
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.knowledge import Evaluation
from .building import evaluate_scheme
from .runtime import flow
from .stages import analyse


@flow
def evaluate(
    scheme: str | None = None, method: str | None = None, settings: Settings | None = None, lake: Path | None = None
) -> Evaluation:
    """Measure accuracy on the newest labelled documents. The live knowledge stays as it is."""
    with open_run(lake_root(lake), "evaluate") as run:
        plan = plan_evaluation(run, scheme, method, settings or {})
        analyse(run)
        evaluation = evaluate_scheme(run, plan)
        run.commit()
    return evaluation
