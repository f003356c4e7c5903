"""`bunrui explain`."""

import pytest
from bunrui.flows.evaluate import evaluate
from bunrui.flows.ingest import ingest
from bunrui.flows.manual import manual
from bunrui.flows.rebuild import rebuild
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.explain.portrait import explain
from bunrui.tasks.report.portrait import portrait_report
from samples import TRAINING, row, write_table

HOSTILE = "') or true --"
OWN = {"H01M4/02": "E1", "H01M8/10": "E2", "B60T8/17": HOSTILE, "G06F16/33": "S1"}
MANUAL = [
    ("E", "エネルギー", "", ""),
    ("EB", "電池類", "E", ""),
    ("E1", "二次電池の電極", "EB", ""),
    ("E2", "その他", "EB", ""),
    ("E3", "太陽光発電", "E", ""),
    ("S1", "その他", "", ""),
    ("OLD", "", "", "E1"),
]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A scheme of three levels by the paper method. Of the newest, a fuel cell and a brake are labelled electrodes."""
    folder = tmp_path_factory.mktemp("own")
    lake = folder / "lake"
    rows = [cells | {"分類": OWN[cells["FI"]]} for cells in TRAINING]
    rows += [row(51, "H01M8/10", 分類="E1"), row(52, "B60T8/17", 分類="E1")]
    entries = [dict(zip(["コード", "名称", "親", "統合先"], entry, strict=True)) for entry in MANUAL]
    manual("社内", [write_table(folder / "manual.csv", entries)], lake=lake)
    ingest([write_table(folder / "training.csv", rows)], lake=lake, labels={"社内": "分類"})
    rebuild(method="paper", lake=lake)
    evaluate(lake=lake)
    return lake


def lines(report):
    return [" ".join(line.split()) for line in str(report).splitlines()]


def test_a_category_of_the_best_method(bunrui, trained):
    shown = lines(bunrui("explain", "B60T", "8/17").out)
    assert shown[2] == "It has 10 examples of the 40 that version 1 of fi-subgroup has learned from (best method)."
    assert {"B60T 10", "B60T8/17 < 10", "ブレーキ 10 100%"} < set(shown)
    assert "known after `bunrui evaluate`" in shown[-1]
    assert [title for _, title, _ in explain("B60T8/17").typical] == ["車両のブレーキ"]  # one of each title
    assert not {"電極", "性能"} & {keyword for keyword, *_ in explain("B60T8/17").keywords}


def test_codes_as_people_type_them(trained):
    for typed in ("ｈ０１ｍ　４／０２", "h01m4/02", "H01M 0004/02", "H01M4-02", "H01M4/02,101@A"):
        assert explain(typed).category.code == "H01M4/02"
    assert explain("h01m").examples == {"H01M": 20, "H01M4/02": 10, "H01M8/10": 10}
    for typed, nearest in {"H01M4": "H01M4/02", "H01M4/021": "H01M4/02", "B6OT8/17": "B60T8/17"}.items():
        with pytest.raises(BunruiError, match="The nearest are") as refusal:
            explain(typed)
        assert lines(refusal.value)[3] == f"{nearest} 10"


def test_a_name_finds_its_category_with_its_place_and_its_confusions(own):
    portrait = explain("二次電池の電極", lake=own)
    assert [ancestor.code for ancestor in portrait.ancestors] == ["E", "EB"]
    assert portrait.examples == {"E": 22, "EB": 22, "E1": 12}
    assert portrait.keywords[0][:2] == ("電極", 10)
    assert portrait.typical[0].title == "電池の電極"
    assert (portrait.tested, portrait.confusions) == (8, [(HOSTILE, None, 1, 0), ("E2", "その他", 1, 0)])
    assert "E1 0 1 二次電池の電極" in lines(portrait_report(explain(HOSTILE, lake=own)))


def test_a_heading_stands_for_those_under_it(own):
    portrait = explain("eb", lake=own)
    assert portrait.examples == {"E": 22, "EB": 22, "E1": 12, "E2": 10}
    assert portrait.keywords[0][:2] == ("電池", 21)
    assert portrait.confusions == [(HOSTILE, None, 1, 0)]  # and not those among themselves


def test_a_category_with_no_example_has_the_manuals_words(own):
    portrait = explain("E3", lake=own)
    assert (portrait.examples["E3"], portrait.typical) == (0, [])
    assert "太陽光発電" in [keyword for keyword, *_ in portrait.keywords]
    assert "Its keywords come from the manual" in str(portrait_report(portrait))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("その他", r"(?s)Several categories are called 'その他'.*E2.*S1"),
        ("太陽", r"(?s)no category '太陽'. The nearest are:.*E3"),
        ("old", "OLD is retired, and is succeeded by E1."),
        ("zzzzzz", "no category 'zzzzzz'. The view"),
        (" ", "Name a category"),
    ],
)
def test_what_names_no_one_category(own, typed, message):
    with pytest.raises(BunruiError, match=message):
        explain(typed, lake=own)
