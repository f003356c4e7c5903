"""A filter's search: every application in any file that it has been given."""

from functools import cached_property

import polars as pl

from ...sql import model, over
from ..errors import BatchError
from ..keywords.store import define_batch
from ..lake.records import records_of
from ..lake.snapshot import Snapshot
from ..lake.views import Database, define, fetch
from ..scoring.proposals import DOCUMENT_COLUMNS
from .contract import Lesson
from .filters import Filter

IS_JUDGED = pl.col("is_relevant").is_not_null()
NEW, UNJUDGED, GRANTED = "new", "unjudged", "granted"  # why a watch lists an application

_NEARLY_ALL = 0.9


class Search:
    """`applications` has the columns of the model `filter/search`, and `document`, the row in the lesson."""

    def __init__(self, db: Database, snapshot: Snapshot, topic: Filter) -> None:
        self.db, self.topic = db, topic
        _define_given(db, topic)
        documents = _related_documents(db, snapshot)
        has_text = pl.col("keywords") > 0
        self.applications = self._ask(model("filter/search")).with_columns(
            document=pl.when(has_text).then(has_text.cum_sum().cast(pl.Int32) - 1)
        )
        speakers = self.applications.filter(has_text).select(doc_id="speaker")
        judged = self.applications.filter(has_text, IS_JUDGED)
        self.lesson = Lesson(
            speakers.join(documents.select(DOCUMENT_COLUMNS), on="doc_id", maintain_order="left"),
            judged["document"].to_numpy(),
            judged["is_relevant"].to_numpy(),
            topic.description,
        )

    @cached_property
    def history(self) -> pl.DataFrame:
        """The rows of the earlier lists, each with the judgement that its application has by now."""
        judgements = self.applications.select("application", "is_relevant")
        rows = self._ask(model("filter/history"), batch=list(self.topic.batch))
        return rows.join(judgements, on="application", how="left", maintain_order="left")

    @cached_property
    def fairly_judged(self) -> pl.Series:
        """The texts that no list picked out for judging, and those that came in a step that is nearly all judged."""
        was_listed = pl.col("application").is_in(self.history.filter(~pl.col("is_judged"))["application"].implode())
        is_fair = ~was_listed | (IS_JUDGED.mean().over("first_step") >= _NEARLY_ALL)
        rows = self.applications.filter(IS_JUDGED, is_fair)["document"].drop_nulls()
        return self.lesson.documents["text_id"].gather(rows)

    def judged_rows(self) -> pl.DataFrame:
        return self._ask("from judged_rows where filter = $filter")

    def earlier_judgements(self) -> pl.DataFrame:
        """(application, relevant) as they stood before this step."""
        tables = {name: f"from main.{name} where step < $step" for name in ("stored_filters", "stored_judgements")}
        query = _narrowed("select application, relevant from judgements where filter = $filter")
        return fetch(self.db, over(query, **tables), filter=self.topic.name, step=self.topic.step)

    def contradictions(self) -> pl.DataFrame:
        return self._ask(model("filter/contradictions"), step=self.topic.step)

    def outdated(self) -> list[str]:
        return self._ask(model("filter/outdated"), step=self.topic.step)["number"].to_list()

    def _ask(self, query: str, **parameters: object) -> pl.DataFrame:
        return fetch(self.db, _narrowed(query), filter=self.topic.name, **parameters)


def _define_given(db: Database, topic: Filter) -> None:
    steps = {"import_id": list(topic.first_steps), "first_step": list(topic.first_steps.values())}
    given = pl.DataFrame(steps).cast(pl.Int32).with_columns(is_in_batch=pl.col("import_id").is_in(topic.batch))
    if clash := db.register("given", given).execute(model("filter/clashes")).fetchone():
        number, first, last = clash
        raise BatchError(
            f"The number {number!r} stands for different documents, in {first} and {last}. "
            "Give them different numbers, or a judgement of one would hold for the other."
        )
    define_batch(db, steps["import_id"], is_merged=True)
    define(db, "given_rows", model("filter/given_rows"), filter=topic.name)


def _related_documents(db: Database, snapshot: Snapshot) -> pl.DataFrame:
    """Also defines the views `publications` and `application_numbers` for them alone, as `related_*`."""
    db.register("related_records", records_of(snapshot, fetch(db, model("filter/related"))["doc_id"]).to_arrow())
    documents = fetch(db, over(model("views/documents"), stored_records=model("filter/copies")))
    db.register("related_documents", documents.drop("title", "abstract", "technical_field", "claims"))
    define(db, "related_publications", over(model("views/publications"), documents="from related_documents"))
    define(db, "related_numbers", over(model("views/application_numbers"), publications="from related_publications"))
    return documents


def _narrowed(query: str) -> str:
    views = {name: model(f"views/{name}") for name in ("speakers", "filters", "judged_rows", "judgements")}
    return over(query, publications="from related_publications", application_numbers="from related_numbers", **views)
