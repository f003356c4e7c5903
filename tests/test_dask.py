"""Flows on a real Dask scheduler and workers, each a process of its own on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from bunrui.flows.runtime import flow, in_parallel, step
from bunrui.flows.stages import analyse, read_files
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.ingest.purposes import ingest_purpose
from bunrui.tasks.lake.run import open_run
from samples import INVENTED, ask, write_table

distributed = pytest.importorskip("distributed")
pytest.importorskip("prefect_dask")

# The workers cannot import this file.
pytest.importorskip("cloudpickle").register_pickle_by_value(sys.modules[__name__])

PATIENCE = 60


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = {}
        known = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", known)
        until(lambda: known.exists() and known.read_text().endswith("}"))
        self.address = json.loads(known.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
        environment = {name: value for name, value in os.environ.items() if name != "DO_NOT_TRACK"}
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        self.processes[process.pid] = process

    def add_workers(self, count, *options):
        expected = len(self.client.nthreads()) + count
        for _ in range(count):
            self.start("worker", self.address, "--nthreads", "1", "--no-nanny", *options)
        self.client.wait_for_workers(expected, PATIENCE)

    def retire_workers(self):
        self.client.retire_workers(list(self.client.nthreads()))
        until(lambda: not self.client.nthreads())

    def tasks_run(self):
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)

    def stop(self):
        self.client.close()
        for process in self.processes.values():
            process.kill()
            process.wait()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def _scheduler(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    started.stop()


@pytest.fixture
def cluster(_scheduler, monkeypatch):
    monkeypatch.setenv("BUNRUI_DASK", _scheduler.address)
    return _scheduler


@pytest.fixture
def workers(cluster):
    cluster.add_workers(2 - len(cluster.client.nthreads()))
    return cluster


@pytest.fixture
def no_workers(cluster):
    cluster.retire_workers()
    return cluster


@pytest.fixture
def impatient():
    with pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "1s"}):
        yield


@flow
def each(function, items):
    return in_parallel("Testing", function, items)


def stall_once(claim):
    """On a worker. The first task to write terms stops there, and leaves the number of its process."""

    def audit(event, arguments):
        if event == "open" and re.search(r"terms.[^/\\]*\.parquet$", str(arguments[0])):
            with suppress(FileExistsError):
                claim.mkdir()
                (claim / str(os.getpid())).touch()
                time.sleep(PATIENCE)

    sys.addaudithook(audit)


def test_a_cluster_without_workers_says_so_and_gives_up(no_workers, impatient, capsys):
    with pytest.raises(BunruiError, match="No worker came"):
        each(abs, [1])
    assert "has no workers. Waiting" in capsys.readouterr().err


def test_a_worker_without_bunrui_is_named(no_workers):
    no_workers.add_workers(1, "--preload", "import sys; sys.modules['bunrui'] = None")
    with pytest.raises(BunruiError, match=r"worker at .* cannot run this version of bunrui"):
        each(abs, [1])
    no_workers.retire_workers()


def test_two_workers_learn_what_threads_do_even_if_one_is_killed(workers, bunrui, monkeypatch):
    def learn(lake):
        bunrui("ingest", "training.csv", "--lake", lake)
        bunrui("rebuild", "--lake", lake)
        knowledge = ask(Path(lake), "select category, keyword, weight from knowledge")
        return ask(Path(lake), "from terms order by all"), {(code, word): weight for code, word, weight in knowledge}

    write_table("training.csv", INVENTED[:300])
    before = workers.tasks_run()
    on_two_workers = learn("two")
    assert [count > before[address] for address, count in workers.tasks_run().items()] == [True, True]

    def kill_the_stalled():
        until(lambda: any(claim.glob("*")))
        workers.processes[int(next(claim.glob("*")).name)].kill()

    claim = workers.folder / "stalled"
    workers.client.run(stall_once, claim)
    with ThreadPoolExecutor() as thread:
        killed = thread.submit(kill_the_stalled)
        after_a_loss = learn("one")
        killed.result()
    assert len(workers.client.nthreads()) == 1

    monkeypatch.delenv("BUNRUI_DASK")
    terms, knowledge = learn("threads")
    assert knowledge
    assert on_two_workers == (terms, pytest.approx(knowledge, abs=1e-4))
    assert after_a_loss == (terms, pytest.approx(knowledge, abs=1e-4))
    assert INVENTED[0]["発明の名称"] not in (workers.folder / "log").read_text("utf-8")


def test_steps_stay_here_and_workers_send_no_telemetry(workers):
    @flow
    def where():
        return step("Here", os.getpid), in_parallel(
            "There", lambda name: (os.getpid(), os.getenv(name)), ["DO_NOT_TRACK"]
        )

    here, [(there, do_not_track)] = where()
    assert (here, there in workers.processes, do_not_track) == (os.getpid(), True, "1")
    assert workers.client.run_on_scheduler(lambda: os.getenv("DO_NOT_TRACK")) == "1"


def test_an_error_in_a_task_arrives_as_it_was_raised(workers):
    def refuse(name):
        raise BunruiError(f"{name} is damaged.")

    with pytest.raises(BunruiError, match=r"^user\.dic is damaged\.$"):
        each(refuse, ["user.dic"])


def test_a_worker_that_cannot_see_a_file_is_named(workers):
    only_here = write_table(Path("relative.csv"), INVENTED[:1])  # the workers run in another folder
    with pytest.raises(BunruiError, match=r"worker at tcp://127.0.0.1:\d+ cannot see relative.csv"):
        each(str, [only_here])


def test_a_worker_with_another_dictionary_is_refused(workers):
    def claim_dictionary(version):
        from bunrui.flows.worker import installation

        actual, installation()["sudachidict-core"] = installation()["sudachidict-core"], version
        return actual

    [actual, *_] = workers.client.run(claim_dictionary, "20200101").values()
    try:
        with pytest.raises(BunruiError, match=f"has sudachidict-core 20200101, and this flow has {actual}"):
            each(abs, [1])
    finally:
        workers.client.run(claim_dictionary, actual)


def test_losing_the_last_worker_ends_the_flow(workers, impatient):
    with pytest.raises(BunruiError, match="No worker came"):
        each(os._exit, [1])


@pytest.mark.parametrize("is_listening", [False, True])
def test_a_port_where_no_scheduler_answers(impatient, monkeypatch, is_listening):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if is_listening:
            silent.listen()
        monkeypatch.setenv("BUNRUI_DASK", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(BunruiError, match="No Dask scheduler answers"):
            each(abs, [1])


@flow
def interrupted_ingest(lake):
    with suppress(KeyboardInterrupt), open_run(lake, "ingest", create=True) as run:
        read_files(run, [Path("new.csv")], ingest_purpose(run, {}, {}))
        analyse(run)
        raise KeyboardInterrupt
    return run.id


def test_partitions_that_workers_finished_are_not_redone(workers, bunrui, lake):
    write_table("new.csv", INVENTED[:20])
    first_run = interrupted_ingest(lake)
    assert "20 new" in bunrui("ingest", "new.csv").out
    for table in ("records", "terms"):
        assert {path.name.startswith(first_run) for path in (lake / table).iterdir()} == {True}
