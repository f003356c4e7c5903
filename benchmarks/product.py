"""bunrui's jobs on one corpus, each as a whole process that gains nothing from an earlier one."""

import os
import shutil
import sysconfig
import tempfile
from argparse import ArgumentParser
from functools import cached_property
from itertools import islice
from pathlib import Path

from corpus import CATEGORIES
from exports import read_rows, write_rows
from measure import Measurement, measure
from searches import Search, write_search

SCHEME = "fi-subgroup"
DOCUMENTS_OF_A_NIGHT = 1_500


def bunrui(*arguments: object, status: int = 0) -> Measurement:
    return measure(Path(sysconfig.get_path("scripts"), "bunrui"), *arguments, status=status)


def warm_up(work: Path) -> None:
    """The first run after an installation compiles bytecode and Numba's kernels, which no later run does."""
    bunrui("demo", "--lake", work / "warm-up")


def add_shared_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--categories", type=int, default=CATEGORIES, help="of an invented corpus (default: %(default)s)"
    )
    parser.add_argument("--work", type=Path, metavar="DIR", help="where temporary corpora and lakes go")


class Product:
    def __init__(self, corpus: Path, work: Path) -> None:
        self.corpus = corpus
        self.work = work

    @cached_property
    def ingest(self) -> Measurement:
        return bunrui("ingest", self.corpus / "train.csv", "--lake", self.work / "ingested")

    @cached_property
    def rebuild(self) -> Measurement:
        return bunrui("rebuild", "--scheme", SCHEME, "--lake", linked_copy(self._ingested(), self.work / "rebuilt"))

    def night(self) -> Measurement:
        table, lake = self._write_news(self.work), self.rebuilt_lake()
        return bunrui("ingest", table, "--lake", lake).then(bunrui("rebuild", "--lake", lake))

    @cached_property
    def nightly(self) -> Measurement:
        lake = self.rebuilt_lake().rename(self.work / "after-a-night")
        self._write_news(write_settings(lake))
        return bunrui("nightly", "--lake", lake)

    def quiet_nightly(self) -> Measurement:
        """The inbox still has the file of the night before."""
        _ = self.nightly
        return bunrui("nightly", "--lake", self.work / "after-a-night")

    def classify(self, result: str, *options: object) -> Measurement:
        return self.run("classify", self.corpus / "batch.csv", "--out", self.work / result, *options)

    def review(self) -> Measurement:
        """Each document's first proposal is accepted, in a column added to the result."""
        lake, result = self.rebuilt_lake(), self.work / "proposals.csv"
        bunrui("classify", self.corpus / "batch.csv", "--out", result, "--lake", lake)
        rows = (row | {"decision": "○" * (row["rank"] == "1")} for row in read_rows(result))
        return bunrui("review", write_rows(self.work / "decided.csv", rows), "--lake", lake)

    @cached_property
    def filter_train(self) -> Measurement:
        lake = self.rebuilt_lake().rename(self.work / "filtered")
        return bunrui("filter", "train", "topic", self._search.judgements, "--lake", lake)

    def filter_page(self) -> Measurement:
        lake = self._filtered_lake()
        return bunrui("filter", "train", "topic", "--out", lake.with_name("report.html"), "--lake", lake)

    def filter_list(self, action: str) -> Measurement:
        lake = self._filtered_lake()
        return bunrui("filter", action, "topic", self._search.hits, "--out", lake.with_name("list.csv"), "--lake", lake)

    def run(self, *arguments: object) -> Measurement:
        return bunrui(*arguments, "--lake", self.rebuilt_lake())

    def empty_lake(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work), "lake")

    def ingested_lake(self) -> Path:
        """A new copy of the lake as `ingest` left it."""
        return linked_copy(self._ingested(), self.empty_lake())

    def rebuilt_lake(self) -> Path:
        """A new copy of the lake as `rebuild` left it, which has never seen the batch."""
        _ = self.rebuild
        return linked_copy(self.work / "rebuilt", self.empty_lake())

    @cached_property
    def _search(self) -> Search:
        return write_search(self.corpus, self.work)

    def _write_news(self, folder: Path) -> Path:
        """The first documents of gold.csv."""
        return write_rows(folder / "night.csv", islice(read_rows(self.corpus / "gold.csv"), DOCUMENTS_OF_A_NIGHT))

    def _filtered_lake(self) -> Path:
        _ = self.filter_train
        return linked_copy(self.work / "filtered", self.empty_lake())

    def _ingested(self) -> Path:
        _ = self.ingest
        return self.work / "ingested"


def write_settings(lake: Path) -> Path:
    """Returns the inbox, which is classified and ingested. It and the outbox lie beside the lake."""
    for folder in (lake, inbox := lake.with_name("inbox")):
        folder.mkdir(exist_ok=True)
    settings = 'outbox = "../outbox"\nsettle_seconds = 0\n[[inbox]]\nfolder = "../inbox"\ningest = true\n'
    (lake / "nightly.toml").write_text(settings, "utf-8")
    return inbox


def linked_copy(lake: Path, copy: Path) -> Path:
    """A lake's files never change, so copies can share them."""
    return shutil.copytree(lake, copy, copy_function=os.link)
