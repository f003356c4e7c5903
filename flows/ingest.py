from pathlib import Path

from ..tasks.ingest.purposes import INGEST
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.imports import Imported, summarise_documents
from .runtime import flow
from .stages import analyse, read_files


@flow
def ingest(paths: list[Path], lake: Path | None = None) -> Imported:
    """Add documents and their labels."""
    with open_run(lake_root(lake), "ingest", create=True) as run:
        imports = read_files(run, paths, INGEST)
        analyse(run)
        summary = summarise_documents(run, imports)
        run.commit()
    return summary
