"""The SQL models that every method shares, worked by hand."""

from datetime import date, datetime

from bunrui.sql import model
from pytest import approx  # noqa: PT013
from samples import cells, record, run_model

TRUTH = "document int, level text, category_id int"


def test_an_application_counts_once_and_its_richest_publication_speaks_for_it():
    rows = run_model(
        "applications",
        {"scheme": "theme"},
        documents=(
            "doc_id text, application_id text, text_id int, published date, filed date, "
            "has_claims bool, is_ingested bool, is_official bool, first_publication text",
            [
                ("A", "app", 1, "2020-01-01", None, False, True, True, None),
                ("B", None, 2, "2022-01-01", None, True, True, True, "A"),
                ("blank", None, 0, None, "2019-01-01", False, True, False, None),
                ("unlabelled", None, 1, None, None, False, True, False, None),
            ],
        ),
        labels=(
            "doc_id text, scheme text, category text",
            [("A", "theme", "x"), ("B", "theme", "x"), ("B", "theme", "y"), ("blank", "theme", "x"), ("A", "fi", "z")],
        ),
        stored_texts=("text_id int, keywords int", [(0, 0), (1, 50), (2, 30)]),
    )
    assert sorted((*row[:-1], sorted(row[-1])) for row in rows) == [
        ("app", "B", 2, True, True, date(2020, 1, 1), ["x", "y"], ["A", "B"]),
        ("blank", "blank", 0, False, False, date(2019, 1, 1), ["x"], ["blank"]),
    ]


def test_a_category_of_one_publication_outweighs_none_of_these_on_another(stored):
    records = [record(doc_id=name, application_id=name[0], title_digest=1) for name in ("a1", "a2", "b1")]
    tables = {
        "records": records,
        "label_cells": cells(1, a1=["対象外"], a2=["x"], b1=["対象外"]),
        "texts": [{"text_id": 1, "keywords": 1}],
    }
    query = f"select application, categories from ({model('applications').replace('$scheme', repr('own'))})"
    assert stored(query, **tables) == [("a", ["x"]), ("b", ["対象外"])]


def parts(dates, **changes):
    limits = {"fewest_to_split": 10, "most_tests": 100, "most_validations": 100, "share": 1, "test_share": 0.2}
    applications = [(f"{n:02}", dated, True) for n, dated in enumerate(dates)]
    columns = "doc_id text, dated date, has_text bool"
    rows = run_model("examples", limits | changes, applications=(columns, [*applications, ("x", None, False)]))
    return "".join({"train": ".", "validation": "v", "test": "T"}[row[-1]] for row in sorted(rows))


def test_examples_hold_out_the_newest():
    days = [date(2020, 1, day) for day in range(1, 21)]
    assert parts(days[:10]) == "......vvTT"
    assert parts([*days[:9], None]) == ".....vvTT."
    assert parts(days, most_tests=3, most_validations=2) == "...............vvTTT"
    assert parts(days[:9]) == "........."


def test_thinning_the_examples_leaves_the_test_part_whole():
    days = [date(2020, 1, day) for day in range(1, 21)]
    assert parts(days, share=0.5) == "......vvTTTT"
    assert parts(days, share=0) == "TTTT"


def test_examples_of_one_date_are_not_split_in_the_order_of_their_numbers():
    assert "TTTT" not in parts([None] * 20) + parts([date(2020, 1, 1)] * 20)


def test_catalogue_numbers_and_links_the_levels_and_has_nothing_retired():
    rows = run_model(
        "catalogue",
        {"scheme": "theme"},
        categories=(
            "scheme text, level text, category text, upper_category text, title text, "
            "manual_code text, parent text, is_retired bool",
            [
                (scheme, level, category, upper, None, None, None, False)
                for scheme, level, category, upper in [
                    ("theme", "detailed", "5B075", "5B"),
                    ("theme", "detailed", "2B001", "2B"),
                    ("theme", "upper", "5B", None),
                    ("theme", "upper", "2B", None),
                    ("theme", "upper", "5C", None),
                    ("fi", "upper", "A01B", None),
                ]
            ]
            + [("theme", "detailed", "5C001", "5C", None, None, None, True)],
        ),
    )
    assert sorted(row[:4] for row in rows) == [
        ("detailed", 0, "2B001", 0),
        ("detailed", 1, "5B075", 1),
        ("upper", 0, "2B", None),
        ("upper", 1, "5B", None),
    ]


def test_truth_has_each_upper_category_once_and_keeps_unknown_categories():
    rows = run_model(
        "truth",
        {"scheme": "theme"},
        labelled=("document int, categories text[]", [(0, ["5B075", "5B999"])]),
        catalogue=("level text, category_id int, category text", [("detailed", 3, "5B075"), ("upper", 1, "5B")]),
    )
    assert sorted(rows, key=str) == [(0, "detailed", 3), (0, "detailed", None), (0, "upper", 1)]


def test_baseline_puts_recent_before_common_and_never_sees_the_test_part():
    rows = run_model(
        "baseline",
        {"parts": ["train"]},
        examples=("document int, part text", [(0, "test"), *((n, "train") for n in range(1, 5))]),
        truth=(TRUTH, [(n, "detailed", category) for n, category in enumerate([9, 8, 6, 7, 7])]),
    )
    assert sorted(rows) == [("detailed", 6, 3), ("detailed", 7, 2), ("detailed", 8, 1)]


def test_document_accuracy():
    rows = run_model(
        "document_accuracy",
        {"depth": 100},
        truth=(TRUTH, [(0, "detailed", 1), (0, "detailed", 2), (0, "detailed", None), (1, "detailed", 1)]),
        ranked=(f"{TRUTH}, rank int", [(0, "detailed", c, rank) for rank, c in enumerate([5, 1, 6, 2], 1)]),
    )
    figures = {(document, n): rest for _, document, n, *rest in rows}
    # Document 0 has three categories, and two of them are at ranks 2 and 4. Document 1 was not ranked.
    assert figures[0, 1] == [0, 0, 0]
    assert figures[0, 3] == approx([1, 1 / 3, (1 / 2) / 3])
    assert figures[0, 100] == approx([1, 2 / 3, (1 / 2 + 2 / 4) / 3])
    assert figures[1, 100] == [0, 0, 0]


def test_accuracy_is_the_mean_over_documents():
    rows = run_model(
        "accuracy",
        {"depth": 100},
        document_accuracy=(
            "level text, document int, n int, accuracy double, recall double, average_precision double",
            [
                ("upper", 0, 1, 1, 0.5, 0.5),
                ("upper", 1, 1, 0, 0, 0),
                ("upper", 0, 100, 1, 1, 1),
                ("upper", 1, 100, 1, 1, 0.5),
            ],
        ),
    )
    assert rows == [("upper", "accuracy", 1, 0.5, 2), ("upper", "map", 100, 0.75, 2), ("upper", "recall", 1, 0.25, 2)]


def test_a_batch_application_is_seen_by_its_number_its_publication_or_else_its_text():
    batch = {
        "same application": ("app1", "JP1B", 5),
        "same publication": ("JP2A", "JP2A", 6),
        "grant of a learned publication": ("JP1A", "JP7B", 7),
        "same text, no number": ("row 3", "row 3", 1),
        "same text, other application": ("app4", "JP4A", 1),
        "learned by another version": ("app9", "JP9A", 9),
    }
    rows = run_model(
        "batch_applications",
        {"version": 2},
        applications=(
            "application text, doc_id text, text_id int, doc_ids text[], categories text, is_official bool",
            [
                (application, doc_id, text, [doc_id], case, "JP" in doc_id)
                for case, (application, doc_id, text) in batch.items()
            ],
        ),
        stored_learned=(
            "version int, doc_id text, application text, text_id int",
            [(2, "JP1A", "app1", 1), (2, "JP2A", "app2", 2), (1, "JP9A", "app9", 9)],
        ),
    )
    assert {case for _, case, is_seen in rows if is_seen} == set(list(batch)[:4])


def test_pending_texts_lists_each_new_text_once():
    rows = run_model(
        "pending_texts",
        documents=("doc_id text, text_id int", [("analysed", 1), ("new", 2)]),
        batch=("doc_id text, text_id int", [("same as new", 2), ("only in batch", 3)]),
        manuals=("manual text, code text, text_id int", [("ipc", "G06F", 4)]),
        stored_texts=("text_id int", [(1,)]),
    )
    assert rows == [(2, "documents", "new"), (3, "batch", "only in batch"), (4, "ipc", "G06F")]


def test_pending_text_fields_takes_each_text_from_its_owner():
    fields = "doc_id text, text_id int, title text, abstract text, technical_field text, claims text[]"
    rows = run_model(
        "pending_text_fields",
        pending=("origin text, owner text", [("batch", "A"), ("ipc", "G06F")]),
        documents=(fields, [("A", 1, "the lake's copy", None, None, [])]),
        batch=(fields, [("A", 2, "the batch's copy", None, None, ["claim"])]),
        manuals=("manual text, code text, text_id int, wording text", [("ipc", "G06F", 4, "計算")]),
    )
    assert sorted(rows) == [(2, "the batch's copy", None, None, ["claim"], None), (4, None, None, None, None, "計算")]


def test_only_what_can_change_a_scheme_is_a_lesson():
    purposes = ["ingest", "classify", "review", "review", "review"]
    rows = run_model(
        "lessons",
        imports=("import_id int, purpose text, records int", [(n, purpose, 1) for n, purpose in enumerate(purposes)]),
        decided_rows=("import_id int, scheme text", [(2, "theme"), (2, "theme"), (3, None)]),
    )
    assert sorted(rows) == [(0, None), (2, "theme")]


def test_live_versions_shows_held_out_accuracy_and_what_came_since():
    rows = run_model(
        "live_versions",
        versions=(
            "version int, run_id text, scheme text, method text, examples int, categories int, last_import_id int",
            [(1, "r", "theme", "paper", 5, 2, 1), (2, "r", "theme", "paper", 9, 3, 2)],
        ),
        stored_catalogue=("version int", [(2,)]),
        runs=("run_id text, finished timestamp", [("r", datetime(2027, 1, 2, 3, 4))]),
        lessons=("import_id int, scheme text", [(2, None), (3, "fterm"), (4, None)]),
        accuracy=(
            "version int, sample text, level text, ranker text, metric text, n int, value double",
            [
                (2, "held-out", "detailed", "paper", "accuracy", 1, 0.5),
                (2, "held-out", "detailed", "paper", "map", 100, 0.25),
                (2, "held-out", "detailed", "baseline", "map", 100, 0.9),
                (2, "batch", "detailed", "paper", "map", 100, 0.9),
            ],
        ),
    )
    assert rows == [("theme", 2, "paper", "2027-01-02 03:04", 9, 3, "50.0%", "25.0%", 1)]


def test_first_parts_lists_the_categories_that_only_held_out_labels_name():
    codes = [("in training", None), ("in validation", None), ("G06F1/04,301", "G06F1/04"), ("G06F1/04", "G06F1/04")]
    rows = run_model(
        "first_parts",
        catalogue=(
            "level text, category_id int, category text, manual_code text, upper_id int",
            [("d", n, *c, 0) for n, c in enumerate(codes)],
        ),
        examples=("document int, part text", [(0, "test"), (1, "validation"), (2, "train")]),
        truth=(TRUTH, [(2, "d", 0), (1, "d", 1), *((0, "d", category) for category in range(4))]),
    )
    assert sorted(rows) == [("d", 1, "validation"), ("d", 2, "test")]
