"""What the gate and a rollback have to say, in a rebuild's report and in `status`."""

from ...sql import model
from ..console import counted
from ..knowledge.verdict import Outcome, Verdict
from ..knowledge.versions import Version, paused_versions
from ..lake.snapshot import Snapshot
from ..lake.views import Database
from .layout import Table

HOLDS_SHOWN = 10

_HEADINGS = ("Held for", "Import", "File", "Scored", "Acc@1", "If shuffled", "Recorded")
_OUTCOMES: dict[Outcome, str] = {
    "held": "held",
    "passed": "passed",
    "too few": "learned unchecked, with too few new labels to tell",
    "unfamiliar": "learned unchecked, with categories of which the live version had few or no examples",
    "unscored": "learned unchecked, since the live version was damaged",
}


def status_blocks(db: Database, snapshot: Snapshot) -> list[str | Table]:
    paused = [pause_note(*pause) for pause in paused_versions(db, snapshot).items()]
    refused = [
        f"{scheme} stays at version {version}, because new settings were clearly worse. {_after_refusal(scheme)}"
        for scheme, version in db.execute("select distinct scheme, version from refusals order by all").fetchall()
        if scheme in snapshot.live and snapshot.live[scheme].version == version
    ]
    return [*paused, *refused, *_hold_blocks(db, "from held_imports")]


def pause_note(scheme: str, version: int) -> str:
    return (
        f"{scheme} was rolled back to version {version}, so nights and a plain `bunrui rebuild` leave it alone. "
        f'Once the cause is mended, resume with `bunrui rebuild --scheme "{scheme}"`.'
    )


def import_blocks(db: Database, scheme: str, verdict: Verdict) -> list[str | Table]:
    counts = verdict.outcomes
    told = [f"{counted(counts[outcome], 'import')} {said}" for outcome, said in _OUTCOMES.items() if outcome in counts]
    blocks: list[str | Table] = [f"The gate: {'; '.join(told)}."] if told else []
    if verdict.released:
        blocks.append(f"Released by --force: {counted(verdict.released, 'held import')}.")
    return blocks + _hold_blocks(db, model("gate/holds_of_scheme"), scheme=scheme)


def comparison_note(rival: Version, verdict: Verdict) -> str:
    scheme, live = rival.scheme, rival.version
    if not (comparison := verdict.comparison):
        return f"There were too few new labels to compare the new settings with version {live}."
    figures = (
        f"On {counted(comparison.applications, 'newly labelled application')} that neither had learned from, the new "
        f"settings had a MAP of {comparison.candidate:.1%} and version {live} had {comparison.live:.1%}."
    )
    if not comparison.is_worse:
        return figures
    if verdict.is_refused:
        return f"{figures} That is clearly worse, so they were refused. {_after_refusal(scheme)}"
    command = f'bunrui rollback --scheme "{scheme}"'
    way_back = f"After --method or --set, `{command}` goes back."
    return f"{figures} That is clearly worse, but the change was yours, so it stands. {way_back}"


def standstill_note(live: Version, verdict: Verdict) -> str:
    if verdict.is_paused:
        return pause_note(live.scheme, live.version)
    return comparison_note(live, verdict) if verdict.is_refused else "Apart from what is held, nothing is new."


def _after_refusal(scheme: str) -> str:
    return (
        "The cause may be a recent import or manual. If they are sound, "
        f'`bunrui rebuild --scheme "{scheme}" --full --force` publishes anyway.'
    )


def _hold_blocks(db: Database, holds: str, **parameters: object) -> list[str | Table]:
    shares = ", ".join(f"printf('%.1f%%', 100 * {name})" for name in ("accuracy", "shuffled", "recorded"))
    query = f"select scheme, import_id, path, applications, {shares} from ({holds}) order by import_id desc, scheme"
    if not (rows := db.execute(query, parameters).fetchall()):
        return []
    more = f" The view held_imports has {len(rows) - HOLDS_SHOWN:,} more." if len(rows) > HOLDS_SHOWN else ""
    return [
        "These imports are held out of training, and the labels that they replaced stand again. On their labels, the "
        f"live version was nearer to what shuffled ones would score than to its recorded accuracy.{more}",
        Table(_HEADINGS, rows[:HOLDS_SHOWN]),
        "Check whether a column was sorted or shifted on its own, and ingest the mended file. "
        "`bunrui forget import ID` removes the wrong one. If the labels are right, `bunrui rebuild --force` learns all "
        "that is held.",
    ]
