"""The CPU time of writing one batch's results in each format, apart from classifying it."""

import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from bunrui.tasks.ingest.imports import plan_imports
from bunrui.tasks.ingest.purposes import classify_purpose
from bunrui.tasks.knowledge.versions import version_to_classify_with
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.report.files import FORMATS, write_results
from bunrui.tasks.report.result import Result
from bunrui.tasks.scoring.batch import Batch
from bunrui.tasks.scoring.proposals import Request
from corpus import DOCUMENTS, find_or_invent
from product import SCHEME, add_shared_options, bunrui


def prepare(lake: Path, corpus: Path, batch: Path) -> None:
    """It learns from the corpus's small file, so that the large one can be the batch."""
    bunrui("ingest", corpus / "gold.csv", "--lake", lake)
    bunrui("rebuild", "--scheme", SCHEME, "--lake", lake)
    bunrui("classify", batch, "--top", 1, "--lake", lake)


def print_times(lake: Path, batch: Path, folder: Path) -> None:
    with open_run(lake, "classify") as run:
        version = version_to_classify_with(run.snapshot, SCHEME)
        imports = plan_imports(run, {batch: None}, classify_purpose(run, SCHEME))
        with run.connect() as db:
            rows = Batch(db, run.snapshot, version, [imports[0].import_id], Request(None, None)).classify()
            print(f"{rows['doc_id'].n_unique():,} documents, from {batch.stat().st_size / 1e6:.0f} MB")
            for suffix in FORMATS:
                started = time.process_time()
                written = write_results(Result(rows, version, db, run, imports, "en"), folder / f"result{suffix}")
                print(f"{suffix}: {time.process_time() - started:.1f} s, {written.stat().st_size / 1e6:.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus", nargs="?", default=str(DOCUMENTS), help="a folder, or a number of documents to invent"
    )
    add_shared_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.work) as name:
        folder = Path(name).resolve()
        corpus = find_or_invent(options.corpus, options.categories, folder)
        prepare(folder / "lake", corpus, corpus / "train.csv")
        print_times(folder / "lake", corpus / "train.csv", folder)


if __name__ == "__main__":
    main()
