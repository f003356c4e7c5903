"""Chooses settings one at a time."""

from collections.abc import Callable

from ..knowledge.versions import Setting, Settings

_ROUNDS = 2


def climb(
    start: Settings,
    choices: dict[str, list[Setting]],
    quality: Callable[[Settings], float],
    effect: Callable[[Settings], object],
) -> Settings:
    measured: dict[object, float] = {}

    def quality_of(settings: Settings) -> float:
        key = effect(settings)
        if key not in measured:
            import time; t=time.time()
            measured[key] = quality(settings)
            import os
            if os.environ.get("TRACE"): print(key, round(measured[key],4), round(time.time()-t,2))
        return measured[key]

    best = start
    for _ in range(_ROUNDS):
        for name, values in choices.items():
            best = max([best, *(best | {name: value} for value in values)], key=quality_of)
    return best
