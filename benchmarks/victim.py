"""The process that kills.py kills. It runs a bunrui command for each line of its input, and says how that ended."""

import io
import json
import os
import signal
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module

from bunrui.flows.cli import main
from bunrui.flows.server import embedded_server


class Watch:
    """Tells when the command has the lake, and counts the files that it then moves or removes there."""

    def __init__(self) -> None:
        self.start("", None, 0)
        sys.addaudithook(self._see)

    def start(self, lake: str, fatal_change: int | None, blow: int) -> None:
        self._lake, self._fatal_change, self._blow = lake, fatal_change, blow
        self.held_since, self.changes = 0.0, 0

    def _see(self, event: str, arguments: tuple[object, ...]) -> None:
        if event not in ("open", "os.rename", "os.remove") or not str(arguments[0]).startswith(self._lake or "\0"):
            return
        if event != "open":
            self.changes += 1
            if self.changes == self._fatal_change:
                os.kill(os.getpid(), self._blow)
        elif not self.held_since and str(arguments[0]).endswith(".bunrui-holder"):
            self.held_since = time.perf_counter()
            answer("holding")


def answer(value: object) -> None:
    print(json.dumps(value), file=sys.__stdout__, flush=True)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job starts without
    embedded_server()
    # Small partitions, so that a small corpus has as many as a large one.
    import_module("bunrui.tasks.ingest.imports").PARTITION_BYTES = 1
    import_module("bunrui.tasks.keywords.excerpts").PARTITION_BYTES = 100_000
    import_module("bunrui.flows.rebuild")
    watch = Watch()
    for line in sys.stdin:
        arguments, lake, fatal_change, blow = json.loads(line)
        watch.start(lake, fatal_change, blow)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as said:
            status = main([*arguments, "--lake", lake])
        answer([status, said.getvalue(), time.perf_counter() - watch.held_since, watch.changes])


if __name__ == "__main__":
    serve()
