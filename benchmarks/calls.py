"""Times one function of the Python API in a process that is already running, and prints the seconds.

python benchmarks/calls.py ingest|rebuild|classify|suggest|filter|filter-again CORPUS LAKE
"""

import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from exports import read_rows
from product import SCHEME, linked_copy
from searches import write_search

SUGGESTIONS = 21


def seconds(function: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def time_flow(name: str, corpus: Path, lake: Path) -> float:
    from bunrui.flows.classify import classify
    from bunrui.flows.filter_apply import filter_apply
    from bunrui.flows.filter_train import filter_train
    from bunrui.flows.ingest import ingest
    from bunrui.flows.rebuild import rebuild
    from bunrui.flows.runtime import flow

    @flow
    def start_the_server() -> None: ...

    start_the_server()
    if name == "filter-again":  # the first call in a process also loads Numba and its kernels
        time_flow("filter", corpus, linked_copy(lake, Path(mkdtemp(dir=lake.parent), "lake")))
    if name.startswith("filter"):
        search = write_search(corpus, lake.parent)
        training = seconds(filter_train, "topic", [search.judgements], lake=lake)
        return training + seconds(filter_apply, "topic", [search.hits], out=lake.with_suffix(".csv"), lake=lake)
    calls = {
        "ingest": (ingest, [corpus / "train.csv"]),
        "rebuild": (rebuild, SCHEME),
        "classify": (classify, [corpus / "batch.csv"]),
    }
    return seconds(*calls[name], lake=lake)


def time_suggestions(corpus: Path, lake: Path) -> float:
    """The median over different texts."""
    from bunrui.tasks.scoring.suggestion import suggest

    return median(seconds(suggest, draft, lake=lake) for draft in drafts(corpus, SUGGESTIONS))


def drafts(corpus: Path, count: int) -> list[str]:
    rows = islice(read_rows(corpus / "batch.csv"), count)
    return ["\n".join(f"【{part}】{row[part]}" for part in ("発明の名称", "要約") if row.get(part)) for row in rows]


if __name__ == "__main__":
    function, corpus, lake = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    print(time_suggestions(corpus, lake) if function == "suggest" else time_flow(function, corpus, lake))
