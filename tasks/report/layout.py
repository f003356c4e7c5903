"""A report is a title, paragraphs and tables. It reads the same on a terminal and in Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len

from ..console import one_line

_FIGURE = re.compile(r"(-?[\d,]*\.?\d+(e[+-]?\d+)?%?)?")
_MARKUP = re.compile(r"([\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w))")


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]

    def lines(self) -> list[str]:
        columns = []
        for heading, *cells in zip(*self._cells(), strict=True):
            width = max(map(cell_len, [heading, *cells]))
            are_figures = all(map(_FIGURE.fullmatch, cells))
            columns.append([_padded(cell, width, are_figures) for cell in [heading, "-" * width, *cells]])
        return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]

    def markdown(self) -> str:
        headings, *rows = ([_escaped(cell) for cell in row] for row in self._cells())
        return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, ["---"] * len(headings), *rows])

    def _cells(self) -> list[list[str]]:
        return [["" if cell is None else one_line(str(cell)) for cell in row] for row in [self.headings, *self.rows]]


@dataclass
class Report:
    title: str
    blocks: list[str | Table]

    def __str__(self) -> str:
        blocks = [self.title, *self.blocks]
        return "\n\n".join(one_line(block) if isinstance(block, str) else "\n".join(block.lines()) for block in blocks)

    def markdown(self) -> str:
        blocks = (_escaped(one_line(block)) if isinstance(block, str) else block.markdown() for block in self.blocks)
        return "\n\n".join([f"# {_escaped(self.title)}", *blocks]) + "\n"


def first_rows(rows: Sequence[Sequence[object]], most: int) -> list[Sequence[object]]:
    """For a table of two columns, with a last row that counts the rest."""
    return [*rows[:most], *([[f"and {len(rows) - most:,} more", None]] if len(rows) > most else [])]


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def shortened(text: str | None, characters: int) -> str | None:
    return text if text is None or len(text) <= characters else text[: characters - 1] + "…"


def _padded(cell: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if to_the_right else cell + padding


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\1", text)
