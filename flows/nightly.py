from datetime import UTC, datetime
from pathlib import Path

from ..tasks.console import counted
from ..tasks.knowledge.plan import Plan
from ..tasks.lake.lock import hold
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.lake.tidy import tidy
from ..tasks.nightly.alarms import folder_alarms
from ..tasks.nightly.closing import close_night
from ..tasks.nightly.inbox import Folder, look_into
from ..tasks.nightly.jobs import Job, pending_jobs
from ..tasks.nightly.night import Night
from ..tasks.nightly.outbox import Outbox
from ..tasks.nightly.schemes import Schemes, note_rebuild, survey_schemes
from ..tasks.nightly.settings import NightlySettings, settings_for_a_night
from .building import rebuild_scheme, screen_imports
from .inbox_jobs import JobRunner
from .runtime import flow, step
from .stages import analyse


@flow
def nightly(lake: Path | None = None) -> Night:
    """Classify and filter what is new in the inbox, ingest it, rebuild, report and tidy up."""
    root = lake_root(lake)
    with hold(root, "nightly", create=True):
        settings, now = settings_for_a_night(root), datetime.now(UTC)
        outbox = Outbox.of(root, settings, now)
        night = Night(outbox.day)
        with night.going_on_after("The night's work broke off."):
            _work(root, settings, _look(root, settings, now, night), JobRunner(root, outbox, night))
        with night.going_on_after("The night could not be recorded."), open_run(root, "nightly") as run:
            step("Writing the night's report", close_night, run, night, outbox)
            run.commit()
        with night.going_on_after("The lake could not be tidied."):
            if any(tidied := step("Tidying the lake", tidy, root)):
                night.tell(str(tidied))
    night.fail_if_unfinished()
    return night


def _look(root: Path, settings: NightlySettings, now: datetime, night: Night) -> list[Folder]:
    folders = []
    with open_run(root, "nightly", create=True) as run:
        for inbox in settings.inbox:
            with night.going_on_after(f"{inbox.folder} is missing, or cannot be looked into."):
                folders.append(folder := step(f"Looking into {inbox.folder}", look_into, run, settings, inbox, now))
                night.alarms += folder_alarms(folder, now)
                if folder.unfinished:
                    night.tell(f"{inbox.folder}: left {counted(len(folder.unfinished), 'file')} still being written.")
        run.commit()
    return folders


def _work(root: Path, settings: NightlySettings, folders: list[Folder], runner: JobRunner) -> None:
    def survey() -> tuple[Schemes, list[Job]]:
        with open_run(root, "nightly") as run:
            schemes = step("Finding what needs a rebuild", survey_schemes, run, settings)
            return schemes, step("Finding what is new", pending_jobs, run, folders, schemes.in_use)

    schemes, jobs = survey()
    if any(job.kind == "classify" and job.subject in schemes.unusable for job in jobs):
        # As after new stop words. It must be now, so that the version has not learned from what it is to classify.
        _rebuild(root, schemes.due, runner.night)
        schemes, jobs = survey()

    tried = [job for job in jobs if job.kind != "classify" or schemes.can_classify(job.subject)]
    for job in tried:
        runner.do(job)
    if any(job.kind == "ingest" for job in tried):
        schemes, _ = survey()
    _rebuild(root, schemes.due, runner.night)
    for scheme in schemes.paused:
        runner.night.tell(f"{scheme} was rolled back, and learns nothing until `bunrui rebuild --scheme` names it.")

    if len(tried) < len(jobs) or schemes.unusable:  # a scheme's first version has only now been built
        for job in survey()[1]:
            if job.key not in (earlier.key for earlier in tried):
                runner.do(job)


def _rebuild(root: Path, plans: list[Plan], night: Night) -> None:
    """Each scheme is committed alone, so that one's failure stops no other."""
    if not plans:
        return
    screened = []
    with open_run(root, "rebuild") as run:
        analyse(run)
        for plan in plans:
            with night.rebuilding(plan.scheme):
                screened.append((plan, screen_imports(run, plan)))
        run.commit()
    for plan, verdict in screened:
        with night.rebuilding(plan.scheme), open_run(root, "rebuild") as run:
            evaluation = rebuild_scheme(run, plan, verdict)
            note_rebuild(run, plan.scheme)
            run.commit()
            night.rebuilt.append(evaluation)
            night.tell(f"== rebuild {plan.scheme}:", evaluation.report)
