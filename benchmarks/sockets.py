"""Traces the demo, a night and `serve` with strace, and lists every address that they use and name that they look up.

It fails unless they keep to loopback and look nothing up. Linux only.
"""

import ipaddress
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

SCRIPTS = Path(sysconfig.get_path("scripts"))
STRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,bind,sendto,sendmsg,sendmmsg,open,openat"]

_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"')
# The resolver reads these for any name, even "localhost", and for no number.
_RESOLVER = re.compile(r'"(/etc/hosts|/etc/resolv\.conf|/run/systemd/resolve/[^"]*)"')
_DNS_PORT = "53"


class Trace:
    def __init__(self, path: Path) -> None:
        self.loopback = 0
        self.others: Counter[str] = Counter()
        self.lookups: Counter[str] = Counter()
        for line in path.read_text(errors="replace").splitlines():
            self.lookups.update(_RESOLVER.findall(line))
            for port, host in _ADDRESS.findall(line):
                if port == _DNS_PORT:
                    self.lookups[f"{host}:{port}"] += 1
                elif ipaddress.ip_address(host).is_loopback:
                    self.loopback += 1
                else:
                    self.others[f"{host}:{port}"] += 1


def traced(path: Path, *command: object) -> list[str]:
    return [*STRACE, f"--output={path}", *map(str, command)]


def run(path: Path, *command: object) -> Trace:
    subprocess.run(traced(path, *command), stdout=subprocess.DEVNULL, check=True)
    return Trace(path)


@contextmanager
def serving(path: Path, lake: Path) -> Iterator[httpx.Client]:
    command = traced(path, SCRIPTS / "bunrui", "serve", "--lake", lake)
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as strace:
        origin = strace.stdout.readline().split()[-1]
        secret = Path(strace.stdout.readline().partition(" is in ")[2].rstrip("\n")).read_text()
        try:
            with httpx.Client(base_url=origin, auth=tuple(secret.split(":")), timeout=60) as client:
                yield client
        finally:
            strace.children()[0].terminate()


def ask(client: httpx.Client, method: str, path: str) -> httpx.Response:
    while (answer := client.request(method, path, json={})).status_code == httpx.codes.SERVICE_UNAVAILABLE:
        time.sleep(1)
    return answer.raise_for_status()


def use(client: httpx.Client) -> None:
    """As the UI would: a page, the list that Prefect usually fetches from GitHub, and a night on demand."""
    ask(client, "GET", "/")
    ask(client, "GET", "/api/collections/views/aggregate-worker-metadata")
    nightly = ask(client, "GET", "/api/deployments/name/bunrui-nightly/nightly").json()
    night = ask(client, "POST", f"/api/deployments/{nightly['id']}/create_flow_run").json()
    while not (night := ask(client, "GET", f"/api/flow_runs/{night['id']}").json())["end_time"]:
        time.sleep(1)
    if night["state_type"] != "COMPLETED":
        raise SystemExit(f"The night failed: {night['state']['message']}")


def trace_all(work: Path) -> dict[str, Trace]:
    lake, log, bunrui = work / "lake", work / "trace", SCRIPTS / "bunrui"
    if not run(log, sys.executable, "-c", "import socket; socket.getaddrinfo('localhost', 0)").lookups:
        raise SystemExit("On this machine, the trace does not show a name being looked up.")
    traces = {"demo": run(log, bunrui, "demo", "--lake", lake)}
    (lake / "nightly.toml").write_text('[[inbox]]\nfolder = "inbox"\ningest = true\n')
    (lake / "inbox").mkdir()
    batch = lake / "invented-sample" / "batch.csv"
    shutil.copy(batch, lake / "inbox")
    traces["nightly"] = run(log, bunrui, "nightly", "--lake", lake)

    (lake / "inbox" / "more.csv").write_bytes(batch.read_bytes().replace(b"DEMO-", b"MORE-"))
    with serving(work / "serve", lake) as client:
        use(client)
        traces["classify, on that server"] = run(log, bunrui, "classify", batch, "--lake", lake)
    return traces | {"serve, with a night": Trace(work / "serve")}


def main() -> int:
    # Prefect sends no analytics from CI, and a proxy on loopback would hide where a request was going.
    for name in os.environ.keys() - {"PATH", "LANG", "PYTHONPATH"}:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as work:
        os.environ["HOME"] = work
        traces = trace_all(Path(work))
    print("| Command | Calls to loopback | Other addresses | Names looked up |\n|---|---|---|---|")
    for name, trace in traces.items():
        print(f"| {name} | {trace.loopback} | {dict(trace.others) or 'none'} | {dict(trace.lookups) or 'none'} |")
    return any(trace.others or trace.lookups for trace in traces.values())


if __name__ == "__main__":
    sys.exit(main())
