from pathlib import Path

from ..tasks.ingest.purposes import INGEST
from ..tasks.ingest.sources import find_files
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.imports import Imported, summarise_documents
from .runtime import flow
from .stages import analyse, read_files


@flow
def ingest(paths: list[Path], lake: Path | None = None) -> Imported:
    """Add documents and their labels."""
    root = lake_root(lake)
    files = find_files(paths, root)
    with open_run(root, "ingest", create=True) as run:
        imports = read_files(run, files, INGEST)
        analyse(run)
        summary = summarise_documents(run, imports)
        run.commit()
    return summary
