"""The steps from labelled documents to knowledge, which `rebuild` and `evaluate` share."""

from ..tasks.knowledge.build import Build, corpus_for
from ..tasks.knowledge.diagnosis import diagnose
from ..tasks.knowledge.plan import Plan
from ..tasks.knowledge.update import Update, plan_update
from ..tasks.knowledge.workshop import Workshop
from ..tasks.lake.run import Run
from ..tasks.report.knowledge import Evaluation, record_evaluation, record_update
from .runtime import in_parallel, stage, step


def build(run: Run, plan: Plan, *, publish: bool) -> Evaluation:
    workshop = Workshop(run, in_parallel)
    with run.connect() as db:
        corpus = step(f"Finding the examples of {plan.scheme}", corpus_for, db, run.snapshot, plan)
        course = step("Finding what has changed", plan_update, run, corpus, plan) if publish else None
        if isinstance(course, Update):
            version = stage("Learning what has changed", course.publish, corpus, plan, workshop)
            return record_update(run, corpus, course, version)

        started = stage("Reading the examples", Build, corpus, plan, workshop)
        settings = step("Choosing settings", started.choose_settings)
        evaluates = started.can_evaluate() or not publish
        assessment = step("Evaluating", started.evaluate, plan.fixed_settings) if evaluates else None
        diagnosis = step("Studying the misses", diagnose, started, assessment) if assessment and not publish else None
        version = step("Learning from every example", started.publish, settings) if publish else None
        return record_evaluation(run, started, settings, assessment, diagnosis, version, course)
