"""Compares FI subgroup results with the truth, and with each other.

    python benchmarks/compare.py TRUTH.csv RESULT.csv [OTHER.csv ...]

TRUTH.csv is a J-PlatPat export. A result has source_id, rank and category. Each OTHER's figures come with the first
result's lead over it, and that lead's 95% interval from a bootstrap over documents.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from bunrui.tasks.report.layout import Table

RESAMPLES = 10_000


def subgroups(codes: pl.Expr) -> pl.Expr:
    return codes.str.replace_all(":", "/").str.extract_all(r"[A-H]\d\d[A-Z]\d+/\d+").list.unique()


def read_truth(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, infer_schema=False).select(source_id="文献番号", true=subgroups(pl.col("FI")))


def by_document(truth: pl.DataFrame, result: Path) -> np.ndarray:
    """Documents by (accuracy at 1, accuracy at 3, average precision over the first 100), in per cent."""
    ranked = pl.read_csv(result, infer_schema=False).sort(pl.col("rank").cast(int))
    proposed = (
        ranked.select("source_id", subgroups(pl.col("category")).list.first()).drop_nulls().unique(maintain_order=True)
    )
    hit = pl.col("category").is_in(pl.col("true")).head(100)
    precisions = hit * hit.cum_sum() / hit.cum_count()
    found = proposed.join(truth, on="source_id", maintain_order="left").group_by("source_id")
    figures = found.agg(
        at_1=hit.first(), at_3=hit.head(3).any(), ap=precisions.sum() / pl.col("true").list.len().first()
    )
    every = truth.join(figures, on="source_id", how="left", maintain_order="left")
    return 100 * every.select(pl.col("at_1", "at_3", "ap").cast(float).fill_null(0)).to_numpy()


def main(truth_file: Path, *results: Path) -> None:
    truth = read_truth(truth_file)
    ours, *others = (by_document(truth, result) for result in results)
    draws = np.random.default_rng(0).multinomial(len(truth), np.full(len(truth), 1 / len(truth)), RESAMPLES)
    rows = [[results[0].stem, *(f"{mean:.1f}" for mean in ours.mean(axis=0))]]
    for result, theirs in zip(results[1:], others, strict=True):
        lows, highs = np.percentile(draws @ (ours - theirs) / len(truth), [2.5, 97.5], axis=0)
        columns = zip(theirs.mean(axis=0), (ours - theirs).mean(axis=0), lows, highs, strict=True)
        rows.append([result.stem, *("{:.1f} ({:+.1f}, {:+.1f} to {:+.1f})".format(*column) for column in columns)])
    print(*Table(["Result", "Accuracy at 1", "Accuracy at 3", "MAP"], rows).lines(), sep="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
