"""What a filter says of each application in its search. The user's word comes first, and doubt means reading."""

import numpy as np
import polars as pl

from ..scoring.proposals import NO_TEXT, NOT_IN_THE_LAKE
from .choosing import most_worth_judging
from .contract import Opinion, Scored
from .languages import in_untaught_language
from .search import IS_JUDGED, Search
from .verdicts import verdicts

TOO_SHORT = "too little text to judge"
STRANGER = "it is unlike the judged documents"
FOREIGN = "too few relevant documents are in its language"
DOUBTS = (NOT_IN_THE_LAKE, NO_TEXT, TOO_SHORT, STRANGER, FOREIGN)

_SHORT_SHARE = 0.2  # of the keywords that the judged documents usually have
_ENOUGH_KEYWORDS = 8  # for an abstract, however long the judged documents' claims are
_VERDICTS = pl.Schema(
    {"document": pl.Int32, "turn": pl.UInt32, "score": pl.Float64}
    | dict.fromkeys(["relevant", "read", "is_short", "is_stranger", "is_foreign"], pl.Boolean)
)


def assess(search: Search, scored: Scored | None) -> pl.DataFrame:
    """The applications with (score, relevant, read, note, turn). `turn` ranks the unjudged for reading, from 1."""
    applications = search.applications
    said = _verdicts(search, scored) if scored else pl.DataFrame(schema=_VERDICTS)
    doubt = (
        pl.when(pl.col("speaker").is_null())
        .then(pl.lit(NOT_IN_THE_LAKE))
        .when(pl.col("document").is_null())
        .then(pl.lit(NO_TEXT))
        .when("is_short")
        .then(pl.lit(TOO_SHORT))
        .when("is_stranger")
        .then(pl.lit(STRANGER))
        .when("is_foreign")
        .then(pl.lit(FOREIGN))
    )
    without_text = ~IS_JUDGED & pl.col("document").is_null()
    return applications.join(said, on="document", how="left", maintain_order="left").with_columns(
        score=pl.coalesce(pl.col("is_relevant").cast(pl.Float64), pl.col("score").round_sig_figs(6)),
        relevant=pl.coalesce("is_relevant", "relevant", False),
        read=pl.coalesce("is_relevant", doubt.is_not_null() | pl.col("read")),
        note=pl.when(~IS_JUDGED).then(doubt),
        turn=pl.when(without_text).then(len(said) + without_text.cum_sum()).otherwise("turn"),
    )


def _verdicts(search: Search, scored: Scored) -> pl.DataFrame:
    """For the unjudged documents that have text."""
    rows = most_worth_judging(scored, search.lesson.judged, len(scored.scores))
    if not len(rows):
        return pl.DataFrame(schema=_VERDICTS)

    def judge(opinion: Opinion) -> pl.DataFrame:
        is_fair = np.isin(opinion.held_out.text_ids, search.fairly_judged)
        return verdicts(opinion.scores[rows], opinion.held_out, search.topic.recall, is_fair)

    said = judge(scored).with_row_index("turn", 1)
    if scored.without_codes:
        # When the office revises its codes, relevant documents lose those that the judged ones had.
        said = said.with_columns(read=pl.col("read") | judge(scored.without_codes())["read"])
    doubts = {
        "is_short": has_too_little_text(search)[rows],
        "is_stranger": scored.is_stranger[rows],
        "is_foreign": in_untaught_language(search.lesson)[rows],
    }
    return said.with_columns(document=rows, **doubts).select(_VERDICTS.names()).cast(_VERDICTS)


def has_too_little_text(search: Search) -> np.ndarray:
    """By the standard of the judged documents, so that a filter which learned from titles may judge titles."""
    lesson = search.lesson
    keywords = search.applications.drop_nulls("document")["keywords"].to_numpy()
    is_bare = pl.col("abstract").is_null() & pl.col("technical_field").is_null() & (pl.col("claims").list.len() == 0)
    is_title_alone = lesson.documents.select(is_bare).to_series().to_numpy()
    usual = lesson.judged if len(lesson.judged) else slice(None)
    is_short = keywords < min(_SHORT_SHARE * np.median(keywords[usual]), _ENOUGH_KEYWORDS)
    return is_short | (is_title_alone & (is_title_alone[usual].mean() < 0.5))
