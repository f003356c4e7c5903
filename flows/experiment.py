from pathlib import Path

from ..tasks.experiments.registry import Findings, plan_trials, record_findings
from ..tasks.experiments.trial import Outcome, run_trials, sharing_a_build
from ..tasks.knowledge.plan import plan_evaluation
from ..tasks.knowledge.versions import Settings
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from .runtime import flow, step
from .stages import analyse


@flow
def experiment(
    name: str,
    scheme: str | None = None,
    method: str | None = None,
    settings: Settings | None = None,
    lake: Path | None = None,
) -> Findings:
    """Run one of the 1998 paper's experiments. The live knowledge stays as it is."""
    with open_run(lake_root(lake), "experiment") as run:
        plan = plan_evaluation(run, scheme, method, settings or {})
        trials = plan_trials(run, name, plan)
        analyse(run)
        outcomes: dict[str, Outcome] = {}
        for group in sharing_a_build(trials):
            outcomes |= step(f"Trying {next(iter(group))}", run_trials, run, group)
        findings = record_findings(run, name, plan, {trial: outcomes[trial] for trial in trials})
        run.commit()
    return findings
