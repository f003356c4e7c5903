"""Text that was broken into lines of one width, as in old gazettes, e-mail and text copied off a page."""

import re
from collections.abc import Callable
from itertools import pairwise
from statistics import median_high

SHORTEST_FULL_LINE = 30  # in half-width characters
FULL_LINE = 0.8  # of the width, since a line may end early to keep a word whole

_SLACK = 0.1  # of the width, within which most lines end
_FULL_PER_OVERLONG = 4
_PROSE = re.compile("[ぁ-ん]")
_JAPANESE = re.compile("[ぁ-ヶ一-鿿]")
_STOPS = tuple("。．、，：；")
_BULLETS = "・･●○■□◆※*-－"
_BROKEN_HEADING = re.compile(r"(【[^【】\n]{0,40}+)\n(?=[^【】\n]{0,40}+】)")


def width_of(line: str) -> int:
    return len(line.rstrip().encode("cp932", "replace"))


def rejoined(text: str, opens_a_line: re.Pattern[str]) -> str:
    """Any other text stays as it is, and so does the break before a line that the pattern matches."""
    lines = text.split("\n")
    breaks = [
        at for at, pair in enumerate(pairwise(lines)) if _may_run_on(*pair) and not opens_a_line.match(lines[at + 1])
    ]
    # Lines are cut by their width or by their number of characters.
    full = _full_lines(lines, breaks, width_of) | _full_lines(lines, breaks, lambda line: 2 * len(line.rstrip()))
    pieces = lines[:1]
    for at, line in enumerate(lines[1:]):
        if at not in full or _parts_words(lines[at], line):
            pieces.append(f"\n{line}")
        else:
            pieces[-1:] = pieces[-1].rstrip(), line.lstrip()
    return _BROKEN_HEADING.sub(r"\1", "".join(pieces))


def _may_run_on(line: str, following: str) -> bool:
    if 2 * len(line) < SHORTEST_FULL_LINE or line.rstrip().endswith(_STOPS):
        return False
    first = following.lstrip()[:1]
    is_listed = first in _BULLETS and line.lstrip().startswith(first)
    return bool(first and not is_listed and _JAPANESE.search(line + following))


def _full_lines(lines: list[str], breaks: list[int], measure: Callable[[str], int]) -> set[int]:
    """The breaks at the text's width. It has one if several sentences are cut there, and few lines pass it."""
    widths = {at: width for at in breaks if (width := measure(lines[at])) >= SHORTEST_FULL_LINE}
    cut = [width for at, width in widths.items() if _PROSE.search(lines[at])]
    if len(cut) < 2:
        return set()
    usual = median_high(cut)
    least, most = (1 - _SLACK) * usual, (1 + _SLACK) * usual
    overlong = sum(measure(line) > most for line in lines if _PROSE.search(line))
    if sum(least <= width <= most for width in cut) < max(2, _FULL_PER_OVERLONG * overlong):
        return set()
    return {at for at, width in widths.items() if FULL_LINE * usual <= width <= most}


def _parts_words(line: str, following: str) -> bool:
    """A space at the break is a real one only in English."""
    return (line[-1].isspace() or following[0].isspace()) and (line.rstrip()[-1] + following.lstrip()[0]).isascii()
