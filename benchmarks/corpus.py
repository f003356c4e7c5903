"""Writes an invented corpus: train.csv, a tenth as many newer documents as batch.csv and gold.csv, and manual.csv.

gold.csv is batch.csv with its codes. The same options always give the same files.
"""

from argparse import ArgumentParser
from itertools import islice
from pathlib import Path

from exports import read_rows, write_rows
from gazettes import write_gazettes
from inventor import MOST_CATEGORIES, Inventor

# The size of the 1998 paper's corpus.
DOCUMENTS, CATEGORIES = 310_000, 2_815


def write_corpus(folder: Path, documents: int, categories: int = CATEGORIES, seed: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    inventor = Inventor(categories, seed)
    write_rows(folder / "manual.csv", inventor.manual())
    gazettes = inventor.gazettes(documents + documents // 10)
    write_rows(folder / "train.csv", islice(gazettes, documents))
    write_rows(folder / "gold.csv", gazettes)
    write_rows(folder / "batch.csv", (row | {"FI": ""} for row in read_rows(folder / "gold.csv")))
    return folder


def find_or_invent(corpus: str, categories: int, work: Path) -> Path:
    """`corpus` is a folder, or a number of documents to invent."""
    if corpus.isdecimal():
        return write_corpus(work / "corpus", int(corpus), categories)
    if missing := [name for name in ("train.csv", "batch.csv", "gold.csv") if not Path(corpus, name).is_file()]:
        raise SystemExit(f"{corpus} has no {missing[0]}.")
    return Path(corpus).resolve()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=DOCUMENTS, help="in train.csv (default: %(default)s)")
    parser.add_argument("--categories", type=int, default=CATEGORIES, help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--xml", action="store_true", help="also write gold.csv as XML files, in gazettes/")
    options = parser.parse_args()
    if not 0 < options.categories <= MOST_CATEGORIES:
        parser.error(f"--categories is from 1 to {MOST_CATEGORIES}")
    write_corpus(options.folder, options.documents, options.categories, options.seed)
    if options.xml:
        write_gazettes(options.folder / "gazettes", read_rows(options.folder / "gold.csv"))


if __name__ == "__main__":
    main()
