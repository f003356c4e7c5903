"""The numbers in what a command returns, for readers who must see no document's text."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

import polars as pl

from .accuracy import accuracy_blocks
from .layout import Report, Table

# The only text that gets through, beside the names of fields and of an experiment's trials.
_NAMES = ("scheme", "filter")
_ACCURACY_COLUMNS = {"level", "ranker", "metric", "n", "value"}


def figures_report(title: str, outcome: object) -> Report:
    """It has no blocks if there are no figures."""
    return Report(title, list(_blocks(outcome)))


def _blocks(value: object) -> Iterator[str | Table]:
    if isinstance(value, pl.DataFrame):
        yield from accuracy_blocks(value) if _ACCURACY_COLUMNS.issubset(value.columns) else ()
    elif fields := _fields(value):
        if rows := [row for name, field in fields.items() for row in _rows(name, field)]:
            yield Table(["Figure", "Value"], rows)
        for name, field in fields.items():
            if name == "accuracy" and isinstance(field, dict):
                for trial, accuracy in field.items():
                    yield from [f"{trial}:", *blocks] if (blocks := list(_blocks(accuracy))) else ()
            else:
                yield from _blocks(field)
    elif isinstance(value, list):
        for item in value:
            yield from _blocks(item)


def _fields(value: Any) -> dict[str, object]:  # noqa: ANN401 - each command has its own result
    if hasattr(value, "_asdict") and not isinstance(value, Table):
        return value._asdict()
    return vars(value) if is_dataclass(value) and not isinstance(value, Report) else {}


def _rows(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, int) or (name in _NAMES and isinstance(value, str)):
        yield name, value
    elif isinstance(value, float):
        yield name, f"{value:.3f}"
    elif isinstance(value, list) and name != "blocks":  # those of a report in the making
        yield name, len(value)
    elif isinstance(value, pl.DataFrame) and "doc_id" in value.columns:
        yield "documents", value["doc_id"].n_unique()
        for mark in value.select(pl.col(pl.Boolean)).columns:
            yield f"documents marked {mark}", value.filter(mark)["doc_id"].n_unique()
