"""Carrying out a loss. One snapshot drops the rows and lists the old files as expired, for any run to remove."""

from datetime import UTC, datetime

from ..ingest.forgotten import marks_of, name_mark, number_mark
from ..lake.checkpoints import discard_all_checkpoints
from ..lake.numbering import last_import_id, last_version
from ..lake.rewriting import remove_rows, revise_rows
from ..lake.run import Run
from ..lake.snapshot import Snapshot
from ..lake.staging import frame
from ..lake.tables import LOG_FILES, WEIGHTS
from .loss import Loss
from .rules import removals, revisions

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def erase(run: Run, loss: Loss) -> None:
    """The run is then to be committed as of `LONG_AGO`."""
    snapshot = run.snapshot
    discard_all_checkpoints(run.staging)
    _leave_marks(run, loss)
    conditions = removals(loss, snapshot)
    _drop_versions(snapshot, loss)
    _drop_transformers(snapshot, loss)
    for table, condition in conditions.items():
        remove_rows(run, table, condition)
    for table, revision in revisions(loss).items():
        revise_rows(run, table, *revision)
    expired = [*snapshot.superseded, *prose_files(snapshot)]
    snapshot.reports, snapshot.superseded = {}, dict.fromkeys(expired, LONG_AGO.isoformat())


def prose_files(snapshot: Snapshot) -> list[str]:
    """The latest reports, and the logs. Any of them may quote anything."""
    logs = [path.relative_to(snapshot.root).as_posix() for path in snapshot.root.glob(LOG_FILES)]
    return [*snapshot.reports.values(), *logs]


def _leave_marks(run: Run, loss: Loss) -> None:
    with run.connect() as db:
        rows = [{"import_id": last_import_id(db), "version": last_version(db), "kind": "numbering"}]
    for import_id, sha256, is_lost in loss.imports.select("import_id", "sha256", "is_lost").rows():
        rows.append({"import_id": import_id} | ({"kind": "file", "sha256": sha256} if is_lost else {"kind": "part"}))
    if loss.target.numbers:
        # Their texts alone, since an old copy may bear another application's number by mistake.
        copies = loss.records.select("^.*_digest$").rows(named=True)
        marks = {*map(number_mark, loss.target.numbers), *(mark for copy in copies for mark in marks_of(copy))}
        rows += [{"kind": "document", "mark": mark} for mark in sorted(marks)]
    names = {"scheme": loss.target.scheme, "filter": loss.target.filter}
    rows += [{"kind": kind, "mark": name_mark(kind, name)} for kind, name in names.items() if name]
    run.write("forgotten", frame("forgotten", [row | {"run_id": run.id} for row in rows]))


def _drop_versions(snapshot: Snapshot, loss: Loss) -> None:
    lost = set(loss.versions["version"])
    for scheme, live in list(snapshot.live.items()):
        if live.version in lost:
            snapshot.unbuilt[scheme] = snapshot.live.pop(scheme).version
    earlier = {name: [kept for kept in every if kept.version not in lost] for name, every in snapshot.earlier.items()}
    snapshot.earlier = {scheme: kept for scheme, kept in earlier.items() if kept}
    snapshot.unbuilt.pop(loss.target.scheme or "", None)


def _drop_transformers(snapshot: Snapshot, loss: Loss) -> None:
    """A filter without its classifier is trained when it is next used."""
    dropped = (*loss.classifiers, loss.target.filter)
    snapshot.filters = {name: live for name, live in snapshot.filters.items() if name not in dropped}
    for encoder in loss.encoders:
        snapshot.files[WEIGHTS].remove(f"{WEIGHTS}/{encoder}")
