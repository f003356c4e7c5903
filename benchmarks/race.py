"""Times bunrui and the peer on one corpus, one after the other, and prints a Markdown table."""

import sys
import tempfile
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path

from bunrui.tasks.report.layout import Table
from compare import by_document, read_truth
from corpus import find_or_invent
from exports import read_rows
from measure import Measurement, measure
from product import DOCUMENTS_OF_A_NIGHT, Product, add_shared_options, warm_up

HEADINGS = ["Job", "bunrui", "Peak memory", "Peer", "Peer's peak memory", "Times as fast", "Share of the memory"]


def race(corpus: Path, work: Path, *, with_peer: bool) -> Table:
    truth = read_truth(corpus / "gold.csv")
    examples = sum(1 for _ in read_rows(corpus / "train.csv"))
    product = Product(corpus, work)
    training, classifying = run_peer(corpus, work / "peer.csv") if with_peer else (None, None)
    rows = [
        compared("ingest", product.ingest),
        compared("rebuild", product.rebuild),
        compared(f"ingest + rebuild, {examples:,} documents", product.ingest.then(product.rebuild), training),
        compared(f"classify, {len(truth):,} documents, with reasons", product.classify("default.csv"), classifying),
        compared("classify --top 100", product.classify("top.csv", "--top", 100), classifying),
        compared(f"A night of {min(len(truth), DOCUMENTS_OF_A_NIGHT):,} documents", product.night(), training),
    ]

    def mean_average_precision(result: str) -> str:
        return f"{by_document(truth, work / result)[:, -1].mean():.1f}"

    rows.append(["MAP", mean_average_precision("top.csv"), "", mean_average_precision("peer.csv") if with_peer else ""])
    headings = HEADINGS if with_peer else HEADINGS[:3]
    return Table(headings, [(row + [""] * len(headings))[: len(headings)] for row in rows])


def run_peer(corpus: Path, result: Path) -> tuple[Measurement, Measurement]:
    """Training and classifying. They are one process, and so have one peak."""
    whole = measure(sys.executable, Path(__file__).with_name("peer.py"), corpus, result)
    training, classifying = (whole._replace(seconds=float(seconds)) for seconds in whole.last_line.split())
    return training, classifying


def compared(job: str, ours: Measurement, peers: Measurement | None = None) -> list[str]:
    cells = [job, ours.time, ours.memory]
    if peers:
        speed, share = peers.seconds / ours.seconds, ours.peak_bytes / peers.peak_bytes
        cells += [peers.time, peers.memory, f"{speed:.{1 if speed > 1 else 2}f}", f"{share:.0%}"]
    return cells


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a folder of train.csv, batch.csv and gold.csv, or how many documents to invent")
    parser.add_argument("--no-peer", action="store_true", help="time bunrui alone")
    add_shared_options(parser)
    options = parser.parse_args()
    if not options.no_peer and not find_spec("omikuji"):
        parser.error('the peer needs: pip install --editable ".[benchmarks]"')
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        work = Path(folder)
        corpus = find_or_invent(options.corpus, options.categories, work)
        warm_up(work)
        print(race(corpus, work, with_peer=not options.no_peer).markdown())


if __name__ == "__main__":
    main()
