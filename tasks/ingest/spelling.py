"""One spelling for the many ways in which numbers, dates, codes and headings get typed."""

import re
import unicodedata

# NFKC leaves these apart. Gazettes use U+2212 or U+FF0D by generation, and old ones a wave dash.
_DASHES = re.compile("[‐‑‒–—―−〜~ー](?:(?<!ー)|(?<=[0-9]ー)(?=[0-9]))")  # ー only between digits


def narrow(text: str) -> str:
    """Half-width and upper case, with one kind of dash."""
    return _DASHES.sub("-", unicodedata.normalize("NFKC", text).upper()).strip()


def compact(text: str) -> str:
    return "".join(narrow(text).split())
