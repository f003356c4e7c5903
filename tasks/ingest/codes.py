"""Classification codes, in J-PlatPat's spelling: `G06F9/46,452@F`, `F16H59:18`, `5B075ND03`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .spelling import narrow

_SUBCLASS = r"([A-H]) ?(\d\d) ?([A-Z]) *+"
_GROUP = r"(\d{1,4}) *([/:]) *(\d{2,6})"
_FI = re.compile(_SUBCLASS + _GROUP + r"(?:(?: *, *| +)(\d{3})(?!\d))?(?: *@? *([A-Z])(?![A-Z\d]))?")
_IPC = re.compile(rf"{_SUBCLASS}(?:{_GROUP}|(?!\d))(?: *\([\d.]+\))?")
_THEME = re.compile(r"\d[A-Z]\d{3}(?![\dA-Z])")
_FTERM = re.compile(r"(\d[A-Z]\d{3}) *([A-Z]{2}\d\d)\.?([A-Z\d]?)(?![\dA-Z])")
# A facet (ZAB, ZNM) is printed among the codes but is not one of them.
_FACETS_AND_SEPARATORS = re.compile(r"\b[A-Z]{3}\b|[\s,;、・|/\[\]'\"-]")


class Codes(NamedTuple):
    found: list[str]
    unreadable: str


def fi_codes(text: str) -> Codes:
    def spell(match: re.Match[str]) -> str:
        extension, letter = match[7], match[8]
        return _group(match) + (f",{extension}" if extension else "") + (f"@{letter}" if letter else "")

    return _find(_FI, text, spell)


def ipc_codes(text: str) -> Codes:
    # Editions before 2006 wrote indexing codes with a colon.
    return _find(_IPC, text, lambda match: _group(match).replace(":", "/"))


def theme_codes(text: str) -> Codes:
    return _find(_THEME, text, lambda match: match[0])


def fterm_codes(text: str) -> Codes:
    return _find(_FTERM, text, lambda match: "".join(match.groups()))


def _group(match: re.Match[str]) -> str:
    subclass = "".join(match.group(1, 2, 3))
    return f"{subclass}{int(match[4])}{match[5]}{match[6]}" if match[4] else subclass


def _find(pattern: re.Pattern[str], text: str, spell: Callable[[re.Match[str]], str]) -> Codes:
    # One space at most between parts, so that padding cannot make the patterns backtrack.
    text = re.sub(r"[ \t]+", " ", narrow(text))
    found = dict.fromkeys(map(spell, pattern.finditer(text)))
    left_over = _FACETS_AND_SEPARATORS.sub(" ", pattern.sub(" ", text))
    return Codes(list(found), " ".join(left_over.split()))
