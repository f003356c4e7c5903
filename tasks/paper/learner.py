"""Runs the SQL models that turn examples and manuals into knowledge."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial

import numpy as np
import polars as pl

from ...sql import model, over
from ..errors import BunruiError
from ..knowledge.changes import Changes
from ..knowledge.contract import Learned
from ..knowledge.corpus import Corpus, Part, parts_to
from ..knowledge.versions import Settings
from ..knowledge.workshop import Workshop
from ..lake.views import count, define, fetch
from ..scoring.accuracy import average_precisions
from ..scoring.ranking import DEPTH, LEVELS
from ..scoring.sample import Sample
from .scores import Knowledge, Scorer, define_keywords, weight_matrix
from .settings import DEFAULTS, LADDERS, Weighting, weighting
from .tuning import climb


class KnowledgeLearner:
    def __init__(self, corpus: Corpus, fixed: Settings, workshop: Workshop) -> None:
        self._corpus, self._fixed = corpus, fixed
        self._settings = DEFAULTS | fixed
        self._db = db = corpus.db
        used = "select keyword from stored_keywords union all select keyword from manual_keywords"
        define(db, "vocabulary", over(model("vocabulary"), used_keywords=used))
        define(db, "example_keywords", model("paper/example_keywords"))
        for level in LEVELS:
            define(db, f"{level}_evidence", model("paper/evidence"), level=level)
        db.execute("drop table example_keywords")

    def choose_settings(self) -> Settings:
        if not self._corpus.part("validation").examples:
            return self._settings
        scorer = self._scorers(self._corpus.sample("validation"), learned_to="train")
        truth = self._corpus.truth("validation")

        def precisions(level: str, candidate: Settings) -> np.ndarray:
            return average_precisions(self._db, scorer(candidate).rank(level, DEPTH), truth.filter(level=level))

        for level, ladders in LADDERS.items():
            free = {name: ladder for name, ladder in ladders.items() if name not in self._fixed}
            self._settings = climb(self._settings, free, partial(precisions, level), self._effect(level))
        return self._settings

    def test(self, fixed: Settings) -> Scorer:
        return self._scorers(self._corpus.sample("test"), learned_to="validation")(self._settings)

    def learn_all(self) -> Learned:
        levels = []
        for level in LEVELS:
            shares = self._shares(level, weighting(self._settings, level), learned_to="test")
            if shares.is_empty():
                raise BunruiError(
                    f"The {level} knowledge of {self._corpus.scheme} would be empty: "
                    "no keyword weighs more than 2, or the caps leave nothing."
                )
            levels.append(shares.sort("keyword_id", "category_id").with_columns(level=pl.lit(level)))
        # In order of keyword, a look-up for one document reads few row groups.
        keywords = fetch(self._db, "select keyword from vocabulary order by keyword_id")["keyword"]
        knowledge = pl.concat(levels).with_columns(keyword=pl.lit(keywords).gather(pl.col("keyword_id")))
        return Learned([("knowledge", knowledge)], arrays={})

    def _scorers(self, sample: Sample, learned_to: Part) -> Callable[[Settings], Scorer]:
        db = self._db
        define_keywords(db, sample)
        weights = weight_matrix(db, len(sample))
        define(db, "wanted", "select distinct keyword_id from vocabulary semi join document_keywords using (keyword)")
        catalogue = self._corpus.catalogue()
        upper_ids = catalogue.filter(level="detailed")["upper_id"].to_numpy()

        @lru_cache(maxsize=4)
        def knowledge(level: str, how: Weighting) -> Knowledge:
            shares = self._shares(level, how, learned_to, only="semi join wanted using (keyword_id)")
            return Knowledge(shares, count(db, "vocabulary"), len(catalogue.filter(level=level)))

        return lambda settings: Scorer(
            weights, upper_ids, lambda level: knowledge(level, weighting(settings, level)), settings
        )

    def _shares(self, level: str, how: Weighting, learned_to: Part, only: str = "") -> pl.DataFrame:
        parameters = how._asdict() | {"level": level, "parts": parts_to(learned_to)}
        steps = {
            "unknown": "from first_parts where level = $level and not list_contains($parts, first_part)",
            "known": f"from {level}_evidence anti join unknown using (category_id)",
            "evidence": f"select *, to_{learned_to} as gazette_weight from known",
            "merged_weights": model("paper/merged_weights"),
        }
        if how.t is None:
            del parameters["t"]
        else:
            steps["normalised_weights"] = model("paper/normalised_weights")
        steps["weights"] = f"from {list(steps)[-1]} {only}"
        return fetch(self._db, over(model("shares"), **steps), **parameters)

    def _effect(self, level: str) -> Callable[[Settings], Hashable]:
        """What of the settings can change a ranking: not a cap that nothing reaches, nor C with one source."""
        query = f"select coalesce(max(to_train), 0), coalesce(max(manual_frequency), 0) from {level}_evidence"
        [(largest_sum, largest_frequency)] = self._db.execute(query).fetchall()

        def effect(settings: Settings) -> Hashable:
            how, staging = weighting(settings, level), settings["staging"]
            gazette_cap = largest_sum if how.gazette_cap is None else min(how.gazette_cap, largest_sum)
            manual_cap = largest_frequency if how.manual_cap is None else min(how.manual_cap, largest_frequency)
            c = how.c if gazette_cap and manual_cap else None
            return gazette_cap, manual_cap, c, how.t, staging, settings["keep"] if staging == "pruned" else None

        return effect


def update(corpus: Corpus, changes: Changes, workshop: Workshop, recount: bool) -> Learned:
    """The method keeps no sums, so it always counts every example."""
    return KnowledgeLearner(corpus, changes.since.settings, workshop).learn_all()
