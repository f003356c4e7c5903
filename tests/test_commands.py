"""The command line as a whole, and the commands that only read."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml
from bunrui.flows.arguments import parse_arguments
from bunrui.flows.deployments import every_flow
from bunrui.flows.server import embedded_server
from bunrui.tasks.nightly.settings import Schedule
from samples import ask, row, write_table

ROOT = Path(__file__).parents[1]
VIEWS = {
    "documents": "doc_id, source_id, application_id, published, title, abstract, technical_field, "
    "claims, applicants, fi, ipc, themes, fterms",
    "labels": "doc_id, scheme, category, origin",
    "categories": "scheme, category, parent, title",
    "keywords": "doc_id, keyword, weight",
    "knowledge": "scheme, category, keyword, weight",
    "predictions": "run_id, version, scheme, doc_id, rank, category, score, is_latest",
} | dict.fromkeys(["accuracy", "judgements", "filter_results", "imports", "rejects", "runs"], "*")


def process(*arguments, **environment):
    """Runs a command as its own process, and lists the packages that it loaded."""
    script = "import sys, atexit; from bunrui.flows.cli import main; "
    script += "atexit.register(lambda: open('loaded', 'w').write(' '.join(sys.modules))); sys.exit(main())"
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8", check=False)
    return done, set(Path("loaded").read_text().split())


def test_the_demo_runs_in_its_own_lake_with_a_clean_terminal(tmp_path):
    done, _ = process("demo", BUNRUI_LAKE="elsewhere")
    lake = tmp_path / "demo_lake"
    assert (done.returncode, done.stderr) == (0, f"Creating a lake at {lake}\n")
    assert "invented" in done.stdout
    assert f"open {next(lake.rglob('review.html'))}" in done.stdout
    query = "select ranker, value from accuracy where sample = 'batch' and level = 'detailed' and metric = 'map'"
    figures = dict(ask(lake, query))
    assert 2 * figures["baseline"] < figures["best"] < 0.95


def test_the_demo_keeps_out_of_a_real_lake(bunrui, trained):
    assert "lake in use" in bunrui("demo", "--lake", trained, status=1).err


def test_a_failed_flow_prints_one_line_and_needs_no_proxy(trained):
    done, _ = process("rebuild", "--scheme", "theme", ALL_PROXY="socks5://proxy.invalid")
    assert "nothing to learn" in done.stderr
    assert (done.returncode, done.stderr.count("\n"), done.stdout) == (1, 1, "")


@pytest.mark.parametrize(
    "arguments", [["--help"], ["status"], ["query", "from runs"], ["views"], ["suggest", "電極"], ["explain", "H01M"]]
)
def test_reading_never_imports_prefect(trained, arguments):
    done, loaded = process(*arguments)
    assert done.returncode == 0
    assert "prefect" not in loaded
    assert ("sudachipy" in loaded) == (arguments[0] == "suggest")


def test_the_logic_never_imports_prefect():
    assert [path for path in (ROOT / "tasks").rglob("*.py") if "prefect" in path.read_text("utf-8")] == []


def test_a_configured_server_gets_the_flow_and_the_embedded_one_wants_its_secret():
    server = embedded_server()
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.post("/flow_runs/count").status_code == 401
        client.auth = tuple(server.credentials.split(":"))
        before = client.post("/flow_runs/count").json()
        table = write_table("new.csv", [row(1, "H01M4/02")])
        settings = {"PREFECT_API_URL": server.url, "PREFECT_API_AUTH_STRING": server.credentials, "no_proxy": "*"}
        settings["PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED"] = "false"  # the embedded server has no such route
        done, _ = process("ingest", table, **settings)
        assert (done.returncode, client.post("/flow_runs/count").json()) == (0, before + 1)


@pytest.mark.parametrize("command", ["ingest", "review", "filter train 電池", "filter next 電池", "filter apply 電池"])
@pytest.mark.parametrize("rest", ["--lake L a b", "a --lake L b", "a b --lake L"])
def test_options_may_stand_anywhere_among_the_paths(command, rest):
    options = parse_arguments(f"{command} {rest}".split())
    assert (options.paths, options.lake) == ([Path("a"), Path("b")], Path("L"))


@pytest.mark.parametrize("arguments", ["status more", "ingest a --lable b"])
def test_what_no_command_takes_is_refused(arguments, capsys):
    with pytest.raises(SystemExit):
        parse_arguments(arguments.split())
    assert "unrecognized arguments" in capsys.readouterr().err


def test_every_flow_is_a_deployment():
    deployments = yaml.safe_load((ROOT / "prefect.yaml").read_text("utf-8"))["deployments"]
    assert {deployment["name"]: deployment["entrypoint"] for deployment in deployments} == {
        flow.name.removeprefix("bunrui-"): f"{flow.__module__}.{flow.__name__}" for flow in every_flow()
    }
    usual = {"cron": Schedule().cron, "timezone": Schedule().timezone}
    assert {d["name"]: d["schedules"] for d in deployments if "schedules" in d} == {"nightly": [usual]}


def test_every_view_has_its_columns(bunrui, trained):
    for view, columns in VIEWS.items():
        header = bunrui("query", f"select {columns} from {view}", "--format", "csv").out.partition("\n")[0]
        assert columns in ("*", header.replace(",", ", "))


def test_query_formats(bunrui, trained):
    sql = (
        "select title, published, fi, -1 as n, '=1' as formula, null as nothing from documents order by doc_id limit 1"
    )
    assert json.loads(bunrui("query", sql, "--format", "json").out) == [
        {
            "title": "電池の電極",
            "published": "2020-01-02",
            "fi": ["H01M4/02"],
            "n": -1,
            "formula": "=1",
            "nothing": None,
        }
    ]
    assert bunrui("query", sql, "--format", "csv").out.splitlines()[1] == "電池の電極,2020-01-02,[H01M4/02],-1,'=1,"
    assert bunrui("--lake", trained, "query", sql).out.splitlines() == [
        "title       published   fi           n  formula  nothing",
        "----------  ----------  ----------  --  -------  -------",
        "電池の電極  2020-01-02  [H01M4/02]  -1  =1",
    ]
    assert json.loads(bunrui("query", "from rejects", "--format", "json").out) == []
    assert json.loads(bunrui("query", "select 0 / 0 as x", "--format", "json").out) == [{"x": None}]
    assert "nowhere" in bunrui("query", "from nowhere", status=1).err


def test_status(bunrui, trained):
    status = bunrui("status").out
    assert "40 ingested documents" in status
    assert status.splitlines()[-1].split()[:3] == ["fi-subgroup", "1", "best"]
