from pathlib import Path

from ..tasks.knowledge.rollback import roll_back
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.rollback import RolledBack, record_rollback
from .runtime import flow, step


@flow
def rollback(scheme: str | None = None, lake: Path | None = None) -> RolledBack:
    """Make the version before live again. Imports and decisions stay."""
    with open_run(lake_root(lake), "rollback") as run:
        rolled_back = record_rollback(run, step("Restoring knowledge", roll_back, run, scheme))
        run.commit()
    return rolled_back
