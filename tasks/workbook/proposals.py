"""The workbook of a classified batch: the input's rows in their order, each with its document's proposals."""

import polars as pl
from rich.cells import cell_len, set_cell_size

from ..knowledge.versions import Version
from ..lake.views import fetch
from ..methods import METHODS
from ..report.language import words
from ..report.result import Result
from ..review.columns import SEPARATOR, word
from ..schemes import SCHEMES
from ..scoring.proposals import IS_PROPOSED, USUAL_PROPOSALS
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

_CANDIDATES = Column("candidates", 52)
_FEWEST_LINES = 3
_MOST_CHOICES = 1_000
_ABSTRACTS = """
    select doc_id as key, coalesce(abstract, claims[1]) as abstract
    from (from batch union all by name from picked_documents) semi join without_cells using (doc_id)
"""
_CATEGORIES = "select category, title from stored_catalogue where version = $version and level = 'detailed'"


def proposals_layout(result: Result, version: Version) -> Layout:
    say, own = vocabulary(result.language), OwnColumns()
    gives_probabilities = METHODS[version.method].gives_probabilities
    score = Column("probability", 13, "percent") if gives_probabilities else Column("score", 9, "score")
    status = pl.when("needs_review").then(pl.lit("needs_review")).otherwise(pl.lit("assigned"))
    rows = _input_rows(result, own).join(_by_document(result, score), on="key", how="left", maintain_order="left")
    rows = finished(rows, status, result).with_columns(doc_id="key", scheme=pl.lit(version.scheme))
    how = say["how_to_classify"] + ("" if version.scheme in SCHEMES else say["how_to_add"])
    columns = [
        *(*FROZEN, NOTE, STATUS, Column("proposed", 16), Column("names", 26), score, _CANDIDATES),
        *(Column("keywords", 52), REMARK, Column("passage", 48), Column("similar", 50), Column("abstract", 60)),
        *(*ORIGIN, Column("scheme", 12, "hidden")),
    ]
    return Layout(
        say["scheme_title"].format(**version._asdict()),
        how.format(**words("decisions", result.language)),
        columns,
        rows,
        own,
        _choices(result, version),
        lines=max(_FEWEST_LINES, min(USUAL_PROPOSALS, result.rows["rank"].n_unique())),
    )


def _input_rows(result: Result, own: OwnColumns) -> pl.DataFrame:
    """`key` is the document that was classified. One with no cells of the user's gets its abstract to judge by."""
    db, import_ids = result.db, [read.import_id for read in result.imports]
    picks = fetch(db, "select distinct doc_id, picked from picks")
    rows = with_own_cells(db, stored_rows(db, import_ids), result.imports, own)
    rows = rows.join(picks, on="doc_id", how="left", maintain_order="left")
    rows = rows.with_columns(key=pl.coalesce(pl.when(~pl.col("has_text")).then("picked"), "doc_id"))
    without_cells = rows.filter(pl.col("own_row").is_null() | ~pl.col("has_text")).select(doc_id="key").drop_nulls()
    if without_cells.is_empty():
        return rows
    abstracts = fetch(db.register("without_cells", without_cells), _ABSTRACTS)
    return rows.join(abstracts, on="key", how="left", maintain_order="left")


def _by_document(result: Result, score: Column) -> pl.DataFrame:
    """Candidates and their reasons have a line for each rank."""
    rows = result.rows.unique(["doc_id", "rank"], maintain_order=True)
    percent = (pl.col("score") * 100).round().cast(pl.Int64)
    figure = pl.format("{}%", percent) if score.style == "percent" else pl.col("score").round(1)
    keywords = plain_keywords(pl.col("keywords"), result.language)
    lines = rows.with_columns(
        candidates=pl.format("{}. {} ({}) {}", "rank", "category", figure, _names_that_fit(rows)).str.strip_chars_end(),
        keywords=pl.format("{}. {}", "rank", keywords),
        similar=pl.format("{}. {}", "rank", "similar"),
        proposed=pl.when(IS_PROPOSED).then("category"),
        names=pl.when(IS_PROPOSED).then("category_title"),
    )
    return (
        lines.group_by(key="doc_id")
        .agg(
            pl.col("title", "note", "needs_review", "passage").first(),
            pl.col("score").first().alias(score.name),
            pl.col("proposed").str.join(SEPARATOR),
            pl.col("names", "candidates", "keywords", "similar").str.join("\n"),
        )
        .with_columns(pl.col("proposed", "names", "candidates", "keywords", "similar").replace("", None))
    )


def _names_that_fit(rows: pl.DataFrame) -> pl.Expr:
    """A name that wrapped would push the last candidate out of sight."""
    names = {}
    for category, name in rows.select("category", "category_title").drop_nulls().unique("category").rows():
        room = max(_CANDIDATES.width - cell_len(f"1. {category} (100%) "), 10)
        names[category] = name if cell_len(name) <= room else set_cell_size(name, room - 2).rstrip() + "…"
    return pl.col("category").replace_strict(names, default="", return_dtype=pl.String)


def _choices(result: Result, version: Version) -> list[tuple[str, str | None]]:
    """A scheme too large to scroll through offers the categories that are in this workbook."""
    say = vocabulary(result.language)
    categories = fetch(result.db, _CATEGORIES, version=version.version)
    if len(categories) > _MOST_CHOICES:
        categories = categories.join(result.rows, on="category", how="semi")
    answers = [(word(name, result.language), say[f"to_{name}"]) for name in ("accept", "none", "withdraw")]
    return [*answers, *categories.sort("category").rows()]
