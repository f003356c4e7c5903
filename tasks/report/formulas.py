"""A spreadsheet runs a CSV cell that starts like a formula. An apostrophe in front keeps it text."""

FORMULA_START = r"^[=+\-@\t\r＝＋－＠]"
