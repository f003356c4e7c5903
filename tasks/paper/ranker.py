"""Ranks with published knowledge, reading only the rows for the sample's keywords."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from ...sql import model, over
from ..knowledge.versions import Version
from ..lake.terms import TermSource
from ..lake.views import Database, count, define, fetch
from ..scoring.ranking import Reasons
from ..scoring.sample import Sample
from .scores import Knowledge, Scorer, define_keywords, weight_matrix

_RELEVANT_KNOWLEDGE = """
    select level, category_id, keyword_id, share
    from stored_knowledge join vocabulary using (keyword)
    where version = $version
"""


class KnowledgeRanker:
    def __init__(self, db: Database, version: Version, sample: Sample, sources: Sequence[TermSource]) -> None:
        self._db = db
        define_keywords(db, sample)
        define(db, "vocabulary", over(model("vocabulary"), used_keywords="from document_keywords"))
        define(db, "relevant_knowledge", _RELEVANT_KNOWLEDGE, version=version.version)
        query = "select level, upper_id from stored_catalogue where version = $version order by category_id"
        catalogue = fetch(db, query, version=version.version)

        @cache
        def knowledge(level: str) -> Knowledge:
            shares = fetch(db, "select * exclude (level) from relevant_knowledge where level = $level", level=level)
            return Knowledge(shares, count(db, "vocabulary"), len(catalogue.filter(level=level)))

        upper_ids = catalogue.filter(level="detailed")["upper_id"].to_numpy()
        self._scorer = Scorer(weight_matrix(db, len(sample)), upper_ids, knowledge, version.settings)

    def rank(self, level: str, top: int) -> pl.DataFrame:
        return self._scorer.rank(level, top)

    def assigned(self, precision: float | None) -> pl.DataFrame:
        return self._scorer.assigned(precision)

    def strangers(self) -> pl.Series:
        return pl.Series(dtype=pl.Int32)

    def reasons(self, top: int, most: int) -> Reasons:
        """The method keeps no examples to point to."""
        self._db.register("ranked", self.rank("detailed", top))
        shares = "from relevant_knowledge join vocabulary using (keyword_id) where level = 'detailed'"
        found = fetch(self._db, over(model("paper/reasons"), shares=shares), most=most)
        return Reasons(found, pl.DataFrame(schema=dict.fromkeys(("document", "rank", "example"), pl.Int32)))
