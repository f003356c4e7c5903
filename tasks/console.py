"""Messages for the person at the terminal. Standard output is kept for results."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
