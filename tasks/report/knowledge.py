"""The report of a rebuild or an evaluation."""

from math import ceil
from typing import NamedTuple

import polars as pl

from ..console import counted
from ..knowledge.build import Build
from ..knowledge.corpus import Corpus, Part
from ..knowledge.diagnosis import Diagnosis
from ..knowledge.incumbent import Origin
from ..knowledge.update import FreshStart, Update
from ..knowledge.verdict import Verdict
from ..knowledge.versions import Settings, Version, live_versions
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import Database, count
from ..scoring.accuracy import Assessment, record_accuracy
from .accuracy import accuracy_blocks, partly_labelled
from .diagnosis import diagnosis_blocks
from .gate import comparison_note, import_blocks, standstill_note
from .layout import Report, Table

_USES: dict[Part, str] = {
    "train": "learning",
    "validation": "fitting the method, then learning",
    "test": "the figures above",
}


class Evaluation(NamedTuple):
    scheme: str
    version: int | None  # if it was published
    settings: Settings
    accuracy: pl.DataFrame | None  # if there were enough examples
    report: Report
    verdict: Verdict = Verdict()


def record_evaluation(
    run: Run, build: Build, settings: Settings, assessment: Assessment, diagnosis: Diagnosis
) -> Evaluation:
    plan = build.plan
    blocks = [*_measured(build, settings, assessment.figures), *diagnosis_blocks(diagnosis)]
    report = Report(f"{plan.scheme}: evaluation of the {plan.method} method", blocks)
    run.write("misses", diagnosis.misses.with_columns(run_id=pl.lit(run.id), scheme=pl.lit(plan.scheme)))
    record_accuracy(run, assessment.figures, plan.scheme, "held-out", None)
    return Evaluation(plan.scheme, None, settings, assessment.figures, _filed(run, plan.scheme, report))


def record_build(
    run: Run, build: Build, assessment: Assessment | None, version: Version, start: FreshStart, verdict: Verdict
) -> Evaluation:
    scheme, accuracy = version.scheme, assessment.figures if assessment else None
    report = _published(build.corpus.db, version, verdict)
    if start.reason:
        report.blocks.append(f"Its settings were chosen anew, because {start.reason}.")
    if start.rival:
        report.blocks.append(comparison_note(start.rival, verdict))
    report.blocks += _measured(build, version.settings, accuracy)
    record_accuracy(run, accuracy, scheme, "held-out", version.version)
    return Evaluation(scheme, version.version, version.settings, accuracy, _filed(run, scheme, report), verdict)


def record_update(run: Run, corpus: Corpus, update: Update, version: Version, verdict: Verdict) -> Evaluation:
    scheme, changes, accuracy = version.scheme, update.changes, update.origin.accuracy(corpus.db)
    report = _published(corpus.db, version, verdict)
    room = ceil(update.room)
    when = f"after {counted(room, 'more change')}, or with --full" if room > 0 else "at the next rebuild"
    changed = counted(len(changes.added), "application")
    report.blocks.append(
        f"Since version {changes.since.version}: {changed} added and {len(changes.gone):,} taken out, where one that "
        f"has changed counts as both. The settings are those of version {update.origin.version}. They are chosen "
        f"anew {when}."
    )
    if accuracy is not None:
        report.blocks += [f"Held-out accuracy of version {update.origin.version}:", *accuracy_blocks(accuracy)]
    report.blocks += _left_out(corpus)
    return Evaluation(scheme, version.version, version.settings, accuracy, _filed(run, scheme, report), verdict)


def record_standstill(run: Run, db: Database, scheme: str, verdict: Verdict) -> Evaluation:
    """Of a rebuild that publishes nothing."""
    live = live_versions(db, run.snapshot)[scheme]
    blocks = [standstill_note(live, verdict), *import_blocks(db, scheme, verdict)]
    report = Report(f"{scheme}: version {live.version} stays live ({live.method} method)", blocks)
    if verdict.is_refused and verdict.comparison:
        refusal = {"run_id": run.id, "scheme": scheme, "version": live.version} | verdict.comparison._asdict()
        run.write("refusals", frame("refusals", [refusal]))
    if verdict.held or verdict.is_refused:  # otherwise the run may leave no trace
        _filed(run, scheme, report)
    return Evaluation(scheme, None, live.settings, Origin.of(db, live).accuracy(db), report, verdict)


def _filed(run: Run, scheme: str, report: Report) -> Report:
    report.blocks.append(f"This report: {run.write_report(scheme, report.markdown())}")
    return report


def _measured(build: Build, settings: Settings, accuracy: pl.DataFrame | None) -> list[str | Table]:
    corpus = build.corpus
    blocks: list[str | Table]
    if accuracy is None and corpus.unmarkable:
        blocks = [corpus.too_few()]
    elif accuracy is None:
        blocks = [f"{corpus.too_few()} Until then, scores and settings are not fitted to your data."]
    else:
        tested = counted(corpus.part("test").examples - corpus.unmarkable, "application")
        blocks = [
            *partly_labelled(corpus.unmarkable),
            f"Accuracy on the newest {tested}, when held out:",
            *accuracy_blocks(accuracy),
            *_accepted(corpus),
            _split(corpus),
        ]
    blocks += _left_out(corpus)
    if corpus.undated and accuracy is not None:
        blocks.append(f"Taken as the oldest for having no date: {counted(corpus.undated, 'application')}.")
    if settings:
        blocks.append(_settings(settings, build.plan.fixed_settings))
    return blocks


def _accepted(corpus: Corpus) -> list[str]:
    tests = """
        examples semi join (from standing_decisions where scheme = $scheme and is_accepted) using (application)
        where part = 'test'
    """
    if not count(corpus.db, "stored_decisions") or not (accepted := count(corpus.db, tests, scheme=corpus.scheme)):
        return []
    return [f"The labels of {accepted:,} of these are proposals that a reviewer accepted, which flatters the figures."]


def _published(db: Database, version: Version, verdict: Verdict) -> Report:
    known = counted(version.categories, "category", "categories")
    return Report(
        f"{version.scheme}: version {version.version} is live ({version.method} method)",
        [
            f"It knows {known}, from {counted(version.examples, 'application')}.",
            *import_blocks(db, version.scheme, verdict),
        ],
    )


def _left_out(corpus: Corpus) -> list[str]:
    number = corpus.without_text
    return [f"Left out for having no usable text: {counted(number, 'application')}."] if number else []


def _split(corpus: Corpus) -> Table:
    rows = []
    for part, use in _USES.items():
        examples, first, last = corpus.part(part)
        rows.append([part, f"{examples:,}", first, last, use])
    return Table(["Part", "Applications", "From", "To", "Used for"], rows)


def _settings(settings: Settings, fixed: Settings) -> str:
    def spelled(name: str) -> str:
        return f"{name}={'none' if settings[name] is None else settings[name]}{' (fixed)' if name in fixed else ''}"

    return f"Settings: {', '.join(map(spelled, sorted(settings, key=lambda name: (name.startswith('upper'), name))))}."
