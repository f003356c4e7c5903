"""What a night finds in a folder, what is left to do with it, and what raises an alarm."""

import os
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.staging import frame
from bunrui.tasks.nightly.alarms import alarms_since, folder_alarms
from bunrui.tasks.nightly.inbox import Stamp, look_into
from bunrui.tasks.nightly.jobs import Job, pending_jobs
from bunrui.tasks.nightly.outbox import Outbox
from bunrui.tasks.nightly.settings import Inbox, NightlySettings

MONDAY = datetime(2030, 1, 7, 17, tzinfo=UTC)
INBOX = Inbox(folder="../in", expect_every_days=7, ingest=True, schemes=["THEME"])


@pytest.fixture
def run(lake):
    with open_run(lake, "test", create=True) as run:
        yield run


@pytest.fixture
def put(tmp_path):
    def write(name, content):
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        return path

    return write


def look(run, day=0, settle_seconds=0):
    inboxes = [INBOX, Inbox(folder="../in/inner")]
    settings = NightlySettings(outbox="../in/results", inbox=inboxes, settle_seconds=settle_seconds)
    return look_into(run, settings, INBOX, MONDAY + timedelta(day))


def digest(content):
    return sha256(content.encode()).hexdigest()


def test_only_whole_files_of_its_own_are_taken_and_each_content_once(run, put):
    unwanted = ["~$a.xlsx", ".~lock.a.xlsx#", "b.csv.crdownload", "c.csv.part", "results/d.csv", "inner/e.csv"]
    for name in [*unwanted, "week/a.csv", "z.csv", "z.csv.tmp"]:
        put(name, name)
    put("c.csv", "")
    os.utime(put("week/copy.csv", "week/a.csv"), (1, 1))
    assert [file.sha256 for file in look(run).files] == [digest("week/a.csv"), digest("z.csv")]


def test_a_file_that_grows_while_it_is_watched_is_left(run, put, monkeypatch):
    os.utime(put("whole.csv", "whole"), (1, 1))
    growing = put("growing.csv", "half")
    monkeypatch.setattr("time.sleep", lambda _: growing.write_text("half, and more"))
    folder = look(run, settle_seconds=3600)
    assert ([file.sha256 for file in folder.files], folder.unfinished) == ([digest("whole")], [growing])
    assert [file.sha256 for file in look(run, day=1).files] == [digest("whole"), digest("half, and more")]


def test_a_digest_is_trusted_until_the_file_is_replaced_however_alike(run, put):
    path = put("a.csv", "first")
    stamp = Stamp.of(path)
    seen = {"folder": INBOX.folder, "name": "a.csv", "stamp": str(stamp), "seen": datetime(2030, 1, 1)}
    run.write("sightings", frame("sightings", [seen | {"sha256": "not taken again"}]))
    [file] = look(run).files
    assert (file.sha256, file.is_as_found()) == ("not taken again", True)

    os.utime(put("a.csv", "other"), ns=(stamp.modified, stamp.modified))
    assert not file.is_as_found()
    assert [file.sha256 for file in look(run).files] == [digest("other")]


def test_a_folder_is_overdue_until_new_content_comes(run, put):
    def alarms(day):
        return [alarm.headline for alarm in folder_alarms(look(run, day), MONDAY + timedelta(day))]

    put(".empty", "")
    assert (alarms(0), alarms(6), alarms(6.99)) == ([], [], ["../in is overdue: nothing new for 7 days."])
    put("a.csv", "one")
    assert alarms(8) == []
    put("a again.csv", "one")
    assert alarms(17) == ["../in is overdue: nothing new for 9 days."]


@pytest.mark.parametrize(
    ("earlier", "left"),
    [
        ({}, ["classify"]),
        ({"job": "classify", "subject": "theme"}, ["ingest"]),
        ({"job": "classify", "subject": "theme", "folder": "other"}, ["classify", "ingest"]),
        ({"job": "classify", "subject": "fi"}, ["classify", "ingest"]),
        ({"folder": "other"}, ["classify"]),
        ({"sha256": "other"}, ["classify", "ingest"]),
        ({"reading": "other"}, ["classify", "ingest"]),
        ({"job": "classify", "subject": "theme", "reading": "other"}, ["ingest"]),
        ({"outcome": "faulty", "records": 0}, ["classify"]),
        ({"outcome": "faulty", "records": 0, "reading": "other"}, ["classify", "ingest"]),
        ({"outcome": "faulty", "reading": "other", "is_forgotten": True}, []),
        ({"folder": "other", "reading": "other", "is_forgotten": True}, []),
    ],
)
def test_what_is_left_after_an_earlier_job(run, put, earlier, left):
    put("a.csv", "a")
    done = Job("ingest", INBOX, "", []).key | {"sha256": digest("a"), "outcome": "done", "records": 1}
    run.write("inbox_jobs", frame("inbox_jobs", [done | earlier]))
    if earlier.get("is_forgotten"):
        run.write("forgotten", frame("forgotten", [done | {"kind": "file"}]))
    assert [job.kind for job in pending_jobs(run, [look(run)], [])] == left


@pytest.mark.parametrize(
    ("rejects", "alarms"),
    [
        ([0, 4], []),
        ([0, 10], ["in: rejects have jumped to 10% (10), from the usual 0%."]),
        ([10, 10, 20], []),
        ([10, 10, 30], ["in: rejects have jumped to 30% (30), from the usual 10%."]),
        ([0] * 20 + [30] * 6, []),
        ([0, 100], ["in: 1 file could not be used, or had no label column."]),
    ],
)
def test_rejects_out_of_a_hundred_rows_night_by_night(run, rejects, alarms):
    nights = [{"run_id": str(number), "snapshot": number, "rejects": count} for number, count in enumerate(rejects)]
    jobs = [
        night
        | {"folder": "in", "job": job, "sha256": night["run_id"], "records": 100 - night["rejects"]}
        | {"outcome": "faulty" if night["rejects"] == 100 else "done"}
        for night in nights
        for job in ("classify", "ingest")
    ]
    run.write("runs", frame("runs", nights))
    run.write("inbox_jobs", frame("inbox_jobs", jobs))
    with run.connect() as db:
        assert [alarm.headline for alarm in alarms_since(db, len(rejects) - 2)] == alarms
        assert list(alarms_since(db, len(rejects) - 1)) == []


def test_a_result_never_takes_the_place_of_another_lakes(put, tmp_path):
    theirs = put("2030-01-08/theme-in.csv", "another lake's result")
    outbox = Outbox.of(tmp_path, NightlySettings(outbox="in", format="csv"), MONDAY)
    assert outbox.place_for(Job("classify", INBOX, "theme", [])) == theirs.with_name("theme-in-2.csv")
