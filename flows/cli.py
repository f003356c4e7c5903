"""The `bunrui` command. Everything is imported late, so that a command loads only what it uses."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any
from unicodedata import normalize

from ..tasks.console import say
from ..tasks.errors import BunruiError
from .arguments import parse_arguments
from .heap import lasting_objects, share_one_heap


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = parse_arguments(arguments)
    try:
        _run(vars(options).pop("command"), options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (BunruiError, OSError) as error:
        say(f"bunrui: {error}")
        return 1
    except KeyboardInterrupt:
        say("bunrui: interrupted.")
        return 130
    return 0


def _run(command: str, options: Namespace) -> None:
    match command:
        case "suggest":
            with lasting_objects():  # Numba goes on importing at its first call
                from ..tasks.report.proposals import suggestion_report
                from ..tasks.scoring.suggestion import suggest

                print(suggestion_report(suggest(**vars(options))))
        case "explain":
            from ..tasks.explain.portrait import explain
            from ..tasks.report.portrait import portrait_report

            print(portrait_report(explain(" ".join(options.category), options.scheme, options.lake)))
        case "query":
            from ..tasks.report.query import print_answer

            print_answer(**vars(options))
        case "views":
            from ..tasks.lake.snapshot import current_snapshot, lake_root
            from ..tasks.lake.views import definitions

            print(*definitions(current_snapshot(lake_root(options.lake))), sep="\n\n")
        case "status":
            from ..tasks.report.status import status

            print(status(**vars(options)))
        case "serve":
            from .serve import serve

            serve(**vars(options))
        case "tidy":
            from ..tasks.lake.snapshot import lake_root
            from ..tasks.lake.tidy import tidy

            print(tidy(lake_root(options.lake)))
        case "forget":
            _confirm_forgetting(options)
            print(_run_flow(command, options).report)
        case "classify":
            outcome = _run_flow(command, options)
            from ..tasks.report.proposals import proposals_text

            _print_results(outcome, proposals_text)
        case "filter_apply" | "filter_next" | "filter_watch":
            outcome = _run_flow(command, options)
            from ..tasks.report.listings import listing_text

            _print_results(outcome, listing_text)
        case "nightly":
            night = _run_flow(command, options)
            print(night.report, flush=True)
            if night.alarm:
                say(f"bunrui: alarm: {night.alarm}")
        case "rebuild":
            print(*(evaluation.report for evaluation in _run_flow(command, options)), sep="\n\n")
        case "demo":
            print(_run_flow(command, options))
        case _:
            print(_run_flow(command, options).report)


def _confirm_forgetting(options: Namespace) -> None:
    from ..tasks.lake.snapshot import lake_root
    from ..tasks.report.forgetting import preview

    shown = preview(lake_root(options.lake), options.kind, options.names)
    options.names, options.snapshot = shown.names, None if options.yes else shown.snapshot
    if not shown.is_empty:
        say(f"{shown.report}\n")
        if not options.yes:
            if not sys.stdin.isatty():
                raise BunruiError("Nothing was removed. With no terminal to ask at, it takes --yes.")
            say("This cannot be undone. Type yes to go ahead.")
            if normalize("NFKC", sys.stdin.readline()).strip().lower() not in ("y", "yes"):
                raise BunruiError("Nothing was removed.")
    options.yes = True


def _run_flow(name: str, options: Namespace) -> Any:  # noqa: ANN401 - each flow has its own result
    from ..tasks.lake.snapshot import lake_root
    from .address import served_at
    from .server import embedded_server

    if name in ("rebuild", "evaluate", "experiment"):  # in the others, Sudachi's threads would queue for it
        share_one_heap()
    if not os.getenv("PREFECT_API_URL") and not served_at(lake_root(options.lake)):
        embedded_server()  # starts while Prefect is being imported here
    with lasting_objects():
        flow = getattr(import_module(f".{name}", __package__), name)
    return flow(**vars(options))


def _print_results(outcome: Any, for_a_terminal: Callable[[Any], str]) -> None:  # noqa: ANN401
    from ..tasks.report.files import as_csv

    if outcome.written:
        print(outcome.report)
        return
    results = outcome.results
    print(for_a_terminal(results) if sys.stdout.isatty() else as_csv(results).rstrip("\n"), flush=True)
    say(f"\n{outcome.report}")
