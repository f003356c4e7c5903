"""`experiment few-shot`, on invented documents."""

import random
import shutil
from statistics import fmean, geometric_mean

import numpy as np
import pytest
from bunrui.flows.cli import main
from bunrui.flows.experiment import experiment
from bunrui.tasks.experiments.few_shot import with_best
from bunrui.tasks.experiments.few_shot.comparison import Figures
from bunrui.tasks.experiments.few_shot.design import draw_up
from bunrui.tasks.experiments.few_shot.exercises import Answer, Exercises
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.snapshot import current_snapshot
from samples import INVENTED, ask, run_model, write_table

FTERMS = [f"9Z00{theme}{viewpoint}0{term}" for theme in (1, 2, 3) for viewpoint in ("AA", "BB") for term in (1, 2)]
PARENTS = {"甲": "前", "乙": "前", "丙": "後", "丁": "後", "戊": ""}


def publications():
    """The themes go with the text, and the other codes are drawn by lot. Some grants have another F-term."""
    lots = random.Random(0)
    for serial, gazette in enumerate(INVENTED, 1):
        cells = gazette | {"文献番号": f"特開2020-{serial:06}", "出願番号": f"特願2018-{serial:06}"}
        cells |= {"Fターム": lots.choice(FTERMS), "FI": "B60T8/17", "担当": lots.choice(list(PARENTS))}
        yield cells
        if serial % 5 == 0:
            yield cells | {"文献番号": f"特許{7_000_000 + serial}", "Fターム": lots.choice(FTERMS)}


@pytest.fixture(scope="module")
def _coded_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coded")
    documents = write_table(folder / "documents.csv", list(publications()))
    manual = write_table(folder / "manual.csv", [{"分類": name, "親": parent} for name, parent in PARENTS.items()])
    for command in (
        ["ingest", documents, "--labels", "own=担当"],
        ["manual", "own", manual],
        ["rebuild", "--scheme", "fterm"],
    ):
        assert main([*map(str, command), "--lake", str(folder / "lake")]) == 0
    return folder / "lake"


@pytest.fixture
def coded(_coded_once, lake, capsys):
    """Its live knowledge has learned every document's F-terms."""
    capsys.readouterr()
    shutil.copytree(_coded_once, lake)
    return lake


def drawn_up(lake, scheme=None, topics=2):
    with connect(current_snapshot(lake)) as db:
        return draw_up(db, scheme, topics)


def codes_by_publication(lake):
    """Each with its application, and all the codes of that application."""
    query = """
        select doc_id, application, flatten(list(codes) over (partition by application))
        from (select doc_id, list(category) as codes from labels group by doc_id) join publications using (doc_id)
    """
    return {
        doc_id: (application, {*codes, *map(PARENTS.get, codes)} - {None})
        for doc_id, application, codes in ask(lake, query)
    }


def carries(codes, start):
    return any(code.startswith(start) for code in codes)


def test_a_topic_is_half_its_code_and_half_others_or_siblings(coded):
    design, known = drawn_up(coded), codes_by_publication(coded)
    topics = [topic for turn in design.rounds for topic in turn.topics]
    levels = {"F-term": 7, "F-term viewpoint": 5, "theme": 2, "own": None}  # how much of a code its siblings share
    assert {(topic.level.name, topic.kind) for topic in topics} == {
        (level, kind) for level in levels for kind in ("random", "adjacent")
    }
    for topic in topics:
        applications, codes = zip(*map(known.get, design.doc_ids.gather(topic.rows)), strict=True)
        assert 50 <= len(set(applications)) == len(applications) == 5 * topic.tests <= 200
        assert [carries(found, topic.code) for found in codes] == [True, False] * (len(codes) // 2)
        assert topic.relevant[-topic.tests :].mean() == 0.5
        if topic.kind == "adjacent":
            family = PARENTS.get(topic.code) or topic.code[: levels[topic.level.name]]
            assert all(carries(found, family) for found in codes)
    again = [topic for turn in drawn_up(coded).rounds for topic in turn.topics]
    assert [list(topic.rows) for topic in again] == [list(topic.rows) for topic in topics]


def test_no_document_or_code_of_a_topic_reaches_the_pre_training(coded):
    design, known = drawn_up(coded, topics=1), codes_by_publication(coded)
    assert len(design.rounds) > 1
    with open_run(coded, "test") as run:
        for turn in design.rounds:
            [snapshot] = with_best.pretrained(run, design.scheme, turn.examples).few_shot.args
            with connect(snapshot) as db:
                learned = [known[doc_id] for (doc_id,) in db.execute("select doc_id from stored_learned").fetchall()]
                categories = [name for (name,) in db.execute("select category from stored_catalogue").fetchall()]
            applications = {application for application, _ in learned}
            assert len(applications) == len(turn.examples) >= len(INVENTED) / 2
            for topic in turn.topics:
                assert applications.isdisjoint(known[doc_id][0] for doc_id in design.doc_ids.gather(topic.rows))
                assert not carries([*categories, *(code for _, codes in learned for code in codes)], topic.code)


def test_the_methods_are_shown_no_code_and_no_answer(coded):
    design = drawn_up(coded, "fterm", 1)
    topic = design.rounds[0].topics[0]
    with connect(current_snapshot(coded)) as db:
        exercise = Exercises(db, design).of(topic)
    assert exercise.documents["doc_id"].equals(design.doc_ids.gather(topic.rows))
    assert exercise.documents.select("fi", "ipc", "themes", "fterms").unique().rows() == [([], [], [], [])]
    assert exercise.judged == 4 * topic.tests


def test_codes_drawn_by_lot_are_not_learned_though_the_live_knowledge_has_them(coded):
    before = current_snapshot(coded).live
    assert "Few-shot's lead in points of F1" in str(experiment("few-shot", scheme="fterm", topics=3).report)
    query = "select avg(value) from accuracy where metric = 'average_precision' group by ranker"
    assert [mean < 0.7 for (mean,) in ask(coded, query)] == [True] * 4
    assert current_snapshot(coded).live == before
    assert ask(coded, "select count(*) from versions") == [(1,)]


def test_the_report_has_the_means_of_the_stored_figures(bunrui, coded):
    lines = [
        " ".join(line.split())
        for line in bunrui("experiment", "few-shot", "--scheme", "theme", "--topics", 2).out.splitlines()
    ]
    query = "select ranker, metric, list(value) from accuracy where sample like 'few-shot: %' group by all"
    stored = {(ranker, metric): values for ranker, metric, values in ask(coded, query)}
    for ranker in ("few-shot best", "plain best", "SVM", "random forest"):
        figures = [stored[ranker, metric] for metric in Figures._fields]
        means = [*map(fmean, figures), *map(geometric_mean, figures[:3])]
        assert any(line.endswith(" ".join([ranker, *(f"{mean:.3f}" for mean in means)])) for line in lines)
        assert min(means) > 0.7
    assert any(line.startswith("both all 4 few-shot best") for line in lines)
    assert "With 4 topics, a difference between the methods may well be chance." in lines


def test_the_levels_that_are_passed_over_are_named(coded):
    assert drawn_up(coded, topics=1).passed_over == [
        "No random topics for FI subgroup, FI main group, FI subclass: "
        "no code has 25 applications, and as many others.",
        "No adjacent topics for FI subgroup, FI main group, FI subclass: "
        "no code has 25 applications, and as many others under its siblings.",
        "No random or adjacent topics for IPC subgroup, IPC main group, IPC subclass: "
        "the IPC is derived from FI, and would repeat it.",
    ]


def test_a_code_that_most_documents_carry_is_no_topic(bunrui, lake):
    rows = [cells | {"テーマコード": "9Z001" if serial % 2 else "9Z002"} for serial, cells in enumerate(INVENTED[:60])]
    bunrui("ingest", write_table("two.csv", rows))
    assert "for theme: keeping the topics out would leave too little" in bunrui("experiment", "few-shot", status=1).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("few-shot", "too few labelled documents to build a topic.\nNo random or adjacent topics for F-term"),
        ("few-shot --scheme fterm", "no ingested document with text has such a code"),
        ("few-shot --method paper", "Choose from: best, transformer"),
        ("few-shot --model some/model", "--model goes with --method transformer"),
        ("few-shot --topics 0", "--topics is 1 or more"),
        ("few-shot --set t=200", "has no settings"),
        ("routing --topics 3", "are for few-shot"),
    ],
)
def test_refusals(bunrui, trained, arguments, message):
    assert message in bunrui("experiment", *arguments.split(), status=1).err


def test_figures_by_hand():
    relevant, scores = np.array([True, False, True, False]), np.array([4, 3, 2, 1])
    assert Figures.of(Answer(scores, scores > 1), relevant) == pytest.approx((2 / 3, 1, 4 / 5, (1 + 2 / 3) / 2))
    assert Figures.of(Answer(scores, scores > 4), relevant)[:3] == (0, 0, 0)


def test_a_category_stands_for_those_above_it():
    manuals = (
        "manual text, code text, ancestors text[]",
        [("own", "c", ["a", "b"]), ("own", "b", ["a"]), ("other", "d", ["e"])],
    )
    found = run_model("lineages", {"scheme": "own"}, manuals=manuals, spelled=("category text", [("c",), ("d",)]))
    assert sorted(found) == [("c", "a", None), ("c", "b", "a"), ("c", "c", "b"), ("d", "d", None)]
