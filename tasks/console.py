"""Messages for the person at the terminal. Standard output is kept for results."""

import re
import sys

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]+")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def one_line(text: str) -> str:
    """Text from a file must not break a table, or send the terminal commands."""
    return _CONTROLS.sub(" ", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
