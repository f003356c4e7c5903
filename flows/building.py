"""The steps from labelled documents to knowledge, which `rebuild` and `evaluate` share."""

from ..tasks.knowledge.build import Build
from ..tasks.knowledge.diagnosis import diagnose
from ..tasks.knowledge.plan import Plan
from ..tasks.lake.run import Run
from ..tasks.report.knowledge import Evaluation, record_evaluation
from .runtime import step


def build(run: Run, plan: Plan, *, publish: bool) -> Evaluation:
    with run.connect() as db:
        started = step(f"Reading the examples of {plan.scheme}", Build, db, plan)
        settings = step("Choosing settings", started.choose_settings)
        assessment = step("Evaluating", started.evaluate) if started.can_evaluate() or not publish else None
        diagnosis = step("Studying the misses", diagnose, started, assessment) if assessment and not publish else None
        version = step("Learning from every example", started.publish, settings, run) if publish else None
        return record_evaluation(run, started, settings, assessment, diagnosis, version)
