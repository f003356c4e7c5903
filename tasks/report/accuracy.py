"""The accuracy-at-N table."""

import polars as pl

from ..scoring.accuracy import BASELINE, DEPTH
from .layout import Table

_COLUMNS = {
    "Acc@1": ("accuracy", 1),
    "Acc@3": ("accuracy", 3),
    "Acc@5": ("accuracy", 5),
    "Acc@10": ("accuracy", 10),
    "Recall@10": ("recall", 10),
    "MAP": ("map", DEPTH),
}
_LEGEND = (
    "Acc@N: a true category is among the first N. Recall@10: the share of true categories among the first 10. "
    "The baseline reads no text: it proposes the commonest recent categories."
)


def accuracy_blocks(accuracy: pl.DataFrame) -> list[str | Table]:
    rows = []
    for (level, ranker), figures in accuracy.group_by("level", "ranker"):
        values = {(metric, n): value for metric, n, value in figures.select("metric", "n", "value").rows()}
        rows.append([level, ranker, *(f"{values[column]:.1%}" for column in _COLUMNS.values())])
    rows.sort(key=lambda row: (row[0], row[1] == BASELINE))
    return [Table(["Level", "Ranker", *_COLUMNS], rows), _LEGEND]
