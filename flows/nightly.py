from pathlib import Path

from ..tasks.ingest.sources import find_files
from ..tasks.lake.snapshot import lake_root
from ..tasks.nightly.settings import read_settings
from ..tasks.report.knowledge import Evaluation
from .ingest import ingest
from .rebuild import rebuild
from .runtime import flow


@flow
def nightly(lake: Path | None = None) -> list[Evaluation]:
    """Ingest the inbox, and rebuild."""
    root = lake_root(lake)
    for inbox in read_settings(root).inbox:
        if inbox.ingest and any((root / inbox.folder).glob("*")):
            ingest(find_files([root / inbox.folder], root), root, dict(inbox.labels), inbox.columns)
    return rebuild(lake=root)
