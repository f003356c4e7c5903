"""A few of the kills of benchmarks/kills.py, each of a real process at a moment that matters."""

import signal

from kills import FAULTS, Moment, jobs


def test_a_killed_command_leaves_a_whole_lake_and_the_next_run_takes_up_its_work(tmp_path):
    found = {}
    for job in jobs(tmp_path, documents_per_file=15):
        moments = {
            "ingest": Moment(change=job.undisturbed.changes - 1),  # with all but the snapshot moved into the lake
            "rebuild": Moment(change=2),
            "classify": Moment(change=5, blow=signal.SIGINT),
            "tidy": Moment(change=3),
        }
        found[job.name] = counts = job.trial(moments[job.name])
        assert counts["Kills"] == 1
        assert [fault for fault in FAULTS if counts[fault]] == [], job.name
    assert [name for name, counts in found.items() if counts["Finished partitions"]] == [
        "ingest",
        "rebuild",
        "classify",
    ]
