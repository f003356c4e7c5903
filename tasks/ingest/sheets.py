"""The one table reader: finds the header in a grid of any format, and names cells by their columns' headings."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ..console import one_line
from .cells import Line
from .grids import read_grids
from .joined import under_header
from .limits import DOCUMENT
from .record import Reject
from .sources import Source
from .spelling import compact

HEADER_WITHIN_ROWS = 50

# Field: its headings, the preferred one first. Columns whose keys match one pattern continue each other, in the order
# of the groups that they match, and then of their numbers.
Aliases = Mapping[str, tuple[str | re.Pattern[str], ...]]
Choices = Mapping[str, tuple[str, ...]]  # field: the columns that the user named for it, which continue each other
Columns = dict[str, list[list[int]]]  # field: the positions under each of its headings, the preferred one first

_LONGEST_HEADING = 100
_NOTHING = " \t\r\n\xa0\u3000-－"  # a cell of these alone is empty
_DECORATION = str.maketrans("・", "/", "_-.【】")


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """The same for `Publication No.` and `publication_no`."""
    return compact(heading).translate(_DECORATION) or compact(heading)


class _Header(NamedTuple):
    position: int
    cells: list[str]
    stacks: dict[int, int]  # the position of each column that is several, one under another, and how many
    columns: Columns


class Cells(NamedTuple):
    place: str
    values: dict[str, str]  # by field; empty cells are left out
    row: list[str]  # every cell, in the order of the headings


class Sheet:
    def __init__(self, header: _Header, lines: Iterable[Line | Reject]) -> None:
        self.headings = _unstacked(header.cells, header.stacks)
        self.keys = _keys(self.headings)
        self.columns = header.columns
        self.rows = self._rows(header, lines)

    @property
    def fields(self) -> set[str]:
        return set(self.columns)

    def positions(self, fields: Iterable[str]) -> set[int]:
        return {index for field in fields for group in self.columns.get(field, ()) for index in group}

    def pass_over(self, field: str, keys: Collection[str]) -> None:
        """Before any row is read."""
        if kept := [group for group in self.columns.get(field, ()) if self.keys[group[0]] not in keys]:
            self.columns[field] = kept
        else:
            self.columns.pop(field, None)

    def parts(self, row: Cells, field: str) -> list[tuple[str, str]]:
        """The cells that a value was made of, each after the key of its heading."""
        for group in self.columns[field] if field in row.values else ():
            if filled := [index for index in group if index < len(row.row) and row.row[index].strip(_NOTHING)]:
                return [(self.keys[index], row.row[index]) for index in filled]
        return []

    def _rows(self, header: _Header, lines: Iterable[Line | Reject]) -> Iterator[Cells | Reject]:
        width = len(header.cells)
        alone = {field: groups[0][0] for field, groups in self.columns.items() if len(self.positions([field])) == 1}
        others = {field: groups for field, groups in self.columns.items() if field not in alone}
        read = [self.headings[index] for groups in self.columns.values() for group in groups for index in group]
        is_adrift = False  # after broken quoting, what follows may be the inside of a cell
        for line in under_header(lines, header.position, header.cells, read):
            if isinstance(line, Reject):
                is_adrift = True
                yield line
                continue
            place, cells = line
            if not (filled := _filled(cells)):
                continue
            if sum(map(len, cells)) > DOCUMENT.most:
                yield Reject(place, str(DOCUMENT.error()))
                continue
            if max(filled) >= width or (len(cells) < width and (is_adrift or len(cells) == 1)):
                yield Reject(place, f"the header has {width} cells and this row has {len(cells)}")
                continue
            is_adrift = False
            if header.stacks:
                filled = _filled(cells := _unstacked(cells, header.stacks))
            values = {field: cells[index] for field, index in alone.items() if index in filled}
            for field, groups in others.items():
                if value := _value(cells, groups, filled):
                    values[field] = value
            if values:
                yield Cells(place, values, cells)


def read_sheets(source: Source, aliases: Aliases, choices: Choices | None = None) -> Iterator[Sheet]:
    """Every sheet that has a header with any of the aliases or the choices."""
    finder = HeaderFinder(aliases, choices or {})
    for lines in read_grids(source, finder.merit):
        top = list(islice(lines, HEADER_WITHIN_ROWS))
        header = finder.find(top)
        if header.columns:
            yield Sheet(header, chain(top, lines))


def mention_columns(
    source: Source,
    sheet: Sheet,
    fields: Collection[str],
    unwanted: Iterable[str] = (),
    for_training: Iterable[str] = (),
) -> None:
    """Says which column was taken for each of `fields`, and which for nothing. Like files give the same body."""
    groups = {field: sheet.columns[field] for field in fields if field in sheet.columns}
    firsts = [found[0] for found in groups.values()]

    def spelled(found: list[list[int]]) -> str:
        shown = [found[0], *(group for group in found[1:] if group not in firsts)]
        return " or ".join("+".join(dict.fromkeys(sheet.headings[index].strip() for index in group)) for group in shown)

    body = [f"Columns read: {', '.join(f'{field}={spelled(found)}' for field, found in groups.items())}"]
    expected = {"", *map(heading_key, unwanted), *(sheet.keys[index] for index in sheet.positions(sheet.columns))}
    unread = {name.strip(): key for name, key in zip(sheet.headings, sheet.keys, strict=True) if key not in expected}
    judgement_keys = set(map(heading_key, for_training))
    if judged := [name for name, key in unread.items() if key in judgement_keys]:
        body.append(f"Not read: {', '.join(judged)}. Only `filter train` reads judgements")
    if others := [name for name in unread if name not in judged]:
        body.append(f"Not read: {', '.join(others)[:500]}. To read one: --column FIELD=COLUMN")
    source.say("\n  ".join(map(one_line, [source.name, *body])))


class HeaderFinder:
    def __init__(self, aliases: Aliases, choices: Choices) -> None:
        self._aliases = {
            field: [heading_key(alias) if isinstance(alias, str) else alias for alias in headings]
            for field, headings in aliases.items()
        }
        self._choices = {field: [heading_key(name) for name in names if name] for field, names in choices.items()}
        every = list(chain(*self._aliases.values(), *self._choices.values()))
        self._known = {alias for alias in every if isinstance(alias, str)}
        self._patterns = [alias for alias in every if not isinstance(alias, str)]

    def find(self, top: Iterable[Line | Reject]) -> _Header:
        """The first of the rows that name the most fields."""
        best = _Header(0, [], {}, {})
        for position, line in enumerate(top):
            if isinstance(line, Reject):
                continue
            cells = line.cells
            stacks = {index: height for index, cell in enumerate(cells) if (height := self._stack_height(cell))}
            keys = _keys(_unstacked(cells, stacks))
            if any(map(self._is_known, set(keys))) and len(columns := self._columns(keys)) > len(best.columns):
                best = _Header(position, cells, stacks, columns)
        return best

    def merit(self, lines: Iterable[Line | Reject]) -> int:
        return len(self.find(islice(lines, HEADER_WITHIN_ROWS)).columns)

    def _is_known(self, key: str) -> bool:
        return key in self._known or any(pattern.fullmatch(key) for pattern in self._patterns)

    def _stack_height(self, cell: str) -> int:
        """A list on a screen has 出願日, 公知日 and 登録日 under each other, in the heading and in each cell."""
        if len(cell) > _LONGEST_HEADING or len(lines := cell.strip().splitlines()) < 2:
            return 0
        is_stack = heading_key(cell) not in self._known and len(self._known.intersection(_keys(lines))) > 1
        return len(lines) if is_stack else 0

    def _columns(self, keys: list[str]) -> Columns:
        def under(alias: str | re.Pattern[str]) -> list[int]:
            if isinstance(alias, str):
                return [index for index, key in enumerate(keys) if key == alias]
            matches = {index: match for index, key in enumerate(keys) if (match := alias.fullmatch(key))}
            return sorted(matches, key=lambda index: (matches[index].lastindex, len(keys[index]), keys[index]))

        chosen = {field: [index for name in names for index in under(name)] for field, names in self._choices.items()}
        # A column that is named for one field leaves the others, but any may be the row's number too.
        taken = {index for field, group in chosen.items() if field != "number" for index in group}
        columns: Columns = {}
        for field, aliases in self._aliases.items():
            if chosen.get(field):
                columns[field] = [chosen[field]]
            elif self._choices.get(field) != []:
                groups = ([i for i in under(alias) if i not in taken or field == "number"] for alias in aliases)
                columns[field] = list(filter(None, groups))
        return {field: groups for field, groups in columns.items() if groups}


def _keys(cells: list[str]) -> list[str]:
    return [heading_key(cell.strip()[:_LONGEST_HEADING]) for cell in cells]


def _unstacked(cells: list[str], stacks: dict[int, int]) -> list[str]:
    unstacked = []
    for index, cell in enumerate(cells):
        if height := stacks.get(index):
            lines = cell.strip(" \t").splitlines() + [""] * height
            unstacked += [*lines[: height - 1], "\n".join(lines[height - 1 :]).strip()]
        else:
            unstacked.append(cell)
    return unstacked


def _filled(cells: list[str]) -> set[int]:
    return {index for index, cell in enumerate(cells) if cell and cell.lstrip(_NOTHING)}


def _value(cells: list[str], groups: list[list[int]], filled: set[int]) -> str | None:
    """Under the best heading that has one."""
    for group in groups:
        if len(group) == 1:  # the usual case, in which a long text need not be hashed
            if group[0] in filled:
                return cells[group[0]]
        elif present := [cells[index] for index in group if index in filled]:
            return "\n".join(dict.fromkeys(present))
    return None
