"""The workbook of a filter's list. It is best first, as every list is, and one column sorts it back."""

import polars as pl

from ..filtering.filters import Filter
from ..filtering.search import GRANTED
from ..ingest.grades import PLAIN
from ..lake.views import fetch
from ..report.language import words
from ..report.result import Result
from ..review.columns import word
from .inputs import OwnColumns, stored_rows, with_own_cells
from .layout import (
    FROZEN,
    NOTE,
    ORIGIN,
    REMARK,
    STATUS,
    Column,
    Layout,
    finished,
    plain_keywords,
    vocabulary,
)

_COLUMNS = [
    *(*FROZEN, NOTE, STATUS, Column("score", 9, "score"), Column("prediction", 9), Column("listed", 10)),
    *(Column("abstract", 84), REMARK, Column("keywords", 28), Column("keywords_against", 28)),
    *(Column("passage", 48), Column("other_numbers", 18), *ORIGIN, Column("filter", 12, "hidden")),
]
_LINES = 6


def reading_list_layout(result: Result, topic: Filter) -> Layout:
    language, say, own = result.language, vocabulary(result.language), OwnColumns()
    kinds = {True: word("relevant", language), False: word("noise", language)}
    is_judged = pl.col("judgement").is_not_null()
    is_spot_check = pl.col("spot_check") if "spot_check" in result.rows else pl.lit(False)
    is_granted = pl.col("listed").eq_missing(GRANTED) if "listed" in result.rows else pl.lit(False)
    status = (
        pl.when(is_judged & ~is_granted)
        .then(pl.lit("judged"))
        .when("read")
        .then(pl.lit("read"))
        .when(is_spot_check)
        .then(pl.lit("spot_check"))
        .otherwise(pl.lit("skip"))
    )
    rows = finished(_rows(result, topic, own), status, result, pl.format(say["judged_as"], "judgement")).with_columns(
        plain_keywords(pl.col("keywords", "keywords_against"), language),
        pl.selectors.by_name("listed", require_all=False).replace_strict(say),
        prediction=pl.when(~is_judged & pl.col("score").is_not_null()).then(pl.col("relevant").replace_strict(kinds)),
        filter=pl.lit(topic.name),
    )
    grades = [*((name, kind) for kind, name in kinds.items()), *sorted(topic.meanings.items())]
    are_marks_plain = all(topic.meanings.get(mark, PLAIN[mark]) == PLAIN[mark] for mark in "○×")
    marks = {"marks": say["or_marks"] if are_marks_plain else ""}
    return Layout(
        say["filter_title"].format(**vars(topic)),
        say["how_to_filter"].format(**say | words("decisions", language) | marks),
        _COLUMNS,
        rows,
        own,
        [(grade, say["to_relevant" if is_relevant else "to_noise"]) for grade, is_relevant in dict(grades).items()],
        _LINES,
    )


def _rows(result: Result, topic: Filter, own: OwnColumns) -> pl.DataFrame:
    """An application's other rows follow the one that the list names. Those with no document come last."""
    applications = fetch(result.db, "from related_numbers")

    def with_keys(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.join(applications, on="doc_id", how="left", maintain_order="left")
        return rows.with_columns(key=pl.coalesce("application", "doc_id")).drop("application")

    listed = with_keys(result.rows).drop("place").rename({"source_id": "listed_id"}).with_row_index("position")
    given = [read.import_id for read in result.imports]
    stored = with_keys(stored_rows(result.db, [*given, *topic.first_steps]))
    batch = stored.filter(pl.col("import_id").is_in(given))
    # What an earlier command brought is shown as it first came.
    earlier = stored.join(listed.join(batch, on="key", how="anti"), on="key", how="semi")
    earlier = earlier.sort(~pl.col("has_text"), "import_id", "ordinal").unique("key", keep="first")
    return (
        with_own_cells(result.db, pl.concat([batch, earlier]), result.imports, own)
        .drop("doc_id")
        .join(listed, on="key", how="full", coalesce=True)
        .filter(pl.col("position").is_not_null() | pl.col("key").is_null())
        .with_columns(source_id=pl.when(pl.col("import_id").is_null()).then("listed_id").otherwise("source_id"))
        .sort("position", pl.col("source_id").ne_missing(pl.col("listed_id")), "order", nulls_last=True)
    )
