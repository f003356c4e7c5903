"""A rebuild that keeps the live version's settings, on invented gazettes."""

import shutil

import numpy as np
import pytest
from bunrui.flows.classify import classify
from bunrui.flows.ingest import ingest
from bunrui.flows.rebuild import rebuild
from bunrui.tasks.best import pile, shelf
from bunrui.tasks.best.model import Model
from bunrui.tasks.knowledge.versions import version_to_classify_with
from bunrui.tasks.lake.snapshot import current_snapshot
from bunrui.tasks.scoring.suggestion import suggest
from samples import INVENTED, ask, write_table

NEWCOMER = {"発明の名称": "釣竿", "要約": "釣竿にリールと釣糸を取り付ける。", "請求の範囲": "", "技術分野": ""}
KNOWLEDGE = "select category, keyword, weight, share from knowledge order by all"


def experts_of(lake):
    return Model.from_arrays(version_to_classify_with(current_snapshot(lake), None).arrays()).experts


def assert_same_knowledge(lake, other):
    for name, found in experts_of(lake)._asdict().items():
        expected = getattr(experts_of(other), name)
        assert found.shape == expected.shape
        assert abs(found.astype(float) - expected.astype(float)).max() < 1e-4, name
    found, expected = (np.array(ask(folder, KNOWLEDGE), object) for folder in (lake, other))
    assert (found[:, :2] == expected[:, :2]).all()
    assert abs(found[:, 2:] - expected[:, 2:]).max() < 1e-4

    batch = write_table("batch.csv", INVENTED[450:])
    found, expected = (classify([batch], top=3, lake=folder).results for folder in (lake, other))
    assert found.select("category", "similar").equals(expected.select("category", "similar"))
    assert (found["score"] - expected["score"]).abs().max() < 1e-4


def assert_update_equals_recount(lake, tmp_path):
    other = tmp_path / "recounted"
    shutil.rmtree(other, ignore_errors=True)
    shutil.copytree(lake, other)
    [updated] = rebuild()
    assert "The settings are those of version 1." in str(updated.report)
    rebuild(lake=other, effort="recount")
    assert_same_knowledge(lake, other)
    return str(updated.report)


def test_nights_of_new_changed_and_backdated_documents_equal_a_recount(invented, tmp_path):
    first_night = [
        *INVENTED[400:408],
        *(cells | NEWCOMER | {"テーマコード": "0A000,9Z999"} for cells in INVENTED[408:410]),  # sorts first and last
        INVENTED[410] | {"公知日": "2001/01/01"},
        INVENTED[411] | {"公知日": ""},
        *(cells | {"テーマコード": "0A001"} for cells in INVENTED[:300:100]),
        *(cells | {"要約": INVENTED[420]["要約"]} for cells in INVENTED[390:396]),
        INVENTED[50] | {"出願人/権利者": "東西電機株式会社"},
    ]
    ingest([write_table("first.csv", first_night)])
    assert " 0 taken out" not in assert_update_equals_recount(invented, tmp_path)
    assert suggest("釣竿とリール").proposals["category"][0] in ("0A000", "9Z999")

    # The two new categories lose their examples again, and with that leave the catalogue.
    ingest([write_table("second.csv", [*(c | {"テーマコード": "0A001"} for c in INVENTED[408:410]), INVENTED[412]])])
    assert "3 applications added and 2 taken out" in assert_update_equals_recount(invented, tmp_path)
    assert not ask(invented, "from knowledge where category = '9Z999'")


def test_withdrawn_labels_and_changed_codes_in_an_own_scheme_equal_a_recount(lake, tmp_path):
    sheet = [cells | {"分類": cells["テーマコード"][:5]} for cells in INVENTED[:200]]
    ingest([write_table("sheet.csv", sheet)], labels={"own": "分類"})
    rebuild()
    sheet.append(INVENTED[200] | {"分類": "対象外"})
    sheet[3]["分類"], sheet[9]["分類"], sheet[150]["FI"] = "", "対象外", "B60W30/09"
    ingest([write_table("sheet.csv", sheet)], labels={"own": "分類"})
    assert "3 applications added and 3 taken out" in assert_update_equals_recount(lake, tmp_path)
    assert ask(lake, "select changed from updates") == [(4,)]


def test_partitions_give_what_one_pass_gives(invented, tmp_path, monkeypatch):
    for start in range(400, 450, 10):
        ingest([write_table("more.csv", INVENTED[start : start + 10])])
    other = shutil.copytree(invented, tmp_path / "in-partitions")
    rebuild(effort="recount")
    monkeypatch.setattr(shelf, "PARTITION_EXAMPLES", 15)
    monkeypatch.setattr(pile, "_FEWEST_TO_MERGE", 0)
    rebuild(lake=other, effort="recount")
    assert_same_knowledge(invented, other)


def test_settings_are_chosen_anew_once_the_changes_add_up_to_a_tenth(bunrui, invented):
    bunrui("ingest", write_table("first.csv", INVENTED[400:425]))
    report = bunrui("rebuild").out
    assert "after 15 more changes" in report
    assert "Held-out accuracy of version 1" in report
    assert "%" in bunrui("status").out.splitlines()[-1]
    bunrui("ingest", write_table("second.csv", INVENTED[425:440]))
    assert "because 40 applications were added, changed or withdrawn since version 1" in bunrui("rebuild").out
    assert "those of version 3" in bunrui("rebuild").out
    assert "when held out" in bunrui("rebuild", "--full").out
    assert ask(invented, "from updates order by version") == [(2, 1, 25), (4, 3, 0)]


def test_texts_replaced_while_other_stop_words_held_cannot_be_taken_out(bunrui, invented):
    (invented / "stopwords.txt").write_text("水素\n", "utf-8")
    bunrui("ingest", write_table("changed.csv", [INVENTED[7] | NEWCOMER]))
    (invented / "stopwords.txt").unlink()
    assert "chosen anew, because the stop words" in bunrui("rebuild").out


def test_another_part_or_manual_chooses_the_settings_anew(bunrui, invented):
    bunrui("manual", "own", write_table("own.csv", [{"分類": "吸着", "説明": "真空パッド"}]))
    assert "those of version 1" in bunrui("rebuild").out
    assert "the method or its parts have changed" in bunrui("rebuild", "--set", "applicant=off").out
    bunrui("manual", "theme", write_table("themes.csv", [{"テーマコード": "0A001", "テーマ名": "冷却"}]))
    assert "its manual has changed" in bunrui("rebuild").out


@pytest.mark.parametrize("table", ["examples", "vocabulary", "catalogue", "arrays"])
def test_a_damaged_version_is_built_afresh(bunrui, trained, table):
    file = max((trained / table).iterdir(), key=lambda path: path.stat().st_size)
    file.write_bytes(file.read_bytes()[:200])
    assert "a file of version 1 is missing or damaged" in bunrui("rebuild").out
    assert "H01M4/02" in bunrui("suggest", "電極").out


def test_a_damaged_file_of_terms_is_named(bunrui, trained):
    file = next((trained / "terms").iterdir())
    file.write_bytes(b"PAR1")
    assert f"{file.name} is truncated, so every text is analysed again" in bunrui("rebuild", "--full").err
