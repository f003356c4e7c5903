"""The steps from some files to a filter's list, which `filter apply`, `filter next` and `filter watch` share."""

from pathlib import Path

from ..tasks.filtering.assessment import assess
from ..tasks.filtering.explanation import explained
from ..tasks.filtering.filters import Filter, filter_named
from ..tasks.filtering.lists import Chooser, batch_list
from ..tasks.filtering.search import Search
from ..tasks.filtering.training import score
from ..tasks.ingest.columns import Named, chosen_columns
from ..tasks.ingest.imports import Import
from ..tasks.ingest.purposes import filter_purpose
from ..tasks.ingest.sources import find_files
from ..tasks.lake.run import Run, open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.files import check_destination, check_room, check_room_for_files, write_results
from ..tasks.report.language import Language, chosen_language
from ..tasks.report.listings import Listing, record_listing
from ..tasks.report.result import Result
from .runtime import step
from .stages import analyse, read_files


def make_list(
    command: str,
    choose: Chooser,
    name: str,
    paths: list[Path] | None,
    recall: float,
    out: Path | None,
    lake: Path | None,
    columns: Named | None,
    language: str | None,
    *,
    may_be_empty: bool = False,
) -> Listing:
    check_destination(out)
    language = chosen_language(language)
    root = lake_root(lake)
    files = [] if paths is None else find_files(paths, root)
    purpose = filter_purpose(chosen_columns(columns, files))._replace(may_be_empty=may_be_empty)
    with open_run(root, command) as run:
        topic = filter_named(run, name).aiming_at(recall)
        imports = read_files(run, files, purpose) if files else []
        listing = list_imports(run, topic, imports, choose, out, language)
        run.commit()
    return listing


def list_imports(
    run: Run, topic: Filter, imports: list[Import], choose: Chooser, out: Path | None, language: Language
) -> Listing:
    if choose is batch_list:  # the others list only some of the documents
        check_room_for_files(out, run, imports)
    topic = topic.given(imports)
    analyse(run, list(topic.first_steps), is_merged=True)
    with run.connect() as db:
        search = step("Gathering the search", Search, db, run.snapshot, topic)
        scored = step("Scoring", score, run, search)
        rows = choose(search, assess(search, scored))
        check_room(out, len(rows))
        results = step("Finding reasons", explained, search, scored, rows)
        result = Result(results, topic, db, run, imports, language)
        written = step("Writing results", write_results, result, out) if out else None
        return record_listing(run, search, imports, scored, rows, results, written)
