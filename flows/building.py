"""The steps from labelled documents to knowledge, for `rebuild` and `nightly`."""

from ..tasks.knowledge.build import Build, corpus_for
from ..tasks.knowledge.comparison import compare
from ..tasks.knowledge.corpus import Corpus
from ..tasks.knowledge.plan import Plan
from ..tasks.knowledge.screening import screen
from ..tasks.knowledge.update import FreshStart, plan_update
from ..tasks.knowledge.verdict import Verdict
from ..tasks.knowledge.versions import with_knowledge_of
from ..tasks.knowledge.workshop import Workshop
from ..tasks.lake.run import Run
from ..tasks.report.knowledge import Evaluation, record_build, record_standstill, record_update
from .runtime import in_parallel, stage, step


def screen_imports(run: Run, plan: Plan) -> Verdict:
    """For all schemes before any is rebuilt, since what one of the office's holds is held for the others too."""
    return step(f"Checking the new labels of {plan.scheme}", screen, run, plan)


def rebuild_scheme(run: Run, plan: Plan, verdict: Verdict) -> Evaluation:
    """`verdict` is the gate's on the new imports."""
    with run.connections.to(with_knowledge_of(plan.scheme, run.snapshot)) as db:
        if plan.is_paused:
            return record_standstill(run, db, plan.scheme, verdict)
        corpus = step(f"Finding the examples of {plan.scheme}", corpus_for, db, run.snapshot, plan)
        course = step("Finding what has changed", plan_update, run, corpus, plan)
        if isinstance(course, FreshStart):
            return _build_afresh(run, corpus, plan, course, verdict)
        if course.is_all_held(db, plan):
            return record_standstill(run, db, plan.scheme, verdict)
        version = stage("Learning what has changed", course.publish, corpus, plan, Workshop(run, in_parallel))
        return record_update(run, corpus, course, version, verdict)


def _build_afresh(run: Run, corpus: Corpus, plan: Plan, start: FreshStart, verdict: Verdict) -> Evaluation:
    build = stage("Reading the examples", Build, corpus, plan, Workshop(run, in_parallel))
    settings = step("Choosing settings", build.choose_settings)
    assessment = step("Evaluating", build.evaluate, plan.fixed_settings) if build.can_evaluate() else None
    if assessment and start.rival:
        tested = assessment.rankings[plan.method]
        comparison = step("Comparing with the live version", compare, corpus, run.snapshot, start.rival, tested)
        verdict = verdict._replace(comparison=comparison)
        if comparison and comparison.is_worse and start.may_be_refused:
            return record_standstill(run, corpus.db, plan.scheme, verdict._replace(is_refused=True))
    version = step("Learning from every example", build.publish, settings)
    return record_build(run, build, assessment, version, start, verdict)
