"""What a filter's method has to provide. The verdicts, the lists and the lake are the same for all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ..lake.run import Run
from ..lake.views import Database


class Lesson(NamedTuple):
    """What a filter has been told, and the documents at hand."""

    documents: pl.DataFrame  # DOCUMENT_COLUMNS: an application once, judged or not, its text analysed
    judged: np.ndarray  # rows of `documents`
    relevant: np.ndarray  # for each of those
    description: str | None = None


class HeldOut(NamedTuple):
    """Judged documents, each scored by a model that had not seen it. There may be none."""

    scores: np.ndarray
    relevant: np.ndarray
    text_ids: np.ndarray


class Options(NamedTuple):
    model: str | None = None  # a hub name or a folder
    scheme: str | None = None  # to pre-train on


class Trained(NamedTuple):
    held_out: HeldOut
    files: Sequence[Path] = ()  # staged. They are kept until the filter is trained again.
    notes: Sequence[str] = ()  # for the report: what it learned from, besides the judgements


@dataclass(frozen=True)
class Opinion:
    scores: np.ndarray  # for each document, on the scale of `held_out`. Higher is more relevant.
    held_out: HeldOut


@dataclass(frozen=True)
class Scored(Opinion):
    is_stranger: np.ndarray  # the method has too little to go on
    # (document, keyword, contribution): at most so many for each document, and as many against it.
    reasons: Callable[[int], pl.DataFrame]
    without_codes: Callable[[], Opinion] | None = None  # if the scores rest on codes


class FilterMethod(NamedTuple):
    train: Callable[[Run, Database, Lesson, Options], Trained]
    score: Callable[[Run, Database, Lesson, Sequence[Path]], Scored]  # given the files that training left
