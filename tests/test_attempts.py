"""What Prefect is told of a flow, and when a flow is tried again."""

import errno
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import duckdb
import polars as pl
import pytest
from bunrui.flows import attempt, connection
from bunrui.flows.deployments import every_flow
from bunrui.flows.ingest import ingest
from bunrui.flows.privacy import shown
from bunrui.flows.runtime import flow, step
from bunrui.flows.unattended import attempt_unattended
from bunrui.tasks.errors import BunruiError, ShareableError
from bunrui.tasks.ingest.sources import _opening
from bunrui.tasks.passing_faults import may_pass
from bunrui.tasks.report.figures import figures_report
from bunrui.tasks.report.layout import Report, Table
from prefect.client.schemas.objects import FlowRun
from prefect.settings import temporary_settings
from samples import ask, row, write_table

STALE = OSError(errno.ESTALE, os.strerror(errno.ESTALE))


class Panic(BaseException):
    """As native code raises."""


@pytest.fixture
def failing(monkeypatch):
    """A flow whose task raises the next of `errors`, each time that the flow is tried."""
    monkeypatch.setattr(attempt, "SECONDS_BEFORE_RETRIES", (0, 0))

    def make(errors, before=lambda: None):
        def fail():
            if errors:
                raise errors.pop(0)

        @flow
        def fallible():
            before()
            step("Testing", fail)
            return "done"

        return fallible

    return make


def raised_from(cause):
    error = BunruiError("The lake cannot be written.")
    error.__cause__ = cause
    return error


def sharing_violation():
    error = PermissionError(errno.EACCES, "The file is being used by another process")
    error.winerror = 32
    return error


@pytest.mark.parametrize(
    ("error", "passes"),
    [
        (STALE, True),
        (raised_from(STALE), True),
        (sharing_violation(), True),
        (OSError(f"{os.strerror(errno.EHOSTDOWN)} (os error {errno.EHOSTDOWN})"), True),
        (duckdb.IOException(f"Could not read from file: {os.strerror(errno.ESTALE)}"), True),
        (OSError(errno.ENOSPC, "No space left on device"), False),
        (PermissionError(errno.EACCES, "Permission denied"), False),
        (FileNotFoundError(errno.ENOENT, "No such file", os.strerror(errno.EBUSY)), False),
        (BunruiError(f"A cell says {os.strerror(errno.EBUSY)}"), False),
    ],
)
def test_which_faults_may_pass(error, passes):
    assert may_pass(error) == passes


def test_a_passing_fault_does_not_reject_a_file():
    with pytest.raises(OSError, match=STALE.strerror), _opening():
        raise STALE


def test_a_flow_is_tried_again_without_doing_anything_twice(failing, lake, capsys):
    table = write_table("new.csv", [row(1, "H01M4/02")])
    assert failing([STALE], before=lambda: ingest([table]))() == "done"
    assert "tried again" in capsys.readouterr().err
    assert ask(lake, "select count(*) from imports") == [(1,)]


def test_bad_input_is_not_tried_again_and_nor_is_a_fault_that_stays(failing):
    errors = [STALE, BunruiError("bad input"), STALE, STALE, STALE, STALE]
    with pytest.raises(BunruiError, match="bad input"):
        failing(errors)()
    with pytest.raises(OSError, match=STALE.strerror):
        failing(errors)()
    assert len(errors) == 1


def test_a_configured_server_that_stays_away_is_named(failing, monkeypatch):
    monkeypatch.setattr(connection, "_SECONDS_BETWEEN_CALLS", (0.01,))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/api"
        with temporary_settings({"api.url": url}), pytest.raises(BunruiError, match=f"{url} does not answer"):
            failing([])()


def test_a_state_tells_only_the_kind_of_an_error_and_nothing_is_pickled(failing):
    fallible = failing([Panic("秘密"), ShareableError("2 folders are overdue.")])
    assert [fallible(return_state=True).message for _ in range(2)] == [
        "Panic. Its message is withheld, since it may quote a document.",
        "2 folders are overdue.",
    ]
    assert list(Path(os.environ["PREFECT_HOME"]).glob("storage/*")) == []


@pytest.mark.parametrize("parameters", [{"lake": None}, {"paths": [Path("new.csv")]}, {"out": Path("result.csv")}])
def test_a_deployment_refuses_to_work_in_its_temporary_folder(parameters, trained):
    call = attempt.Call("bunrui-classify", FlowRun(flow_id=uuid4()), {"lake": trained} | parameters, pytest.fail)
    assert f"Give `{next(iter(parameters))}` as an absolute path" in attempt_unattended(call).message


def test_a_deployment_keeps_its_messages_for_a_month_and_makes_no_lake_for_them(lake):
    call = attempt.Call("bunrui-rebuild", FlowRun(flow_id=uuid4()), {"lake": lake}, lambda: int("秘密"))
    log = Path(attempt_unattended(call).message.partition(" See ")[2])
    assert "秘密" in log.read_text("utf-8")
    assert not lake.exists()
    old = log.rename(log.with_name("20200101T020000-1-bunrui-rebuild.log"))
    attempt_unattended(call)
    assert not old.exists()


def test_a_deployment_refuses_to_have_its_results_logged(lake):
    call = attempt.Call("bunrui-rebuild", FlowRun(flow_id=uuid4()), {"lake": lake}, pytest.fail)
    with temporary_settings({"debug_mode": True}):
        assert attempt_unattended(call).message.startswith("PREFECT_DEBUG_MODE")


def test_a_parameter_is_withheld_unless_known_to_be_safe():
    given = {"scheme": "theme", "top": 3, "out": None, "paths": [Path("秘密.docx")], "added_later": "秘密"}
    assert shown(given) == given | {"paths": "(withheld)", "added_later": "(withheld)"}


def test_figures_are_numbers_alone():
    class Outcome(NamedTuple):
        scheme: str
        recall: float
        rejects: list[str]
        results: pl.DataFrame
        written: Path
        note: str
        by_title: dict[str, int]
        report: Report

    results = pl.DataFrame({"doc_id": ["A", "A", "B"], "title": "秘密", "read": [True, True, False]})
    report = Report("秘密", ["秘密", Table(["秘密"], [[1]])])
    outcome = Outcome("theme", 0.95, ["秘密"], results, Path("秘密"), "秘密", {"秘密": 1}, report)
    rows = [("scheme", "theme"), ("recall", "0.950"), ("rejects", 1), ("documents", 2), ("documents marked read", 1)]
    assert figures_report("flow", [outcome]).blocks == [Table(["Figure", "Value"], rows)]


def test_every_flow_forbids_analytics_before_it_imports_prefect():
    script = """if True:
        import importlib, os, sys

        class Tripwire:
            def find_spec(self, name, *_):
                if name == "prefect":
                    raise ImportError(os.environ.pop("DO_NOT_TRACK", "tracked"))

        sys.meta_path.insert(0, Tripwire())
        os.environ.pop("DO_NOT_TRACK")
        for module in sys.argv[1:]:
            try:
                importlib.import_module(module)
            except ImportError as error:
                print(module, error)
    """
    modules = [flow.__module__ for flow in every_flow()]
    done = subprocess.run([sys.executable, "-c", script, *modules], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [f"{module} 1" for module in modules]
