"""The command line. Each option is named after the parameter that it fills."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..tasks.schemes import SCHEMES

_SCHEME_NAMES = ", ".join(SCHEMES) + ", or one of your own"
_LAKE_HELP = "the lake's folder (default: $BUNRUI_LAKE, or ./data_lake)"
_PLOTS_HELP = ".html for a page of plots, or .csv, .xlsx or .parquet for their figures"
_EFFORTS = {
    "full": "choose the settings and measure accuracy anew, however little has changed",
    "recount": "keep the settings, but sum every example again instead of those that have changed",
}


def parse_arguments(arguments: Sequence[str] | None) -> Namespace:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse takes paths only up to the next option, even where that leaves none.
    if rest and ("paths" not in options or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.paths = [*options.paths, *map(Path, rest)]
    leading_lake = vars(options).pop("leading_lake")
    options.lake = vars(options).get("lake", leading_lake)
    if action := vars(options).pop("action", None):
        options.command += f"_{action}"
    if "settings" in options:
        options.settings = dict(options.settings)
    for option in {"labels", "columns"} & vars(options).keys():
        pairs = getattr(options, option)
        setattr(options, option, {key: [column for name, column in pairs if name == key] for key, _ in pairs})
    return options


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="bunrui", description="Classify Japanese patents on your own machine.")
    parser.add_argument("--lake", dest="leading_lake", type=Path, metavar="DIR", help=_LAKE_HELP)
    command = _subcommands(parser, "command")

    command("demo", "run the whole pipeline on an invented sample", lake="the demo's own lake (default: ./demo_lake)")
    ingest = command("ingest", "add documents and their labels")
    _add_paths(ingest)
    ingest.add_argument(
        "--labels",
        action="append",
        default=[],
        type=partial(_pair, form="SCHEME=COLUMN"),
        metavar="SCHEME=COLUMN",
        help="take your own categories from a column, as a scheme with a name of your choice; may be repeated",
    )

    manual = command("manual", "add a classification manual")
    manual.add_argument(
        "scheme", metavar="SCHEME", help="theme, ipc for all the IPC and FI schemes, or one of your own"
    )
    _add_paths(manual)

    rebuild = command("rebuild", "build, evaluate and publish knowledge")
    _add_learning(rebuild, "all that are in use")
    efforts = rebuild.add_mutually_exclusive_group()
    for effort, summary in _EFFORTS.items():
        efforts.add_argument(f"--{effort}", dest="effort", action="store_const", const=effort, help=summary)
    rebuild.set_defaults(effort="usual")
    rebuild.add_argument("--force", action="store_true", help="override the gate, and learn the imports that it holds")
    _add_scheme_in_use(command("rollback", "make the knowledge before live again"))
    evaluate = command("evaluate", "measure accuracy on the newest labelled documents")
    _add_learning(evaluate, "the one in use")
    _add_out(evaluate, _PLOTS_HELP)
    experiment = command("experiment", "run one of the papers' experiments on the lake")
    experiment.add_argument("name", choices=("sources", "tuning", "stability", "routing", "few-shot"), type=str.lower)
    _add_learning(experiment, "the one in use")
    few_shot = experiment.add_argument_group(
        "few-shot",
        "It compares filters. --method is best or transformer. --scheme names the scheme to pre-train on, and limits "
        "the topics to its codes (default: every level that the lake has).",
    )
    few_shot.add_argument("--model", help="for transformer: the encoder, as a hub name or a folder")
    few_shot.add_argument("--topics", type=int, metavar="N", help="of each kind at each level (default: 5)")

    classify = command("classify", "rank categories for a batch of documents")
    _add_paths(classify)
    _add_ranking(classify)
    _add_out(classify)

    suggest = command("suggest", "rank categories for one draft or gazette, and store nothing")
    suggest.add_argument(
        "text_or_file", metavar="TEXT_OR_FILE", help="the text itself, a file, or - for standard input"
    )
    _add_columns(suggest)
    _add_ranking(suggest)

    explain = command("explain", "show a category's keywords and typical documents")
    explain.add_argument("category", nargs="+", metavar="CATEGORY", help="its code or its name")
    _add_scheme_in_use(explain)

    _add_filter_commands(command("filter", "sort the noise out of a standing search"))

    command("nightly", "do one night's work on the inbox, as the lake's nightly.toml says")

    serve = command("serve", "run a Prefect server with its UI, the deployments and the nightly schedule")
    serve.add_argument("--port", type=int, metavar="N", help="on 127.0.0.1 (default: 4280, or else a free one)")

    review = command("review", "take back the decisions in corrected results, or export them all")
    _add_paths(review, "*")
    review.add_argument("--scheme", help="the scheme that a file is about, if it does not say")
    review.add_argument("--filter", dest="filter_name", metavar="NAME", help="or the filter")
    review.add_argument("--reviewer", metavar="NAME", help="who decided (default: a workbook's last author)")
    review.add_argument("--out", type=Path, metavar="FILE", help="export all of the lake's decisions, as .xlsx or .csv")
    _add_language(review)

    forget = command("forget", "remove documents, imports, a scheme or a filter for good")
    forget.add_argument("kind", choices=("document", "import", "scheme", "filter"), type=str.lower)
    forget.add_argument("names", nargs="+", metavar="NAME", help="a number, an import's id or file, or a name")
    forget.add_argument("--yes", action="store_true", help="do not ask first")

    query = command("query", "ask the lake in DuckDB's SQL")
    query.add_argument("sql", metavar="SQL")
    query.add_argument("--format", dest="form", choices=("table", "csv", "json"), default="table", type=str.lower)

    command("views", "print the statements that give your own DuckDB the lake's views")
    status = command("status", "show what the lake holds, and what is live")
    status.add_argument("--check", action="store_true", help="verify every file against what was published")
    command("tidy", "merge small files, and remove those that were superseded over seven days ago")
    return parser


def _subcommands(parser: ArgumentParser, dest: str) -> Callable[..., ArgumentParser]:
    commands = parser.add_subparsers(dest=dest, required=True, metavar=dest.upper())

    def command(name: str, summary: str, lake: str = _LAKE_HELP) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.add_argument("--lake", type=Path, default=SUPPRESS, metavar="DIR", help=lake)
        return added

    return command


def _add_filter_commands(parser: ArgumentParser) -> None:
    action = _subcommands(parser, "action")

    def command(name: str, summary: str, paths: str) -> ArgumentParser:
        added = action(name, summary)
        added.add_argument("name", metavar="NAME", help="the filter's name")
        _add_paths(added, paths)
        return added

    train = command("train", "learn a topic from judgements, or from a description", paths="*")
    train.add_argument(
        "--label-column", metavar="COLUMN", help="the judgements' heading (default: as before, or found)"
    )
    train.add_argument("--relevant", metavar="A,B", help="the grades that are relevant; the others are noise")
    train.add_argument("--describe", metavar="TEXT_OR_FILE", help="the topic, in a few sentences")
    train.add_argument("--method", help="best or transformer (default: the filter's last, or best)")
    train.add_argument("--model", help="for transformer: the encoder, as a hub name or a folder")
    train.add_argument("--scheme", help="for transformer: the scheme to pre-train on")
    _add_out(train, _PLOTS_HELP)

    apply = command("apply", "score documents, and mark those to read", paths="+")
    following = command("next", "hand out the documents most worth judging", paths="*")
    following.add_argument("--count", type=int, default=SUPPRESS, metavar="N", help="how many (default: 20)")
    watch = command("watch", "list what is new, still unjudged or newly granted", paths="+")
    for listing in (apply, following, watch):
        listing.add_argument(
            "--recall",
            type=float,
            default=SUPPRESS,
            metavar="R",
            help="the share of the relevant documents to find (default: 0.95)",
        )
        _add_out(listing)


def _add_paths(parser: ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument("paths", nargs=nargs, type=Path, metavar="PATH", help="a file, a folder or an archive")
    _add_columns(parser)


def _add_columns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        dest="columns",
        action="append",
        default=[],
        type=partial(_pair, form="FIELD=COLUMN"),
        metavar="FIELD=COLUMN",
        help="read a field from this column of a table, as in title=名称; may be repeated, also for one field",
    )


def _add_out(
    parser: ArgumentParser, formats: str = ".csv, .xlsx, .html or .parquet (default: standard output)"
) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help=formats)
    _add_language(parser)


def _add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        choices=("ja", "en"),
        type=str.lower,
        help="of a sheet or a page (default: $BUNRUI_LANGUAGE, or the system's)",
    )


def _add_learning(parser: ArgumentParser, default_scheme: str) -> None:
    parser.add_argument("--scheme", help=f"{_SCHEME_NAMES} (default: {default_scheme})")
    parser.add_argument(
        "--method", help="best or paper (default: the one that the scheme was last built with, or best)"
    )
    parser.add_argument(
        "--set",
        dest="settings",
        action="append",
        default=[],
        type=partial(_pair, form="NAME=VALUE"),
        metavar="NAME=VALUE",
        help="fix a setting of the paper method (t=200), or leave out a part of best (applicant=off); auto undoes it",
    )


def _add_scheme_in_use(parser: ArgumentParser) -> None:
    parser.add_argument("--scheme", help=f"{_SCHEME_NAMES} (default: the one in use)")


def _add_ranking(parser: ArgumentParser) -> None:
    _add_scheme_in_use(parser)
    parser.add_argument(
        "--top", type=int, metavar="N", help="categories for each document (default: 5, and any more that are assigned)"
    )
    parser.add_argument(
        "--precision",
        type=float,
        metavar="P",
        help="assign only where this share of the assignments, such as 0.9, will be right; mark the rest for review",
    )


def _pair(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.replace("＝", "=", 0 if "=" in text else 1).partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not {form}")
    return name, value
