"""The accuracy reports as pages and as tables."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from bunrui.flows.evaluate import evaluate
from bunrui.flows.ingest import ingest
from bunrui.tasks.filtering.contract import HeldOut
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.plots.files import write_plots
from bunrui.tasks.plots.plot import Plot, Plots, with_interval
from bunrui.tasks.plots.reading import filter_plots, recall_against_reading
from bunrui.tasks.report.language import words
from bunrui.tasks.report.layout import Report, Table
from bunrui.tasks.scoring.intervals import share_interval
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from samples import TRAINING, ask, read_results, row, run_model, write_table

HOSTILE = ["<script>x</script>", "$a_b$ {x}", "{=1+1}", "#000001 <b>"]


def opened(path):
    return html.fromstring(Path(path).read_text("utf-8"))


def figures(page, plot):
    return [[cell.text or "" for cell in cells] for cells in page.xpath(f"//*[@id='{plot}']//tbody/tr")]


def text_table(report, heading):
    return next(block.rows for block in report.blocks if isinstance(block, Table) and block.headings[0] == heading)


def test_the_page_plots_what_the_text_report_says(invented):
    report = evaluate(out=Path("report.html"), language="en").report
    page = opened("report.html")
    assert report.blocks[-1] == f"Plots: {Path('report.html').resolve()}"
    plots = ["accuracy", "upper", "calibration", "precision", "learning", "history", "weakest"]
    assert page.xpath("//section[.//svg]/@id") == plots

    said = {(level, ranker): shares[:4] for level, ranker, *shares in text_table(report, "Level")}
    for plot, level in (("accuracy", "detailed"), ("upper", "upper")):
        shares = [cells[2] for cells in figures(page, plot)]
        assert (shares[:4], shares[8:]) == (said[level, "best"], said[level, "baseline"])
        assert figures(page, plot)[4][0] == "The 1998 method (paper)"
    at_1, at_3, *_ = said["detailed", "best"]
    curve = figures(page, "learning")
    assert [cells[1] for cells in curve[:5]] == ["20", "40", "80", "160", "320"]
    assert (curve[4][2], curve[9][2]) == (at_1, at_3)
    assert [cells[3:5] for cells in figures(page, "history")] == [[at_1, "80"]]

    marks = [[cells[-2], cells[-3]] for cells in figures(page, "precision") if cells[0] != "Cut at a probability"]
    assert marks == [[precision, covered] for _, precision, _, covered in text_table(report, "Assigning") if precision]
    bins = np.array([[float(cell.strip("%")) for cell in cells[:3]] for cells in figures(page, "calibration")])
    [error] = re.findall(r"off by (\d\.\d+)", str(report))
    assert np.average(abs(bins[:, 0] - bins[:, 1]), weights=bins[:, 2]) == pytest.approx(100 * float(error), abs=0.1)

    misses = dict(ask(invented, "select category, count(*) from misses, unnest(categories) _(category) group by 1"))
    for category, _, _, tested, right, _, mistaken_for in figures(page, "weakest"):
        assert right == f"{1 - misses[category] / int(tested):.1%}"
        assert 0 < sum(map(int, re.findall(r"\((\d+)\)", mistaken_for))) <= misses[category]

    heights = sorted(-float(y) for y in page.xpath("//*[@id='accuracy']//use[not(contains(@style, 'opacity'))]/@y"))
    shares = sorted(float(cells[2].strip("%")) for cells in figures(page, "accuracy"))
    assert np.corrcoef(heights, shares)[0, 1] > 0.9999  # the marks stand where the figures say

    assert "default-src 'none'" in page.xpath("//meta[@http-equiv]/@content")[0]
    assert page.xpath("//script | //@src | //@href[. != 'data:,']") == []
    assert len(page.xpath("//@id")) == len(set(page.xpath("//@id")))


def test_a_small_lake_by_the_paper_method_with_hostile_names(lake):
    """The test part is all of one text, under three of the names."""
    names = dict(zip(["H01M4/02", "H01M8/10", "B60T8/17", "G06F16/33"], HOSTILE, strict=True))
    rows = [cells | {"分類": names[cells["FI"]]} for cells in TRAINING[:12]]
    rows += [row(serial, "G06F16/33", 分類=",".join(HOSTILE[:3])) for serial in (51, 52, 53)]
    ingest([write_table("training.csv", rows)], labels={"<i>{own}": "分類"})
    evaluate(method="paper", out=Path("report.html"), language="ja")

    page = opened("report.html")
    assert (page.get("lang"), page.findtext(".//h1")) == ("ja", "「<i>{own}」の分類精度")
    assert page.xpath("//section[not(.//svg)]/@id") == ["calibration", "precision", "history"]
    assert "確率を出さない" in page.get_element_by_id("calibration").text_content()
    assert "評価件数が少ない" in page.get_element_by_id("accuracy").text_content()
    assert [cells[1] for cells in figures(page, "learning")] == ["6", "12"] * 2
    assert set(HOSTILE[:3]) < set(page.xpath("//*[@id='weakest']//text/text()"))
    assert {(cells[0], cells[3], cells[5]) for cells in figures(page, "weakest")} == {
        (name, "0.0%", f"{HOSTILE[3]} (3)") for name in HOSTILE[:3]
    }
    assert page.xpath("//script | //b | //i") == []


def test_history_has_rebuilds_and_batches_but_no_trials():
    figure = ("own", "detailed", "best", "accuracy", 1)
    measured = [
        ("a", 1, "held-out", 0.5, 80),
        ("b", 1, "batch", 0.25, 8),
        ("c", 1, "batch", 0.25, 8),  # the same again
        ("c", None, "held-out", 0.6, 90),  # only evaluated
        ("c", 3, "held-out", 0.75, 100),
    ]
    columns = "run_id text, version int, sample text, value double, documents int, "
    columns += "scheme text, level text, ranker text, metric text, n int"
    runs = [(run, number, f"2025-01-0{number}") for number, run in enumerate("abc", 1)]
    tables = {"accuracy": (columns, [(*cells, *figure) for cells in measured])}
    tables["runs"] = "run_id text, snapshot int, finished timestamp", runs
    history = run_model("plots/history", {"scheme": "own"}, **tables)
    assert [(series, version, day.day, value) for series, version, _, day, value, _ in history] == [
        ("held_out", 1, 1, 0.5),
        ("held_out", 3, 3, 0.75),
        ("batch", 1, 2, 0.25),
    ]


def test_reading_is_counted_from_the_best_score_and_ties_are_read_whole():
    sample = pl.DataFrame({"score": [9, 8, 7, 7, 1], "relevant": [True, False, True, False, False]})
    points = recall_against_reading(sample)
    assert points.filter(series="judged").select("read", "value").rows() == [(0.2, 0.5), (0.8, 1)]
    assert points.filter(series="sparse")["read"].to_list() == pytest.approx([0.025, 0.05 + 0.95 * 2 / 3])


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), max_size=60))
def test_each_point_of_reading_is_a_cut_of_the_sample(judged):
    sample = pl.DataFrame(judged, {"score": pl.Int64, "relevant": pl.Boolean}, orient="row")
    points = recall_against_reading(sample).filter(series="judged")
    ordered = [relevant for _, relevant in sorted(judged, reverse=True)]
    assert points["value"].max() == (1 if len(set(ordered)) == 2 else None)
    for read, recall in points.select("read", "value").rows():
        assert sum(ordered[: round(read * len(ordered))]) == pytest.approx(recall * sum(ordered))


@pytest.mark.parametrize(
    ("fair", "documents", "notes"),
    [
        (60, 60, ["own_sample"]),
        (40, 40, ["own_sample", "picked_left_out"]),
        (38, 60, ["picked_included"]),
    ],
)
def test_documents_judged_for_their_score_are_left_out_or_owned_up_to(fair, documents, notes):
    search = SimpleNamespace(topic=SimpleNamespace(name="電池"), fairly_judged=np.arange(fair))
    [plot] = filter_plots(search, HeldOut(np.arange(60.0), np.arange(60) % 2 == 0, np.arange(60))).plots
    assert (plot.documents, plot.notes) == (documents, notes)


def test_a_filters_page_and_its_figures(bunrui, lake):
    judged = write_table("judged.csv", [cells | {"判定": int("H01M" in cells["FI"])} for cells in TRAINING[:30]])
    assert "judged-2.csv" in bunrui("filter", "train", "電池", judged, "--out", judged).err
    assert len(read_results(judged)) == 30
    found = [(r["series"], float(r["read"]), r["value"], r["documents"]) for r in read_results("judged-2.csv")]
    assert ("judged", 16 / 30, "1.0", "30") in found

    bunrui("filter", "train", "電池", "--out", "report.html", "--language", "en")
    page = opened("report.html")
    assert ["The judged documents", "53.3%", "100.0%", "86% – 100%"] in figures(page, "reading")
    assert "too few to trust" in page.text_content()
    assert "30 judged applications: 16 relevant and 14 noise." in page.text_content()
    assert "must end in" in bunrui("filter", "train", "電池", "--out", "report.png", status=1).err


def test_a_filter_with_only_a_description_says_what_it_lacks(bunrui, lake):
    hits = write_table("hits.csv", TRAINING)
    bunrui("filter", "train", "電池", hits, "--describe", "電池の電極", "--out", "report.html", "--language", "en")
    assert "nothing to plot yet: 0 relevant and 0 noise" in opened("report.html").text_content()


def test_a_workbook_of_figures_holds_no_formula(lake):
    points = pl.DataFrame({"series": "first_right", "category": [*HOSTILE, "5E123"], "value": 0.5, "documents": 4})
    plots = Plots("scheme", {}, {}, [Plot("weakest", "category", with_interval(points), 20)])
    with open_run(lake, "test", create=True) as run:
        write_plots(plots, Path("figures.xlsx"), "en", run, Report("", []))
    assert pl.read_excel("figures.xlsx").select("category", "documents").equals(points.select("category", "documents"))


def test_an_interval_holds_its_share():
    low, high = share_interval([0, 0.5, 1], 10)
    assert (low.round(3).tolist(), high.round(3).tolist()) == ([0, 0.224, 0.783], [0.217, 0.776, 1])


def test_both_languages_fill_the_same_blanks():
    blanks = [
        {key: set(re.findall(r"{.*?}", text)) for key, text in words("plots", language).items()}
        for language in ("ja", "en")
    ]
    assert blanks[0] == blanks[1]
