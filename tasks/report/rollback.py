"""The report of a rollback."""

from typing import NamedTuple

from ..console import counted
from ..knowledge.rollback import Rollback
from ..lake.run import Run
from .gate import pause_note
from .layout import Report, listed


class RolledBack(NamedTuple):
    scheme: str
    version: int  # that is live again
    report: Report


def record_rollback(run: Run, rollback: Rollback) -> RolledBack:
    abandoned, restored, earlier, held_again = rollback
    report = Report(
        f"{restored.scheme}: version {restored.version} is live again ({restored.method} method)",
        [
            f"Version {abandoned} is given up. Every import and decision stays in the lake, and those that came after "
            f"version {restored.version} are learned when rebuilding resumes.",
            *([f"Held again, as before --force: {counted(held_again, 'import')}."] if held_again else []),
            pause_note(restored.scheme, restored.version),
            f"Earlier versions still kept: {listed([str(version) for version in earlier]) or 'none'}.",
        ],
    )
    report.blocks.append(f"This report: {run.write_report(restored.scheme, report.markdown())}")
    return RolledBack(restored.scheme, restored.version, report)
