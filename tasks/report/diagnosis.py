"""What `evaluate` adds to the accuracy table."""

from ..console import counted
from ..knowledge.diagnosis import Diagnosis
from .layout import Table, shortened

CONFUSIONS_SHOWN = 10
_NAME_CHARACTERS = 16
_BANDS = {0: "none", 1: "1 to 4", 5: "5 to 19", 20: "20 to 99", 100: "100 or more"}
_CAUSES = {
    "missing keyword": "its most telling keywords are in no example of a true category, nor in the manual",
    "light keyword": "a true category has those keywords, with too little weight",
    "unknown category": "no true category has an example or an entry in the manual",
}


def diagnosis_blocks(diagnosis: Diagnosis) -> list[str | Table]:
    sizes = [
        [_BANDS[smallest], f"{categories:,}", f"{labels:,}", *(f"{share:.1%}" for share in shares)]
        for smallest, categories, labels, *shares in diagnosis.by_size.rows()
    ]
    blocks: list[str | Table] = [
        "How many of the true labels were found, by the size of their category:",
        Table(["Examples learned", "Categories", "Labels", "First", "In the first 3", "In the first 10"], sizes),
    ]
    if misses := len(diagnosis.misses):
        counts = {cause: len(diagnosis.misses.filter(cause=cause)) for cause in _CAUSES}
        causes = [[cause, f"{number:,}", f"{number / misses:.0%}", _CAUSES[cause]] for cause, number in counts.items()]
        blocks += [
            f"The first proposal was wrong for {counted(misses, 'application')}. The view `misses` lists each.",
            Table(["Cause", "Misses", "Share", "Which means"], causes),
        ]
    if commonest := diagnosis.confusions.head(CONFUSIONS_SHOWN).rows():
        confusions = [
            [documents, true, shortened(name, _NAME_CHARACTERS), proposed, shortened(proposed_name, _NAME_CHARACTERS)]
            for true, proposed, documents, name, proposed_name in commonest
        ]
        blocks += ["The commonest confusions:", Table(["Misses", "True", "Name", "Proposed", "Name"], confusions)]
    return blocks
