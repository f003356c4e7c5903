"""The gate and rollback, on invented gazettes."""

import random

import numpy as np
import polars as pl
import pytest
from bunrui.flows.classify import classify
from bunrui.flows.ingest import ingest
from bunrui.flows.rebuild import rebuild
from bunrui.flows.review import review
from bunrui.flows.rollback import rollback
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.knowledge.comparison import is_clearly_worse
from bunrui.tasks.knowledge.judging import Recorded, _chance_of_so_few, judge_imports
from bunrui.tasks.knowledge.plan import Plan
from bunrui.tasks.knowledge.screening import screen
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.snapshot import current_snapshot
from bunrui.tasks.nightly.alarms import alarms_since
from bunrui.tasks.report.status import status
from samples import INVENTED, SUBJECTS, ask, row, write_table
from scipy.stats import fisher_exact

THEMES = "テーマコード"
LABELS = "select doc_id, category from labels where scheme = '{}' order by all"
RECORDED = Recorded(0.8, 500)


def shuffled(rows, *columns):
    others = random.Random(1).sample(rows, len(rows))
    return [cells | {column: other[column] for column in columns} for cells, other in zip(rows, others, strict=True)]


def screened(lake, scheme="theme"):
    with open_run(lake, "test") as run:
        return screen(run, Plan(scheme, "best", {}))


def trials(import_id, right, wrong, **changes):
    names = [f"{import_id}-{changes}-{number}" for number in range(right + wrong)]
    facts = {"import_id": import_id, "is_seen": False, "is_repeat": False, "is_familiar": True, "chance": 0.2}
    rows = pl.DataFrame({"application": names, "is_right": [True] * right + [False] * wrong})
    return rows.with_columns(categories=["A"], **facts | changes)


def outcomes(*imports, recorded=RECORDED):
    return [finding.outcome for finding in judge_imports(pl.concat(imports), recorded).values()]


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ([trials(1, 80, 20), trials(2, 20, 80)], ["passed", "held"]),
        ([trials(1, 204, 196)], ["passed"]),  # surely lower, but nearer to 80% than to 20%
        ([trials(1, 196, 204)], ["held"]),
        ([trials(1, 0, 3)], ["too few"]),
        ([trials(1, 0, 40), trials(1, 0, 41, is_familiar=False)], ["unfamiliar"]),
        ([trials(1, 390, 10, is_seen=True), trials(1, 8, 32)], ["held"]),  # a master sheet's new rows
        ([trials(1, 300, 100, chance=0.78)], ["too few"]),  # a version that is hardly better than chance
        ([trials(1, 80, 20), *(trials(n, 0, 1) for n in range(2, 12))], ["passed", *["held"] * 10]),
        ([trials(1, 2, 28), *(trials(n, 1, 0) for n in range(2, 12))], ["held", *["passed"] * 10]),
    ],
)
def test_imports_are_judged_alone_or_together(imports, expected):
    assert outcomes(*imports) == expected


def test_a_sound_import_is_spared_when_the_small_ones_fail_together():
    imports = [trials(1, 6, 4), *(trials(n, 0, 10) for n in range(2, 12))]
    assert outcomes(*imports, recorded=Recorded(0.5, 100)) == ["too few", *["held"] * 10]


def test_the_test_is_fishers():
    for right, size, accuracy, held_out in [(0, 10, 1, 8), (3, 40, 0.5, 42), (150, 400, 0.4, 5000), (5, 5, 0, 3)]:
        table = [[right, size - right], [round(accuracy * held_out), round((1 - accuracy) * held_out)]]
        expected = fisher_exact(table, "less").pvalue
        assert _chance_of_so_few(right, size, Recorded(accuracy, held_out)) == pytest.approx(expected)


def test_only_a_sure_loss_beyond_the_margin_is_clearly_worse():
    noise = np.tile([0.3, -0.3], 200)
    assert is_clearly_worse(noise - 0.1)
    assert not is_clearly_worse(noise[:20] - 0.1)
    assert not is_clearly_worse(np.full(400, -0.01))


def test_a_shuffled_import_is_held_until_it_is_forced(bunrui, invented):
    before = ask(invented, LABELS.format("theme"))
    ingest([write_table("bad.csv", shuffled(INVENTED[370:460], THEMES))])
    [night] = rebuild()
    [hold] = night.verdict.held
    assert (night.version, hold.import_id, hold.applications) == (None, 3, 57)  # 3 of the 60 new have rare themes
    assert hold.accuracy < 0.3 < 0.7 < hold.recorded
    assert ask(invented, LABELS.format("theme")) == before
    assert "bad.csv" in str(night.report)
    assert "bad.csv" in str(status(invented))

    ingest([write_table("good.csv", INVENTED[460:490])])
    [night] = rebuild()
    assert (night.version, night.verdict.held, night.verdict.outcomes) == (2, [], {"passed": 1})
    assert "30 applications added and 0 taken out" in str(night.report)
    assert "bad.csv" in str(night.report)

    assert "Released by --force: 1 held import." in bunrui("rebuild", "--force").out
    assert ask(invented, "select max(examples), (select count(*) from held_imports) from versions") == [(490, 0)]

    assert "Held again, as before --force: 1 import." in str(rollback().report)
    rebuild("theme")
    assert ask(invented, "select examples, import_id from versions, held_imports where versions.version = 4") == [
        (430, 3)
    ]


def test_files_of_one_gazette_are_judged_together(invented):
    singles = [write_table(f"{n}.csv", [cells]) for n, cells in enumerate(shuffled(INVENTED[400:425], THEMES))]
    ingest([*singles, write_table("good.csv", INVENTED[425:475])])
    assert screened(invented).outcomes == {"held": 25, "passed": 1}


def test_another_area_cut_lists_and_repeats_are_not_held(invented):
    elsewhere = [cells | {THEMES: f"9Z{n % 5:03}"} for n, cells in enumerate(INVENTED[400:440])]
    cut = [cells | {THEMES: f"{cells[THEMES][:5]} 他"} for cells in shuffled(INVENTED[440:500], THEMES)]
    ingest([write_table("other.csv", elsewhere), write_table("cut.csv", cut), write_table("again.csv", INVENTED[:50])])
    assert screened(invented).outcomes == {"unfamiliar": 1}


def test_what_one_office_scheme_holds_no_other_learns(trained):
    rebuild("ipc-subclass", "paper")
    swapped = {"H01M4/02": "H01M8/10", "H01M8/10": "H01M4/02"}
    ingest([write_table("bad.csv", [row(n, code, FI=swapped[code]) for n, code in enumerate([*swapped] * 10, 50)])])
    subgroup, subclass = rebuild()
    assert (subgroup.verdict.outcomes, subclass.verdict.outcomes) == ({"held": 1}, {})
    assert (subgroup.version, subclass.version) == (None, None)

    rebuild("ipc-subclass", force=True)
    assert not screened(trained, "fi-subgroup").held
    rollback("ipc-subclass")
    rebuild("ipc-subclass")  # nothing is new, but the pause must end
    assert ask(trained, "select scheme from held_imports") == [("fi-subgroup",)]
    assert "rolled back" not in str(status(trained))


def test_a_master_sheet_may_be_corrected_but_not_shuffled(lake):
    documents = [row(serial, code, 分類=code) for serial, code in enumerate([*SUBJECTS] * 40)]
    sheet, late = documents[:100], documents[100:]
    ingest([write_table("sheet.csv", sheet)], labels={"own": "分類"})
    rebuild(method="paper")
    ingest([write_table("sheet.csv", shuffled(sheet[:20], "分類") + sheet[20:])], labels={"own": "分類"})
    corrected = ask(lake, LABELS.format("own"))
    ingest([write_table("sheet.csv", shuffled(sheet, "分類"))], labels={"own": "分類"})
    [night] = rebuild()
    assert ([hold.import_id for hold in night.verdict.held], night.version) == ([3], 2)
    assert ask(lake, LABELS.format("own")) == corrected

    # Labels that waited for their documents are scored when those arrive.
    early = [{"文献番号": cells["文献番号"], "分類": cells["分類"]} for cells in late]
    ingest([write_table("early.csv", shuffled(early, "分類"))], labels={"own": "分類"})
    rebuild()
    ingest([write_table("late.csv", late)])
    assert [hold.import_id for hold in screened(lake, "own").held] == [4]


def test_decisions_are_never_held_and_outlast_a_rollback(trained):
    wrong = [row(n, "H01M4/02", FI="G06F16/33") for n in range(50, 80)]
    ingest([write_table("wrong.csv", wrong)])
    decided = [{"scheme": "fi-subgroup", "source_id": cells["文献番号"], "decision": "B60T8/17"} for cells in wrong]
    review([write_table("decided.csv", decided)])
    [night] = rebuild()
    assert (night.version, night.verdict.outcomes) == (2, {})
    rollback()
    assert ask(trained, "select count(*) from labels where origin = 'corrected'") == [(30,)]


def test_a_worse_candidate_is_refused_unless_the_user_asked_for_it(invented):
    # Under new names for the same themes, these pass for another area, and then draw the proposals away.
    twins = [
        cells | {"文献番号": f"TWIN-{n}", "発明の名称": f"装置{n}", THEMES: cells[THEMES].replace("0", "9")}
        for n, cells in enumerate(INVENTED[100:300] * 2)
    ]
    ingest([write_table("twins.csv", twins), write_table("new.csv", INVENTED[400:500])])
    [night] = rebuild()
    assert night.verdict.outcomes == {"unfamiliar": 1, "passed": 1}
    assert (night.version, night.verdict.is_refused, night.verdict.comparison.applications) == (None, True, 100)
    assert "theme stays at version 1" in str(status(invented))
    with connect(current_snapshot(invented)) as db:
        [alarm] = alarms_since(db, 0)
    assert alarm.headline == "The gate has refused the new settings of 1 scheme."

    [asked] = rebuild(method="paper")
    assert (asked.version, asked.verdict.comparison.is_worse) == (2, True)
    assert "bunrui rollback" in str(asked.report)
    assert "stays at" not in str(status(invented))


def test_rollback_restores_the_knowledge_and_pauses_the_scheme(bunrui, invented):
    batch = write_table("batch.csv", INVENTED[550:560])
    first = classify([batch]).results
    ingest([write_table("new.csv", INVENTED[400:420])])
    rebuild()
    knowledge = "select category, keyword, weight from knowledge order by all"
    second, labels = ask(invented, knowledge), ask(invented, LABELS.format("theme"))

    assert "version 1 is live again" in bunrui("rollback").out
    assert classify([batch]).results.equals(first)
    assert set(first["version"]) == {1}
    assert ask(invented, "select distinct version from predictions") == [(1,)]
    assert ask(invented, LABELS.format("theme")) == labels
    assert "no version before 1" in bunrui("rollback", status=1).err
    [night] = rebuild()
    assert (night.version, night.verdict.is_paused) == (None, True)
    assert "was rolled back to version 1" in str(status(invented))

    assert rebuild("theme")[0].version == 3
    assert ask(invented, knowledge) == second
    assert "rolled back" not in str(status(invented))


def test_three_versions_are_kept_and_one_that_cannot_classify_is_refused(trained):
    for _ in range(4):
        rebuild()
    snapshot = current_snapshot(trained)
    assert [kept.version for kept in snapshot.earlier["fi-subgroup"]] == [2, 3, 4]
    (trained / "stopwords.txt").write_text("水素\n", "utf-8")
    with pytest.raises(BunruiError, match="Version 4 was built before the stop words"):
        rollback()
    (trained / "stopwords.txt").unlink()
    (trained / snapshot.earlier["fi-subgroup"][-1].files["learned"][0]).unlink()
    with pytest.raises(BunruiError, match="missing or damaged"):
        rollback()
    with pytest.raises(BunruiError, match="theme has no knowledge"):
        rollback("theme")
    assert current_snapshot(trained) == snapshot
