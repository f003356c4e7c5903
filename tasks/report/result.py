"""What every writer of an `--out` file is given."""

from typing import NamedTuple

import polars as pl

from ..filtering.filters import Filter
from ..ingest.imports import Import
from ..knowledge.versions import Version
from ..lake.run import Run
from ..lake.views import Database
from .language import Language


class Result(NamedTuple):
    rows: pl.DataFrame  # as in the CSV: one for each document and rank, or for each application on a filter's list
    subject: Version | Filter  # what made them
    db: Database  # the connection that they were made on, with its temporary tables
    run: Run
    imports: list[Import]  # the files that the command was given, in their order
    language: Language
