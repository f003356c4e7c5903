"""What the cells of a decision mean."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..digests import digest
from ..errors import UnreadableError
from ..ingest.grades import PLAIN, WITHDRAWALS, Meanings, grade_of, is_undecided
from ..schemes import NONE_OF_THESE
from .categories import Categories
from .columns import word

_ACCEPT = {"○", "◎", "O", "✓", "✔", "レ", "1", "OK", "YES", "Y", "TRUE", "ACCEPT", "ACCEPTED"}
_ACCEPT |= {"はい", "採用", "承認", "正", "正解"}
_REJECT = {"×", "X", "0", "NG", "NO", "N", "FALSE", "REJECT", "REJECTED", "いいえ", "不採用", "却下", "誤", "誤り"}


class Verdict(NamedTuple):
    categories: frozenset[str] | None = None  # all of the document's
    rejected: frozenset[str] = frozenset()
    is_accepted: bool = False  # the categories are proposals that were let stand
    judgement: str | None = None  # as typed
    grade: str | None = None  # if it is one of the filter's own, whose meaning may yet be corrected
    relevant: bool | None = None
    is_withdrawn: bool = False

    def content(self, note: str | None) -> int:
        """The same for two rows that say the same."""
        categories = self.categories if self.categories is None else sorted(self.categories)
        said = (categories, sorted(self.rejected), self.grade or self.relevant, self.is_withdrawn, note)
        return digest("decision", repr(said))


def scheme_verdict(decision: str, rejected_cell: str, proposed: str, categories: Categories) -> Verdict | None:
    """None if it is undecided."""
    if grade_of(decision) in WITHDRAWALS:
        return Verdict(is_withdrawn=True)
    rejected, typed, accepted = categories.named(rejected_cell), set(), set()
    for text, found in categories.split(decision):
        grade = grade_of(text)
        if found:
            typed.update(found)
        elif grade in _ACCEPT | _REJECT and not (grade.isdigit() and categories.has_numbers):
            if not proposed:
                raise UnreadableError(f"the row has no proposal for {text!r} to stand for. Name the categories")
            (accepted if grade in _ACCEPT else rejected).update(categories.named(proposed))
        elif grade and not (text == decision and is_undecided(grade)):
            categories.refuse(text)
    chosen = frozenset(typed | (accepted - rejected))
    verdict = Verdict(chosen or None, frozenset(rejected), is_accepted=bool(chosen) and not typed)
    return _consistent(verdict) if chosen or rejected else None


def filter_verdict(decision: str, meanings: Meanings) -> Verdict | None:
    """None if it is undecided. `meanings` are those of the filter's own grades."""
    grade = grade_of(decision)
    if grade in meanings:
        return Verdict(judgement=decision, grade=grade, relevant=meanings[grade])
    if grade in PLAIN:
        return Verdict(judgement=decision, relevant=PLAIN[grade])
    if grade in WITHDRAWALS:
        return Verdict(is_withdrawn=True)
    if grade and not is_undecided(grade):
        choices = ", ".join([word("relevant", "ja"), word("noise", "ja"), "○", "×", *meanings])
        raise UnreadableError(f"{decision[:40]!r} is not a judgement. Write one of {choices}")
    return None


def merged(verdicts: Sequence[Verdict]) -> Verdict:
    """Of the rows that one file has for one application: its publications, or their proposals."""
    if len({(verdict.relevant, verdict.is_withdrawn) for verdict in verdicts}) > 1:
        raise UnreadableError("the rows of this application contradict each other. Correct or clear one")
    whole = [verdict for verdict in verdicts if verdict.categories]
    return _consistent(
        min(verdicts, key=lambda verdict: verdict.judgement or "")._replace(
            categories=_union(verdict.categories or () for verdict in whole) or None,
            rejected=_union(verdict.rejected for verdict in verdicts),
            is_accepted=bool(whole) and all(verdict.is_accepted for verdict in whole),
        )
    )


def _union(sets: Iterable[Iterable[str]]) -> frozenset[str]:
    return frozenset().union(*sets)


def _consistent(verdict: Verdict) -> Verdict:
    chosen = verdict.categories or frozenset()
    if both := chosen & verdict.rejected:
        raise UnreadableError(f"{min(both)} is both chosen and rejected for this application")
    if NONE_OF_THESE in chosen and len(chosen) > 1:
        raise UnreadableError(f"this application is given both no category and {min(chosen - {NONE_OF_THESE})}")
    return verdict
