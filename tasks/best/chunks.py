"""Documents are scored a few hundred at a time, on every core, so that memory does not grow with the batch."""

from collections.abc import Callable
from typing import TypeVar

from ..cores import on_every_core

R = TypeVar("R")

_CELLS_AT_ONCE = 8_000_000  # documents × categories
_MOST_DOCUMENTS = 400


def in_chunks(function: Callable[[int, int], R], documents: int, categories: int) -> list[R]:
    """Calls `function(start, stop)` over all the documents, and once even if there are none."""
    size = min(_MOST_DOCUMENTS, _CELLS_AT_ONCE // categories + 1)
    starts = range(0, max(documents, 1), size)
    return on_every_core(lambda start: function(start, min(start + size, documents)), starts)
