"""Chooses settings one at a time, measuring as few candidates as it can."""

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from ..knowledge.versions import Setting, Settings

_ROUNDS = 2  # the second lets earlier settings answer later ones


def climb(
    start: Settings,
    ladders: dict[str, list[Setting]],
    measure: Callable[[Settings], np.ndarray],
    effect: Callable[[Settings], Hashable],
) -> Settings:
    """`measure` gives a figure for each validation document. Candidates with the same `effect` are measured once."""
    measured: dict[Hashable, np.ndarray] = {}

    def figures(settings: Settings) -> np.ndarray:
        if (key := effect(settings)) not in measured:
            measured[key] = measure(settings)
        return measured[key]

    def walk(origin: Settings, name: str, rungs: list[Setting]) -> Iterator[Settings]:
        """Goes along the rungs until it gets worse."""
        last = origin
        for candidate in (origin | {name: rung} for rung in rungs):
            if figures(candidate).mean() < figures(last).mean():
                return
            yield (last := candidate)

    current = start
    for name, ladder in [*ladders.items()] * _ROUNDS:
        here = ladder.index(current[name])
        reached = [current, *walk(current, name, ladder[here + 1 :]), *walk(current, name, ladder[:here][::-1])]
        best = max(reached, key=lambda settings: figures(settings).mean())
        if _is_clear(figures(best) - figures(current)):
            current = best
    return current


def _is_clear(gains: np.ndarray) -> bool:
    """On a small validation part, a gain below its standard error is as often luck as not."""
    return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))
