"""A filter's decisions become its judgements."""

from collections.abc import Sequence

from ...sql import model
from ..filtering.filters import Filter, filter_named
from ..filtering.training import record_judgements
from ..ingest.grades import PLAIN, Cell, grade_of
from ..ingest.imports import Import
from ..ingest.judgements import Judged, Judgements
from ..lake.run import Run
from ..lake.staging import frame
from ..lake.views import fetch
from .columns import word
from .reading import ReviewedFile


def rejudged_filters(run: Run, files: Sequence[ReviewedFile], imports: Sequence[Import]) -> list[Filter]:
    """Those whose judgements have changed, each in a new step. An export may have made one."""
    about: dict[str, dict[int, Import]] = {}
    for file, read in zip(files, imports, strict=True):
        for name in {str(row["filter"]) for row in file.rows if row["filter"] and read.records}:
            about.setdefault(name, {})[read.import_id] = read
    return list(filter(None, (_rejudged(run, name, about[name]) for name in sorted(about))))


def _rejudged(run: Run, name: str, imports: dict[int, Import]) -> Filter | None:
    topic = filter_named(run, name, may_be_new=True)
    with run.connect() as db:
        changes = fetch(db, model("review/judgement_changes"), filter=name).rows(named=True)
    if not changes:
        return None
    judged, withdrawn, meanings = [], [], {**PLAIN, **topic.meanings}
    for row in changes:
        # An earlier import's decision stands again if the one that replaced it proves to be older.
        read = imports.get(row["import_id"], imports[min(imports)])
        if row["relevant"] is None:
            withdrawn.append(row | {"filter": name, "step": topic.step, "import_id": read.import_id, "is_echo": False})
            continue
        grade = grade_of(row["judgement"])
        if meanings.get(grade) != row["relevant"]:
            grade = word("relevant" if row["relevant"] else "noise", "ja")
        judged.append(Judged(read.path, {**row, "listed_as": None}, Cell(row["place"], "", row["judgement"], grade)))
    run.write("judgements", frame("judgements", withdrawn))
    return record_judgements(run, topic, Judgements(judged, [], topic.meanings, [], []), list(imports.values()))
