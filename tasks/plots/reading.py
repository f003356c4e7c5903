"""A filter's plot: how much of what is relevant has been found, against how much has been read."""

import numpy as np
import polars as pl

from ..filtering.contract import HeldOut
from ..filtering.search import Search
from ..report.filters import ENOUGH_OF_EACH
from .plot import Plot, Plots, with_interval

SPARSE_SHARE = 0.05  # of relevant documents, in the search that is shown beside the judged sample
_TARGETS = np.arange(1, 21) / 20  # recalls


def filter_plots(search: Search, held_out: HeldOut) -> Plots:
    sample, notes = _sample(held_out, np.isin(held_out.text_ids, search.fairly_judged))
    relevant, noise = _sizes(sample)
    if min(relevant, noise) < ENOUGH_OF_EACH:
        notes.append("few_judgements" if min(relevant, noise) else "no_judgements")
    facts = {"filter": search.topic.name, "relevant": relevant, "noise": noise}
    facts |= {"enough": ENOUGH_OF_EACH, "sparse": SPARSE_SHARE}
    return Plots("filter", facts, {}, [Plot("reading", "read", recall_against_reading(sample), len(sample), notes)])


def recall_against_reading(sample: pl.DataFrame) -> pl.DataFrame:
    """For (score, relevant), where each recall in steps of 5% is first reached. Equal scores are read together.

    A sample seldom has the search's share of relevant documents, so it is also weighed as a search that has few.
    """
    relevant, noise = _sizes(sample)
    by_score = sample.group_by("score").agg(found=pl.col("relevant").sum(), passed=(~pl.col("relevant")).sum())
    cuts = by_score.sort("score", descending=True).select(
        value=pl.col("found").cum_sum() / relevant, of_noise=pl.col("passed").cum_sum() / noise
    )
    reached = cuts[np.unique(np.searchsorted(cuts["value"], _TARGETS - 1e-9))] if relevant and noise else cuts.clear()
    shares = {"judged": relevant / max(len(sample), 1), "sparse": SPARSE_SHARE}
    points = pl.concat(
        reached.select(
            series=pl.lit(series),
            read=share * pl.col("value") + (1 - share) * pl.col("of_noise"),
            value="value",
            relevant=relevant,
        )
        for series, share in shares.items()
    )
    return with_interval(points, size="relevant").drop("relevant")


def _sample(held_out: HeldOut, is_fair: np.ndarray) -> tuple[pl.DataFrame, list[str]]:
    """Documents that were judged for having scored high flatter the filter, and are left out if enough remain."""
    everything = pl.DataFrame({"score": held_out.scores, "relevant": held_out.relevant.astype(bool)})
    if is_fair.all():
        return everything, ["own_sample"]
    fair = everything.filter(is_fair)
    if min(_sizes(fair)) >= ENOUGH_OF_EACH:
        return fair, ["own_sample", "picked_left_out"]
    return everything, ["picked_included"]


def _sizes(sample: pl.DataFrame) -> tuple[int, int]:
    relevant = int(sample["relevant"].sum())
    return relevant, len(sample) - relevant
