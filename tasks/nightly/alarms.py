"""What someone should look at. An event raises its alarm once, and a state for as long as it lasts."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from ...sql import model
from ..console import counted
from ..ingest.sources import printable
from ..lake.views import Database
from ..report.layout import listed
from .inbox import Folder
from .night import Trouble
from .settings import Inbox

# Rejects have jumped when there are this many, and their share is above twice the usual one by this much.
FEWEST_REJECTS, SHARE_MARGIN = 5, 0.02

_SLACK = timedelta(hours=1)  # nights do not start on the second

_NEW_HOLDS = """
    select path, string_agg(scheme, ', ' order by scheme) from held_imports join runs using (run_id)
    where snapshot > $since group by import_id, path order by import_id
"""
_NEW_REFUSALS = "select distinct scheme from refusals join runs using (run_id) where snapshot > $since order by scheme"


def folder_alarms(folder: Folder, now: datetime) -> Iterator[Trouble]:
    inbox, silence = folder.inbox, now - folder.last_arrival + _SLACK
    if folder.unopened:
        yield not_opened(inbox, folder.unopened)
    if inbox.expect_every_days and silence >= timedelta(inbox.expect_every_days) and not folder.unfinished:
        yield Trouble(
            f"{inbox.folder} is overdue: nothing new for {counted(silence.days, 'day')}.",
            f"A file is expected every {counted(inbox.expect_every_days, 'day')}.",
        )


def not_opened(inbox: Inbox, paths: list[Path]) -> Trouble:
    return Trouble(
        f"{inbox.folder}: {counted(len(paths), 'file')} could not be opened, or changed during the night.",
        f"The next night tries again: {listed([printable(path) for path in paths])}",
    )


def alarms_since(db: Database, snapshot: int) -> Iterator[Trouble]:
    """They come from the lake, so that a night also raises those of one that was killed."""
    for folder, faulty, records, rejects, usual in db.execute(model("nightly/intake"), {"since": snapshot}).fetchall():
        if faulty:
            yield Trouble(
                f"{folder}: {counted(len(faulty), 'file')} could not be used, or had no label column.",
                f"{listed(faulty)}. Correct the file, or the folder's labels or columns, and it is read again.",
            )
        if rejects >= FEWEST_REJECTS and (share := rejects / (records + rejects)) > 2 * usual + SHARE_MARGIN:
            yield Trouble(
                f"{folder}: rejects have jumped to {share:.0%} ({rejects:,}), from the usual {usual:.0%}.",
                "The view `rejects` has the reasons.",
            )
    if holds := db.execute(_NEW_HOLDS, {"since": snapshot}).fetchall():
        yield Trouble(
            f"The gate has held {counted(len(holds), 'import')} out of training.",
            f"{listed([f'{path} ({schemes})' for path, schemes in holds])}. The view `held_imports` has the figures.",
        )
    if refused := [scheme for (scheme,) in db.execute(_NEW_REFUSALS, {"since": snapshot}).fetchall()]:
        yield Trouble(
            f"The gate has refused the new settings of {counted(len(refused), 'scheme')}.",
            f"Nothing new was learned in {listed(refused)}. `bunrui status` says how to go on.",
        )
