"""A small random sample of what a list skips. Once judged, it shows how much is being missed."""

from typing import NamedTuple

import polars as pl
from scipy.special import betaincinv

from ..digests import digest
from .search import IS_JUDGED, NEW

SHARE, FEWEST, MOST = 0.03, 5, 30
RECENT_LISTS = 5  # so that a good past does not hide a bad present
CONFIDENCE = 0.8

_IS_SKIPPED = ~pl.col("read")


class SpotChecks(NamedTuple):
    judged: int
    relevant: int
    others: int  # skipped rows outside the sample that have been judged relevant
    recall: float
    recall_at_most: float  # with CONFIDENCE
    unread: int  # rows to read that are not judged yet, and count as the filter said


def with_spot_checks(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    """The draw depends on nothing but the filter's name and the applications, so that a rerun agrees."""
    skipped = rows.filter(~IS_JUDGED, _IS_SKIPPED)["application"].to_list()
    size = min(max(round(SHARE * len(skipped)), FEWEST), MOST)
    drawn = sorted(skipped, key=lambda application: digest(name, application))[:size]
    return rows.with_columns(spot_check=pl.col("application").is_in(drawn))


def spot_checked(history: pl.DataFrame) -> SpotChecks | None:
    """From the latest lists whose spot checks have come back. Each stands for its share of the skipped rows.

    Any skipped row that is judged relevant was missed for certain, whether or not it was drawn.
    """
    is_checked, is_missed = pl.col("spot_check") & IS_JUDGED, _IS_SKIPPED & pl.col("is_relevant")
    # A repeated row belongs to the list that first had it, and `filter next` skips nothing.
    decided = history.drop_nulls("spot_check").filter(~pl.col("is_judged"), pl.col("listed").fill_null(NEW) == NEW)
    steps = decided.filter(is_checked | is_missed)["step"].unique().top_k(RECENT_LISTS)
    if steps.is_empty():
        return None
    rows = decided.filter(pl.col("step").is_in(steps.implode()))
    by_list = rows.group_by("step").agg(
        found=pl.coalesce("is_relevant", "relevant").filter("read").sum(),
        implied=_IS_SKIPPED.sum() * pl.col("is_relevant").filter(is_checked).mean(),
        certain=is_missed.sum(),
    )
    found, implied, certain = (float(by_list[name].sum()) for name in ("found", "implied", "certain"))
    checked = rows.filter(is_checked).unique("application")["is_relevant"]
    judged, relevant = len(checked), int(checked.sum())
    others = rows.filter(is_missed)["application"].n_unique() - relevant
    unread = rows.filter("read", ~IS_JUDGED)["application"].n_unique()
    if not certain:
        return SpotChecks(judged, 0, 0, 1.0, 1.0, unread)
    # The Clopper-Pearson bound on the share that is relevant.
    least = implied * betaincinv(relevant, judged - relevant + 1, 1 - CONFIDENCE) * judged / relevant if relevant else 0
    recall, recall_at_most = (found / (found + max(missed, certain)) for missed in (implied, least))
    return SpotChecks(judged, relevant, others, recall, recall_at_most, unread)
