"""What the user named, resolved against the lake."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from ...sql import model
from ..digests import file_digest
from ..errors import BunruiError
from ..ingest.forgotten import name_mark, number_mark
from ..ingest.numbers import application_id, publication_id, qualified
from ..ingest.prose import tidy
from ..ingest.sources import printable
from ..ingest.spelling import compact
from ..lake.schemes import matching, scheme_named
from ..lake.snapshot import Snapshot
from ..lake.views import Database, count, fetch
from ..report.layout import listed

Kind = Literal["document", "import", "scheme", "filter"]


class Target(NamedTuple):
    """Empty if all that was named has been forgotten before."""

    numbers: Sequence[str] = ()  # all that the named documents' applications go by
    imports: Sequence[int] = ()
    scheme: str | None = None
    filter: str | None = None


def find_target(db: Database, snapshot: Snapshot, kind: Kind, names: Sequence[str]) -> Target:
    names = [printable(name).strip() for name in names]
    if not names or not all(names):
        raise BunruiError(f"Name the {kind} to forget.")
    if kind == "document":
        return Target(numbers=_numbers(db, names))
    if kind == "import":
        return Target(imports=sorted({import_id for name in names for import_id in _imports(db, name)}))
    if len(names) > 1:
        raise BunruiError(f"Forget one {kind} at a time. A name with a space needs quotes.")
    try:
        if kind == "scheme":
            return Target(scheme=matching(names[0], snapshot.in_use) or scheme_named(db, names[0]))
        return Target(filter=_filter(db, names[0]))
    except BunruiError:
        if count(db, "stored_forgotten where mark = $mark", mark=name_mark(kind, names[0])):
            return Target()
        raise


def _filter(db: Database, name: str) -> str:
    filters = fetch(db, "select filter from filters union select filter from stored_decisions")["filter"].drop_nulls()
    if found := matching(name, filters):
        return found
    choice = f"Choose from: {', '.join(filters.sort())}." if len(filters) else "The lake has none."
    raise BunruiError(f"There is no filter called {name!r}. {choice}")


def _numbers(db: Database, names: list[str]) -> list[str]:
    readings = [(name, reading) for name in names for reading in _readings(name)]
    db.register("readings", pl.DataFrame(readings, ["typed", "reading"], orient="row"))
    reached = fetch(db, model("forget/named_numbers"))
    for name in names:
        meant = reached.filter(typed=name).group_by("reading").agg(application=pl.col("number").min()).sort("reading")
        if meant["application"].n_unique() > 1:
            raise BunruiError(f"{name} stands for several documents. Name one of: {listed(list(meant['reading']))}.")
        marks = list(map(number_mark, _readings(name)))
        if meant.is_empty() and not count(db, "stored_forgotten where mark in $marks", marks=marks):
            raise BunruiError(f"The lake has no document with the number {name!r}. Nothing was removed.")
    return sorted(set(reached["number"]))


def _readings(name: str) -> set[str]:
    """Bare digits may be a publication's or an application's."""
    publications = [publication_id(spelling) for spelling in (name, qualified(name, "特開"), qualified(name, "特許"))]
    return set(filter(None, [tidy(name), compact(name), *publications, application_id(name)]))


def _imports(db: Database, name: str) -> list[int]:
    """By id, by a file's content, or else by the path that it was read from."""
    path = Path(name).expanduser()
    if name.isdecimal() and len(name) < 10:
        key, value = "import_id", int(name)
    elif path.is_dir():
        raise BunruiError(f"{name} is a folder. Name its files, or their ids in the view `imports`.")
    else:
        key, value = "sha256", file_digest(path)
    found = fetch(db, f"select import_id from imports where {key} = $value", value=value)["import_id"].to_list()
    if found or count(db, f"stored_forgotten where kind = 'file' and {key} = $value", value=value):
        return found
    query = "select import_id, sha256 from imports where path in $paths or name = $name::varchar order by import_id"
    paths = [printable(path.absolute()), printable(path.resolve())]
    # A file that is there is the one that is meant, and not its namesake from another folder.
    by_path = fetch(db, query, paths=paths, name=name if value is None else None)
    if by_path.is_empty():
        raise BunruiError(f'The lake has no import {name!r}. `bunrui query "from imports"` lists them.')
    if by_path["sha256"].n_unique() > 1:
        ids = listed([str(import_id) for import_id in by_path["import_id"]])
        raise BunruiError(f"Different files were read as {name}. Name the ids of those to forget: {ids}.")
    return by_path["import_id"].to_list()
