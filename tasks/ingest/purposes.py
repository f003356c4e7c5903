"""The reasons to read documents. Only the first makes labels of their codes and categories."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import cast

from ..errors import BunruiError
from ..lake.run import Run
from ..lake.schemes import label_columns_of, own_scheme_named, own_schemes
from .column_names import JUDGEMENTS
from .columns import spelled_choices
from .forgotten import forgotten_marks
from .imports import Purpose
from .labels import LabelColumn
from .readers import read_records, readers_for
from .record import Row
from .sheets import Choices
from .table import Reading


def ingest_purpose(run: Run, labels: Mapping[str, str | list[str]], choices: Choices) -> Purpose:
    with run.connect() as db:
        schemes = own_schemes(db)
    columns = []
    for name, headings in labels.items():
        schemes.append(scheme := own_scheme_named(name, schemes))
        for heading in [headings] if isinstance(headings, str) else headings:
            if not heading.strip():
                raise BunruiError(f"Name the column that holds the categories, as in --labels {scheme}=分類.")
            columns.append(LabelColumn(scheme, heading.strip()))
    return _purpose("ingest", Reading(choices, list(dict.fromkeys(columns)), expects_labels=True), ("ingest",))


def classify_purpose(run: Run, scheme: str, choices: Choices | None = None) -> Purpose:
    """A batch may have the column that an own scheme was last ingested from, to measure accuracy against."""
    with run.connect() as db:
        columns = [LabelColumn(scheme, heading) for heading in label_columns_of(db, scheme)]
    return _purpose("classify", Reading(choices, columns, picks_documents=True), ("ingest", "classify"))


def filter_purpose(choices: Choices, judgement_headings: Sequence[str] | None = None) -> Purpose:
    """The judgements themselves are read apart, since what they mean may change while the file does not."""
    if judgement_headings is None:
        reading = Reading(choices, picks_documents=True, for_training=JUDGEMENTS)
    else:
        reading = Reading(choices, picks_documents=True, judgement_headings=judgement_headings)
    return _purpose("filter", reading, ("ingest", "classify", "filter"))


def minding_forgotten(run: Run, purpose: Purpose) -> Purpose:
    if not run.snapshot.paths("forgotten"):
        return purpose
    with run.connect() as db:
        return purpose._replace(forgotten=forgotten_marks(db))


def _purpose(name: str, reading: Reading, satisfied_by: tuple[str, ...]) -> Purpose:
    is_ingested = name == "ingest"
    return Purpose(
        name,
        partial(read_records, readers=readers_for(reading)),
        partial(_stored_rows, is_ingested=is_ingested),
        satisfied_by,
        label_columns=tuple(reading.label_columns),
        is_revisable=is_ingested and bool(reading.label_columns),
        choices=spelled_choices(reading.choices or {}),
    )


def _stored_rows(record: Row, is_ingested: bool) -> Iterator[tuple[str, Row]]:
    record = record | {"is_ingested": is_ingested}
    yield "mentions" if record["is_reference"] else "records", record
    if record["is_lesser_copy"]:
        yield "lesser_copies", record
    if record["partial_lists"] and not record["is_reference"]:
        yield "partial_lists", record
    if record["grant_id"]:
        yield "grants", record
    for scheme, names in cast("dict[str, list[str]]", record["labels"]).items():
        yield "label_cells", record | {"scheme": scheme, "names": names}
