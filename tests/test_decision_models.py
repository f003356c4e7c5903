"""Which decisions stand, for any files in any order."""

from datetime import datetime

import polars as pl
import pytest
from bunrui.sql import model, over
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import Snapshot
from bunrui.tasks.lake.staging import frame
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import run_model

SAID = [{"categories": ["a"]}, {"categories": ["a", "b"]}, {"rejected": ["a"]}, {"is_withdrawn": True}]
DAYS = st.integers(1, 6).map(lambda day: datetime(2024, 1, day))
ROWS = st.dictionaries(st.sampled_from("xy"), st.tuples(st.integers(0, len(SAID) - 1), st.none() | DAYS), min_size=1)
SAVINGS = st.tuples(st.sampled_from("pq"), DAYS, st.sampled_from(["佐藤", "鈴木", None]), st.sampled_from("12"), ROWS)
RUNS = frame("runs", [{"run_id": str(day), "started": datetime(2024, 1, day)} for day in (1, 2)])


@pytest.fixture(scope="module")
def decided():
    query = over(model("views/decided_rows"), stored_decisions="from rows", imports="from files", runs="from results")
    with connect(Snapshot(None)) as db:

        def after(savings):
            rows = [
                {"import_id": number, "scheme": "own", "doc_id": doc_id, "content": said, "decided": time}
                | {"file": path, "saved": saved, "reviewer": author, "author": author, "run_id": run}
                | SAID[said]
                for number, (path, saved, author, run, cells) in enumerate(savings)
                for doc_id, (said, time) in cells.items()
            ]
            files = pl.DataFrame({"import_id": range(len(savings)), "path": [path for path, *_ in savings]})
            db.register("rows", frame("decisions", rows)).register("files", files).register("results", RUNS)
            return db.execute(f"select * exclude (import_id) from ({query}) order by all").fetchall()

        yield after


@settings(max_examples=25)
@given(st.lists(SAVINGS, min_size=1, max_size=6, unique_by=lambda saving: saving[1]), st.randoms())
def test_neither_the_order_of_importing_nor_importing_twice_matters(decided, savings, random):
    again = [*savings, random.choice(savings)]
    random.shuffle(again)
    assert decided(again) == decided(savings)


def test_a_rejection_adds_to_the_last_whole_decision_and_replaces_its_own_row():
    columns = "scheme text, filter text, application text, categories text[], rejected text[], is_withdrawn bool"
    columns += ", file text, turn int, doc_id text, relevant bool, reviewer text, run_id text"
    history = {
        "narrowed": [(["c"], [], False, "p"), (["a", "b"], ["d"], False, "q"), (None, ["a"], False, "r")],
        "overruled": [(None, ["a"], False, "p"), (["a"], [], False, "q")],
        "revised": [(None, ["a", "b"], False, "p"), (None, ["b"], False, "p")],
        "withdrawn": [(["a"], [], False, "p"), (None, [], True, "q"), (None, ["b"], False, "q")],
    }
    rows = [
        ("own", None, application, *decision, turn, application, None, None, None)
        for application, decisions in history.items()
        for turn, decision in enumerate(decisions, 1)
    ]
    assert sorted(row[2:5] for row in run_model("views/standing_decisions", decisions=(columns, rows))) == [
        ("narrowed", ["b"], ["a", "d"]),
        ("overruled", ["a"], []),
        ("revised", None, ["b"]),
        ("withdrawn", None, ["b"]),
    ]


def test_corrected_categories_are_whole_though_the_list_was_cut_short():
    cut_short = [(doc_id, ["fi"], ["B60W30/09"], [], [], []) for doc_id in "ab"]
    tables = {
        "documents": (
            "doc_id text, partial_lists text[], fi text[], ipc text[], themes text[], fterms text[]",
            cut_short,
        ),
        "applications": ("application text, doc_id text, doc_ids text[]", [(key, key, [key]) for key in "ab"]),
        "labels": ("doc_id text, scheme text, origin text", [("a", "fi", "corrected"), ("b", "theme", "corrected")]),
    }
    assert run_model("partly_labelled", {"scheme": "fi"}, **tables) == [("b", "b")]
