"""All that goes with a target. Working it out changes nothing."""

import json
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...sql import model, over
from ..lake.snapshot import Snapshot, names_in
from ..lake.views import Database, define, fetch, stored
from ..schemes import SCHEMES
from .target import Target

# Each may read those before it.
_MODELS = ("lost_documents", "file_rows", "touched_imports", "lost_texts", "changed_documents", "lessons")


class Loss(NamedTuple):
    target: Target
    records: pl.DataFrame  # the rows that go, without their long texts
    documents: pl.Series  # the numbers of which nothing stays
    imports: pl.DataFrame  # those that lose rows, and whether each `is_lost` whole
    texts: pl.Series
    rejects: pl.DataFrame  # (import_id, place)
    categories: pl.DataFrame  # (scheme, category)
    versions: pl.DataFrame  # (scheme, version), of those that are kept
    scheme_versions: pl.Series  # every version that the target scheme has had
    encoders: list[str]
    taught_filters: list[str]  # those that lose something that they learned from
    classifiers: list[str]  # the filters whose fine-tuned transformer goes
    result_files: list[str]

    @property
    def own_scheme(self) -> str | None:
        return _own(self.target.scheme)

    @property
    def lost_imports(self) -> pl.DataFrame:
        return self.imports.filter("is_lost")


def find_loss(db: Database, snapshot: Snapshot, target: Target) -> Loss:
    _define_target(db, target)
    _define_kept(db, snapshot)
    define(db, "lost_records", model("forget/lost_records"))
    _define_view(db, "left_records", over(model("forget/left_records"), stored_records=model("gate/trusted_records")))
    touched = "from left_records semi join lost_records using (doc_id)"
    _define_view(db, "left_documents", over(model("views/documents"), stored_records=touched))
    for name in _MODELS:
        define(db, name, model(f"forget/{name}"))
    _define_view(db, "taught_applications", model("forget/taught_applications"))

    def column(query: str) -> pl.Series:
        return fetch(db, query).to_series()

    encoders = column(model("forget/lost_encoders")).to_list() if snapshot.paths("encoders") else []
    taught = column(model("forget/taught_filters")).to_list() if snapshot.paths("judgements") else []
    return Loss(
        target,
        records=fetch(db, "from lost_records"),
        documents=column("from lost_documents"),
        imports=fetch(db, "from touched_imports"),
        texts=column("select text_id from lost_texts"),
        rejects=fetch(db, model("forget/lost_rejects")),
        categories=fetch(db, model("forget/lost_categories")),
        versions=fetch(db, model("forget/lost_versions")),
        scheme_versions=column("select version from versions semi join target using (scheme)"),
        encoders=encoders,
        taught_filters=taught,
        classifiers=[
            name
            for name, live in snapshot.filters.items()
            for file in names_in([live.files])
            if name in (*taught, target.filter) or (encoders and _encoder_of(snapshot.root / file) in encoders)
        ],
        result_files=column(model("forget/result_files")).to_list(),
    )


def _define_target(db: Database, target: Target) -> None:
    subjects = "select $scheme::varchar as scheme, $own::varchar as own_scheme, $filter::varchar as filter"
    define(db, "target", subjects, scheme=target.scheme, own=_own(target.scheme), filter=target.filter)
    define(db, "target_numbers", "select unnest($all::varchar[]) as number", all=list(target.numbers))
    define(db, "target_imports", "select unnest($all::integer[]) as import_id", all=list(target.imports))


def _define_kept(db: Database, snapshot: Snapshot) -> None:
    """The views leave out the versions that are kept for a rollback."""
    kept = [*snapshot.live.values(), *(version for versions in snapshot.earlier.values() for version in versions)]
    learned = [snapshot.root / name for version in kept for name in version.files.get("learned", [])]
    define(db, "kept_versions", "select unnest($all::integer[]) as version", all=[live.version for live in kept])
    _define_view(db, "kept_learned", stored("learned", learned))


def _define_view(db: Database, name: str, query: str) -> None:
    db.execute(f"create temp view {name} as {query}")


def _own(scheme: str | None) -> str | None:
    """An office scheme's codes belong to the documents, and its manual serves other schemes."""
    return None if scheme in SCHEMES else scheme


def _encoder_of(classifier: Path) -> str:
    """From the header of the safetensors file, since the transformer extra may not be installed."""
    with classifier.open("rb") as file:
        return json.loads(file.read(int.from_bytes(file.read(8), "little")))["__metadata__"]["encoder"]
