"""Whether a document can be sent to the departments of its first few upper categories, and miss none."""

import polars as pl

from ..knowledge.plan import Plan
from ..report.layout import Table
from .trial import Blocks, Experiment, Outcome, Trials

_CUTS = (1, 2, 3, 5, 10)
_USUAL = "the usual test part"


def trials(plan: Plan, has_manual: bool) -> Trials:
    return {_USUAL: plan}


def report(outcomes: dict[str, Outcome]) -> Blocks:
    _, rankings, truth = outcomes[_USUAL].assessment
    # Without parents, the categories themselves are all that there is to route to.
    level = "upper" if "upper" in truth["level"] else "detailed"
    truth = truth.filter(level=level)
    rows = []
    for ranker, ranked in rankings.items():
        ranks = truth.join(ranked, on=["level", "document", "category_id"], how="left")
        for wanted, holds in (("a true one", pl.Expr.any), ("all true ones", pl.Expr.all)):
            found = ranks.group_by("document").agg(
                holds((pl.col("rank") <= n).fill_null(False)).alias(str(n)) for n in _CUTS
            )
            rows.append([ranker, wanted, *(f"{share:.1%}" for share in found.drop("document").mean().row(0))])
    documents = truth["document"].n_unique()
    return [
        Table(["Ranker", "Includes", *(f"First {n}" for n in _CUTS)], rows),
        f"Shares of the newest {documents:,} applications, which have {len(truth) / documents:.1f} {level} "
        "categories each on average.",
    ]


ROUTING = Experiment("Are all the true upper categories among the first few?", trials, report)
