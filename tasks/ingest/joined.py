"""Exports that were joined into one file, each under its own header."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from .cells import Line
from .record import Reject

_OTHER_TABLE = "a table with other columns begins here, and is not read: save it apart"


def under_header(
    grid: Iterable[Line | Reject], position: int, header: list[str], read: list[str]
) -> Iterator[Line | Reject]:
    """The rows that the header at `position` describes. `read` are its headings that are used, the main one first."""
    lines = iter(grid)
    headings = _Headings(header, read)
    above = [line for line in islice(lines, position) if isinstance(line, Line) and any(line.cells)]
    for line, _ in pairwise(above):  # one with no row under it is the upper half of the header
        if headings.are_named_in(line.cells):
            yield Reject(line.place, _OTHER_TABLE)
    # What stands above an export's header, such as Google's `search URL:`, comes again with it.
    captions = {(cells[0], len(cells)) for _, cells in above[:1] if cells[0] and 1 < len(cells) < len(header)}
    is_ours = True
    for line in lines:
        cells = [] if isinstance(line, Reject) else line.cells
        if cells == header:
            is_ours = True
        elif headings.are_named_in(cells):
            if not (is_ours := headings.are_in_place_in(cells)):
                yield Reject(line.place, _OTHER_TABLE)
        elif is_ours and not (captions and cells and (cells[0], len(cells)) in captions):
            yield line


class _Headings:
    def __init__(self, header: list[str], read: list[str]) -> None:
        self._main = read[:1]
        self._read = set(read)
        self._by_position = {index: cell for index, cell in enumerate(header) if cell in self._read}

    def are_named_in(self, cells: list[str]) -> bool:
        """A row may have labels that repeat their headings, and a note may be pairs such as 出願人 and a name."""
        if len(named := self._read.intersection(cells)) < 2:
            return False
        return named.issuperset(self._main) or (self._moved(cells) > 1 and 2 * len(named) > sum(map(bool, cells)))

    def are_in_place_in(self, cells: list[str]) -> bool:
        is_replaced = any(cell not in ("", self._by_position.get(index, cell)) for index, cell in enumerate(cells))
        return not is_replaced and not self._moved(cells)

    def _moved(self, cells: list[str]) -> int:
        return sum(cell in self._read and cell != self._by_position.get(index) for index, cell in enumerate(cells))
