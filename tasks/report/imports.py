"""What came of reading files."""

from typing import NamedTuple

from ...sql import model, over
from ..console import counted, say
from ..errors import BunruiError
from ..ingest.imports import Import, Purpose
from ..ingest.record import Reject
from ..lake.run import Run
from ..lake.views import count
from .labels import label_blocks
from .layout import Report, Table, first_rows

REJECTS_SHOWN = 10

_TOUCHED = """
    select * from stored_records
    where doc_id in (select doc_id from stored_records where is_ingested and import_id >= $first)
"""
_DOCUMENT_COUNTS = """
    with arrivals as (
        select doc_id, min(import_id) as first_import,
            not bool_or(is_official) and min(title_digest) != max(title_digest) as is_retitled
        from touched where is_ingested group by doc_id
    )
    select
        (select count(distinct doc_id) from stored_records where is_ingested),
        count(*) filter (first_import >= $first),
        count(*) filter (first_import < $first),
        count(*) filter (is_retitled),
        count(*) filter (keywords = 0)
    from arrivals join documents using (doc_id) join stored_texts using (text_id)
"""
_RETIRED_COUNTS = "select count(*), count(*) filter (successors != []) from successions where manual = $manual"
_SERVED = "schemes where scheme = $scheme and manual = $manual"


class Imported(NamedTuple):
    records: int  # read from files that were new
    rejects: list[Reject]
    report: Report


def summarise_documents(run: Run, imports: list[Import], purpose: Purpose) -> Imported:
    first = min((read.import_id for read in imports if not read.is_repeat), default=None)
    documents = over(model("views/documents"), stored_records="from touched")
    counts = over(_DOCUMENT_COUNTS, touched=_TOUCHED, documents=documents)
    with run.connect() as db:
        [(total, new, known, retitled, without_text)] = db.execute(counts, {"first": first}).fetchall()
        schemes = dict.fromkeys(column.scheme for column in purpose.label_columns)
        labels = [block for scheme in schemes for block in label_blocks(db, scheme, first)] if first else []
    facts: list[str | Table] = [
        f"{new:,} new and {known:,} updated. The lake holds {counted(total, 'ingested document')}."
    ]
    if retitled:
        facts.append(
            f"{counted(retitled, 'home-made number')} came with another title than before, and the latest stands. "
            "If those are different documents, give them different numbers and ingest them again."
        )
    if without_text:
        facts.append(f"Kept with no usable text: {counted(without_text, 'document')}.")
    return _imported(imports, "record", facts + labels)


def summarise_manual(run: Run, imports: list[Import], manual: str) -> Imported:
    with run.connect() as db:
        codes = count(db, "manuals where manual = $manual", manual=manual)
        [(retired, succeeded)] = db.execute(_RETIRED_COUNTS, {"manual": manual}).fetchall()
        in_use = [scheme for scheme in run.snapshot.live if count(db, _SERVED, scheme=scheme, manual=manual)]
        is_unlabelled = count(db, "schemes where scheme = $manual and is_own and label_columns = []", manual=manual)
    facts: list[str | Table] = [
        f"The {manual} manual has {counted(codes, 'code')}"
        + (f", {retired:,} of them retired: {succeeded:,} with a successor, which labels follow." if retired else ".")
    ]
    if is_unlabelled:  # which also shows up a mistyped name
        facts.append(f'{manual} has no labels yet. To add them: bunrui ingest FILE --labels "{manual}=COLUMN"')
    if in_use and not all(read.is_repeat for read in imports):
        facts.append(f"Proposals for {', '.join(in_use)} will follow it once you run `bunrui rebuild`.")
    return _imported(imports, "row", facts)


def refuse_if_unlabelled(run: Run, imports: list[Import], purpose: Purpose) -> None:
    """A column that no file has was mistyped, so nothing is kept."""
    ids = [read.import_id for read in imports]
    for column in purpose.label_columns:
        with run.connect() as db:
            cells = count(
                db, "stored_label_cells where scheme = $own and import_id in $ids", own=column.scheme, ids=ids
            )
        if not cells:
            title = f"No labels could be read from the column {column.heading!r}, so nothing was ingested."
            rejects = [str(reject) for read in imports for reject in read.rejects]
            raise BunruiError(str(Report(title, [*rejects[:REJECTS_SHOWN]])))


def refuse_if_unreadable(run: Run, imports: list[Import]) -> None:
    """With nothing but rejects the job fails, but they are still kept."""
    if any(read.rejects for read in imports) and not any(read.records for read in imports):
        run.commit()
        raise BunruiError(str(Report("Nothing could be read.", reject_blocks(imports))))


def say_what_came_back(imports: list[Import]) -> None:
    if rows := sum(read.forgotten for read in imports if not read.is_repeat):
        say(f"This brings back {counted(rows, 'row')} of documents that were forgotten. Nights still pass them over.")


def reject_blocks(imports: list[Import]) -> list[str | Table]:
    rejects = [reject for read in imports for reject in read.rejects]
    if not rejects:
        return []
    heading = f"{counted(len(rejects), 'reject')}, kept in the view `rejects`:"
    return [heading, Table(["Place", "Reason"], first_rows(rejects, REJECTS_SHOWN))]


def _imported(imports: list[Import], noun: str, facts: list[str | Table]) -> Imported:
    fresh = [read for read in imports if not read.is_repeat]
    records, rejects = sum(read.records for read in fresh), [reject for read in fresh for reject in read.rejects]
    title = f"Read {counted(records, noun)} from {counted(len(fresh), 'file')}, with {counted(len(rejects), 'reject')}."
    if repeats := len(imports) - len(fresh):
        title += f" Passed over {counted(repeats, 'file')} whose content was read before."
    return Imported(records, rejects, Report(title, [*facts, *reject_blocks(fresh)]))
