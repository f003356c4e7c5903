"""The benchmarks' parts, on a tiny invented corpus and without the peer."""

import re
import sys

import pytest
from commands import print_table
from corpus import write_corpus
from exports import read_rows
from gazettes import write_gazettes
from inventor import MOST_CATEGORIES, code
from measure import Measurement, measure
from product import Product
from race import compared
from samples import ask


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"), documents=50, categories=10)


def test_the_table_and_its_gazettes_give_the_same_documents(corpus, bunrui, tmp_path):
    bunrui("ingest", corpus / "train.csv", "--lake", "csv")
    bunrui("ingest", write_gazettes(tmp_path / "gazettes", read_rows(corpus / "train.csv")), "--lake", "xml")
    query = "select title, abstract, claims, applicants, fi, published from documents order by all"
    assert len(ask(tmp_path / "csv", query)) == 50
    assert ask(tmp_path / "csv", query) == ask(tmp_path / "xml", query)


def test_no_sentence_is_repeated(corpus):
    texts = "".join(row["要約"] + row["請求の範囲"] for row in read_rows(corpus / "train.csv"))
    sentences = re.findall("】(.*?)。", texts)
    assert len(set(sentences)) == len(sentences) == 50 * 7


def test_every_category_has_a_valid_code_of_its_own():
    codes = set(map(code, range(MOST_CATEGORIES)))
    assert sum(bool(re.fullmatch(r"[A-H]\d\d[A-Z]\d+/\d\d", spelled)) for spelled in codes) == MOST_CATEGORIES


def test_memory_includes_a_child_process():
    child = "import time; held = b'x' * 100_000_000; time.sleep(0.5); print('done')"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    measured = measure(sys.executable, "-c", parent)
    assert (measured.peak_bytes > 100_000_000, measured.last_line) == (True, "done")


def test_two_commands_add_their_time_but_not_their_memory():
    ours = Measurement(4, 10**9).then(Measurement(16, 2 * 10**9))
    cells = compared("job", ours, Measurement(100, 4 * 10**9))
    assert cells == ["job", "20.0 s", "2.00 GB", "100.0 s", "4.00 GB", "5.0", "50%"]


def test_a_row_of_the_table(corpus, tmp_path, capsys):
    print_table(["--help"], [Product(corpus, tmp_path)])
    headings, _, row = capsys.readouterr().out.splitlines()
    assert headings == "| Job | 50 documents |"
    assert re.fullmatch(r"\| --help \| [\d.]+ s, [\d.]+ GB \|", row)
