"""The views that resolve own labels and revised schemes, worked by hand."""

import unicodedata

import pytest
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import Snapshot
from hypothesis import given
from hypothesis import strategies as st
from samples import cells, entry, record, run_model

DOCUMENTS = [record(doc_id=doc_id) for doc_id in "abcde"]
LABELS = "select doc_id, category from labels where scheme = 'own'"


def sheet(import_id, path="sheet", sha256=None, column="own=分類"):
    origin = {"path": path, "sha256": sha256 or str(import_id), "label_columns": [column]}
    return {"import_id": import_id, "purpose": "ingest", "records": 1} | origin


def own(code, successor=None, import_id=1, **fields):
    succession = {"is_retired": True, "successors": [successor]} if successor else {}
    return entry("own", code, import_id, **{"wording": code, "text_id": 0} | succession | fields)


@pytest.fixture(scope="module")
def key():
    with connect(Snapshot(None)) as db:
        yield lambda name: db.execute("select category_key(?)", [name]).fetchall()[0][0]


@given(st.text(st.characters(min_codepoint=0xFF01, max_codepoint=0xFF9F, exclude_characters="｟｠")))
def test_category_key_folds_width_as_nfkc_does(key, name):
    assert key(name) == key(f" {unicodedata.normalize('NFKC', name).lower()}")


def test_schemes_lists_own_ones_with_the_column_last_ingested(stored):
    tables = {
        "imports": [sheet(1), sheet(2, column="own=A=B"), sheet(3, column="failed=x") | {"records": 0}],
        "manual_entries": [entry("ipc", "A"), entry("2024", "x")],
    }
    assert stored("select scheme, label_columns from schemes where is_own", **tables) == [
        ("2024", []),
        ("own", ["A=B"]),
    ]


def test_spellings_prefer_the_manual_and_then_the_first_sheets_commonest(stored):
    tables = {
        "label_cells": cells(1, a=["ｾﾝｻ", "abs", "制動"], b=["センサ", "その他"], c=["センサ"])
        + cells(2, a=["セン サ"]),
        "manual_entries": [own("ABS"), own("B1", title="制動"), own("X", title="その他"), own("Y", title="その他")],
    }
    assert dict(stored("select spelling, category from spellings where spelling != category", **tables)) == {
        "ｾﾝｻ": "センサ",
        "セン サ": "センサ",
        "abs": "ABS",
        "制動": "B1",
    }


@pytest.mark.parametrize(
    ("path", "later", "expected"),
    [
        ("sheet", {"a": ""}, "-xx-"),
        ("renamed", {"a": "", "b": "x", "c": "y"}, "-xy-"),
        ("colleague's", {"a": "", "b": "", "c": "y", "d": "y"}, "xxyy"),
        ("fresh export", {"a": "", "b": "", "c": "", "d": ""}, "xxx-"),
    ],
)
def test_a_blank_withdraws_only_in_the_same_sheet(stored, path, later, expected):
    tables = {"imports": [sheet(1), sheet(2, path)], "label_cells": cells(1, a="x", b="x", c="x") + cells(2, **later)}
    labels = dict(stored(LABELS, records=DOCUMENTS, **tables))
    assert "".join(labels.get(doc_id, "-") for doc_id in "abcd") == expected


def test_going_back_to_a_smaller_version_under_another_name_withdraws_the_rest(stored):
    first = {"a": "x", "b": "", "c": ""}
    tables = {
        "imports": [sheet(1, "v1", "first"), sheet(2, "v2"), sheet(3, "v1", "first")],
        "label_cells": cells(1, **first) + cells(2, a="y", b="y", c="y") + cells(3, **first),
    }
    assert stored(LABELS, records=DOCUMENTS, **tables) == [("a", "x")]


def test_label_cells_reach_every_publication_of_an_application_but_none_from_a_batch(stored):
    [by_application], [classified] = cells(1, app="x"), cells(2, c="x")
    tables = {
        "records": [record(doc_id="a", application_id="1"), record(doc_id="b", application_id="1"), DOCUMENTS[2]],
        "label_cells": [by_application | {"whole_application": "1"}, classified | {"is_ingested": False}],
    }
    assert stored(LABELS, **tables) == [("a", "x"), ("b", "x")]


def test_own_labels_rejoin_names_and_follow_the_manual(stored):
    tables = {
        "label_cells": cells(
            1, a=["制御", "教示", "x"], b=["制御"], c=["old", "new"], d=["gone"], e=["noise"], absent="x"
        )
        + cells(1, b=["対象外"]),
        "manual_entries": [
            own("制御、教示"),
            own("old", "middle"),
            own("MIDDLE", "new"),
            own("gone", is_retired=True),
            own("noise", "対象外"),
        ],
    }
    assert stored(LABELS, records=DOCUMENTS, **tables) == [
        ("a", "x"),
        ("a", "制御、教示"),
        ("b", "制御"),
        ("c", "new"),
        ("e", "対象外"),
    ]


def test_successions_end_at_live_codes_and_mark_circles(stored):
    steps = {"a": ["b"], "b": ["c", "d"], "d": [], "x": ["y"], "y": ["x"]}
    entries = [entry("theme", code, is_retired=True, successors=onward) for code, onward in steps.items()]
    assert stored("select code, successors, is_circular from successions", manual_entries=entries) == [
        ("a", ["c"], False),
        ("b", ["c"], False),
        ("d", [], False),
        ("x", [], True),
        ("y", [], True),
    ]


def test_an_own_manual_gives_parents_and_a_new_name_inherits(stored):
    entries = [
        own("leaf", parent="branch"),
        own("Branch", parent="root", title="枝"),
        own("Branch", "bough", import_id=2),
        own("alone"),
    ]
    sql = "select category, parent, title, level, upper_category from categories where not is_retired"
    assert stored(sql, manual_entries=entries) == [
        ("alone", None, None, "detailed", "alone"),
        ("bough", "root", "枝", "upper", "root"),
        ("leaf", "bough", None, "detailed", "root"),
        ("root", None, None, "upper", None),
    ]


@pytest.mark.parametrize(
    ("theme", "fi", "expected"),
    [
        ("1A001", ["A01B3/00"], [("2B001", "imported")]),
        ("1A002", ["A01B3/00", "A01B5/00"], [("2B003", "imported")]),
        ("1A002", ["A01B5/00"], [("2B005", "derived")]),
        ("1A002", [], []),
        ("1A003", ["A01B1/00"], [("2B001", "derived")]),
        ("9Z999", ["A01B1/00"], [("9Z999", "imported")]),
    ],
    ids=["merged", "split", "split, but covered elsewhere", "split, with no FI", "no successor", "new"],
)
def test_theme_labels_follow_the_succession(stored, theme, fi, expected):
    retired = {"1A001": ["2B001"], "1A002": ["1A001", "2B003"], "1A003": []}
    entries = [entry("theme", code, is_retired=True, successors=onward) for code, onward in retired.items()]
    entries += [entry("theme", f"2B00{group}", coverage=[f"A01B{group}/00"]) for group in (1, 3, 5)]
    tables = {"records": [record(themes=[theme], fi=fi)], "manual_entries": entries}
    assert stored("select category, origin from theme_labels", **tables) == expected


def test_a_retired_themes_fterms_are_no_labels(stored):
    tables = {
        "records": [record(fterms=["5B075ND03", "5B175AA01"])],
        "manual_entries": [entry("theme", "5B075", is_retired=True, successors=["5B175"])],
    }
    assert stored("select category from labels where scheme = 'fterm'", **tables) == [("5B175AA01",)]


def test_label_changes():
    cases = {  # outcome: the label before, the cell, the label after
        "newly labelled": ("", "x", "x"),
        "changed": ("x", "y", "y"),
        "withdrawn": ("x", "", ""),
        "unchanged": ("x", "x", "x"),
        "kept": ("x", "", "x"),
        "unjudged": ("", "", ""),
        "retired": ("", "z", ""),
        "lacking": ("", "x", ""),
    }
    labels = "doc_id text, scheme text, category text"
    rows = run_model(
        "label_changes",
        {"scheme": "own", "first": 2},
        label_cells=(
            "import_id int, scheme text, doc_id text, source_id text, names text[]",
            [(2, "own", name, None, list(cell)) for name, (_, cell, _) in cases.items()],
        ),
        labels_before=(labels, [(name, "own", was) for name, (was, _, _) in cases.items() if was]),
        labels_after=(labels, [(name, "own", now) for name, (_, _, now) in cases.items() if now]),
        documents=("doc_id text", [(name,) for name in cases if name != "lacking"]),
    )
    assert {name: outcome for name, _, _, outcome in rows} == {name: name for name in cases}
