"""Whole nights, on invented documents."""

import pytest
from bunrui.flows.nightly import nightly
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.lake.snapshot import snapshot_path
from nights import shuffled, simulate
from samples import INVENTED, TRAINING, ask, read_results, row, write_table

BRAKE, CELL = "B60T8/17", "H01M8/10"


def set_up(lake, **inboxes):
    """Each inbox has its settings, and the tables to put in it by name."""
    lines = ['format = "csv"', "settle_seconds = 0"]
    for folder, (settings, tables) in inboxes.items():
        lines += ["[[inbox]]", f'folder = "{folder}"', settings]
        for name, rows in tables.items():
            (lake / folder).mkdir(parents=True, exist_ok=True)
            write_table(lake / folder / name, rows)
    (lake / "nightly.toml").write_text("\n".join(lines), "utf-8")


def first_proposals(lake):
    return {
        path.name: [
            (cells["source_id"][-2:], cells["category"]) for cells in read_results(path) if cells["rank"] == "1"
        ]
        for path in lake.glob("outbox/*/fi-subgroup-*.csv")
    }


def files_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file() and path.name[0] != "."}


def test_from_no_lake_to_a_quiet_night_elsewhere(lake, bunrui):
    assert "nightly.toml" in bunrui("nightly").err
    set_up(lake, learn=("ingest = true", {"old.csv": TRAINING}), new=("", {"a.csv": [row(91, BRAKE, FI="")]}))
    given = files_of(lake / "learn") | files_of(lake / "new")
    report = bunrui("nightly").out
    assert "all is well" in report
    assert "passed over 1 file that it was first built from" in report
    assert first_proposals(lake) == {"fi-subgroup-new.csv": [("91", BRAKE)]}
    assert files_of(lake / "learn") | files_of(lake / "new") == given
    [written] = lake.glob("outbox/*/night.txt")
    assert "version 1 is live" in written.read_text("utf-8-sig")

    moved = lake.rename(lake.with_name("引越し 先"))
    before = files_of(moved)
    assert "No new file was taken" in bunrui("nightly", "--lake", moved).out
    assert files_of(moved) == before


def test_new_stop_words_and_a_night_that_is_cut_short(trained):
    set_up(trained, week=("ingest = true", {"export.csv": [row(91, BRAKE)]}))
    (trained / "stopwords.txt").write_text("性能", "utf-8")
    assert [rebuilt.version for rebuilt in nightly().rebuilt] == [2, 3]

    # This is all that a kill after the classification would have left visible.
    [(classified, last)] = ask(trained, "select max(snapshot) filter (command = 'classify'), max(snapshot) from runs")
    for number in range(classified + 1, last + 1):
        snapshot_path(trained, number).unlink()
    write_table(trained / "week/later.csv", [row(92, CELL)])
    assert nightly().ingested[0].records == 2
    assert first_proposals(trained) == {
        "fi-subgroup-week.csv": [("91", BRAKE)],
        "fi-subgroup-week-2.csv": [("92", CELL)],
    }
    assert ask(trained, "select version from predictions where rank = 1") == [(2,), (2,)]
    assert ask(trained, "select max(version), max(examples) from versions") == [(3, 42)]


def test_what_comes_by_hand_is_learned_unless_rolled_back_and_its_classification_says_so(trained, bunrui):
    set_up(trained)
    bunrui("ingest", write_table("by hand.csv", [row(91, BRAKE)]))
    assert [rebuilt.version for rebuilt in nightly().rebuilt] == [2]
    set_up(trained, week=("ingest = true", {"export.csv": [row(91, BRAKE)]}))
    night = nightly()
    assert "It had already learned from 1 document of them." in str(night.report)
    assert night.rebuilt == []

    correction = {"scheme": "fi-subgroup", "doc_id": "JP2020000091A", "decision": CELL}
    bunrui("review", write_table("decisions.csv", [correction]))
    assert [rebuilt.version for rebuilt in nightly().rebuilt] == [3]
    assert ask(trained, "select categories from stored_learned where doc_id = 'JP2020000091A'") == [([CELL],)]
    bunrui("rollback")
    bunrui("ingest", write_table("by hand.csv", [row(92, BRAKE)]))
    assert nightly().rebuilt == []


def test_a_mistyped_label_column_is_read_once_the_settings_are_corrected(lake):
    tables = {"sheet.csv": [cells | {"分類": cells["FI"][:4]} for cells in TRAINING]}
    lake.mkdir()
    set_up(lake, own=('schemes = []\ningest = true\nlabels = { "社内" = "区分" }', tables))
    with pytest.raises(BunruiError, match="own: 1 file could not be used, or had no label column"):
        nightly()
    set_up(lake, own=('schemes = []\ningest = true\nlabels = { "社内" = "分類" }', tables))
    night = nightly()
    assert (night.alarm, ask(lake, "select scheme, examples, categories from versions")) == ("", [("社内", 40, 3)])


def test_no_fault_stops_the_rest_and_only_what_lasts_is_raised_again(trained, bunrui, capsys):
    judged = [cells | {"判定": int("H01M" in cells["FI"])} for cells in TRAINING]
    bunrui("filter", "train", "電池", write_table("judged.csv", judged))
    drafts = {"a.csv": [row(91, BRAKE, 文献番号="案-01")], "b.csv": [row(92, CELL, 文献番号="案-01")]}
    set_up(
        trained,
        unmounted=("", {}),
        drafts=("", drafts | {"秘密.csv": [{"秘密": "の発明"}]}),
        hits=('schemes = []\nfilters = ["missing", "電池"]', {"export.csv": [row(93, CELL)]}),
    )
    lasting = "unmounted is missing, or cannot be looked into. hits: a job to filter failed."
    with pytest.raises(BunruiError) as failure:
        nightly()
    assert str(failure.value).endswith(f"{lasting} drafts: 1 file could not be used, or had no label column.")
    assert "no label column. 秘密.csv. Correct" in capsys.readouterr().err
    assert sorted(first_proposals(trained).values()) == [[("01", BRAKE)], [("01", CELL)]]
    [listed] = read_results(next(trained.glob("outbox/*/電池-hits.csv")))
    assert (listed["source_id"], listed["listed"], listed["relevant"]) == ("特開2020-000093", "new", "true")
    assert bunrui("nightly", status=1).err.endswith(f"{lasting}\n")


def test_an_alarm_names_the_state_of_a_run_that_is_complete(trained, bunrui):
    set_up(trained, week=("", {"export.csv": [{"秘密": "の発明"}]}))
    state = nightly(return_state=True)
    assert (state.is_completed(), state.name) == (True, "Alarm")
    assert state.message == "week: 1 file could not be used, or had no label column."
    assert nightly(return_state=True).name == "Completed"

    (trained / "week/export.csv").write_bytes(b"\0\1")
    assert "week: 1 file could not be used" in bunrui("nightly").err


def test_an_ordinary_night_passes_the_gate_and_shuffled_labels_do_not(tmp_path):
    nights = simulate(tmp_path, [INVENTED[:300], INVENTED[300:329], shuffled(INVENTED[329:400], "テーマコード")])
    outcomes = [(night.version, night.held, night.alarm) for night in nights]
    assert outcomes == [(1, 0, ""), (2, 0, ""), (None, 1, "The gate has held 1 import out of training.")]
