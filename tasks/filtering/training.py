"""Taking judgements in, and learning from all that a filter has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from ..console import counted
from ..errors import BunruiError
from ..ingest.imports import Import
from ..ingest.judgements import Judgements
from ..ingest.sources import printable
from ..lake.run import Run
from ..lake.snapshot import Live
from ..lake.staging import frame
from .contract import HeldOut, Scored, Trained
from .filters import Filter
from .methods import method_named
from .repeats import Sighting, repeated_since
from .search import Search
from .verdicts import Figures, cross_validated


class Changes(NamedTuple):
    added: int
    reversed: pl.DataFrame  # (source_id, is_relevant) as they stand now
    withdrawn: int  # by reading a file again from another column
    outdated: list[str]  # numbers whose old row was given again, and leaves a newer judgement standing


def refuse_without_judgements(judgements: Judgements, describes: bool) -> None:
    """With a description, a sheet that has none only adds to the search."""
    if judgements.passed_over and not judgements.headings and not describes:
        raise BunruiError(judgements.passed_over[0])


def record_sheets(run: Run, topic: Filter, judgements: Judgements, imports: Sequence[Import]) -> Filter:
    """Those given to `filter train`, whose rows state no time."""
    files = {read.path: (printable(read.path.resolve()), read.sha256) for read in imports}
    sightings = [Sighting(*files[path.absolute()], row["doc_id"], cell.text) for path, row, cell in judgements.rows]
    with run.connect() as db:
        since = repeated_since(db, topic.name, sightings)
    rows = [
        judged._replace(record=judged.record | {"path": sighting.path, "since": since.get(sighting, topic.step)})
        for judged, sighting in zip(judgements.rows, sightings, strict=True)
    ]
    return record_judgements(run, topic, judgements._replace(rows=rows), imports)


def record_judgements(run: Run, topic: Filter, judgements: Judgements, imports: Sequence[Import]) -> Filter:
    """Returns the filter as it now stands. A grade's meaning is kept with the filter, so that it can be corrected."""
    topic = replace(topic.given(imports), meanings=judgements.meanings)
    topic.save(run)
    import_ids = {read.path: read.import_id for read in imports}
    meanings = judgements.all_meanings()
    rows = [
        record
        | {"filter": topic.name, "step": topic.step, "import_id": import_ids[path.absolute()], "ordinal": ordinal}
        | {"judgement": cell.text, "grade": cell.grade}
        | {"relevant": None if cell.grade in topic.meanings else meanings[cell.grade]}
        | {"is_echo": record["listed_as"] == meanings[cell.grade]}
        for ordinal, (path, record, cell) in enumerate(judgements.rows, 1)
    ]
    run.write("judgements", frame("judgements", rows))
    return topic


def check_judgements(search: Search) -> Changes:
    """Which rows are one application is known only now, with their documents in the lake."""
    if len(contradictions := search.contradictions()):
        number, relevant_at, noise_at = contradictions.row(0)
        more = f" So are {len(contradictions) - 1:,} more." if len(contradictions) > 1 else ""
        raise BunruiError(
            f"The application of {number or 'one text'} is judged relevant in {relevant_at} and noise in {noise_at}."
            f"{more} A judgement holds for all the publications of an application, so correct or clear one. "
            "Nothing was stored."
        )
    both = search.applications.join(search.earlier_judgements(), on="application", how="left", maintain_order="left")
    now, before = pl.col("is_relevant"), pl.col("relevant")
    return Changes(
        len(both.filter(now.is_not_null(), before.is_null())),
        both.filter(now != before).select(pl.coalesce("source_id", "doc_id"), "is_relevant"),
        len(both.filter(now.is_null(), before.is_not_null())),
        search.outdated(),
    )


def what_it_lacks(search: Search) -> str | None:
    """None if the filter has enough to learn from."""
    lesson = search.lesson
    relevant, noise = int(lesson.relevant.sum()), int((~lesson.relevant).sum())
    if lesson.description or (relevant and noise):
        return None
    advice = "A blank is unjudged, not noise, and so is a dash."
    if textless := search.applications["is_relevant"].count() - len(lesson.judged):
        advice = f"The lake lacks the text of {counted(textless, 'judged application')}: ingest their files."
    return (
        f"The filter {search.topic.name} cannot learn yet: it has {counted(relevant, 'relevant document')} and "
        f"{noise:,} of noise with text. It needs one of each, or a description (--describe). {advice}"
    )


def train(run: Run, search: Search) -> Trained | None:
    """None if there is too little to learn from."""
    topic = search.topic
    run.snapshot.filters.pop(topic.name, None)
    if what_it_lacks(search) or search.lesson.documents.is_empty():
        return None
    trained = method_named(topic.method).train(run, search.db, search.lesson, topic.options)
    run.snapshot.filters[topic.name] = live = Live(topic.step)
    run.add(trained.files, to=live)
    return trained


def score(run: Run, search: Search) -> Scored | None:
    """None if no document has text. A filter that was waiting for its documents is trained first."""
    topic = search.topic
    if lack := what_it_lacks(search):
        raise BunruiError(lack)
    if topic.name not in run.snapshot.filters and not train(run, search):
        return None
    files = [run.snapshot.root / name for names in run.snapshot.filters[topic.name].files.values() for name in names]
    return method_named(topic.method).score(run, search.db, search.lesson, files)


def record_step(run: Run, search: Search, held_out: HeldOut | None) -> Figures | None:
    topic, judgements = search.topic, search.applications["is_relevant"]
    figures = cross_validated(held_out) if held_out else None
    row = {"filter": topic.name, "step": topic.step, "run_id": run.id, "command": run.command}
    row |= {"import_ids": topic.batch, "target_recall": topic.recall, "unjudged": judgements.null_count()}
    row |= {"judged_relevant": judgements.sum(), "judged_noise": (~judgements).sum()}
    run.write("filter_steps", frame("filter_steps", [row | (figures._asdict() if figures else {})]))
    return figures
