"""Numbers with no heading, as people copy them out of a search."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from ..errors import UnreadableError
from .cells import Line
from .grids import read_grids
from .numbers import is_official, qualified
from .record import Found, Reject
from .sheets import HEADER_WITHIN_ROWS
from .sources import Source


def read_number_list(source: Source, picks_documents: bool) -> Iterator[Found | Reject] | None:
    """Most of its opening has to be official numbers. The rest may be slips, which the lake will not have."""
    lists = []
    for lines in read_grids(source, merit=lambda _: 0):
        top = list(islice(lines, HEADER_WITHIN_ROWS))
        opening = [number for line in top if isinstance(line, Line) for number in _numbers(line)]
        if 2 * sum(map(_is_a_number, opening)) > len(opening):
            lists.append(chain(top, lines))
    if lists and not picks_documents:
        raise UnreadableError("it has numbers but no text. `classify` and `filter` take them for documents in the lake")
    return chain.from_iterable(map(_references, chain(*lists))) if lists else None


def _references(line: Line | Reject) -> list[Found] | list[Reject]:
    if isinstance(line, Reject):
        return [line]
    return [Found(line.place, number=n, qualified_number=qualified(n), is_reference=True) for n in _numbers(line)]


def _numbers(line: Line) -> list[str]:
    """A line may have several, and one may have commas and spaces in it: JP,2020-028455,A."""
    cells = [cell.strip() for cell in line.cells if cell.strip()]
    parts = [part for cell in cells for part in re.split(r"[\s、，;]+", cell) if part]
    return parts if all(map(_is_a_number, parts)) else [",".join(cells)]


def _is_a_number(text: str) -> bool:
    """Seven digits are a patent's or a utility model's, and the lake may know which."""
    return is_official(text) or bool(qualified(text, "特許"))
