"""Storing what was learned as a new version."""

from functools import partial
from itertools import chain
from operator import call

from ..cores import CORES, ahead
from ..lake.numbering import last_import_id, last_version
from ..lake.run import Run
from ..lake.snapshot import Live, Snapshot
from ..lake.staging import frame
from ..lake.views import Database, count, fetch
from .contract import Learned
from .corpus import Corpus
from .plan import Plan
from .versions import Settings, Version, is_intact, live_versions

EARLIER_KEPT = 3  # versions of each scheme, besides the live one

_LEARNED = """
    select publication as doc_id, application, text_id, categories,
        if(publication = examples.doc_id, document, null) as example
    from (select *, unnest(doc_ids) as publication from examples) as examples
"""


def publish(run: Run, corpus: Corpus, plan: Plan, settings: Settings, learned: Learned) -> Version:
    """The version is live once the run is committed."""
    version = Version(
        version=last_version(corpus.db) + 1,
        scheme=plan.scheme,
        method=plan.method,
        analyser=str(run.snapshot.analyser),
        examples=corpus.examples,
        categories=count(corpus.db, "catalogue where level = 'detailed'"),
        settings=settings,
        fixed_settings=plan.fixed_settings,
    )
    origin = {"run_id": run.id, "last_import_id": last_import_id(corpus.db)}
    run.write("versions", frame("versions", [version.row() | origin]))
    run.snapshot.unbuilt.pop(plan.scheme, None)
    _keep_for_rollback(corpus.db, run.snapshot, plan.scheme)
    run.snapshot.live[plan.scheme] = live = Live(version.version)

    baseline = corpus.baseline(learned_to="test")
    catalogue = corpus.catalogue().join(baseline, on=["level", "category_id"], how="left", maintain_order="left")
    inputs = {"catalogue": catalogue, "learned": fetch(corpus.db, _LEARNED), "examples": corpus.roll}
    tables = chain(inputs.items(), learned.tables)
    arrays = (partial(run.staging.write_array, *named) for named in learned.arrays.items())
    rows = (
        partial(run.staging.write, table, rows.with_columns(version=version.version))
        for table, rows in tables
        if not rows.is_empty()
    )
    run.add(ahead(call, chain(arrays, rows), most=CORES + 1), to=live)
    return version


def _keep_for_rollback(db: Database, snapshot: Snapshot, scheme: str) -> None:
    if scheme in snapshot.live and is_intact(db, live_versions(db, snapshot)[scheme]):
        snapshot.earlier[scheme] = [*snapshot.earlier.get(scheme, []), snapshot.live[scheme]][-EARLIER_KEPT:]
