"""A full disk, a read-only lake, damaged files and Ctrl-C each end in a message or in success, with nothing lost."""

import json
import os
import shlex
import shutil
import signal
import tempfile
import threading
from contextlib import chdir, contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from bunrui.flows.cli import main
from bunrui.tasks.digests import file_digest
from bunrui.tasks.errors import LakeError
from bunrui.tasks.ingest.sources import files_in
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.snapshot import current_snapshot, snapshot_path
from samples import INVENTED, TRAINING, ask, row, write_table

resource = pytest.importorskip("resource")

NOBODY = 65534
READERS = [["suggest", "水素の燃料電池"], ["query", "select count(*) from keywords"], ["status", "--check"], ["views"]]
NOISE = np.random.default_rng(0).integers(1 << 62, size=10_000)


def contents(lake):
    return {path: path.read_bytes() for path in lake.rglob("*") if path.is_file() and path.name != ".bunrui-lock"}


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-20])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@contextmanager
def room_for(size):
    """The system refuses to let any file grow past this."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(lake):
    for path in [lake, *lake.rglob("*")]:
        path.chmod(0o555)
    with unprivileged():
        yield


@contextmanager
def unprivileged():
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # root may go anywhere
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize(
    "write",
    [
        lambda run, db: run.staging.write("texts", pl.DataFrame({"text_id": NOISE, "keywords": 1, "terms_file": ""})),
        lambda run, db: run.staging.write_numbered("terms", pl.DataFrame({"text_id": NOISE}).to_arrow()),
        lambda run, db: run.staging.write_array("noise", NOISE),
        lambda run, db: pl.DataFrame(NOISE).write_parquet(run.staging.folder / "noise"),
        lambda run, db: db.sql("select random() from range(9999)").write_parquet(str(run.staging.folder / "noise")),
    ],
    ids=["Polars", "Arrow", "NumPy", "Polars by name", "DuckDB"],
)
def test_each_librarys_full_disk_is_called_that(trained, write):
    before = contents(trained)
    refusal = pytest.raises(LakeError, match="The disk is full")
    with refusal, room_for(20_000), open_run(trained, "test") as run, run.connect() as db:
        write(run, db)
    assert contents(trained) == before


def test_a_disk_may_fill_at_any_part_of_a_parquet_file(trained):
    rows = pl.DataFrame({"text_id": NOISE[:200], "keywords": 1, "terms_file": ""})
    with open_run(trained, "test") as run:
        size = run.staging.write("texts", rows, rows_per_group=2).stat().st_size
    for room in range(1, size, size // 10):
        with pytest.raises(LakeError, match="The disk is full"), room_for(room), open_run(trained, "test") as run:
            run.staging.write("texts", rows, rows_per_group=2)


def test_a_full_disk_stops_a_command_and_loses_nothing(bunrui, trained):
    before, new = contents(trained), write_table("new.csv", INVENTED[:100])
    with room_for(1_000):
        for command in (["ingest", new], ["rebuild", "--full"], ["classify", new]):
            assert "The disk is full" in bunrui(*command, status=1).err
    assert contents(trained) == before
    assert "100 new" in bunrui("ingest", new).out


def test_a_disk_that_fills_at_the_switch_loses_nothing(trained):
    before = contents(trained)
    with pytest.raises(LakeError, match="The disk is full"), open_run(trained, "test") as run:  # noqa: PT012
        run.write_report("subject", "# Report")
        with room_for(snapshot_path(trained, run.snapshot.number).stat().st_size):
            run.commit()
    assert contents(trained) == before


def test_a_read_only_lake_can_be_read_and_refuses_a_writer(bunrui, trained):
    with tempfile.TemporaryDirectory() as folder:  # unlike the test's own, it can be opened to another user
        Path(folder).chmod(0o755)
        lake = Path(shutil.copytree(trained, Path(folder, "lake")))
        answers = [bunrui(*command, "--lake", lake).out for command in READERS]
        with chdir(folder), read_only(lake):  # Prefect looks for settings in the working folder
            assert [bunrui(*command, "--lake", lake).out for command in READERS] == answers
            assert "cannot be written to" in bunrui("tidy", "--lake", lake, status=1).err


@pytest.mark.parametrize(
    ("harm", "word"), [(Path.unlink, "missing"), (cut_short, "truncated"), (flip_a_bit, "altered")]
)
def test_the_check_names_every_damaged_file(bunrui, trained, harm, word):
    names = list(current_snapshot(trained).seals)
    assert f"Checked {len(names)} files" in bunrui("status", "--check").out
    for name in names:
        harm(trained / name)
    said = bunrui("status", "--check", status=1).err
    assert [name for name in names if f"{name} is {word}." not in said] == []
    assert 'rebuild --full --scheme "fi-subgroup"' in said


def test_a_truncated_file_of_any_table_is_named_by_a_reader_that_needs_it(bunrui, trained):
    for path in trained.glob("*/*.parquet"):
        whole = path.read_bytes()
        cut_short(path)
        assert f"{path.name} is truncated" in bunrui("query", f"from stored_{path.parent.name}", status=1).err
        path.write_bytes(whole)


@pytest.mark.parametrize("table", ["records", "catalogue"])
def test_a_truncated_file_is_named_or_done_without_by_any_command(trained, capsys, table):
    cut_short(damaged := current_snapshot(trained).paths(table)[0])
    write_table("judged.csv", [cells | {"判定": int("H01M" in cells["FI"])} for cells in TRAINING])
    commands = [["status"], READERS[0], ["classify", "judged.csv"], ["filter", "train", "a", "judged.csv"], ["rebuild"]]
    for command in commands:
        if main(command):
            assert f"{damaged.name} is truncated" in capsys.readouterr().err, command


@pytest.mark.parametrize("table", ["texts", "knowledge"])
def test_what_the_check_advises_mends_the_lake(bunrui, trained, table):
    before = ask(trained, "from keywords order by all")
    current_snapshot(trained).paths(table)[0].unlink()
    advice = bunrui("status", "--check", status=1).err.split("`")[1]
    bunrui(*shlex.split(advice)[1:])
    assert ask(trained, "from keywords order by all") == before
    assert "1  H01M8/10" in bunrui(*READERS[0]).out


def test_a_damaged_snapshot_is_named_with_the_way_back(bunrui, trained):
    cut_short(latest := snapshot_path(trained, 2))
    assert f"{latest} is damaged" in bunrui("rebuild", status=1).err
    latest.unlink()
    assert "40 ingested documents" in bunrui("status", "--check").out


def test_ctrl_c_in_the_middle_of_a_query_is_an_interruption(trained):
    def query_on_and_on(db):
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        for _ in range(200):
            db.execute("select sum(hash(range)) from range(20_000_000)").fetchall()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job starts without
    with pytest.raises(KeyboardInterrupt), connect(current_snapshot(trained)) as db:
        query_on_and_on(db)
    signal.signal(signal.SIGINT, handler)


def test_a_newer_lake_is_refused_untouched_by_every_command(bunrui, trained):
    snapshot_path(trained, 3).write_text(json.dumps({"format": 99}))
    (trained / ".bunrui-lock").unlink(missing_ok=True)
    before, table = set(trained.rglob("*")), write_table("new.csv", [row(99, "H01M4/02", 判定="1")])
    with_a_file = ["ingest", "classify", "review", "manual theme", "filter train a", "filter apply a", "filter watch a"]
    without = ["rebuild", "rollback", "evaluate", "experiment tuning", "filter next a", "tidy", "nightly", "serve"]
    for command in [*READERS, *map(str.split, without), *([*words.split(), table] for words in with_a_file)]:
        assert "Upgrade bunrui" in bunrui(*command, status=1).err, command
    assert set(trained.rglob("*")) == before


def test_a_changed_bit_is_neither_inherited_nor_restored(bunrui, trained):
    flip_a_bit(max((trained / "arrays").iterdir(), key=lambda path: path.stat().st_size))
    assert "a file of version 1 is missing or damaged" in bunrui("rebuild").out
    assert "missing or damaged" in bunrui("rollback", status=1).err


@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_a_closed_subfolder_hides_no_other_file(mode):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (closed := folder / "closed").mkdir()
        for path in (closed / "a.csv", folder / "open.csv"):
            path.write_text("text")
        closed.chmod(mode)
        with unprivileged():
            readable = {path.name: bool(file_digest(path)) for path in files_in(folder, [])}
    assert readable == {"closed": False, "open.csv": True}
