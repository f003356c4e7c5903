"""The steps of a rebuild: choose settings, evaluate, publish."""

from ..errors import BunruiError
from ..lake.run import Run
from ..lake.snapshot import Live
from ..lake.staging import frame
from ..lake.views import Database, count, fetch
from ..methods import method_named
from ..scoring.accuracy import Assessment, assess, with_reliability
from .corpus import Corpus
from .plan import Plan
from .versions import Settings, Version

PRECISIONS_REPORTED = (0.8, 0.9, 0.95)

_LEARNED = """
    select publication as doc_id, application, text_id, if(publication = examples.doc_id, document, null) as example
    from (select *, unnest(doc_ids) as publication from examples) as examples
"""


class Build:
    def __init__(self, db: Database, plan: Plan) -> None:
        self.plan = plan
        self.corpus = corpus = Corpus(db, plan.scheme, plan.scope)
        if not count(db, "catalogue"):
            lack = (
                "no labelled document has usable text"
                if corpus.without_text
                else "no ingested document has a label in it"
            )
            raise BunruiError(
                f"There is nothing to learn {plan.scheme} from: {lack}, and no manual lists a live category."
            )
        self._method = method_named(plan.method)
        self._learner = self._method.learner(corpus, plan.fixed_settings)

    def choose_settings(self) -> Settings:
        return self._learner.choose_settings()

    def can_evaluate(self) -> bool:
        return self.corpus.part("test").examples > 0

    def evaluate(self) -> Assessment:
        """Accuracy on the newest examples."""
        corpus = self.corpus
        if not self.can_evaluate():
            raise BunruiError(corpus.too_few())
        ranking, baseline = self._learner.test(), corpus.baseline(learned_to="validation")
        assessment = assess(corpus.db, self.plan.method, ranking, baseline, corpus.truth("test"))
        if self._method.gives_probabilities:
            return with_reliability(corpus.db, assessment, ranking, PRECISIONS_REPORTED)
        return assessment

    def publish(self, settings: Settings, run: Run) -> Version:
        """Learns from every example, and makes the result live once the run is committed."""
        corpus, plan = self.corpus, self.plan
        learned = self._learner.learn_all()
        baseline = corpus.baseline(learned_to="test")
        tables = learned.tables | {
            "catalogue": corpus.catalogue().join(
                baseline, on=["level", "category_id"], how="left", maintain_order="left"
            ),
            "learned": fetch(corpus.db, _LEARNED),
        }
        latest = "select (select coalesce(max(version), 0) from versions), (select max(import_id) from imports)"
        [(last_version, last_import_id)] = corpus.db.execute(latest).fetchall()
        version = Version(
            version=last_version + 1,
            scheme=plan.scheme,
            method=plan.method,
            analyser=str(run.snapshot.analyser),
            examples=corpus.examples,
            categories=count(corpus.db, "catalogue where level = 'detailed'"),
            settings=settings,
            fixed_settings=plan.fixed_settings,
        )
        run.write("versions", frame("versions", [version.row() | {"run_id": run.id, "last_import_id": last_import_id}]))
        run.snapshot.live[plan.scheme] = live = Live(version.version)
        for table, rows in tables.items():
            run.write(table, rows.with_columns(version=version.version), to=live)
        run.add((run.staging.write_array(*named) for named in learned.arrays.items()), to=live)
        return version
