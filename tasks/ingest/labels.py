"""The user's own categories, as people type them into a cell."""

import re
from typing import NamedTuple

from ..errors import UnreadableError
from ..schemes import NONE_OF_THESE
from .prose import is_blank, tidy
from .spelling import compact

_NONE_OF_THESE = re.compile(
    rf"\(?({NONE_OF_THESE}|(分類|調査)対象外|(該当)?(なし|無し|ナシ)|該当無|該当せず|該当しない|非該当"
    r"|NONEOFTHESE|NOTAPPLICABLE|OUTOFSCOPE)\)?"
)
# Nothing separates inside brackets. Nor do ・ and /, which are part of many a name: 入出力・通信, A/D変換.
NAME_IN_A_CELL = re.compile(r"(?:[(（][^()（）\n]{0,200}[)）]|[^,，、､;；\n])+")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060]")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


class LabelColumn(NamedTuple):
    scheme: str
    heading: str

    def __str__(self) -> str:
        return f"{self.scheme}={self.heading}"


def category_name(text: str) -> str:
    """Empty for a blank. Width and case stay as typed, and the view `spellings` sees through them."""
    name = plain_name(text)
    return NONE_OF_THESE if _NONE_OF_THESE.fullmatch(compact(name)) else name


def plain_name(text: str) -> str:
    """Without stray spaces, invisible characters, or the decimals that a spreadsheet gives a whole number."""
    name = " ".join(_INVISIBLE.sub("", tidy(text)).split())
    number = _WHOLE_NUMBER.fullmatch(name)
    return number[1] if number else name


def category_names(cell: str) -> list[str]:
    """In the cell's order, since the manual may know two neighbours as one name."""
    names = [name for part in NAME_IN_A_CELL.findall(tidy(cell)) if not is_blank(name := category_name(part))]
    if NONE_OF_THESE in names and len(set(names)) > 1:
        raise UnreadableError(f"{cell[:40]!r} is ambiguous: it has both {NONE_OF_THESE} and a category")
    return names
