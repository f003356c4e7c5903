from pathlib import Path

from ..tasks.errors import BunruiError
from ..tasks.filtering.filters import Filter
from ..tasks.filtering.search import Search
from ..tasks.filtering.training import train
from ..tasks.ingest.columns import Named, chosen_columns
from ..tasks.ingest.sources import find_files
from ..tasks.lake.run import Run, open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.imports import say_what_came_back
from ..tasks.report.language import chosen_language
from ..tasks.report.review import Review, record_learning, record_review, refuse_if_nothing_read
from ..tasks.review.export import check_export, export_decisions
from ..tasks.review.judging import rejudged_filters
from ..tasks.review.reading import Hints, read_decisions
from ..tasks.review.sheets import ALIASES
from ..tasks.review.store import record_decisions
from .runtime import flow, step
from .stages import analyse


@flow
def review(
    paths: list[Path] | None = None,
    scheme: str | None = None,
    filter_name: str | None = None,
    reviewer: str | None = None,
    out: Path | None = None,
    language: str | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
) -> Review:
    """Take back the decisions in corrected results. With `out`, export all that the lake then has."""
    if not paths and not out:
        raise BunruiError("Give the files that hold decisions, or --out FILE to export the lake's.")
    check_export(out)
    written_in = chosen_language(language)
    root = lake_root(lake)
    given = find_files(paths, root) if paths else []
    hints = Hints(scheme, filter_name, reviewer, chosen_columns(columns, given, ALIASES))
    with open_run(root, "review") as run:
        with run.connect() as db:
            files = step("Reading decisions", read_decisions, db, given, hints)
        imports = step("Recording decisions", record_decisions, run, files)
        refuse_if_nothing_read(run, files, imports)
        say_what_came_back(imports)
        lessons = [_learn(run, topic) for topic in rejudged_filters(run, files, imports)]
        export = step("Exporting", export_decisions, run, out, written_in) if out else None
        reviewed = record_review(run, files, imports, lessons, export)
        run.commit()
    return reviewed


def _learn(run: Run, topic: Filter) -> str:
    analyse(run, list(topic.first_steps), is_merged=True)
    with run.connect() as db:
        search = step("Gathering the search", Search, db, run.snapshot, topic)
        return record_learning(run, search, step("Learning", train, run, search))
