"""The experiments, and what evaluation says about misses."""

import pytest
from bunrui.flows.evaluate import evaluate
from bunrui.flows.experiment import experiment
from bunrui.flows.ingest import ingest
from bunrui.tasks.best.parts import VARIANTS
from bunrui.tasks.experiments.trial import run_trials, sharing_a_build
from bunrui.tasks.knowledge.plan import Plan
from bunrui.tasks.lake.run import open_run
from samples import TRAINING, ask, row, run_model, write_table


def maps(findings):
    return {
        trial: figures.filter(level="detailed", metric="map")["value"][0]
        for trial, figures in findings.accuracy.items()
    }


def test_sources_and_the_learning_curve(invented):
    findings = experiment("sources")
    found = maps(findings)
    assert found["the manual alone"] < found["a sixteenth"] < found["a quarter"] < found["everything"]
    assert "The last doubling of the labels changed MAP by +" in str(findings.report)
    assert ask(invented, "select count(distinct sample) from accuracy where sample like 'sources: %'") == [(7,)]
    assert ask(invented, "select max(version) from versions") == [(1,)]


def test_the_papers_staging_knows_the_upper_categories_that_only_the_manual_has(invented):
    assert maps(experiment("sources", method="paper"))["the manual alone"] > 0.3


@pytest.mark.parametrize(("method", "variant"), [("best", "without recency"), ("paper", "with caps and C")])
def test_tuning_compares_the_methods_own_variants(bunrui, trained, method, variant):
    [line] = [line for line in bunrui("experiment", "tuning", "--method", method).out.splitlines() if variant in line]
    assert line.endswith("100.0%  +0.0 ± 0.0")


def test_stability_tests_the_newer_half_period_by_period(bunrui, trained):
    [first] = [line for line in bunrui("experiment", "stability").out.splitlines() if "period 1" in line]
    assert first.split()[3:8] == ["20", "4", "2020-01-22", "2020-01-25", "100.0%"]


def test_routing_asks_for_all_the_true_upper_categories(bunrui, lake):
    both = [cells | {"FI": cells["FI"] + ",F16D55/00"} if cells["FI"] == "B60T8/17" else cells for cells in TRAINING]
    bunrui("ingest", write_table("training.csv", both))
    lines = [" ".join(line.split()) for line in bunrui("experiment", "routing").out.splitlines()]
    assert "best a true one 100.0% 100.0% 100.0% 100.0% 100.0%" in lines
    assert "best all true ones 75.0% 100.0% 100.0% 100.0% 100.0%" in lines


def test_an_experiment_needs_enough_examples(bunrui, lake):
    bunrui("ingest", write_table("training.csv", TRAINING[:4]))
    assert "takes 10 labelled applications" in bunrui("experiment", "routing", status=1).err


def test_each_miss_gets_its_cause(lake):
    shared = [row(0, "H01M8/10", 要約="車輪の制動力を調整する。", 発明の名称="車両のブレーキ")]
    newest = [
        row(51, "B60T8/17", FI="H01M8/10"),
        row(52, "B60T8/17", FI="G06F16/33"),
        row(53, "B60T8/17", FI="A01B1/00"),
    ]
    ingest([write_table("training.csv", shared + TRAINING + newest)])
    report = str(evaluate().report)
    assert ask(lake, "select doc_id[-3:-2], proposed, cause from misses order by 1") == [
        ("51", "B60T8/17", "light keyword"),
        ("52", "B60T8/17", "missing keyword"),
        ("53", "B60T8/17", "unknown category"),
    ]
    lines = [" ".join(line.split()) for line in report.splitlines()]
    assert "1 G06F16/33 B60T8/17" in lines
    assert "none 1 1 0.0% 0.0% 0.0%" in lines


TRUTH = ("document int, category_id int", [(0, 1), (0, 2), (1, 1), (2, 3)])


def test_calibration_error_bins_the_proposals_of_labelled_documents():
    proposals = [(0, 1, 1, 0.95), (1, 1, 2, 0.95), (0, 2, 2, 0.3), (1, 2, 3, 0.3), (0, 3, 3, 0.9), (9, 1, 1, 0.9)]
    ranked = ("document int, rank int, category_id int, score double", proposals)
    # (|1.9 - 1| + |.6 - 1|) / 4
    bins = run_model("calibration_bins", {"n": 2}, ranked=ranked, truth=TRUTH)
    assert bins == [(0.3, 0.5, 2), (0.95, 0.5, 2)]
    columns = "probability double, share_true double, proposals int"
    assert run_model("calibration_error", calibration_bins=(columns, bins)) == [(pytest.approx(0.325),)]


def test_assignments_are_measured_by_category_and_coverage_by_document():
    ranked = ("document int, category_id int", [(0, 1), (0, 3), (1, 1), (9, 1)])
    assert run_model("assignment_accuracy", ranked=ranked, truth=TRUTH) == [(2 / 3, 2 / 4, 2 / 3)]


def test_variants_that_share_a_build_score_as_they_do_alone(invented):
    trials = {name: Plan("theme", "best", fixed) for name, fixed in VARIANTS.items()}
    groups = sharing_a_build(trials)
    assert sorted(map(len, groups)) == [1, 2, 4]
    *_, last = shared = max(groups, key=len)
    with open_run(invented, "test") as run:
        together, alone = (run_trials(run, group)[last].assessment for group in (shared, {last: trials[last]}))
    assert together.rankings["best"].equals(alone.rankings["best"])
