"""Finding the lake's damaged files, and saying what to do about each."""

from collections.abc import Iterable

from ..console import counted, one_line
from ..errors import LakeError
from .snapshot import Live, Snapshot, names_in
from .tables import ANALYSIS


def refuse_if_damaged(snapshot: Snapshot, names: Iterable[str] | None = None) -> None:
    """Reads these files through, or else all that the snapshot keeps."""
    by_remedy: dict[str, list[str]] = {}
    for name in snapshot.seals if names is None else names:
        if (seal := snapshot.seals.get(name)) and (harm := seal.harm_to(snapshot.root / name)):
            by_remedy.setdefault(_remedy(snapshot, name), []).append(f"  {name} is {harm}.")
    if by_remedy:
        lines = [
            f"The lake at {snapshot.root} has {counted(sum(map(len, by_remedy.values())), 'damaged file')}.",
            *(line for remedy, files in by_remedy.items() for line in [*files, f"    Without a backup: {remedy}."]),
            "Published files never change, so any backup's file of the same name can be put back.",
        ]
        raise LakeError("\n".join(map(one_line, lines)))


def is_as_published(snapshot: Snapshot, version: Live) -> bool:
    """Reads its files through."""
    names = (name for name in names_in([version.files]) if name in snapshot.seals)
    return not any(snapshot.seals[name].harm_to(snapshot.root / name) for name in names)


def _remedy(snapshot: Snapshot, name: str) -> str:
    if name.partition("/")[0] in ANALYSIS:
        return "remove what is damaged, and `bunrui rebuild` analyses the texts again"
    for scheme, live in snapshot.live.items():
        if name in names_in([live.files]):
            return f'remove what is damaged, and run `bunrui rebuild --full --scheme "{scheme}"`'
    for topic, live in snapshot.filters.items():
        if name in names_in([live.files]):
            return f'run `bunrui filter train "{topic}"`'
    if name not in names_in(snapshot.file_lists()):
        return "only `bunrui rollback` is affected, until newer versions take that one's place"
    return "those rows are lost, so give your files to a new lake"
