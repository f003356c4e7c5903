"""The demo's tour of the pipeline."""

from itertools import chain
from pathlib import Path

from .batch import Classification
from .imports import Imported
from .knowledge import Evaluation
from .layout import Report
from .proposals import proposals_by_document

_DOCUMENTS_SHOWN = 2


def demo_report(lake: Path, ingested: Imported, built: Evaluation, classified: Classification) -> Report:
    caution = "Every gazette and theme here is invented, so the figures say nothing about accuracy on real patents."
    report = Report("bunrui demo", [caution])
    for heading, part in (("1. ingest", ingested), ("2. rebuild", built), ("3. classify", classified)):
        report.blocks += [f"== {heading} ==", part.report.title, *part.report.blocks]
    report.blocks += [
        "== The first proposals ==",
        *chain.from_iterable(
            [shown.title, *shown.blocks] for shown in proposals_by_document(classified.results)[:_DOCUMENTS_SHOWN]
        ),
        f'Try next: bunrui suggest "冷媒の流量を調整する膨張弁を備えた空気調和機" --lake "{lake}"',
    ]
    return report
