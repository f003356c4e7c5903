"""One spelling for the many ways in which numbers, dates, codes and headings get typed."""

import re
import unicodedata
from decimal import Decimal

# NFKC leaves these apart. Gazettes use U+2212 or U+FF0D by generation, and old ones a wave dash.
_DASHES = re.compile("[‐‑‒–—―−〜~ー](?:(?<!ー)|(?:(?<=[0-9]ー)|(?<=[0-9] ー))(?= ?[0-9]))")  # ー only between digits
_OTHER_DIGITS = re.compile(r"[^\D0-9]")  # of other scripts, which a pattern for digits would let into a code
_FLOAT = re.compile(r"\d{1,15}\.0+|\d(?:\.|(?=E\+))(\d{0,14})E\+?(\d\d?)")


def narrow(text: str) -> str:
    """Half-width and upper case, with one kind of dash."""
    if text.isascii():
        return text.upper().strip()
    text = _OTHER_DIGITS.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text))
    return _DASHES.sub("-", text.upper()).strip()


def compact(text: str) -> str:
    return "".join(narrow(text).split())


def whole(text: str) -> str:
    """Digits again, where a spreadsheet has made a float of them and lost none: 6976480.0, 2.020028455E+09."""
    match = _FLOAT.fullmatch(text)
    return str(int(Decimal(text))) if match and (match[1] is None or len(match[1]) == int(match[2])) else text
