import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from subprocess import PIPE

import duckdb
import pytest
from bunrui.tasks.lake.lock import hold
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.staging import frame
from samples import ask, row, write_table


def add_reject(run, reason):
    run.write("rejects", frame("rejects", [{"import_id": 1, "reason": reason}]))


def write(lake, reason):
    with open_run(lake, "test") as run:
        add_reject(run, reason)
        run.commit()


def reasons(lake):
    return sorted(reason for (reason,) in ask(lake, "select reason from stored_rejects"))


def test_a_run_is_invisible_until_it_commits(trained):
    with open_run(trained, "test") as run:
        add_reject(run, "new")
        assert reasons(trained) == []
        run.commit()
    assert reasons(trained) == ["new"]


def test_each_connection_of_a_run_sees_the_lake_as_it_was_when_opened(trained):
    def seen(db):
        return sorted(reason for (reason,) in db.execute("select reason from stored_rejects").fetchall())

    with open_run(trained, "test") as run:
        with run.connect() as first:
            add_reject(run, "a")
            with run.connect() as second:
                assert (seen(first), seen(second)) == ([], ["a"])
            first.execute("create temp table stored_rejects as select 'hiding the view' as reason")
        add_reject(run, "b")
        with run.connect() as third:
            assert seen(third) == ["a", "b"]
        run.commit()
        with run.connect() as fourth:
            assert seen(fourth) == ["a", "b"]


def test_a_failed_run_leaves_nothing(trained):
    before = set(trained.rglob("*.parquet"))
    with pytest.raises(ZeroDivisionError), open_run(trained, "test") as run:  # noqa: PT012
        add_reject(run, "new")
        raise ZeroDivisionError
    assert set(trained.rglob("*.parquet")) == before


def test_writers_take_turns(trained):
    writers = [threading.Thread(target=write, args=[trained, reason]) for reason in "abc"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert reasons(trained) == ["a", "b", "c"]


def test_a_second_writer_says_who_holds_the_lake_and_goes_on_when_that_dies(trained, capsys):
    script = """if True:
        import pathlib, sys
        from bunrui.tasks.lake.lock import hold
        with hold(pathlib.Path(sys.argv[1]), "nightly"):
            print(flush=True)
            sys.stdin.read()
    """
    with subprocess.Popen([sys.executable, "-c", script, trained], stdin=PIPE, stdout=PIPE) as holder:
        holder.stdout.readline()
        second = threading.Thread(target=write, args=[trained, "second"])
        second.start()
        while not (said := capsys.readouterr().err):
            second.join(0.01)
        assert re.search(rf"held by `nightly` \(process {holder.pid} on .*\) since \d{{4}}-", said)
        assert reasons(trained) == []
        holder.kill()
    second.join()
    assert reasons(trained) == ["second"]


def test_a_held_lake_admits_its_holders_runs_and_tasks_alone(trained):
    with hold(trained, "nightly"), ThreadPoolExecutor(1) as threads:
        stranger = threading.Thread(target=write, args=[trained, "stranger"])
        stranger.start()
        write(trained, "own")
        threads.submit(copy_context().run, write, trained, "task").result()  # as Prefect starts one
        assert reasons(trained) == ["own", "task"]
    stranger.join()
    assert reasons(trained) == ["own", "stranger", "task"]


def test_a_users_own_duckdb_blocks_no_writer_and_keeps_its_picture(bunrui, trained):
    published = {path: path.read_bytes() for path in trained.rglob("*.parquet")}
    own = duckdb.connect("own.duckdb").execute(bunrui("views").out)
    state = "select (select count(*) from documents), (select max(version) from knowledge)"

    bunrui("ingest", write_table("new.csv", [row(99, "H01M4/02")]))
    bunrui("rebuild")
    bunrui("tidy")

    assert own.execute(state).fetchall() == [(40, 1)]
    assert own.execute(bunrui("views").out).execute(state).fetchall() == [(41, 2)]
    assert {path: path.read_bytes() for path in published} == published


def test_a_lake_works_under_any_folder_name(bunrui, trained):
    moved = trained.rename(Path("O'Neil [特許] a=b"))
    assert "1  H01M8/10" in bunrui("suggest", "水素の燃料電池", "--lake", moved).out
    bunrui("rebuild", "--lake", moved)


def test_reading_creates_no_lake(bunrui, lake):
    for command in ("status", "rebuild"):
        assert "There is no lake" in bunrui(command, status=1).err
    assert not lake.exists()
