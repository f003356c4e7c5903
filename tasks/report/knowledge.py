"""The report of a rebuild or an evaluation."""

from math import ceil
from typing import NamedTuple

import polars as pl

from ..console import counted
from ..knowledge.build import Build
from ..knowledge.corpus import Corpus, Part
from ..knowledge.diagnosis import Diagnosis
from ..knowledge.update import FreshStart, Update
from ..knowledge.verdict import Verdict
from ..knowledge.versions import Settings, Version
from ..lake.run import Run
from ..scoring.accuracy import Assessment, record_accuracy
from .accuracy import accuracy_blocks, partly_labelled
from .diagnosis import diagnosis_blocks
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
    run: Run,
    build: Build,
    settings: Settings,
    assessment: Assessment | None,
    diagnosis: Diagnosis | None,
    version: Version | None,
    start: FreshStart | None,
) -> Evaluation:
    accuracy = assessment.figures if assessment else None
    plan, corpus = build.plan, build.corpus
    report = _published(version) if version else Report(f"{plan.scheme}: evaluation of the {plan.method} method", [])
    if start and start.reason:
        report.blocks.append(f"Its settings were chosen anew, because {start.reason}.")

    if accuracy is None and corpus.unmarkable:
        report.blocks.append(corpus.too_few())
    elif accuracy is None:
        report.blocks.append(f"{corpus.too_few()} Until then, scores and settings are not fitted to your data.")
    else:
        tested = counted(corpus.part("test").examples - corpus.unmarkable, "application")
        report.blocks += [
            *partly_labelled(corpus.unmarkable),
            f"Accuracy on the newest {tested}, when held out:",
            *accuracy_blocks(accuracy),
            _split(corpus),
        ]
    report.blocks += _left_out(corpus)
    if corpus.undated and accuracy is not None:
        report.blocks.append(f"Taken as the oldest for having no date: {counted(corpus.undated, 'application')}.")
    if settings:
        report.blocks.append(_settings(settings, plan.fixed_settings))
    if diagnosis:
        report.blocks += diagnosis_blocks(diagnosis)
        run.write("misses", diagnosis.misses.with_columns(run_id=pl.lit(run.id), scheme=pl.lit(plan.scheme)))

    number = version.version if version else None
    record_accuracy(run, accuracy, plan.scheme, "held-out", number)
    report.blocks.append(f"This report: {run.write_report(plan.scheme, report.markdown())}")
    return Evaluation(plan.scheme, number, settings, accuracy, report)


def record_update(run: Run, corpus: Corpus, update: Update, version: Version) -> Evaluation:
    report, changes, accuracy = _published(version), update.changes, update.accuracy(corpus.db)
    room = ceil(update.limit) - update.changed
    when = f"after {counted(room, 'more change')}, or with --full" if room > 0 else "at the next rebuild"
    changed = counted(len(changes.added), "application")
    report.blocks.append(
        f"Since version {changes.since.version}: {changed} added and {len(changes.gone):,} taken out, where one that "
        f"has changed counts as both. The settings are those of version {update.settings_version}. They are chosen "
        f"anew {when}."
    )
    if accuracy is not None:
        report.blocks += [f"Held-out accuracy of version {update.settings_version}:", *accuracy_blocks(accuracy)]
    report.blocks += _left_out(corpus)
    report.blocks.append(f"This report: {run.write_report(version.scheme, report.markdown())}")
    return Evaluation(version.scheme, version.version, version.settings, accuracy, report)


def _published(version: Version) -> Report:
    known = counted(version.categories, "category", "categories")
    return Report(
        f"{version.scheme}: version {version.version} is live ({version.method} method)",
        [f"It knows {known}, from {counted(version.examples, 'application')}."],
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
