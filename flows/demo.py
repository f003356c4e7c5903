from pathlib import Path

from ..tasks.console import nothing_said_of_files
from ..tasks.demo.files import TOPIC, prepare_demo
from ..tasks.report.demo import demo_report
from ..tasks.report.layout import Report
from .classify import classify
from .filter_apply import filter_apply
from .filter_train import filter_train
from .ingest import ingest
from .manual import manual
from .rebuild import rebuild
from .runtime import flow


@flow
def demo(lake: Path | None = None) -> Report:
    """Run the whole pipeline on an invented sample, in a lake of its own."""
    files = prepare_demo(lake)
    with nothing_said_of_files():
        manual("theme", [files.manual], files.lake)
        ingested = ingest([files.gazettes], files.lake)
        [built] = rebuild("theme", lake=files.lake)
        classified = classify([files.batch], "theme", top=3, out=files.page, lake=files.lake)
        trained = filter_train(TOPIC, [files.judgements], lake=files.lake)
        filtered = filter_apply(TOPIC, [files.batch], out=files.reading, lake=files.lake)
    return demo_report(files, ingested, built, classified, trained, filtered)
