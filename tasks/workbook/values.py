"""What a worksheet's cell can hold, and the nearest that it comes to any other value."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from python_calamine import CellError

from ..ingest.cells import as_cell

Value = str | bool | float | date | datetime | time | timedelta | None

_MOST_DIGITS = 15
_FIRST_YEAR = 1900
_MOST_UNITS = 32_767  # of UTF-16, in which a character takes one or two
_CUT = " […]"

# With more digits, Excel would show 1.23457E+11.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,10})(?:\.([0-9]{1,10}))?")
_DATE = re.compile(r"([12][0-9]{3})([/-])([0-9]{1,2})\2([0-9]{1,2})")


def as_value(value: object) -> Value:
    """Of a cell that has a type. What Excel would round or could not show becomes text."""
    match value:
        case str():
            return as_text(value)
        case CellError():
            return value.value
        case bool() | timedelta():
            return value
        case int() | Decimal() if len(Decimal(value).as_tuple().digits) <= _MOST_DIGITS:
            return float(value)
        case float() if math.isfinite(value):
            return value
        case date() if value.year < _FIRST_YEAR:
            return str(value)
        case datetime() | time():
            return value.replace(tzinfo=None)
        case date():
            return value
    return as_text(as_cell(value))


def as_text(text: str) -> str | None:
    text = text.replace("\r\n", "\n")
    if len(text) > _MOST_UNITS // 2 and len(units := text.encode("utf-16-le")) > 2 * _MOST_UNITS:
        return units[: 2 * (_MOST_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    return None if text.isspace() else text or None


def guessed_values(column: Sequence[str]) -> list[Value]:
    """Of a column in a text file. Unlike Excel, this leaves 0012, 5E123 and 1/2 as they are."""
    spellings = set(column) - {""}
    meanings = _numbers(spellings) or {text: _date(text) or as_text(text) for text in spellings}
    return [meanings.get(text) for text in column]


def _numbers(spellings: set[str]) -> dict[str, Value]:
    """None unless all are. 1.10 is a number beside 1.25, and a code beside 1.9."""
    decimals = set()
    for text in spellings:
        if not (match := _NUMBER.fullmatch(text)) or len(text) > _MOST_DIGITS:
            return {}
        decimals.add(match[1] or "")
    is_padded = any(digits.endswith("0") and digits != "0" for digits in decimals)
    return {} if is_padded and len(set(map(len, decimals))) > 1 else {text: float(text) for text in spellings}


def _date(text: str) -> date | None:
    if (match := _DATE.fullmatch(text)) and int(match[1]) >= _FIRST_YEAR:
        with suppress(ValueError):
            return date(int(match[1]), int(match[3]), int(match[4]))
    return None
