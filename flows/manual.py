from pathlib import Path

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
    with open_run(lake_root(lake), "manual", create=True) as run:
        imports = read_files(run, paths, purpose)
        analyse(run)
        summary = summarise_manual(run, imports, purpose)
        run.commit()
    return summary
