"""`bunrui serve`, and a worker, on one real Prefect server. The last two tests stop it and start it again."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sysconfig
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil
import pytest
from bunrui.flows.address import ServerFolder
from bunrui.flows.deployments import every_flow
from bunrui.flows.filter_train import filter_train
from bunrui.flows.serve import _listener
from bunrui.tasks.lake.lock import hold
from bunrui.tasks.lake.snapshot import current_snapshot
from samples import TRAINING, ask, read_results, row, write_table

SCRIPTS = Path(sysconfig.get_path("scripts"))
CLIENT = httpx.Client(trust_env=False, timeout=60, headers={"Connection": "close"})
MARKER = "zqxmarker"  # in ASCII, which no encoding or escaping hides
SETTINGS = (
    'settle_seconds = 0\n[schedule]\nat = "{:%H:%M}"\ntimezone = "UTC"\n[[inbox]]\nfolder = "inbox"\ningest = true\n'
)


def eventually(find):
    deadline = time.monotonic() + 150
    while time.monotonic() < deadline:
        if found := find():
            return found
        time.sleep(0.3)
    pytest.fail("It never happened.")


def hours_ahead(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).replace(second=0, microsecond=0)


def marked(serial, **changes):
    return row(serial, "H01M4/02", 発明の名称=f"{MARKER}の電極", 要約=f"正極に{MARKER}を塗布する。") | changes


class Server:
    def __init__(self, lake):
        self.lake, self.folder, self.output = lake, ServerFolder(lake), lake.with_name("output.txt")

    def start(self):
        with self.output.open("a") as output:
            command = [SCRIPTS / "bunrui", "serve", "--lake", self.lake, "--port", "0"]
            self.process = psutil.Popen(command, stdout=output, stderr=output)
        self.address = eventually(lambda: self.folder.address() or self.process.poll() is not None)
        assert self.process.poll() is None, self.output.read_text()

    def api(self, method, path, **body):
        def unless_busy():
            answer = CLIENT.request(method, self.address.url + path, json=body, auth=auth)
            return answer.status_code != httpx.codes.SERVICE_UNAVAILABLE and answer

        auth = tuple(self.address.credentials.split(":"))
        return eventually(unless_busy)

    def deployment(self, name):
        return self.api("GET", f"/deployments/name/bunrui-{name}/{name}").json()

    def order(self, name, /, **parameters):
        return self.api("POST", f"/deployments/{self.deployment(name)['id']}/create_flow_run", parameters=parameters)

    def runs(self, name, *states):
        chosen = {"flows": {"name": {"any_": [f"bunrui-{name}"]}}, "sort": "EXPECTED_START_TIME_ASC"}
        return [run for run in self.api("POST", "/flow_runs/filter", **chosen).json() if run["state_type"] in states]

    def ended(self, run):
        """Its last state, once its process has gone too, and so has sent all its logs."""
        eventually(lambda: self.api("GET", f"/flow_runs/{run['id']}").json()["end_time"])
        eventually(lambda: not self.process.children())
        return self.api("GET", f"/flow_runs/{run['id']}").json()["state"]

    def planned_nights(self):
        return [datetime.fromisoformat(run["expected_start_time"]) for run in self.runs("nightly", "SCHEDULED")]

    def figures(self, name):
        return self.api("GET", f"/artifacts/bunrui-{name}/latest").json()["data"]

    def files_with(self, text):
        """Among all that Prefect has stored or printed, here and in this process's own home."""
        paths = [self.output, *self.folder.path.iterdir(), *Path(os.environ["PREFECT_HOME"]).glob("storage/*")]
        return [path.name for path in paths if path.is_file() and text.lower().encode() in path.read_bytes().lower()]


@pytest.fixture(scope="module")
def server(_trained_once, tmp_path_factory):
    server = Server(Path(shutil.copytree(_trained_once, tmp_path_factory.mktemp("served") / "特許 lake")))
    (server.lake / "inbox").mkdir()
    (server.lake / "nightly.toml").write_text(SETTINGS.format(hours_ahead(6)))
    try:
        server.start()
        yield server
    finally:
        if server.process.poll() is None:
            server.process.terminate()
            server.process.wait()


def test_it_listens_on_loopback_behind_a_secret_that_only_the_user_can_read(server):
    assert {connection.laddr.ip for connection in server.process.net_connections()} == {"127.0.0.1"}
    assert CLIENT.post(f"{server.address.url}/flow_runs/count").status_code == 401
    assert [path.stat().st_mode & 0o777 for path in (server.folder.path, server.folder.secret)] == [0o700, 0o600]
    assert server.files_with(server.address.credentials) == ["secret"]
    assert not server.folder.path.is_relative_to(server.lake)
    assert ServerFolder(Path(shutil.copytree(server.lake, "copy")).resolve()).address() is None


def test_the_ui_may_fetch_from_no_other_host(server):
    page = CLIENT.get(server.address.url.removesuffix("api"))
    assert "<title>Prefect Server</title>" in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    settings = server.api("GET", "/admin/settings").json()["server"]
    assert (settings["analytics_enabled"], settings["ui"]["show_promotional_content"]) == (False, False)


def test_a_second_server_says_where_the_first_is(server, bunrui):
    said = bunrui("serve", "--lake", server.lake, status=1).err
    assert f"already being served at {server.address.url.removesuffix('/api')}" in said


def test_a_taken_port_is_refused_if_it_was_asked_for_and_otherwise_passed_over(trained, bunrui, monkeypatch):
    with _listener(0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} cannot be used" in bunrui("serve", "--port", port, status=1).err
        monkeypatch.setattr("bunrui.flows.serve.USUAL_PORT", port)
        with _listener(None) as other:
            assert other.getsockname()[1] != port
    assert "not a port" in bunrui("serve", "--port", 70000, status=1).err


def test_the_deployments_have_the_lake_and_typed_parameters(server):
    deployments = server.api("POST", "/deployments/filter").json()
    assert len(deployments) == len(every_flow()) - 1  # the demo has a lake of its own
    assert all(deployment["parameters"] == {"lake": str(server.lake)} for deployment in deployments)
    assert server.order("classify", paths=["/batch.csv"], top="three").status_code == 409
    assert server.order("filter-train", name="topic", describe=f"{MARKER}の電極").status_code == 409


def test_the_schedule_follows_the_settings_and_a_scheduled_night_publishes(server):
    night = hours_ahead(7)
    (server.lake / "nightly.toml").write_text(SETTINGS.format(night))
    eventually(lambda: server.planned_nights() == [night])
    write_table(server.lake / "inbox" / f"{MARKER}.csv", [marked(101), marked(102, 公知日=MARKER, FI=MARKER)])

    # The settings count in minutes, which is too long to wait.
    nightly = server.deployment("nightly")
    path = f"/deployments/{nightly['id']}"
    server.api("PATCH", path, schedules=[{"schedule": {"interval": 2}}]).raise_for_status()
    [run] = eventually(lambda: server.runs("nightly", "PENDING", "RUNNING"))
    server.api("PATCH", path, schedules=[{"schedule": nightly["schedules"][0]["schedule"]}]).raise_for_status()
    for extra in server.runs("nightly", "SCHEDULED"):
        server.api("DELETE", f"/flow_runs/{extra['id']}")

    assert (run["auto_scheduled"], server.ended(run)["type"]) == (True, "COMPLETED")
    assert current_snapshot(server.lake).live["fi-subgroup"].version == 2
    assert "| version | 2 |" in server.figures("nightly")
    assert server.files_with(MARKER) == []


def test_classifying_on_demand(server, tmp_path):
    batch, out = write_table(tmp_path / "batch.csv", [marked(103)]), tmp_path / "result.csv"
    run = server.order("classify", paths=[str(batch)], top=1, out=str(out)).json()
    assert server.ended(run)["type"] == "COMPLETED"
    assert [(found["category"], found["title"]) for found in read_results(out)] == [("H01M4/02", f"{MARKER}の電極")]
    assert "| documents | 1 |" in server.figures("classify")
    assert server.files_with(MARKER) == []


def test_commands_and_python_use_the_server_and_tell_it_no_text(server, bunrui):
    judged = [cells | {"判定": int("H01M" in cells["FI"])} for cells in TRAINING]
    table = write_table(f"{MARKER}.csv", [*judged, marked(104, 判定=1)])
    filter_train("topic", [table], describe=f"{MARKER}の電極", lake=server.lake)
    bad = write_table("bad.csv", [*judged, marked(105, 判定=MARKER)])
    assert MARKER in bunrui("filter", "train", "topic", bad, "--lake", server.lake, status=1).err

    done, failed = server.runs("filter-train", "COMPLETED", "FAILED")
    assert (done["parameters"]["name"], done["parameters"]["describe"]) == ("topic", "(withheld)")
    assert "| f1 |" in server.figures("filter-train")
    assert failed["state"]["message"].startswith("BunruiError.")
    tasks = {"flow_runs": {"id": {"any_": [failed["id"]]}}, "task_runs": {"state": {"type": {"any_": ["FAILED"]}}}}
    eventually(lambda: server.api("POST", "/task_runs/count", **tasks).json())
    assert server.files_with("withheld") != []
    assert server.files_with(MARKER) == []


def test_a_worker_runs_the_deployments_of_prefect_yaml(server, tmp_path):
    settings = {"PREFECT_API_URL": server.address.url, "PREFECT_API_AUTH_STRING": server.address.credentials}
    settings |= {"PREFECT_LOGGING_LOG_PRINTS": "true", "PREFECT_FLOWS_DEFAULT_RETRIES": "2"}  # neither may apply
    environment = os.environ | settings | {"BUNRUI_LAKE": str(server.lake), "no_proxy": "127.0.0.1"}

    def prefect(*arguments):
        with server.output.open("a") as output:
            command = [SCRIPTS / "prefect", "--no-prompt", *arguments]
            done = subprocess.run(command, env=environment, stdout=output, stderr=output, check=False)
        assert done.returncode == 0, server.output.read_text()

    for name in ("ingest", "filter-train"):  # made anew, they are unknown to the server's own runner
        server.api("DELETE", f"/deployments/{server.deployment(name)['id']}")
    shutil.copy(Path(__file__).parents[1] / "prefect.yaml", tmp_path)
    prefect("work-pool", "create", "bunrui", "--type", "process")
    prefect("deploy", "--all")
    assert server.deployment("nightly")["schedules"][0]["schedule"]["timezone"] == "Asia/Tokyo"
    table = str(write_table(tmp_path / "new.csv", [marked(106, 判定=MARKER), marked(107, 判定=1)]))
    runs = [server.order("ingest", paths=[table]), server.order("filter-train", name="topic", paths=[table])]
    prefect("worker", "start", "--pool", "bunrui", "--run-once")

    ingested, failed = (server.ended(run.json()) for run in runs)
    assert (ingested["type"], failed["type"]) == ("COMPLETED", "FAILED")
    assert {run["run_count"] for run in server.runs("filter-train", "FAILED")} == {1}
    assert ask(server.lake, "select title from documents where doc_id = 'JP2020000106A'") == [(f"{MARKER}の電極",)]
    log = Path(failed["message"].partition(" See ")[2])
    assert log.is_relative_to(server.lake)
    assert MARKER in log.read_text("utf-8")
    assert server.files_with(MARKER) == []


def test_sigterm_stops_it_cleanly(server):
    eventually(server.planned_nights)
    server.api("POST", "/flow_runs/", flow_id=server.deployment("rebuild")["flow_id"], state={"type": "RUNNING"})
    said = server.output.read_text()
    server.process.terminate()
    assert (server.process.wait(), server.output.read_text()) == (0, said)
    assert not server.folder.secret.exists()
    assert server.files_with(MARKER) == []


def test_one_night_makes_up_for_a_week_off_and_a_kill_leaves_nothing_in_the_way(server, bunrui):
    if server.process.poll() is None:
        test_sigterm_stops_it_cleanly(server)
    with closing(sqlite3.connect(server.folder.path / "prefect.db")) as db, db:
        db.execute("update flow_run set next_scheduled_start_time = datetime(next_scheduled_start_time, '-7 days')")
    with hold(server.lake, "test"):  # which keeps the night running
        server.start()
        eventually(lambda: server.runs("nightly", "RUNNING"))
        assert all(night > datetime.now(UTC) for night in server.planned_nights())
        assert len(server.runs("rebuild", "CRASHED")) == 1
        [night] = server.process.children()
        server.process.kill()
        server.process.wait()
        eventually(lambda: not night.is_running() or night.status() == psutil.STATUS_ZOMBIE)

    with socket.create_server(("127.0.0.1", httpx.URL(server.address.url).port)) as newcomer:
        bunrui("ingest", write_table("later.csv", [row(108, "B60T8/17")]), "--lake", server.lake)
        newcomer.setblocking(False)
        with pytest.raises(BlockingIOError):
            newcomer.accept()
    assert not server.folder.secret.exists()
