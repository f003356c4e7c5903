"""Where a build finds the lake's files, sets its own aside, and has its partitions run."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, TypeVar

from ..lake.run import Run

R = TypeVar("R")


class Spread(Protocol):
    """Calls `function(item, *shared)` for each item, perhaps on other machines, and perhaps twice."""

    def __call__(
        self, description: str, function: Callable[..., R], items: Iterable[object], *shared: object
    ) -> list[R]: ...


def in_turn(description: str, function: Callable[..., R], items: Iterable[object], *shared: object) -> list[R]:
    return [function(item, *shared) for item in items]


class Workshop(NamedTuple):
    run: Run
    spread: Spread = in_turn
