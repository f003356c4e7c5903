"""A spreadsheet runs a CSV cell that starts like a formula. An apostrophe in front keeps it text."""

import re

FORMULA_START = r"^[=+\-@\t\r＝＋－＠]"
_FORMULA = re.compile(FORMULA_START)


def escaped(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    """For a result file that comes back."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
