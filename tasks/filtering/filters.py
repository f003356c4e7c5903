"""A filter by its name: what it has been told, and which files it has been given."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from ..console import one_line
from ..errors import BunruiError, UnreadableError
from ..ingest.grades import Meanings
from ..ingest.imports import Import
from ..ingest.judgements import Known
from ..ingest.prose import tidy
from ..ingest.sources import names_a_file, open_source, printable
from ..lake.run import Run
from ..lake.schemes import MAX_NAME_CHARACTERS, matching
from ..lake.staging import frame
from ..lake.views import fetch
from .contract import Options
from .methods import DEFAULT_METHOD, checked_name

DEFAULT_RECALL = 0.95


@dataclass(frozen=True)
class Filter:
    """As it stands during one step, which is one command that is run on it."""

    name: str
    step: int = 1
    method: str = DEFAULT_METHOD
    options: Options = field(default_factory=Options)
    description: str | None = None
    meanings: Meanings = field(default_factory=dict)
    label_column: str | None = None
    recall: float = DEFAULT_RECALL  # the target
    first_steps: dict[int, int] = field(default_factory=dict)  # the step that first gave it each import
    batch: Sequence[int] = ()  # the imports that this step gives it

    def given(self, imports: Sequence[Import]) -> "Filter":
        batch = sorted({read.import_id for read in imports if read.records})
        return replace(self, batch=batch, first_steps=dict.fromkeys(batch, self.step) | self.first_steps)

    def aiming_at(self, recall: float) -> "Filter":
        if not 0 < recall <= 1:
            raise BunruiError("--recall must be above 0 and at most 1, such as 0.95.")
        return replace(self, recall=recall)

    def told(
        self, method: str | None, options: Options, describe: str | Path | None, label_column: str | None
    ) -> "Filter":
        """Whatever is not given stays as it was."""
        method = checked_name(method or self.method)
        if method == DEFAULT_METHOD and any(options):
            raise BunruiError(f"--model and --scheme are for --method transformer. The method {method} takes neither.")
        kept = self.options if method == self.method else Options()
        options = Options(_lasting(options.model) or kept.model, options.scheme or kept.scheme)
        description = self.description if describe is None else _description(describe)
        label_column = printable(label_column) if label_column else self.label_column
        return replace(self, method=method, options=options, description=description, label_column=label_column)

    def known(self) -> Known:
        return Known(self.name, self.meanings, self.label_column)

    def save(self, run: Run) -> None:
        of_sheets = {
            "label_column": self.label_column,
            "relevant_grades": sorted(grade for grade, is_relevant in self.meanings.items() if is_relevant),
            "noise_grades": sorted(grade for grade, is_relevant in self.meanings.items() if not is_relevant),
        }
        row = {"filter": self.name, "step": self.step, "method": self.method, "description": self.description}
        run.write("filters", frame("filters", [row | self.options._asdict() | of_sheets]))


def filter_named(run: Run, name: str, *, may_be_new: bool = False) -> Filter:
    with run.connect() as db:
        filters = fetch(db, "from filters order by 1")
        found = matching(name, filters["filter"])
        steps = fetch(db, "from filter_steps where filter = $name order by step", name=found)
    if not found:
        if Path(name).suffix and names_a_file(name):
            raise BunruiError(
                f"{printable(name)} looks like a file. The filter's name comes first, and then the files."
            )
        if may_be_new:
            return Filter(_new_name(name))
        choice = f"Choose from: {', '.join(filters['filter'])}." if len(filters) else "The lake has none yet."
        raise BunruiError(
            f"There is no filter called {name!r}. {choice} `bunrui filter train NAME FILE` makes one from judgements."
        )
    row = filters.row(by_predicate=pl.col("filter") == found, named=True)
    return Filter(
        found,
        steps["step"][-1] + 1,
        row["method"],
        Options(row["model"], row["scheme"]),
        row["description"],
        dict.fromkeys(row["relevant_grades"], True) | dict.fromkeys(row["noise_grades"], False),
        row["label_column"],
        steps["target_recall"][-1],
        {import_id: step for step, ids in steps.select("step", "import_ids").reverse().rows() for import_id in ids},
    )


def _new_name(name: str) -> str:
    name = " ".join(one_line(printable(name)).split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise BunruiError(f"A filter's name has 1 to {MAX_NAME_CHARACTERS} characters, unlike {name[:80]!r}.")
    return name


def _lasting(model: str | None) -> str | None:
    """A folder must be found again from wherever the filter is next trained."""
    return str(folder.resolve()) if model and (folder := Path(model).expanduser()).is_dir() else model


def _description(text_or_file: str | Path) -> str | None:
    """An empty text withdraws the description."""
    given = printable(text_or_file)
    if not names_a_file(text_or_file) or Path(text_or_file).is_dir():
        return tidy(given) or None
    try:
        source = open_source(Path(text_or_file).expanduser())
        if source.members or source.head.startswith(b"%PDF") or not (text := tidy(source.text())):
            raise UnreadableError("it is empty, or not plain text")
    except UnreadableError as error:
        raise BunruiError(f"The description in {given} could not be read: {error}.") from error
    return text
