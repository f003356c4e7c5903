"""How flows run their tasks, with no cluster."""

import pytest
from bunrui.flows.loopback import is_loopback
from bunrui.flows.runners import Threads, refuse_distant_scheduler
from bunrui.flows.runtime import flow, in_parallel
from bunrui.tasks.errors import BunruiError
from prefect.context import TaskRunContext


def test_results_keep_their_order_and_each_comes_from_a_task():
    def named(number, suffix):
        return f"{TaskRunContext.get().task.name[-5:]} {number}{suffix}"

    @flow
    def numbers():
        return in_parallel("Testing", named, iter(range(30)), "!")

    assert numbers() == [f"named {number}!" for number in range(30)]


def test_a_failure_stops_the_taking_of_items():
    items = iter(range(1000 * Threads.threads))

    @flow
    def divide():
        in_parallel("Testing", lambda number: 1 / number, items)

    with pytest.raises(ZeroDivisionError):
        divide()
    assert next(items) < 10 * Threads.threads


@pytest.mark.parametrize("address", ["8786", "127.0.0.1:8786", "http://127.0.0.1:8786", "tcp://127.0.0.1:99999"])
def test_a_bad_address_is_refused_in_one_line(bunrui, monkeypatch, address):
    monkeypatch.setenv("BUNRUI_DASK", address)
    [line] = bunrui("rebuild", status=1).err.splitlines()
    assert "not a scheduler's address" in line


def test_the_embedded_server_is_not_offered_to_a_distant_scheduler(monkeypatch):
    monkeypatch.setenv("BUNRUI_DASK", "tcp://scheduler.invalid:8786")
    with pytest.raises(BunruiError, match="PREFECT_API_URL"):
        refuse_distant_scheduler()


def test_the_spellings_of_loopback():
    hosts = ["127.0.0.1", "127.0.1.1", "[::1]", "LocalHost", "0.0.0.0", "127.0.0.1.invalid"]
    assert [is_loopback(f"tcp://{host}:8786") for host in hosts] == [True] * 4 + [False] * 2
