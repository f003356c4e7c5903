"""What a workbook shows, and the part of it that is the same for a scheme and for a filter."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import polars as pl

from ..report.language import Language, words
from ..report.notes import translated_note, translated_place
from ..report.result import Result
from .inputs import OwnColumns

Style = Literal["text", "entry", "status", "percent", "score", "count", "hidden"]


class Column(NamedTuple):
    name: str  # in the rows, and in the words of its heading
    width: int  # in digits
    style: Style = "text"


class Layout(NamedTuple):
    title: str
    instructions: str
    columns: list[Column]
    rows: pl.DataFrame  # with a column for each of those, and `own_row`
    own: OwnColumns
    choices: Sequence[tuple[str, str | None]]  # of the drop-down, each with its meaning
    lines: int  # of text in a row


FROZEN = (Column("source_id", 18), Column("title", 28), Column("decision", 15, "entry"))
NOTE, STATUS, REMARK = Column("note", 14, "entry"), Column("status", 10, "status"), Column("remark", 26)
DOC_ID = Column("doc_id", 19)
ORIGIN = (Column("order", 13, "count"), Column("place", 26), DOC_ID, Column("run_id", 24, "hidden"))


def vocabulary(language: Language) -> dict[str, str]:
    return words("workbook", language)


def heading(column: Column, language: Language) -> str:
    return words("decisions", language).get(column.name) or vocabulary(language)[column.name]


def finished(rows: pl.DataFrame, status: pl.Expr, result: Result, *remarks: pl.Expr) -> pl.DataFrame:
    """Adds the common columns to input rows with their results. Those with the same `key` are one document."""
    say = vocabulary(result.language)
    is_unread = pl.col("key").is_null()
    is_duplicate = ~is_unread & ~pl.col("key").is_first_distinct()
    remark = pl.concat_str(
        pl.when(is_duplicate).then(pl.format(say["same_as"], pl.col("place").first().over("key"))),
        pl.when(is_unread & pl.col("fault").is_null()).then(pl.lit(say["no_document"])),
        *remarks,
        translated_note(result.language),
        "fault",
        separator="\n",
        ignore_nulls=True,
    )
    status = pl.when(is_unread).then(pl.lit("unread")).when(is_duplicate).then(pl.lit("duplicate")).otherwise(status)
    return rows.with_columns(translated_place(result.language)).with_columns(
        status=status.replace_strict(say),
        remark=remark.replace("", None),
        decision=None,
        note=None,
        run_id=pl.lit(result.run.id),
    )


def worth_showing(columns: Sequence[Column], rows: pl.DataFrame) -> list[Column]:
    """Less those that have nothing to say."""
    needed = (*FROZEN, NOTE, STATUS, DOC_ID)
    return [
        column
        for column in columns
        if column in needed or column.style == "hidden" or rows.get_column(column.name, default=pl.Series()).count()
    ]


def plain_keywords(keywords: pl.Expr, language: Language) -> pl.Expr:
    """Without their amounts."""
    applicant = vocabulary("en")["applicant"], vocabulary(language)["applicant"]
    return keywords.str.replace_all(r" [+-]\d+\.\d\d(,|$)", "$1").str.replace(*applicant, literal=True)
