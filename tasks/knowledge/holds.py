"""The record of imports that are kept out of training. The views `documents` and `labels` follow it."""

from collections.abc import Sequence

import polars as pl

from ...sql import model
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import Database, fetch
from .verdict import Hold
from .versions import Version


def holds_of(db: Database, scheme: str) -> pl.DataFrame:
    """Rows of `held_imports`."""
    return fetch(db, model("gate/holds_of_scheme"), scheme=scheme)


def record_holds(run: Run, live: Version, holds: Sequence[Hold]) -> None:
    origin = {"run_id": run.id, "scheme": live.scheme, "version": live.version}
    run.write("holds", frame("holds", [hold._asdict() | origin for hold in holds]))


def release_holds(run: Run, scheme: str) -> int:
    """Returns how many there were."""
    with run.connect() as db:
        holds = holds_of(db, scheme)
    run.write("releases", holds.with_columns(hold_run_id="run_id", run_id=pl.lit(run.id)))
    return len(holds)


def restore_holds(run: Run, db: Database, abandoned: int) -> int:
    """Those that --force released to make that version. Returns how many there were."""
    holds = fetch(db, model("gate/overridden_holds"), version=abandoned)
    run.write("holds", holds.with_columns(run_id=pl.lit(run.id)))
    return len(holds)
