"""The method's settings, and the values that validation tries for each."""

import math
from typing import NamedTuple

from ..errors import BunruiError
from ..knowledge.versions import FREE, Setting, Settings

STAGINGS = ("none", "weighted", "pruned")
_LARGEST = 1e9


class Weighting(NamedTuple):
    """How one level's knowledge is weighted. None is no cap, or no normalisation."""

    gazette_cap: Setting
    c: Setting
    manual_cap: Setting
    t: Setting


_WEIGHTING_LADDERS: dict[str, list[Setting]] = {
    "t": [None, 200, 100, 70],
    "gazette_cap": [None, 30_000, 1_500, 300, 60],
    "manual_cap": [0, 3, 30, 1_000],
    "c": [0.25, 1, 4, 15, 60],
}
# Upper first, because staging makes the detailed ranking depend on it.
LADDERS: dict[str, dict[str, list[Setting]]] = {
    "upper": {f"upper_{name}": ladder for name, ladder in _WEIGHTING_LADDERS.items()},
    "detailed": _WEIGHTING_LADDERS | {"staging": list(STAGINGS), "keep": [1, 2, 3, 5]},
}

# Where the search starts, and what a handful of examples gets: normalising those does more harm than good.
_WEIGHTING_DEFAULTS = Weighting(gazette_cap=None, c=15, manual_cap=30, t=None)._asdict()
DEFAULTS: Settings = {
    **_WEIGHTING_DEFAULTS,
    **{f"upper_{name}": value for name, value in _WEIGHTING_DEFAULTS.items()},
    "staging": "weighted",
    "keep": 3,
}


def _at_both_levels(**settings: Setting) -> Settings:
    return {prefix + name: value for prefix in ("", "upper_") for name, value in settings.items()}


# The paper's steps: each frees one more thing for validation to choose.
VARIANTS: dict[str, Settings] = {
    "plain sums": _at_both_levels(gazette_cap=None, manual_cap=None, c=1, t=None) | {"staging": "none"},
    "with caps": _at_both_levels(c=1, t=None) | {"staging": "none"},
    "with caps and C": _at_both_levels(t=None) | {"staging": "none"},
    "with caps, C and normalisation": {"staging": "none"},
}


def weighting(settings: Settings, level: str) -> Weighting:
    prefix = "upper_" if level == "upper" else ""
    return Weighting(*(settings[prefix + name] for name in Weighting._fields))


def parse_setting(name: str, text: str) -> Setting:
    if name not in DEFAULTS:
        raise BunruiError(f"The method has no setting called {name!r}. It has: {', '.join(sorted(DEFAULTS))}.")
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    match name.removeprefix("upper_"):
        case "staging":
            words, is_in_range, wanted = STAGINGS, False, ", ".join(STAGINGS)
        case "keep":
            words, is_in_range, wanted = (), number >= 1 and number.is_integer(), "a whole number from 1"
        case "c":
            words, is_in_range, wanted = (), number >= 1 / _LARGEST, "a number above 0"
        case "t":
            words, is_in_range, wanted = ("none",), number >= 50, "a number from 50, none"
        case _:
            words, is_in_range, wanted = ("none",), number >= 0, "a number from 0, none"
    if is_in_range and number <= _LARGEST:
        return int(number) if number.is_integer() else number
    if text not in (*words, FREE):
        raise BunruiError(f"{name} cannot be {text!r}. It takes {wanted} or {FREE}.")
    return None if text == "none" and name != "staging" else text
