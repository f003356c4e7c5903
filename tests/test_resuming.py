"""What a run takes up from one that was interrupted, and what it must not."""

import os
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from bunrui.tasks.ingest.imports import plan_imports, read_partition, record_imports
from bunrui.tasks.ingest.purposes import classify_purpose, filter_purpose, ingest_purpose
from bunrui.tasks.keywords import excerpts
from bunrui.tasks.keywords.configuration import Configuration
from bunrui.tasks.keywords.pending import pending_partitions, resumed
from bunrui.tasks.keywords.store import analyse_partition
from bunrui.tasks.lake.checkpoints import Checkpoints
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.staging import STAGING
from bunrui.tasks.manuals.readers import manual_purpose
from samples import INVENTED, INVENTED_MANUAL, ask, write_table

ROWS = [cells | {"分類": "甲"} for cells in INVENTED[:12]]
PURPOSES = [
    lambda run: ingest_purpose(run, {}, {}),
    lambda run: ingest_purpose(run, {"own": "分類"}, {}),
    lambda run: ingest_purpose(run, {}, {"title": ("分類",)}),
    lambda run: classify_purpose(run, "theme"),
    lambda run: filter_purpose({}),
    lambda run: filter_purpose({}, ["分類"]),
]


@contextmanager
def interrupted(lake):
    with suppress(KeyboardInterrupt), open_run(lake, "test", create=True) as run:
        yield run
        raise KeyboardInterrupt


def read(run, purpose_of=PURPOSES[0], names=("a.csv",)):
    purpose = purpose_of(run)
    planned = plan_imports(run, dict.fromkeys(map(Path, names)), purpose)
    partition = read_partition(planned, purpose, run.staging)
    record_imports(run, planned, [partition], purpose)
    return partition


def is_own_work(run, staged):
    return all(path.name.startswith(run.id) for path in staged)


def test_reading_is_taken_up_for_the_same_purpose_alone(lake):
    write_table("a.csv", [*ROWS, {"発明の名称": "", "文献番号": "", "分類": "乙"}])
    first = []
    for purpose in PURPOSES:
        with interrupted(lake) as run:
            first.append(read(run, purpose))
            assert is_own_work(run, first[-1].staged)
    assert any(partition.imports[0].rejects for partition in first)
    for purpose, partition in zip(PURPOSES, first, strict=True):
        with interrupted(lake) as run:
            assert read(run, purpose) == partition


def test_a_manual_is_taken_up(lake):
    write_table("a.csv", INVENTED_MANUAL)
    found = []
    for _ in range(2):
        with interrupted(lake) as run:
            found.append(read(run, lambda run: manual_purpose(run, "theme", None, [])))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "change",
    [lambda _: write_table("a.csv", ROWS[:5]), lambda staged: staged[0].write_bytes(b"PAR1")],
    ids=["the input", "the result"],
)
def test_reading_is_done_again_after_a_change(lake, change):
    write_table("a.csv", ROWS)
    with interrupted(lake) as run:
        staged = read(run).staged
    change(staged)
    with interrupted(lake) as run:
        assert is_own_work(run, read(run).staged)


def test_a_file_that_could_not_be_opened_is_tried_again(lake):
    write_table("a.csv", ROWS)
    write_table("b.csv", INVENTED[20:25])
    with interrupted(lake) as run:
        planned = plan_imports(run, dict.fromkeys([Path("a.csv"), Path("b.csv")]), purpose := PURPOSES[0](run))
        away = Path("b.csv").rename("away")
        read_partition(planned, purpose, run.staging)
    away.rename("b.csv")
    with interrupted(lake) as run:
        assert [done.records for done in read(run, names=["a.csv", "b.csv"]).imports] == [12, 5]


def test_analysis_is_taken_up_however_the_texts_are_shared_out(lake, monkeypatch):
    configuration = Configuration.of(lake)
    write_table("a.csv", ROWS)
    with interrupted(lake) as run, monkeypatch.context() as patch:
        read(run)
        patch.setattr(excerpts, "PARTITION_BYTES", 1)
        checkpoints = Checkpoints(run.staging, "analyser")
        shares = resumed(pending_partitions(run, []), checkpoints)
        finished = {path for share in shares[::3] for path in analyse_partition(share, configuration, checkpoints)}

    with open_run(lake, "test", create=True) as run:
        read(run)
        partitions = pending_partitions(run, [])
        assert not any(share.finished for share in resumed(partitions, Checkpoints(run.staging, "another analyser")))
        shares = resumed(partitions, checkpoints := Checkpoints(run.staging, "analyser"))
        assert {path for share in shares for path in share.finished} == finished
        assert sum(len(part.text_ids) for share in shares for part in share.excerpts) == 8
        for share in shares:
            run.add(analyse_partition(share, configuration, checkpoints))
        run.commit()
    assert ask(lake, "select count(*), count(distinct text_id) from stored_texts") == [(12, 12)]
    assert ask(lake, "select count(distinct doc_id) from keywords") == [(12,)]
    assert not (lake / STAGING).exists()


def test_a_refused_run_keeps_nothing_and_unclaimed_work_goes_after_a_week(lake):
    write_table("a.csv", ROWS)
    with suppress(ValueError), open_run(lake, "test", create=True) as run:
        read(run)
        raise ValueError
    assert not (lake / STAGING).exists()

    with interrupted(lake) as run:
        read(run)
    [checkpoint] = lake.glob(f"{STAGING}/*/*")
    os.utime(checkpoint, (0, checkpoint.stat().st_mtime - 8 * 24 * 3600))
    with open_run(lake, "test", create=True):
        assert not checkpoint.exists()
