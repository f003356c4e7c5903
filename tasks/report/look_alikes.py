"""Categories that are probably one category typed in two ways."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..ingest.spelling import narrow

SHORTEST_WITH_SLIP = 3  # in a shorter name, one character is half the meaning
MOST_SPELLINGS = 4  # more names than this that differ in one place are a series

_HIRAGANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
_SMALL_KANA = str.maketrans("ァィゥェォッャュョ", "アイウエオツヤユヨ")
_MARKS = re.compile(r"[-ー・_./\s]|(?<!\d)0+(?=\d)")
# What tells the members of a series apart: 分類1, Type B, ABS.
_SERIALS = re.compile(r"[1-9]\d*|(?<![A-Z])[A-Z]{1,3}(?![A-Z])")


def look_alikes(documents: Mapping[str, int]) -> list[tuple[str, str]]:
    """Pairs of (rarer, commoner) category, given each one's number of documents. Takes linear time."""
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in sorted(documents, key=lambda name: (-documents[name], name)):
        serials = _SERIALS.findall(narrow(name))
        for form in set(_forms(name)):
            alike[form, *serials].append(name)
    groups = (names for names in alike.values() if len(names) <= MOST_SPELLINGS)
    return sorted({(rarer, commonest) for commonest, *others in groups for rarer in others})


def joined_names(categories: set[str]) -> list[str]:
    """Those such as センサ/ブレーキ, whose parts are all categories too."""
    parts = {name: {part.strip() for part in re.split("[・･/／ ]", name)} - {""} for name in categories}
    return sorted(name for name in categories if len(parts[name]) > 1 and parts[name] <= categories)


def _forms(name: str) -> Iterator[str]:
    """Two names that are one slip apart have a form in common."""
    plain = _MARKS.sub("", narrow(name)).translate(_HIRAGANA).translate(_SMALL_KANA)
    yield plain
    for cut in range(len(plain) + 1):
        for form in (f"{plain[:cut]}\0{plain[cut + 1 :]}", f"{plain[:cut]}\0{plain[cut:]}"):  # mistyped, or left out
            if len(form) >= SHORTEST_WITH_SLIP:
                yield form
