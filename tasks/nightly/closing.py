"""The end of a night: its alarms, its report, and its record in the lake."""

from ..console import counted
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import count
from .alarms import alarms_since
from .night import Night
from .outbox import Outbox

_LAST_NIGHT = "select coalesce(max(snapshot), 0) from stored_nights join runs using (run_id)"
_WORK = """
    (select run_id from stored_inbox_jobs union all select run_id from stored_night_builds)
    join runs using (run_id) where snapshot > $since
"""


def close_night(run: Run, night: Night, outbox: Outbox) -> None:
    """A night with nothing to do leaves nothing in the lake, and a report only if it has an alarm."""
    with run.connect() as db:
        [(since,)] = db.execute(_LAST_NIGHT).fetchall()
        events = list(alarms_since(db, since))
        had_work = bool(events or count(db, _WORK, since=since))
        if held := count(db, "(select distinct import_id from held_imports)"):
            night.tell(f"Held out of training: {counted(held, 'import')}, in the view `held_imports`.")
    night.alarms += events
    if not had_work:
        night.account.blocks.insert(0, "No new file was taken, and nothing was rebuilt.")
    if had_work or night.alarm:
        with night.going_on_after("The night's report could not be written to the outbox."):
            night.tell(f"== The night's report: {outbox.write_report(night.report)}")
    if had_work:
        headlines = {name: [trouble.headline for trouble in getattr(night, name)] for name in ("alarms", "failures")}
        run.write("nights", frame("nights", [{"run_id": run.id} | headlines]))
        run.write_report("night", night.report.markdown())
