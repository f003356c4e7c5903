"""Times every command and the Python API on each corpus, and prints a Markdown table row by row."""

import re
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path

from calls import drafts
from corpus import DOCUMENTS, find_or_invent
from exports import read_rows
from gazettes import write_gazettes
from measure import Measurement, measure
from product import SCHEME, Product, add_shared_options, bunrui, warm_up

QUERY = "select category, count(*) as documents from labels group by all order by documents desc limit 10"


def manual(product: Product) -> Measurement | None:
    table = product.corpus / "manual.csv"
    return product.run("manual", "ipc", table) if table.exists() else None


def ingest_xml(product: Product) -> Measurement:
    gazettes = write_gazettes(product.work / "gazettes", read_rows(product.corpus / "gold.csv"))
    return bunrui("ingest", gazettes, "--lake", product.empty_lake())


def largest_category(product: Product) -> str:
    query = f"select mode(category) from labels where scheme = '{SCHEME}'"
    return product.run("query", query).last_line.strip()


def forget_document(product: Product) -> Measurement:
    number = product.run("query", "select min(doc_id) from documents").last_line.strip()
    return product.run("forget", "document", number, "--yes")


def called(function: str, product: Product, lake: Path) -> Measurement:
    whole = measure(sys.executable, Path(__file__).with_name("calls.py"), function, product.corpus, lake)
    return whole._replace(seconds=float(whole.last_line))


JOBS: dict[str, Callable[[Product], Measurement | None]] = {
    "--help": lambda _: bunrui("--help"),
    "demo": lambda product: bunrui("demo", "--lake", product.empty_lake()),
    "ingest, CSV": lambda product: product.ingest,
    "ingest, the batch as XML gazettes": ingest_xml,
    "rebuild": lambda product: product.rebuild,
    "A night": Product.night,
    "nightly, with news": lambda product: product.nightly,
    "nightly, with none": Product.quiet_nightly,
    "manual": manual,
    "status": lambda product: product.run("status"),
    "views": lambda product: product.run("views"),
    "query, the runs": lambda product: product.run("query", "from runs"),
    "query, the ten largest categories": lambda product: product.run("query", QUERY),
    "suggest": lambda product: product.run("suggest", *drafts(product.corpus, 1)),
    "classify to CSV": lambda product: product.classify("result.csv"),
    "classify to Excel": lambda product: product.classify("result.xlsx"),
    "classify to Parquet": lambda product: product.classify("result.parquet"),
    "review, a decision on each document of the batch": Product.review,
    "filter train": lambda product: product.filter_train,
    "filter apply": lambda product: product.filter_list("apply"),
    "filter next": lambda product: product.filter_list("next"),
    "filter watch": lambda product: product.filter_list("watch"),
    "filter train, with its page": Product.filter_page,
    "explain": lambda product: product.run("explain", largest_category(product)),
    "forget a document": forget_document,
    "forget every document": lambda product: product.run("forget", "import", product.corpus / "train.csv", "--yes"),
    "evaluate": lambda product: product.run("evaluate"),
    "evaluate, with its page": lambda product: product.run("evaluate", "--out", product.work / "report.html"),
    "experiment routing": lambda product: product.run("experiment", "routing"),
    "experiment stability": lambda product: product.run("experiment", "stability"),
    "experiment sources": lambda product: product.run("experiment", "sources"),
    "experiment tuning": lambda product: product.run("experiment", "tuning"),
    "experiment few-shot": lambda product: product.run("experiment", "few-shot"),
    "Python: ingest": lambda product: called("ingest", product, product.empty_lake()),
    "Python: rebuild": lambda product: called("rebuild", product, product.ingested_lake()),
    "Python: classify": lambda product: called("classify", product, product.rebuilt_lake()),
    "Python: filter train and apply": lambda product: called("filter", product, product.rebuilt_lake()),
    "Python: filter train and apply, again": lambda product: called("filter-again", product, product.rebuilt_lake()),
    "Python: suggest, repeatedly": lambda product: called("suggest", product, product.rebuilt_lake()),
}


def print_table(jobs: Iterable[str], products: list[Product]) -> None:
    sizes = (sum(1 for _ in read_rows(product.corpus / "train.csv")) for product in products)
    print_row(["Job", *(f"{size:,} documents" for size in sizes)])
    print_row(["---"] * (1 + len(products)))
    for job in jobs:
        measured = map(JOBS[job], products)
        print_row([job, *(f"{taken.time}, {taken.memory}" if taken else "" for taken in measured)])


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora",
        nargs="*",
        default=["3000", str(DOCUMENTS)],
        help="folders of train.csv, batch.csv and gold.csv, or numbers of documents to invent (default: %(default)s)",
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the jobs that match")
    parser.add_argument("--skip", default="^$", metavar="REGEX", help="leave out the jobs that match")
    add_shared_options(parser)
    options = parser.parse_args()
    jobs = [job for job in JOBS if re.search(options.only, job) and not re.search(options.skip, job)]
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        products = []
        for corpus in options.corpora:
            work = Path(tempfile.mkdtemp(dir=folder))
            products.append(Product(find_or_invent(corpus, options.categories, work), work))
        warm_up(Path(folder))
        print_table(jobs, products)


if __name__ == "__main__":
    main()
