import json
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pytest
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.staging import frame
from samples import ask, row, write_table


def add_reject(run, reason):
    run.write("rejects", frame("rejects", [{"import_id": 1, "reason": reason}]))


def reasons(lake):
    return sorted(reason for (reason,) in ask(lake, "select reason from stored_rejects"))


def test_a_run_is_invisible_until_it_commits(trained):
    with open_run(trained, "test") as run:
        add_reject(run, "new")
        assert reasons(trained) == []
        run.commit()
    assert reasons(trained) == ["new"]


def test_a_failed_run_leaves_nothing(trained):
    before = set(trained.rglob("*.parquet"))
    with pytest.raises(ZeroDivisionError), open_run(trained, "test") as run:  # noqa: PT012
        add_reject(run, "new")
        raise ZeroDivisionError
    assert set(trained.rglob("*.parquet")) == before


def test_a_run_killed_just_before_the_switch_harms_nothing(bunrui, trained):
    script = """if True:
        import os, pathlib
        from bunrui.flows.cli import main
        rename = pathlib.Path.rename
        pathlib.Path.rename = lambda old, new: os._exit(9) if old.suffix == ".json" else rename(old, new)
        main(["ingest", "new.csv"])
    """
    write_table("new.csv", [row(99, "H01M4/02")])
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert ask(trained, "select count(*) from documents") == [(40,)]
    assert "1 new" in bunrui("ingest", "new.csv").out


def test_writers_take_turns(trained):
    def write(reason):
        with open_run(trained, "test") as run:
            add_reject(run, reason)
            run.commit()

    writers = [threading.Thread(target=write, args=[reason]) for reason in "abc"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert reasons(trained) == ["a", "b", "c"]


def test_a_users_own_duckdb_blocks_no_writer_and_keeps_its_picture(bunrui, trained):
    published = {path: path.read_bytes() for path in trained.rglob("*.parquet")}
    own = duckdb.connect("own.duckdb").execute(bunrui("views").out)
    state = "select (select count(*) from documents), (select max(version) from knowledge)"

    bunrui("ingest", write_table("new.csv", [row(99, "H01M4/02")]))
    bunrui("rebuild")

    assert own.execute(state).fetchall() == [(40, 1)]
    assert own.execute(bunrui("views").out).execute(state).fetchall() == [(41, 2)]
    assert {path: path.read_bytes() for path in published} == published


def test_a_lake_works_under_any_folder_name(bunrui, trained):
    moved = trained.rename(Path("O'Neil [特許] a=b"))
    assert "1  H01M8/10" in bunrui("suggest", "水素の燃料電池", "--lake", moved).out
    bunrui("rebuild", "--lake", moved)


def test_a_newer_lake_is_refused_untouched(bunrui, trained):
    latest = max((trained / "snapshots").iterdir())
    latest.write_text(json.dumps({"format": 99}))
    before = set(trained.rglob("*"))
    for command in ("status", "rebuild"):
        assert "Upgrade bunrui" in bunrui(command, status=1).err
    assert set(trained.rglob("*")) == before


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:500])])
def test_a_missing_or_damaged_file_is_named(bunrui, trained, harm):
    [records] = (trained / "records").iterdir()
    harm(records)
    assert records.name in bunrui("status", status=1).err


def test_reading_creates_no_lake(bunrui, lake):
    for command in ("status", "rebuild"):
        assert "There is no lake" in bunrui(command, status=1).err
    assert not lake.exists()
