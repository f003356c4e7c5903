"""The steps of a rebuild: choose settings, evaluate, publish."""

import polars as pl

from ..errors import BunruiError
from ..lake.run import Run
from ..lake.snapshot import Live
from ..lake.staging import frame
from ..lake.views import Database, count, fetch
from ..methods import method_named
from ..scoring.accuracy import beside_baseline
from .corpus import Corpus
from .plan import Plan
from .versions import Settings, Version


class Build:
    def __init__(self, db: Database, plan: Plan) -> None:
        self.plan = plan
        self.corpus = corpus = Corpus(db, plan.scheme)
        if not count(db, "catalogue"):
            lack = (
                "no labelled document has usable text"
                if corpus.without_text
                else "no ingested document has a label in it"
            )
            raise BunruiError(f"There is nothing to learn {plan.scheme} from: {lack}, and it has no manual.")
        self._learner = method_named(plan.method).learner(corpus)

    def choose_settings(self) -> Settings:
        return self._learner.choose_settings(self.plan.fixed_settings)

    def evaluate(self, settings: Settings) -> pl.DataFrame | None:
        """Accuracy on the newest examples, unless there are too few to hold any out."""
        if not self.corpus.part("test").examples:
            return None
        tests, truth = self.corpus.held_out("test")
        ranked = self._learner.rank_tests(settings, tests)
        baseline = self.corpus.baseline(learned_to="validation")
        return beside_baseline(self.corpus.db, self.plan.method, ranked, baseline, truth)

    def publish(self, settings: Settings, run: Run) -> Version:
        """Learns from every example, and makes the result live once the run is committed."""
        corpus, plan = self.corpus, self.plan
        knowledge = self._learner.learn_all(settings)
        baseline = corpus.baseline(learned_to="test")
        tables = {
            "knowledge": knowledge,
            "catalogue": corpus.catalogue().join(
                baseline, on=["level", "category_id"], how="left", maintain_order="left"
            ),
            "learned": fetch(corpus.db, "select unnest(doc_ids) as doc_id, application, text_id from examples"),
        }
        latest = "select (select coalesce(max(version), 0) from versions), (select max(import_id) from imports)"
        [(last_version, last_import_id)] = corpus.db.execute(latest).fetchall()
        version = Version(
            version=last_version + 1,
            scheme=plan.scheme,
            method=plan.method,
            analyser=str(run.snapshot.analyser),
            examples=corpus.examples,
            categories=knowledge.filter(level="detailed")["category_id"].n_unique(),
            settings=settings,
            fixed_settings=plan.fixed_settings,
        )
        run.write("versions", frame("versions", [version.row() | {"run_id": run.id, "last_import_id": last_import_id}]))
        run.snapshot.live[plan.scheme] = live = Live(version.version)
        for table, rows in tables.items():
            run.write(table, rows.with_columns(version=version.version), to=live)
        return version
