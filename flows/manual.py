from pathlib import Path

from ..tasks.ingest.sources import find_files
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.manuals.readers import manual_purpose
from ..tasks.report.imports import Imported, summarise_manual
from .runtime import flow
from .stages import analyse, read_files


@flow
def manual(scheme: str, paths: list[Path], lake: Path | None = None) -> Imported:
    """Add a classification manual."""
    purpose = manual_purpose(scheme)
    root = lake_root(lake)
    files = find_files(paths, root)
    with open_run(root, "manual", create=True) as run:
        imports = read_files(run, files, purpose)
        analyse(run)
        summary = summarise_manual(run, imports, purpose)
        run.commit()
    return summary
