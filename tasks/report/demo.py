"""The demo's tour of the pipeline."""

from itertools import chain

from ..demo.files import DemoFiles
from .batch import Classification
from .filters import Training
from .imports import Imported
from .knowledge import Evaluation
from .layout import Report
from .listings import Listing
from .proposals import proposals_by_document

_DOCUMENTS_SHOWN = 2


def demo_report(
    files: DemoFiles,
    ingested: Imported,
    built: Evaluation,
    classified: Classification,
    trained: Training,
    filtered: Listing,
) -> Report:
    caution = "Every gazette and theme here is invented, so the figures say nothing about accuracy on real patents."
    report = Report("bunrui demo", [caution])
    parts = {
        "ingest": ingested,
        "rebuild": built,
        "classify": classified,
        "filter train": trained,
        "filter apply": filtered,
    }
    for number, (command, part) in enumerate(parts.items(), 1):
        report.blocks += [f"== {number}. {command} ==", part.report.title, *part.report.blocks]
    report.blocks += [
        "== The first proposals ==",
        *chain.from_iterable(
            [shown.title, *shown.blocks] for shown in proposals_by_document(classified.results)[:_DOCUMENTS_SHOWN]
        ),
        f"Check these proposals in your browser: open {files.page}",
        f'Try next: bunrui suggest "冷媒の流量を調整する膨張弁を備えた空気調和機" --lake "{files.lake}"',
    ]
    return report
