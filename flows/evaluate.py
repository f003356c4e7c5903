from pathlib import Path

from ..tasks.experiments.trial import Outcome, run_trials
from ..tasks.knowledge.build import Build, corpus_for
from ..tasks.knowledge.diagnosis import diagnose
from ..tasks.knowledge.plan import Plan, plan_evaluation
from ..tasks.knowledge.versions import Settings
from ..tasks.knowledge.workshop import Workshop
from ..tasks.lake.run import Run, open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.plots.files import write_plots
from ..tasks.plots.scheme import Study
from ..tasks.report.files import check_destination
from ..tasks.report.knowledge import Evaluation, record_evaluation
from ..tasks.report.language import chosen_language
from .runtime import flow, in_parallel, stage, step
from .stages import analyse


@flow
def evaluate(
    scheme: str | None = None,
    method: str | None = None,
    settings: Settings | None = None,
    lake: Path | None = None,
    out: Path | None = None,
    language: str | None = None,
) -> Evaluation:
    """Measure accuracy on the newest labelled documents, and plot it in `out`. The live knowledge stays as it is."""
    check_destination(out)
    language = chosen_language(language)
    with open_run(lake_root(lake), "evaluate") as run:
        plan = plan_evaluation(run, scheme, method, settings or {})
        analyse(run)
        evaluation, study = _evaluate(run, plan, is_plotted=bool(out))
        if out and study:
            outcomes: dict[str, Outcome] = {}
            for name, trial in study.trials().items():
                outcomes |= step(f"Trying {name}", run_trials, run, {name: trial})
            step("Plotting", write_plots, study.plots(outcomes), out, language, run, evaluation.report)
        run.commit()
    return evaluation


def _evaluate(run: Run, plan: Plan, *, is_plotted: bool) -> tuple[Evaluation, Study | None]:
    with run.connect() as db:
        corpus = step(f"Finding the examples of {plan.scheme}", corpus_for, db, run.snapshot, plan)
        build = stage("Reading the examples", Build, corpus, plan, Workshop(run, in_parallel))
        settings = step("Choosing settings", build.choose_settings)
        assessment = step("Evaluating", build.evaluate, plan.fixed_settings)
        diagnosis = step("Studying the misses", diagnose, build, assessment)
        study = step("Working out the plots", Study.of, build, assessment, diagnosis) if is_plotted else None
        return record_evaluation(run, build, settings, assessment, diagnosis), study
