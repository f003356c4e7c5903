"""Finding the judgements in the sheets that people keep."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple, cast

from ..errors import BunruiError
from .column_names import JUDGEMENTS
from .grades import ANSWERS, PLAIN, Cell, Meanings, grade_of, is_undecided, settle_meanings
from .imports import read_file
from .readers import read_records, readers_for
from .record import Reject, Row
from .results import FOR_REVIEW, RESULT_COLUMNS, are_of_decisions, is_marked, names_the_filter
from .sheets import Choices
from .sources import printable
from .spelling import compact
from .table import Reading

_USUAL = set(map(compact, JUDGEMENTS))
_LIKE_USUAL = re.compile("|".join(map(re.escape, sorted(_USUAL))))  # such as 担当判定
_TELLING = PLAIN.keys() - {"有", "有り", "あり", "無", "無し", "なし"}  # which also fill columns such as 審査請求
_MOST_GRADES = 7
_PLAIN_SHARE = 0.8  # of a column's cells. The rest are then taken up one by one, as mistakes.


class Known(NamedTuple):
    """The filter, and what it has been told of its sheets before."""

    name: str
    meanings: Meanings
    heading: str | None


class Judged(NamedTuple):
    path: Path
    record: Row
    cell: Cell


class Judgements(NamedTuple):
    """What some files say. They are read before anything is stored, so that one doubt can stop it all."""

    rows: list[Judged]
    undecided: list[Cell]
    meanings: Meanings
    headings: list[str]  # of the columns that were read
    passed_over: list[str]  # a message for each table in which no such column was found

    def all_meanings(self) -> Meanings:
        """With those of the plain words, unless a grade is spelled like one."""
        return {**PLAIN, **self.meanings}


def read_judgements(
    files: Sequence[Path], heading: str | None, named: Sequence[str], known: Known, choices: Choices | None = None
) -> Judgements:
    """`heading` is what --label-column names, and `named` are the grades that --relevant does."""
    found: list[Judged] = []
    headings, passed_over = [], []
    for path in files:
        for records in (tables := _tables(path, choices)):
            columns = _columns(records)
            if are_of_decisions(columns):
                raise BunruiError(f"{printable(path)} is a review page's file or an export. {FOR_REVIEW}.")
            if not heading:
                _refuse_other_filters(printable(path), records, known.name)
            if chosen := _judgement_column(printable(path), columns, heading, named, known):
                headings.append(chosen)
                found += _judged(path, records, chosen)
            elif columns or len(tables) == 1:  # and not drafts, or rows with no column to spare, beside another table
                table = printable(path) if len(tables) == 1 else f"The table at {records[0]['place']}"
                passed_over.append(_no_column(table, columns, heading))
    if heading and passed_over and not headings:
        raise BunruiError(passed_over[0])
    meanings = known.meanings
    if headings or not files:
        meanings = settle_meanings([judged.cell for judged in found], named, meanings)
    rows = [judged for judged in found if judged.cell.grade in meanings or judged.cell.grade in PLAIN]
    undecided = [cell for _, _, cell in found if cell.grade not in meanings and is_undecided(cell.grade)]
    return Judgements(rows, undecided, meanings, list(dict.fromkeys(headings)), passed_over)


def holds_judgements(path: Path) -> bool:
    columns = (column for records in _tables(path) for column in _columns(records).items())
    return any(grades and (compact(name) in _USUAL or _is_plain(grades, ())) for name, grades in columns)


def _tables(path: Path, choices: Choices | None = None) -> list[list[Row]]:
    """The file's records, by the headings that they stand under. Its rejects are reported when it is imported."""
    tables: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    read = partial(read_records, readers=readers_for(Reading(choices, picks_documents=True, keeps_other_cells=True)))
    for record in read_file(path, read, say=lambda _: None):
        if not isinstance(record, Reject) and not record["is_gazette"]:
            tables[tuple(_cells(record))].append(record)
    return list(tables.values())


def _cells(record: Row) -> dict[str, str]:
    return cast("dict[str, str]", record["other_cells"])


def _columns(records: list[Row]) -> dict[str, Counter[str]]:
    """How often each column has each grade."""
    headings = filterfalse(names_the_filter, _cells(records[0]))
    columns = {heading: Counter(grade_of(_cells(row)[heading][:100]) for row in records) for heading in headings}
    for grades in columns.values():
        del grades[""]
    return columns


def _refuse_other_filters(file: str, records: list[Row], name: str) -> None:
    for heading in filter(names_the_filter, _cells(records[0])):
        for owner in (_cells(record)[heading] for record in records):
            if owner and compact(owner) != compact(name):
                decisions = next(filter(is_marked, _columns(records)), "COLUMN")
                raise BunruiError(
                    f"{file} is a list of the filter {owner}, whose topic may not be that of {name}. "
                    f'To take its judgements all the same, add --label-column "{decisions}".'
                )


def _judgement_column(
    file: str, columns: dict[str, Counter[str]], heading: str | None, named: Sequence[str], known: Known
) -> str | None:
    as_told = next((name for name in columns if compact(name) == compact(heading or known.heading or "")), None)
    if heading:
        return as_told
    # In a workbook, the user's own may be about another topic.
    if certain := next(filter(is_marked, columns), as_told):
        return certain
    plain = [name for name in columns if _is_plain(columns[name], {*named, *known.meanings})]
    usual = [name for name in columns if compact(name) in _USUAL]
    if filled := [name for name in usual if columns[name]]:
        likely = [name for name in filled if name in plain] or filled
        candidates = likely + [name for name in plain if name not in usual and _LIKE_USUAL.search(compact(name))]
    else:
        candidates = plain + usual[:1]
    if len(candidates) > 1:
        raise BunruiError(
            f"{file}: the judgements could be in any of the columns {', '.join(candidates)}. "
            "Name one with --label-column."
        )
    return candidates[0] if candidates else None


def _is_plain(column: Counter[str], grades: Collection[str]) -> bool:
    """Whether its cells alone show that it holds judgements."""
    if len(column) < 2:  # one mark throughout could mean anything
        return any(grade in PLAIN and grade not in ANSWERS for grade in column)
    understood = sum(n for grade, n in column.items() if grade in _TELLING or grade in grades or is_undecided(grade))
    is_scale = len(column) <= min(_MOST_GRADES, column.total() / 2) and not column.keys().isdisjoint(grades)
    return is_scale or understood >= _PLAIN_SHARE * column.total()


def _judged(path: Path, records: list[Row], heading: str) -> Iterator[Judged]:
    for record in records:
        if grade := grade_of(text := _cells(record)[heading]):
            yield Judged(path, record, Cell(str(record["place"]), heading, text, grade))


def _no_column(file: str, columns: Collection[str], heading: str | None) -> str:
    others = f"Besides the documents' own, its columns are: {', '.join(columns)[:500] or 'none'}."
    if not heading:
        return f"{file} has no column that is plainly judgements. {others} Name one with --label-column."
    is_ours = is_marked(heading) or compact(heading) in map(compact, RESULT_COLUMNS)
    caution = " What a filter wrote in its own list is never taken for a judgement." if is_ours else ""
    return f"{file} has no column of judgements called {heading!r}. {others}{caution}"
