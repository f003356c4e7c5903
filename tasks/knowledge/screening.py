"""The gate on imports: the live version is scored on their labels before it may learn from them."""

from collections import Counter

import polars as pl

from ...sql import model, over
from ..lake.run import Run
from ..lake.snapshot import Snapshot
from ..lake.views import Database, count, define, fetch
from ..schemes import SCHEMES
from ..scoring.sample import SAMPLE_COLUMNS, sample_of
from .holds import record_holds, release_holds
from .incumbent import Origin, proposals_of
from .judging import Recorded, judge_imports
from .plan import Plan
from .verdict import Hold, Verdict
from .versions import Version, is_intact, last_import_of, live_versions, with_knowledge_of

MOST_OF_A_GROUP = 400  # applications
MOST_SCORED = 10_000
FAMILIAR_LABELS = 0.9

_SPLIT_KEYS = """
    select split_part(doc_id, ' ', 1)::integer as import_id, doc_id[strpos(doc_id, ' ') + 1:] as doc_id, category
    from keyed
"""
_COPIES = "from main.stored_records semi join offered using (doc_id)"
_WITHOUT_TEXT = "select * exclude (title, abstract, technical_field, claims) from resolved"


def screen(run: Run, plan: Plan) -> Verdict:
    """Holds the imports that fail, for this run's build too."""
    if plan.is_paused:
        return Verdict(is_paused=True)
    if plan.is_forced:
        return Verdict(released=release_holds(run, plan.scheme))
    with run.connections.to(with_knowledge_of(plan.scheme, run.snapshot)) as db:
        live = live_versions(db, run.snapshot).get(plan.scheme)
        if not live or not (imports := _define_offered(db, live)):
            return Verdict()
        if not is_intact(db, live):
            return Verdict(outcomes={"unscored": imports})
        trials = _trials(db, live)
        if trials.is_empty():
            return Verdict()
        if not (recorded := _recorded(db, live)):
            return Verdict(outcomes={"too few": trials["import_id"].n_unique()})
        findings = judge_imports(_scored(db, run.snapshot, live, trials), recorded)
        paths = dict(db.execute("select import_id, path from imports semi join offered using (import_id)").fetchall())
    held = [
        Hold(import_id, paths[import_id], found.applications, found.accuracy, found.shuffled, recorded.accuracy)
        for import_id, found in findings.items()
        if found.outcome == "held"
    ]
    record_holds(run, live, held)
    return Verdict(held, outcomes=Counter(found.outcome for found in findings.values()))


def _define_offered(db: Database, live: Version) -> int:
    """`offered` has each new import's own labels, whether or not they stand. Returns how many imports have any."""
    since = last_import_of(db, live)
    if not count(db, "imports where import_id > $since", since=since):
        return 0
    if office := SCHEMES.get(live.scheme):
        steps, parameters = {"documents": model("gate/new_records")}, {"codes": office.codes}
        steps["keyed"] = model("views/theme_labels")
        if office.name != "theme":
            steps["keyed"] = f"from ({model('views/code_labels')}) where scheme = $scheme"
            parameters["scheme"] = office.name
    else:
        steps = {"standing_cells": model("gate/new_cells"), "documents": "from standing_cells"}
        steps["keyed"], parameters = model("views/own_labels"), {"scheme": live.scheme}
    define(db, "offered", over(_SPLIT_KEYS, **steps), since=since, **parameters)
    return count(db, "(select distinct import_id from offered)")


def _trials(db: Database, live: Version) -> pl.DataFrame:
    # In place of the view, which would go through the whole lake.
    define(db, "documents", over(_WITHOUT_TEXT, stored_records=_COPIES, resolved=model("views/documents")))
    query = f"select trials.*, {', '.join(SAMPLE_COLUMNS)} from trials join documents using (doc_id)"
    limits = {"most_of_a_group": MOST_OF_A_GROUP, "most": MOST_SCORED}
    return fetch(db, over(query, trials=model("gate/trials")), scheme=live.scheme, version=live.version, **limits)


def _recorded(db: Database, live: Version) -> Recorded | None:
    if (figures := Origin.of(db, live).accuracy(db)) is None:
        return None
    first = figures.filter(level="detailed", metric="accuracy", n=1, ranker=live.method)
    return Recorded(*first.select("value", "documents").row(0))


def _scored(db: Database, snapshot: Snapshot, live: Version, trials: pl.DataFrame) -> pl.DataFrame:
    sample = sample_of(trials, live.scheme)
    shares = fetch(db, model("gate/category_shares"), version=live.version, familiar=FAMILIAR_LABELS)
    familiar = shares.filter("is_familiar")["category"].implode()
    proposals = proposals_of(db, snapshot, live, sample, top=1).join(shares, on="category", how="left")
    scored = trials.with_columns(sample["document"]).join(proposals, on="document", how="left")
    return scored.with_columns(
        is_familiar=pl.col("categories").list.eval(pl.element().is_in(familiar)).list.any(),
        is_right=pl.col("is_repeat") | pl.col("category").is_in("categories").fill_null(False),
        chance=pl.col("share").fill_null(0),
    )
