"""Where a method goes wrong on the test part, and why."""

from typing import NamedTuple

import polars as pl

from ...sql import model, over
from ..lake.views import fetch
from ..scoring.accuracy import Assessment
from .build import Build


class Diagnosis(NamedTuple):
    by_size: pl.DataFrame
    by_category: pl.DataFrame  # with its name
    misses: pl.DataFrame
    confusions: pl.DataFrame  # (category, proposed, documents) and the two names, commonest first


def diagnose(build: Build, assessment: Assessment) -> Diagnosis:
    db = build.corpus.db.register("ranked", assessment.proposals)
    marked = "from temp.main.examples anti join unmarkable using (document)"
    misses = fetch(db, over(model("diagnosis/misses"), examples=marked), examples=build.corpus.examples)
    names = build.corpus.catalogue().filter(level="detailed").select("category", "title")
    confusions = (
        misses.select("proposed", category="categories")
        .explode("category")
        .drop_nulls()
        .group_by("category", "proposed")
        .len("documents")
        .join(names, on="category")
        .join(names.rename({"category": "proposed", "title": "proposed_title"}), on="proposed")
        .sort("documents", "category", "proposed", descending=[True, False, False])
    )
    db.register("missed", misses)
    by_size, by_category = (
        fetch(db, over(model(f"diagnosis/{name}"), examples=marked)) for name in ("by_size", "by_category")
    )
    return Diagnosis(by_size, by_category.join(names, on="category", how="left"), misses, confusions)
