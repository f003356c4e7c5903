"""From files to decisions. A row that cannot be read is a reject, and holds up no other application's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ..errors import BunruiError, UnreadableError
from ..ingest.grades import PLAIN, Cell, grade_of, settle_meanings
from ..ingest.record import Reject, Row
from ..ingest.sheets import Choices
from ..ingest.sources import printable
from ..lake.views import Database
from ..schemes import NONE_OF_THESE, SCHEMES
from .categories import Categories
from .documents import Document, documents_meant
from .sheets import DecisionSheet, Entry, decision_sheets
from .subjects import Subject, Subjects
from .times import parse_time
from .verdicts import Verdict, filter_verdict, merged, scheme_verdict

# Once the user has changed such a row, to change it back is a decision too.
_ECHOES = """
    select filter, run_id, doc_id, relevant from filter_results
    anti join (select filter, stored_decisions.run_id, doc_id from stored_decisions join imports using (import_id)
        where path = $path) using (filter, run_id, doc_id)
    where is_judged and run_id in $runs
"""


class Hints(NamedTuple):
    """What the user says of files that do not say it themselves."""

    scheme: str | None = None
    filter: str | None = None
    reviewer: str | None = None
    choices: Choices | None = None


@dataclass
class ReviewedFile:
    path: Path  # resolved
    rows: list[Row] = field(default_factory=list)  # of the table `decisions`, with `meaning` and `is_in_lake`
    rejects: list[Reject] = field(default_factory=list)
    undecided: list[Entry] = field(default_factory=list)  # with a word such as 保留
    blank: list[Entry] = field(default_factory=list)
    has_answers: bool = False  # even if none could be read

    @contextmanager
    def rejecting(self, *places: str) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            self.rejects += [Reject(place, str(error)) for place in places]


class _Answer(NamedTuple):
    entry: Entry
    subject: Subject


class _Table(NamedTuple):
    file: ReviewedFile
    sheet: DecisionSheet
    answers: list[_Answer]

    @property
    def is_exported(self) -> bool:
        return "introduced" in self.sheet.fields


def read_decisions(db: Database, paths: Sequence[Path], hints: Hints) -> list[ReviewedFile]:
    reader = _Reader(db, hints)
    files = [ReviewedFile(path.resolve()) for path in paths]
    # All are gone through first, since a category that one of them introduces holds for the others.
    tables = [table for path, file in zip(paths, files, strict=True) for table in reader.tables_in(path, file)]
    documents = iter(documents_meant(db, [answer.entry for table in tables for answer in table.answers]))
    for table in tables:
        reader.decide(table, [next(documents) for _ in table.answers])
    return files


class _Reader:
    def __init__(self, db: Database, hints: Hints) -> None:
        self._db, self._hints = db, hints
        self._subjects = Subjects(db, hints.scheme, hints.filter)
        self._categories = cache(partial(Categories, db))
        self._verdict = cache(self._meaning)

    def tables_in(self, path: Path, file: ReviewedFile) -> Iterator[_Table]:
        for sheet in decision_sheets(path, self._hints.choices or {}):
            if isinstance(sheet, Reject):
                file.rejects.append(sheet)
                continue
            table = _Table(file, sheet, [])
            file.blank += [entry for entry in sheet.entries if not entry.is_filled_in]
            if any(entry.is_filled_in for entry in sheet.entries):
                file.has_answers = True
                with file.rejecting(sheet.name):
                    self._gather_answers(table, path)
                    yield table

    def _gather_answers(self, table: _Table, path: Path) -> None:
        by_subject: dict[Subject, list[Entry]] = defaultdict(list)
        for entry in self._subjects.completed(table.sheet, path):
            if entry.is_filled_in:
                with table.file.rejecting(entry.place):
                    by_subject[self._subjects.of(entry, is_exported=table.is_exported)].append(entry)
        for subject, entries in by_subject.items():
            if subject.scheme:
                typed = (entry.cells.get(name, "") for entry in entries for name in ("decision", "rejected"))
                listed = (entry.cells.get("introduced", "") for entry in entries)
                self._categories(subject.scheme).introduce(typed, listed)
            else:
                self._refuse_ambiguous_grades(str(subject), entries)
            table.answers.extend(_Answer(entry, subject) for entry in entries)

    def _refuse_ambiguous_grades(self, filter_name: str, entries: list[Entry]) -> None:
        """Such as 1 and 0, for a filter that has been told that 1 is noise."""
        if meanings := self._subjects.meanings(filter_name):
            texts = ((entry.place, entry.cells.get("decision", "")) for entry in entries)
            cells = [Cell(place, "decision", text, grade_of(text)) for place, text in texts]
            try:
                settle_meanings([cell for cell in cells if cell.grade in {*meanings, *PLAIN}], (), meanings)
            except BunruiError as error:
                raise UnreadableError(f"{error} (--relevant is an option of `filter train`.)") from error

    def decide(self, table: _Table, documents: list[Document]) -> None:
        """Rows that state no time, and those of one document's proposals, make one decision for their application."""
        echoes = self._echoes(table)
        groups: dict[tuple[Subject, object], list[tuple[Entry, Document]]] = defaultdict(list)
        for (entry, subject), document in zip(table.answers, documents, strict=True):
            is_alone = not document.doc_id or ("decided" in entry.cells and "category" not in table.sheet.fields)
            key = entry.place if is_alone else (document.application, entry.cells.get("reviewer"))
            groups[subject, key].append((entry, document))
        for (subject, _), group in groups.items():
            rejects = len(table.file.rejects)
            verdicts = list(self._verdicts(table, subject, group, echoes))
            with table.file.rejecting(*(entry.place for entry, *_ in verdicts)):
                if len(table.file.rejects) > rejects:
                    raise UnreadableError("it waits for another row of the same application, which cannot be read")
                table.file.rows += self._rows(table, subject, verdicts)

    def _echoes(self, table: _Table) -> set[tuple[object, ...]]:
        """The judgements that a filter's list came with. A workbook and a page come with none."""
        runs = {entry.cells.get("run_id", "") for entry, subject in table.answers if subject.filter}
        if not runs or "score" not in table.sheet.fields:
            return set()
        return set(self._db.execute(_ECHOES, {"path": printable(table.file.path), "runs": list(runs)}).fetchall())

    def _verdicts(
        self, table: _Table, subject: Subject, group: list[tuple[Entry, Document]], echoes: set[tuple[object, ...]]
    ) -> Iterator[tuple[Entry, Document, Verdict]]:
        for entry, document in group:
            with table.file.rejecting(entry.place):
                cells = entry.cells
                proposed = cells.get("proposed") or cells.get("category", "")
                verdict = self._verdict(subject, cells.get("decision", ""), cells.get("rejected", ""), proposed)
                if not verdict:
                    table.file.undecided.append(entry)
                    continue
                document.check(entry, is_exported=table.is_exported)
                if (subject.filter, cells.get("run_id"), document.doc_id, verdict.relevant) not in echoes:
                    yield entry, document, verdict

    def _meaning(self, subject: Subject, decision: str, rejected: str, proposed: str) -> Verdict | None:
        if subject.scheme:
            return scheme_verdict(decision, rejected, proposed, self._categories(subject.scheme))
        return filter_verdict(decision, self._subjects.meanings(str(subject)))

    def _rows(self, table: _Table, subject: Subject, verdicts: list[tuple[Entry, Document, Verdict]]) -> list[Row]:
        """One for each publication."""
        if not verdicts:
            return []
        verdict = merged([verdict for *_, verdict in verdicts])
        times = [parse_time(entry.cells["decided"]) for entry, *_ in verdicts if "decided" in entry.cells]
        notes = sorted({" ".join(entry.cells["note"].split()) for entry, *_ in verdicts if "note" in entry.cells})
        said = _stored(verdict, subject, " / ".join(notes) or None)
        firsts = {document.doc_id: (entry, document) for entry, document, _ in reversed(verdicts)}
        return [
            said | document._asdict() | self._origin(table, entry, max(times, default=None))
            for entry, document in firsts.values()
        ]

    def _origin(self, table: _Table, entry: Entry, decided: datetime | None) -> Row:
        cells, saving = entry.cells, table.sheet.saving
        author = self._hints.reviewer or saving.author
        is_quoted = table.is_exported and decided  # and so is not the author's
        return {
            "source_id": cells.get("source_id"),
            "run_id": cells.get("run_id"),
            "place": entry.place,
            "reviewer": cells.get("reviewer") or (None if is_quoted else author),
            "decided": decided,
            "file": (is_quoted and cells.get("file")) or printable(table.file.path),
            "author": author,
            "saved": saving.saved,
        }


def _stored(verdict: Verdict, subject: Subject, note: str | None) -> Row:
    """Only a scheme of the user's own has a category for having none."""
    no_category = {NONE_OF_THESE} if subject.scheme in SCHEMES else set()
    return (
        subject._asdict()
        | verdict._asdict()
        | {
            "categories": None if verdict.categories is None else sorted(verdict.categories - no_category),
            "rejected": sorted(verdict.rejected - no_category),
            "relevant": None if verdict.grade else verdict.relevant,
            "meaning": verdict.relevant,
            "note": note,
            "content": verdict.content(note),
        }
    )
