from datetime import UTC, datetime
from pathlib import Path

from ..tasks.errors import BunruiError, ShareableError
from ..tasks.forgetting.erasure import LONG_AGO, erase
from ..tasks.forgetting.loss import find_loss
from ..tasks.forgetting.target import Kind, find_target
from ..tasks.lake.cleanup import remove_expired
from ..tasks.lake.lock import hold
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import current_snapshot, lake_root
from ..tasks.report.forgetting import Forgotten, preview, report_forgetting
from .runtime import flow, step
from .stages import analyse


@flow
def forget(
    kind: Kind, names: list[str], yes: bool = False, lake: Path | None = None, snapshot: int | None = None
) -> Forgotten:
    """Remove documents, imports, a scheme or a filter for good, if `yes`, and if the lake is still at `snapshot`."""
    root = lake_root(lake)
    if not yes:
        raise BunruiError(f"{preview(root, kind, names).report}\n\nNothing was removed. To go ahead, set `yes`.")
    with hold(root, "forget"):
        with open_run(root, "forget") as run:
            if snapshot not in (None, run.snapshot.number):
                raise ShareableError("The lake has changed since that was shown. Nothing was removed, so ask again.")
            with run.connect() as db:
                target = find_target(db, run.snapshot, kind, names)
                loss = step("Finding what goes", find_loss, db, run.snapshot, target) if any(target) else None
            if loss:
                step("Removing rows", erase, run, loss)
                analyse(run)  # a document's other copies may now make a text that is new
                run.commit(LONG_AGO)
        # All that a forget supersedes has expired. What other runs have superseded since keeps its seven days.
        removal = step("Removing files", remove_expired, current_snapshot(root), datetime.now(UTC))
        return report_forgetting(root, loss, removal)
