"""Who succeeds a retired theme, from the theme table's 改正情報."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..ingest.spelling import compact

# After the first, codes are cut short, and may span: 4F072,73,100,201~213.
_CODES = r"\d[A-Z]\d{3}(?:[,、-](?:\d[A-Z]\d{3}|\d{2,3}(?![\dA-Z年])))*"
# 2B027に統合, 2B327へ変更, 2G116、2G216へ分割, 4F207へ, 5F040→5F140, リスト再作成4C167(H12), or the code alone.
_FORWARD = re.compile(rf"({_CODES})(?:へ|に(?!対応))|(?:→|^)({_CODES})$|再作成({_CODES})\(")


def successors(histories: Mapping[str, str]) -> dict[str, list[str]]:
    """For each theme, those that its row points to. Failing any, those that point back at it: 旧2H125, 2B028を統合."""
    pointing_back: dict[str, list[str]] = defaultdict(list)
    pointed_to: dict[str, list[str]] = {}
    for theme, history in histories.items():
        text = compact(history)
        pointed_to[theme] = [
            code for match in _FORWARD.finditer(text) for code in _spelled_out("".join(match.groups("")))
        ]
        for codes in re.findall(_CODES, _FORWARD.sub(" ", text)):
            for code in _spelled_out(codes):
                pointing_back[code].append(theme)
    return {
        theme: sorted((set(onward) - {theme} or set(pointing_back[theme])) - {theme})
        for theme, onward in pointed_to.items()
    }


def _spelled_out(codes: str) -> Iterator[str]:
    group = ""
    for span in re.split("[,、]", codes):
        numbers = []
        for bound in span.split("-"):
            group = bound[:-3] or group
            numbers.append(int(bound[-3:]))
        yield from (f"{group}{number:03}" for number in range(numbers[0], numbers[-1] + 1))
