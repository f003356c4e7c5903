"""What a report plots. The page and the table are both made of this, and so cannot disagree."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from ..scoring.intervals import share_interval


class Plot(NamedTuple):
    name: str  # its words are NAME_title, NAME_reading, NAME_basis, NAME_x and NAME_y
    x: str  # a column of the points
    points: pl.DataFrame  # (series, …, value), where value is a share. There may be none.
    documents: int  # behind it all
    notes: Sequence[str] = ()  # keys of words

    @property
    def is_empty(self) -> bool:
        return self.points.is_empty()


class Plots(NamedTuple):
    kind: str  # its words are KIND_title and KIND_lead
    facts: Mapping[str, object]  # what fills the blanks in any of the words
    headlines: Mapping[str, float]  # shares, by the keys of their words
    plots: Sequence[Plot]

    def table(self) -> pl.DataFrame:
        """One row for each point."""
        parts = (plot.points.with_columns(plot=pl.lit(plot.name), behind=plot.documents) for plot in self.plots)
        rows = pl.concat(parts, how="diagonal_relaxed")
        first = ["plot", "series", "value", "low", "high"]
        documents = pl.coalesce("^documents$", "behind").alias("documents")  # a point's own, or else its plot's
        return rows.select(*first, documents, pl.exclude(*first, "documents", "behind"))


def with_interval(points: pl.DataFrame, size: str = "documents") -> pl.DataFrame:
    low, high = share_interval(points["value"].to_numpy(), points[size].to_numpy())
    return points.with_columns(low=low, high=high)
