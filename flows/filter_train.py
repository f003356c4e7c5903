from pathlib import Path
from typing import Annotated

from pydantic import WithJsonSchema

from ..tasks.filtering.contract import Options
from ..tasks.filtering.filters import filter_named
from ..tasks.filtering.search import Search
from ..tasks.filtering.training import check_judgements, record_sheets, refuse_without_judgements, train
from ..tasks.ingest.columns import Named, chosen_columns
from ..tasks.ingest.grades import named_grades
from ..tasks.ingest.judgements import read_judgements
from ..tasks.ingest.purposes import filter_purpose
from ..tasks.ingest.sources import find_files
from ..tasks.lake.run import open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.plots.files import write_plots
from ..tasks.plots.reading import filter_plots
from ..tasks.report.files import check_destination
from ..tasks.report.filters import Training, record_training, refuse_if_untrained
from ..tasks.report.language import chosen_language
from .runtime import flow, step
from .stages import analyse, read_files

# A server stores a deployment's parameters before any flow can withhold them, but first checks them against this.
_ONLY_A_TEXT_FILE = WithJsonSchema({"anyOf": [{"type": "string", "pattern": r"^.+\.(txt|md)$"}, {"type": "null"}]})


@flow
def filter_train(
    name: str,
    paths: list[Path] | None = None,
    label_column: str | None = None,
    relevant: str | list[str] | None = None,
    describe: Annotated[str | Path | None, _ONLY_A_TEXT_FILE] = None,
    method: str | None = None,
    model: str | None = None,
    scheme: str | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
    out: Path | None = None,
    language: str | None = None,
) -> Training:
    """Add judgements to a filter, or make one, and learn its topic. `relevant` names the grades that are."""
    check_destination(out)
    language = chosen_language(language)
    root = lake_root(lake)
    files = find_files(paths, root) if paths else []
    choices = chosen_columns(columns, files)
    grades = [] if relevant is None else named_grades(relevant)
    may_be_new = bool(files or describe)
    with open_run(root, "filter train", create=may_be_new) as run:
        topic = filter_named(run, name, may_be_new=may_be_new)
        topic = topic.told(method, Options(model, scheme), describe, label_column)
        judgements = step("Reading judgements", read_judgements, files, label_column, grades, topic.known(), choices)
        refuse_without_judgements(judgements, describes=bool(describe) and not grades)
        imports = read_files(run, files, filter_purpose(choices, judgements.headings)) if files else []
        topic = record_sheets(run, topic, judgements, imports)
        analyse(run, list(topic.first_steps), is_merged=True)
        with run.connect() as db:
            search = step("Gathering the search", Search, db, run.snapshot, topic)
            changes = check_judgements(search)
            trained = step("Learning", train, run, search)
            training = record_training(run, search, imports, judgements, changes, trained)
            if out and trained:
                plots = filter_plots(search, trained.held_out)
                step("Plotting", write_plots, plots, out, language, run, training.report)
        run.commit()
    refuse_if_untrained(search, training)
    return training
