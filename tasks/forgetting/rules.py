"""What forgetting does to each stored table. Every table has a rule here, and a test holds it to that."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..lake.snapshot import Snapshot, names_in
from .loss import Loss

# These belong to one version, and go with it.
OF_A_VERSION = ("catalogue", "learned", "examples", "vocabulary", "knowledge")
# These hold only digests, figures, commands, and names of the user's folders, results, schemes and filters.
UNTOUCHED = ("exports", "forgotten", "inbox_jobs", "nights", "runs")


class Revision(NamedTuple):
    """For rows that stay, but for one value."""

    where: pl.Expr
    change: pl.Expr


def removals(loss: Loss, snapshot: Snapshot) -> dict[str, pl.Expr]:
    """The rows that go, by table."""
    target, records = loss.target, loss.records
    of_import = _among("import_id", loss.lost_imports["import_id"])
    of_named = _among("doc_id", pl.Series(target.numbers, dtype=pl.String))
    of_document = _among("doc_id", loss.documents)
    of_record = _matching(records.select("import_id", "ordinal"))
    of_text = _among("text_id", loss.texts)
    of_scheme, of_own_scheme = _is("scheme", target.scheme), _is("scheme", loss.own_scheme)
    of_filter = _is("filter", target.filter)
    of_category = _matching(loss.categories)
    names_category = pl.concat_list("categories", "proposed").list.eval(_among("", loss.categories["category"]))
    classifiers = names_in(live.files for name, live in snapshot.filters.items() if name not in loss.classifiers)
    of_kept_classifier = _among("classifier", pl.Series([Path(name).name for name in classifiers], dtype=pl.String))
    of_cell = pl.col("reason").str.starts_with(f"{loss.own_scheme}: ") if loss.own_scheme else pl.lit(False)
    return {
        "imports": of_import,
        "column_choices": of_import,
        "rejects": of_import | _matching(loss.rejects) | of_cell,
        "records": of_record,
        "lesser_copies": of_import | of_record,
        "partial_lists": of_record,
        "mentions": of_import | of_named,
        "grants": of_import | of_named,
        "label_cells": of_import | of_named | of_own_scheme,
        "manual_entries": of_import,
        "texts": of_text,
        "terms": of_text,
        "keywords": of_text,
        "versions": of_scheme,
        "updates": _among("version", loss.scheme_versions),
        # What an office scheme holds is held for the others too.
        "holds": of_import | of_own_scheme,
        "releases": of_import | of_own_scheme,
        "refusals": of_scheme,
        "rollbacks": of_scheme,
        "night_builds": of_scheme,
        "accuracy": of_scheme,
        "predictions": of_document | of_scheme | of_category,
        "misses": _among("doc_id", records["doc_id"]) | of_document | of_scheme | names_category.list.any(),
        "decisions": of_import | of_document | of_scheme | of_filter,
        "filters": of_filter,
        "filter_steps": of_filter,
        "judgements": of_import | of_document | of_filter,
        "filter_results": of_document | of_filter,
        "encoders": _among("file", pl.Series(loss.encoders, dtype=pl.String)),
        "readings": of_text | ~of_kept_classifier,
    }


def revisions(loss: Loss) -> dict[str, Revision]:
    columns, nothing = pl.col("label_columns"), pl.lit(None, pl.String)
    is_its_column = pl.element().str.starts_with(f"{loss.own_scheme}=") & bool(loss.own_scheme)
    return {
        "imports": Revision(columns.list.eval(is_its_column).list.any(), columns.list.filter(~is_its_column)),
        "filters": Revision(_is("scheme", loss.own_scheme), nothing.alias("scheme")),
        # The times stay, for the alarm on an overdue folder.
        "sightings": Revision(_among("sha256", loss.lost_imports["sha256"]), nothing.alias("name")),
    }


def _among(column: str, values: pl.Series) -> pl.Expr:
    return pl.col(column).is_in(values.implode())


def _is(column: str, value: str | None) -> pl.Expr:
    return _among(column, pl.Series([value], dtype=pl.String))


def _matching(keys: pl.DataFrame) -> pl.Expr:
    key = pl.concat_str(keys.columns, separator="\0")
    return key.is_in(keys.select(key).to_series().implode())
