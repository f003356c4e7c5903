from pathlib import Path

from ..tasks.ingest.columns import Named, chosen_columns
from ..tasks.ingest.imports import Import
from ..tasks.ingest.purposes import classify_purpose
from ..tasks.ingest.sources import find_files
from ..tasks.knowledge.versions import Version, version_to_classify_with
from ..tasks.lake.run import Run, open_run
from ..tasks.lake.snapshot import lake_root
from ..tasks.report.batch import Classification, record_classification
from ..tasks.report.files import check_destination, check_room_for_files, write_results
from ..tasks.report.language import Language, chosen_language
from ..tasks.report.result import Result
from ..tasks.scoring.batch import Batch
from ..tasks.scoring.proposals import Request
from .runtime import flow, step
from .stages import analyse, read_files


@flow
def classify(
    paths: list[Path],
    scheme: str | None = None,
    top: int | None = None,
    precision: float | None = None,
    out: Path | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
    language: str | None = None,
) -> Classification:
    """Rank categories for new documents, and report accuracy where they have labels."""
    request = Request(top, precision)
    check_destination(out)
    language = chosen_language(language)
    root = lake_root(lake)
    files = find_files(paths, root)
    choices = chosen_columns(columns, files)
    with open_run(root, "classify") as run:
        version = version_to_classify_with(run.snapshot, scheme)
        request.check(version)
        imports = read_files(run, files, classify_purpose(run, version.scheme, choices))
        classification = classify_imports(run, version, imports, request, out, language)
        run.commit()
    return classification


def classify_imports(
    run: Run, version: Version, imports: list[Import], request: Request, out: Path | None, language: Language
) -> Classification:
    check_room_for_files(out, run, imports)
    import_ids = [read.import_id for read in imports]
    analyse(run, import_ids)
    with run.connect() as db:
        batch = step("Loading knowledge", Batch, db, run.snapshot, version, import_ids, request)
        results = step("Classifying", batch.classify)
        score = step("Measuring accuracy", batch.measure)
        result = Result(results, version, db, run, imports, language)
        written = step("Writing results", write_results, result, out) if out else None
    return record_classification(run, version, imports, request, results, score, written)
