"""What came of reading files."""

from typing import NamedTuple

from ..console import counted
from ..errors import BunruiError
from ..ingest.imports import Import, Purpose
from ..ingest.record import Reject
from ..lake.run import Run
from ..lake.views import count
from .layout import Report, Table

REJECTS_SHOWN = 10

_DOCUMENT_COUNTS = """
    with arrivals as (
        select doc_id, min(import_id) as first_import, max(import_id) as last_import,
            not bool_or(is_official) and min(title_digest) != max(title_digest) as is_retitled
        from stored_records where is_ingested group by doc_id
    )
    select
        count(*),
        count(*) filter (first_import >= $first),
        count(*) filter (first_import < $first and last_import >= $first),
        count(*) filter (last_import >= $first and is_retitled),
        count(*) filter (last_import >= $first and keywords = 0)
    from arrivals join documents using (doc_id) join stored_texts using (text_id)
"""


class Imported(NamedTuple):
    records: int  # read from files that were new
    rejects: list[Reject]
    report: Report


def summarise_documents(run: Run, imports: list[Import]) -> Imported:
    first = min((read.import_id for read in imports if not read.is_repeat), default=None)
    with run.connect() as db:
        [(total, new, known, retitled, without_text)] = db.execute(_DOCUMENT_COUNTS, {"first": first}).fetchall()
    facts = [f"{new:,} new and {known:,} updated. The lake holds {counted(total, 'ingested document')}."]
    if retitled:
        facts.append(
            f"{counted(retitled, 'home-made number')} came with another title than before, and the latest stands. "
            "If those are different documents, give them different numbers and ingest them again."
        )
    if without_text:
        facts.append(f"Kept with no usable text: {counted(without_text, 'document')}.")
    return _imported(imports, "record", facts)


def summarise_manual(run: Run, imports: list[Import], purpose: Purpose) -> Imported:
    with run.connect() as db:
        codes = count(db, "manuals where manual = $manual", **purpose.constants)
        retired = count(db, "manuals where manual = $manual and is_retired", **purpose.constants)
    fact = f"The {purpose.name} has {counted(codes, 'code')}" + (f", {retired:,} of them retired." if retired else ".")
    return _imported(imports, "row", [fact])


def refuse_if_unreadable(run: Run, imports: list[Import]) -> None:
    """With nothing readable the job fails, but the rejects are still kept."""
    if not any(read.records for read in imports):
        run.commit()
        raise BunruiError(str(Report("Nothing could be read.", reject_blocks(imports))))


def reject_blocks(imports: list[Import]) -> list[str | Table]:
    rejects = [reject for read in imports for reject in read.rejects]
    if not rejects:
        return []
    heading = f"{counted(len(rejects), 'reject')}, kept in the view `rejects`:"
    more = [[f"and {len(rejects) - REJECTS_SHOWN:,} more", None]] if len(rejects) > REJECTS_SHOWN else []
    return [heading, Table(["Place", "Reason"], [*rejects[:REJECTS_SHOWN], *more])]


def _imported(imports: list[Import], noun: str, facts: list[str]) -> Imported:
    fresh = [read for read in imports if not read.is_repeat]
    records, rejects = sum(read.records for read in fresh), [reject for read in fresh for reject in read.rejects]
    title = f"Read {counted(records, noun)} from {counted(len(fresh), 'file')}, with {counted(len(rejects), 'reject')}."
    if repeats := len(imports) - len(fresh):
        title += f" Passed over {counted(repeats, 'file')} whose content was read before."
    return Imported(records, rejects, Report(title, [*facts, *reject_blocks(fresh)]))
