"""The columns that the user names with --column."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..console import one_line
from ..errors import BunruiError, UnreadableError
from .archives import unpack
from .cells import Line
from .column_names import ALIASES
from .grids import read_grids
from .sheets import Aliases, Choices, heading_key, read_sheets
from .sources import Source, open_source

Named = dict[str, str | list[str]]  # field: its column or columns, as a flow is given them


def chosen_columns(named: Named | None, files: Sequence[Path], aliases: Aliases = ALIASES) -> Choices:
    """A file that lacks one of them is read by its usual headings. One that no file has was mistyped."""
    choices: dict[str, tuple[str, ...]] = {}
    for name, headings in (named or {}).items():
        field = _field_named(name, aliases)
        given = [headings] if isinstance(headings, str) else headings
        choices[field] = tuple(dict.fromkeys([*choices.get(field, ()), *(heading.strip() for heading in given)]))
    if choices and files:
        _refuse_if_absent(choices, aliases, files)
    return choices


def spelled_choices(choices: Choices) -> tuple[str, ...]:
    """What tells one reading of a file from another."""
    return tuple(f"{field}={heading_key(name)}" for field in sorted(choices) for name in choices[field])


def choices_spelled_as(spelled: Sequence[str]) -> Choices:
    pairs = [choice.split("=", 1) for choice in spelled]
    return {field: tuple(name for of, name in pairs if of == field) for field, _ in pairs}


def _field_named(name: str, aliases: Aliases) -> str:
    """A field also goes by its headings: 要約=概要."""
    names = [(field, field) for field in aliases]
    # Backwards, so that 出願番号 is the application's and not the number, which only falls back on it.
    names += [(alias, field) for field in reversed(list(aliases)) for alias in aliases[field] if isinstance(alias, str)]
    for known, field in names:
        if heading_key(known) == heading_key(name):
            return field
    raise BunruiError(f"--column takes FIELD=COLUMN, and {name!r} is no field. The fields are: {', '.join(aliases)}.")


def _refuse_if_absent(choices: Choices, aliases: Aliases, files: Sequence[Path]) -> None:
    absent = {heading_key(name): name for names in choices.values() for name in names if name}
    seen: dict[str, None] = {}
    for headings in _headings_in(files, aliases, choices):
        for heading in map(str.strip, headings):
            absent.pop(heading_key(heading), None)
            seen[heading] = None
        if not absent:
            return
    if seen:  # or else nothing can be read, and reading will say why
        columns = one_line(", ".join(filter(None, seen))[:1000])
        raise BunruiError(f"No table has the column {next(iter(absent.values()))!r}. The columns are: {columns}")


def _headings_in(files: Sequence[Path], aliases: Aliases, choices: Choices) -> Iterator[list[str]]:
    """Of each sheet. Where no heading is known, its first row stands for them."""
    for path in files:
        with suppress(UnreadableError):
            for source in unpack(open_source(path, say=lambda _: None)):
                if isinstance(source, Source):
                    with suppress(UnreadableError):
                        sheets = [sheet.headings for sheet in read_sheets(source, aliases, choices)]
                        yield from sheets or _first_rows(source)


def _first_rows(source: Source) -> list[list[str]]:
    firsts = (next(lines, None) for lines in read_grids(source, merit=lambda _: 0))
    return [line.cells for line in firsts if isinstance(line, Line)]
