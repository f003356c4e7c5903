"""The report of a rebuild or an evaluation."""

from typing import NamedTuple

import polars as pl

from ..console import counted
from ..knowledge.build import Build
from ..knowledge.corpus import Corpus, Part
from ..knowledge.diagnosis import Diagnosis
from ..knowledge.versions import Settings, Version
from ..lake.run import Run
from ..scoring.accuracy import Assessment, record_accuracy
from .accuracy import accuracy_blocks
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


def record_evaluation(
    run: Run,
    build: Build,
    settings: Settings,
    assessment: Assessment | None,
    diagnosis: Diagnosis | None,
    version: Version | None,
) -> Evaluation:
    accuracy = assessment.figures if assessment else None
    plan, corpus = build.plan, build.corpus
    if version:
        report = Report(f"{plan.scheme}: version {version.version} is live ({plan.method} method)", [])
        learned = counted(version.examples, "application")
        report.blocks.append(f"It knows {counted(version.categories, 'category', 'categories')}, from {learned}.")
    else:
        report = Report(f"{plan.scheme}: evaluation of the {plan.method} method", [])

    if accuracy is None:
        report.blocks.append(f"{corpus.too_few()} Until then, scores and settings are not fitted to your data.")
    else:
        tested = counted(corpus.part("test").examples, "application")
        report.blocks += [
            f"Accuracy on the newest {tested}, when held out:",
            *accuracy_blocks(accuracy),
            _split(corpus),
        ]
    if corpus.without_text:
        report.blocks.append(f"Left out for having no usable text: {counted(corpus.without_text, 'application')}.")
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
