"""A scheme's labelled applications, split by date. Every method learns from these."""

from datetime import date
from typing import Literal, NamedTuple

import polars as pl

from ...sql import model, over
from ..lake.views import Database, count, define, fetch
from ..scoring.sample import Sample, sample_of

Part = Literal["train", "validation", "test"]
PARTS: list[Part] = ["train", "validation", "test"]  # oldest first

FEWEST_TO_SPLIT = 10
MOST_TESTS = 5_000
MOST_VALIDATIONS = 2_000


def parts_to(last: Part) -> list[Part]:
    return PARTS[: PARTS.index(last) + 1]


class PartSummary(NamedTuple):
    examples: int
    first: date | None
    last: date | None


class Corpus:
    """Defines the tables `applications`, `examples`, `catalogue`, `truth` and `first_parts` in its connection."""

    def __init__(self, db: Database, scheme: str) -> None:
        self.db = db
        self.scheme = scheme
        define(db, "applications", model("applications"), scheme=scheme)
        limits = {"fewest_to_split": FEWEST_TO_SPLIT, "most_tests": MOST_TESTS, "most_validations": MOST_VALIDATIONS}
        define(db, "examples", model("examples"), **limits)
        labels = "select $scheme as scheme, unnest(categories) as category from examples"
        schemes = "from main.schemes where scheme = $scheme"  # spares working out every other scheme's categories
        catalogue = over(model("catalogue"), schemes=schemes, labels=labels, categories=model("views/categories"))
        define(db, "catalogue", catalogue, scheme=scheme)
        define(db, "truth", over(model("truth"), labelled="from examples"), scheme=scheme)
        define(db, "first_parts", model("first_parts"))

        self.examples = count(db, "examples")
        self.without_text = count(db, "applications where not has_text")
        self.undated = count(db, "examples where dated is null")

    def part(self, part: Part) -> PartSummary:
        query = "select count(*), min(dated), max(dated) from examples where part = $part"
        return PartSummary(*self.db.execute(query, {"part": part}).fetchall()[0])

    def held_out(self, part: Part) -> tuple[Sample, pl.DataFrame]:
        """A part's documents, numbered from 0, and their rows of `truth`."""
        query = "select document, text_id from examples where part = $part order by document"
        documents = fetch(self.db, query, part=part)
        truth = fetch(self.db, "select truth.* from truth join examples using (document) where part = $part", part=part)
        renumbered = truth.with_columns(pl.col("document") - documents["document"].min())
        return sample_of(self.db, documents["text_id"]), renumbered

    def baseline(self, learned_to: Part) -> pl.DataFrame:
        return fetch(self.db, model("baseline"), parts=parts_to(learned_to))

    def catalogue(self) -> pl.DataFrame:
        return fetch(self.db, "from catalogue order by level, category_id")
