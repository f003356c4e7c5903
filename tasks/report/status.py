"""What the lake holds, and what is live."""

from pathlib import Path

from ...sql import model, over
from ..console import counted
from ..keywords.configuration import Configuration
from ..knowledge.versions import live_versions, unbuilt_note
from ..lake.connections import connect
from ..lake.damage import refuse_if_damaged
from ..lake.snapshot import FORMAT, current_snapshot, lake_root
from ..lake.views import count
from .gate import status_blocks
from .layout import Report, Table

_HEADINGS = ("Scheme", "Version", "Method", "Built (UTC)", "Applications", "Categories", "Acc@1", "MAP", "Files since")
_FILTER_HEADINGS = ("Filter", "Method", "Relevant", "Noise", "Unjudged", "F1", "Last used (UTC)")


def status(lake: Path | None = None, *, check: bool = False) -> Report:
    """With `check`, every file is read through first, and damage is an error."""
    snapshot = current_snapshot(lake_root(lake))
    if check:
        refuse_if_damaged(snapshot)
    with connect(snapshot) as db:
        documents = "select count(*) filter (is_ingested), count(*) filter (not is_ingested) from documents"
        [(ingested, classified)] = db.execute(documents).fetchall()
        files, rejects = count(db, "imports"), count(db, "rejects")
        manuals = db.execute("select manual, count(*) from manuals group by manual order by manual").fetchall()
        versions = Table(_HEADINGS, db.execute(over(model("live_versions"), lessons=model("lessons"))).fetchall())
        filters = Table(_FILTER_HEADINGS, db.execute(model("filter/status")).fetchall())
        analyser = Configuration.of(snapshot.root).fingerprint()
        stale = [scheme for scheme, live in live_versions(db, snapshot).items() if live.analyser != analyser]
        gate = status_blocks(db, snapshot)
    return Report(
        f"Lake {snapshot.root} (format {FORMAT}, snapshot {snapshot.number})",
        [
            f"{counted(ingested, 'ingested document')}, and {classified:,} only classified or filtered. "
            f"{counted(files, 'file')} read, with {counted(rejects, 'reject')}.",
            "Manuals: " + (", ".join(f"{name} ({counted(codes, 'code')})" for name, codes in manuals) or "none") + ".",
            versions if versions.rows else "No knowledge yet. Build it with `bunrui rebuild`.",
            *(
                f"{scheme} needs a rebuild: the stop words, the dictionary or the rules have changed."
                for scheme in stale
            ),
            *map(unbuilt_note, sorted(snapshot.unbuilt)),
            *gate,
            *([filters] if filters.rows else []),
            *([f"Checked {counted(len(snapshot.seals), 'file')}: each is as it was published."] if check else []),
        ],
    )
