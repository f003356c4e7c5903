"""What a judgement means, as people type it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ..errors import BunruiError
from .labels import plain_name
from .prose import is_blank
from .spelling import compact, whole

Meanings = Mapping[str, bool]  # whether each grade is relevant

_YES, _NO = "○ ◎ 1 YES Y TRUE はい 該当 有 あり 有り", "× X 0 NO N FALSE いいえ 非該当 該当なし 無 なし 無し"
_RELEVANT = "必要 要 関連 関連あり 関係あり 該当あり 対象 採用 適合 RELEVANT INCLUDE INCLUDED OK"
_NOISE = "ノイズ 不要 不必要 否 無関係 関連なし 関係なし 対象外 除外 不採用 不適合 "
_NOISE += "NOISE IRRELEVANT NOTRELEVANT EXCLUDE EXCLUDED NG"
ANSWERS = f"{_YES} {_NO}".split()  # to the heading's question, which may be whether the row is noise
PLAIN: dict[str, bool] = dict.fromkeys(f"{_YES} {_RELEVANT}".split(), True)
PLAIN |= dict.fromkeys(f"{_NO} {_NOISE}".split(), False)
WITHDRAWALS = {"取消", "取り消し", "取消し", "取り消す", "撤回", "WITHDRAW", "WITHDRAWN"}
_UNDECIDED = re.compile(r"\?+|保留|未|未(判定|評価|確認|定|読)|不明|要(確認|検討)|TBD|MAYBE|UNSURE|UNKNOWN|PENDING")
_ASKS_FOR_NOISE = re.compile("ノイズ|不要|除外|対象外|NOISE|IRRELEVANT|EXCLUD")
_LOOK_ALIKES = str.maketrans("〇◯⚪⭕✕✖✗✘☓╳❌", "○○○○×××××××", "\ufe0e\ufe0f")
_LONG_COLUMN = 20  # in which a grade that occurs once stands out


class Cell(NamedTuple):
    """One with something in it."""

    place: str
    heading: str
    text: str
    grade: str


def grade_of(text: str) -> str:
    """One spelling for each judgement. Empty for a blank, or a dash."""
    grade = whole(compact(plain_name(text))).translate(_LOOK_ALIKES)
    return "" if is_blank(grade) or grade == "ー" else grade


def is_undecided(grade: str) -> bool:
    return bool(_UNDECIDED.fullmatch(grade))


def named_grades(relevant: str | Sequence[str]) -> list[str]:
    names = re.split("[,，、､]", relevant) if isinstance(relevant, str) else relevant
    if not (grades := list(dict.fromkeys(filter(None, map(grade_of, names))))):
        raise BunruiError("--relevant needs the grades that are relevant, as in --relevant A,B.")
    return grades


def settle_meanings(cells: Sequence[Cell], named: Sequence[str], remembered: Meanings) -> Meanings:
    """The filter's grades, once --relevant has `named` some. Every other cell must be plain, or undecided."""
    if withdrawal := next((cell for cell in cells if cell.grade in WITHDRAWALS), None):
        raise _refusal(withdrawal, "is no grade. To withdraw a judgement, give the sheet to `bunrui review`")
    cells = [cell for cell in cells if cell.grade in named or cell.grade in remembered or not is_undecided(cell.grade)]
    counts = Counter(cell.grade for cell in cells)
    if not named:
        _refuse_unclear([cell for cell in cells if cell.grade not in remembered], counts)
        _refuse_contrary(cells, remembered)
        return remembered
    grades = list(counts or remembered)
    if set(named) == {grade for grade, is_relevant in remembered.items() if is_relevant}:
        grades = [grade for grade in grades if grade not in PLAIN]  # the same words again say nothing about ○ and ×
    elif not remembered.keys().isdisjoint(named):  # a correction, which holds for earlier sheets too
        grades += [grade for grade in remembered if grade not in PLAIN]
    others = [
        cell for cell in cells if cell.grade in grades and cell.grade not in named and cell.grade not in remembered
    ]
    _refuse_doubtful_noise(others, named, counts)
    if absent := [grade for grade in named if grade not in counts and grade not in remembered]:
        found = ", ".join(sorted(counts or remembered)) or "none"
        raise BunruiError(f"--relevant names {absent[0]!r}, which no row has. The grades are: {found[:200]}.")
    return {**remembered} | {grade: grade in named for grade in [*grades, *named]}


def _refuse_unclear(cells: Sequence[Cell], counts: Counter[str]) -> None:
    for cell in cells:
        # X and Y are a search report's categories, which are both relevant.
        if cell.grade not in PLAIN or counts.keys() == {"X", "Y"}:
            tally = ", ".join(f"{grade[:20]} ({number})" for grade, number in counts.most_common(10))
            raise _refusal(
                cell,
                f"is not plainly relevant or noise. The judgements are: {tally}. "
                "Correct or clear it, or name the relevant grades with --relevant",
            )
        if cell.grade in ANSWERS and _ASKS_FOR_NOISE.search(compact(cell.heading)):
            raise _refusal(cell, "may mean relevant or noise under that heading. Name the relevant one with --relevant")


def _refuse_contrary(cells: Sequence[Cell], remembered: Meanings) -> None:
    """A grade that is spelled like a plain word, but means the opposite, may be meant plainly in a later sheet."""
    # Such as 1 and 0 after a scale from 0 to 3, or ○ and × after one that begins with ◎.
    is_all_noise = not any(remembered.get(cell.grade) for cell in cells)
    # Such as 0 for "not noise", under a heading that no longer asks that.
    is_reversed = any(remembered.get(grade) and not PLAIN[grade] for grade in ANSWERS)
    for cell in cells:
        is_contrary = cell.grade in ANSWERS and remembered.get(cell.grade) is (not PLAIN[cell.grade])
        if is_contrary and (is_all_noise or is_reversed) and not _ASKS_FOR_NOISE.search(compact(cell.heading)):
            meaning = "relevant" if remembered[cell.grade] else "noise"
            named = ",".join(grade for grade, is_relevant in remembered.items() if is_relevant)
            raise _refusal(
                cell,
                f"has meant {meaning} to this filter so far. If it still does, add --relevant {named}. "
                "If not, write 必要 and ノイズ in this sheet",
            )


def _refuse_doubtful_noise(cells: Sequence[Cell], named: Sequence[str], counts: Counter[str]) -> None:
    # 1 may be a step below 2, and ○ below ◎. And where 0 is relevant, 1 is not.
    scales = {unicodedata.category(grade[0]) for grade in named} & {"Nd", "So"}
    is_reversed = any(PLAIN.get(grade) is False for grade in named)
    for cell in cells:
        if PLAIN.get(cell.grade) and not is_reversed and unicodedata.category(cell.grade[0]) not in scales:
            raise _refusal(cell, "looks relevant, but --relevant does not name it. Add it there, or correct it")
        is_stray = cell.grade not in PLAIN and counts[cell.grade] == 1 and counts.total() >= _LONG_COLUMN
        if is_stray and (meant := get_close_matches(cell.grade, named, n=1, cutoff=0.5)):
            raise _refusal(
                cell, f"occurs once and resembles {meant[0]!r}. Correct or clear it, or add it to --relevant"
            )


def _refusal(cell: Cell, fault: str) -> BunruiError:
    return BunruiError(f"{cell.place}: {cell.text[:40]!r} in the column {cell.heading!r} {fault}. Nothing was stored.")
