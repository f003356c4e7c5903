import json

import pytest
from bunrui.flows.evaluate import evaluate
from bunrui.flows.rebuild import rebuild
from bunrui.tasks.methods import METHODS
from bunrui.tasks.schemes import SCHEMES
from samples import TRAINING, ask, row, write_table


def figures(lake, ranker):
    query = f"select level, metric, n, value from accuracy where ranker = '{ranker}'"
    return {tuple(key): value for *key, value in ask(lake, query)}


def live_settings(lake):
    [(settings, fixed)] = ask(lake, "select settings, fixed_settings from versions order by version desc limit 1")
    return json.loads(settings), json.loads(fixed)


def test_accuracy_is_stored_and_reported_beside_the_baseline(trained):
    assert set(figures(trained, "baseline")) == {
        (level, *figure)
        for level in ("detailed", "upper")
        for figure in [("map", 100), *((metric, n) for metric in ("accuracy", "recall") for n in (1, 3, 5, 10))]
    }
    assert figures(trained, "best")["detailed", "accuracy", 1] == 1
    assert figures(trained, "baseline")["detailed", "accuracy", 1] == 1 / 4
    [report] = (trained / "reports").iterdir()
    assert "| detailed | baseline | 25.0% | 75.0% | 100.0% |" in report.read_text("utf-8")


@pytest.mark.parametrize("method", METHODS)
def test_the_newest_are_held_out_and_then_learned(bunrui, lake, method):
    newest = [row(serial, "B60T8/17") for serial in (50, 51)]
    older = [cells for cells in TRAINING if cells["FI"] == "H01M4/02"]
    bunrui("ingest", write_table("training.csv", newest + older))
    bunrui("rebuild", "--method", method)
    assert figures(lake, method)["detailed", "accuracy", 10] == 0
    assert "1  B60T8/17" in bunrui("suggest", "車輪のブレーキ").out


def test_an_application_published_twice_is_learned_once(bunrui, lake):
    grant = TRAINING[0] | {"文献番号": "特許7000001"}
    bunrui("ingest", write_table("training.csv", [TRAINING[0], grant]))
    bunrui("rebuild", "--method", "paper", "--set", "c=1")
    assert ask(lake, "select count(*) from documents") == [(2,)]
    assert ask(lake, "select weight from knowledge where keyword = '電極' and level = 'detailed'") == [(3,)]


def test_every_scheme_is_learned_at_both_levels(bunrui, lake):
    codes = {"FI": "G06F17/30,170@A", "テーマコード": "5B075", "Fターム": "5B075ND03"}
    bunrui("ingest", write_table("training.csv", [row(1, "G06F16/33", **codes)]))
    assert [built.scheme for built in rebuild()] == ["theme"]
    for scheme in SCHEMES:
        assert rebuild(scheme, "best").pop().version
        rebuild(scheme, "paper")
    assert [built.scheme for built in rebuild()] == sorted(SCHEMES)
    assert dict(
        ask(lake, "select scheme, list(category order by level) from knowledge where keyword = '索引' group by 1")
    ) == {
        "theme": ["5B075", "5B"],
        "fi-subgroup": ["G06F17/30", "G06F"],
        "ipc-subgroup": ["G06F17/30", "G06F"],
        "fi": ["G06F17/30,170@A", "G06F"],
        "ipc-subclass": ["G06F", "G"],
        "fterm": ["5B075ND03", "5B075"],
    }
    assert "Choose one with --scheme: fi, fi-subgroup" in bunrui("suggest", "索引", status=1).err


def test_a_fixed_setting_holds_until_it_is_freed(bunrui, trained):
    bunrui("rebuild", "--method", "paper", "--set", "T=200", "--set", "staging=pruned")
    assert "t=200 (fixed)" in bunrui("rebuild", "--set", "staging=auto").out
    settings, fixed = live_settings(trained)
    assert (settings["t"], settings["staging"], fixed) == (200, "weighted", {"t": 200})
    assert ask(trained, "select min(weight), max(weight) from knowledge where level = 'detailed'") == [(1, 100)]


def test_evaluating_publishes_nothing(trained):
    evaluation = evaluate(method="paper", settings={"staging": "none"})
    assert evaluation.accuracy.filter(ranker="paper", metric="map")["value"].to_list() == [1, 1]
    assert ask(trained, "select distinct version from accuracy order by 1") == [(1,), (None,)]
    assert live_settings(trained)[1] == {}


def test_new_stop_words_take_effect_at_the_next_rebuild(bunrui, trained):
    (trained / "stopwords.txt").write_text("水素\n", "utf-8")
    assert "Run `bunrui rebuild`" in bunrui("suggest", "水素", status=1).err
    assert "fi-subgroup needs a rebuild" in bunrui("status").out
    assert "analysed again" in bunrui("rebuild").err
    for view in ("keywords", "knowledge"):
        assert ask(trained, f"select distinct keyword from {view} where keyword in ('水素', '電極')") == [("電極",)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scheme", "cpc"], "no scheme called 'cpc'"),
        (["--method", "magic"], "no method called 'magic'"),
        (["--scheme", "theme"], "nothing to learn theme from"),
        (["--method", "paper", "--set", "gazette_cap=0"], "would be empty"),
        (["--set", "t=200"], "need --method paper"),
    ],
)
def test_a_rebuild_that_cannot_be_done_leaves_the_live_version(bunrui, trained, arguments, message):
    assert message in bunrui("rebuild", *arguments, status=1).err
    assert ask(trained, "select distinct version from knowledge") == [(1,)]
