"""The page of some plots."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..page.shell import render_page
from ..report.language import Language, words
from ..report.layout import shortened
from .drawing import LOOKS, as_svg
from .plot import Plot, Plots

_FOLDER = Path(__file__).parent
_SYMBOLS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "": ""}
_NAME_CHARACTERS = 40
_SHARES = ("value", "probability", "coverage", "read")


class Column(NamedTuple):
    heading: str
    cells: list[str]
    classes: str


def write_page(plots: Plots, language: Language, path: Path) -> None:
    said = words("plots", language)
    facts = {**plots.facts, "today": date.today()}
    if "method" in facts:
        facts["method"] = said[str(facts["method"])]

    def say(key: str, **more: object) -> str:
        return said[key].format_map(facts | more)

    page = render_page(
        _FOLDER / "plots.html",
        language,
        [_FOLDER / "plots.css"],
        plots=plots,
        say=say,
        svg=lambda plot: as_svg(plot, say(f"{plot.name}_x"), say(f"{plot.name}_y")),
        columns=lambda plot: _columns(plot, say),
        looks=LOOKS,
        symbols=_SYMBOLS,
    )
    path.write_text(page, "utf-8")


def _columns(plot: Plot, say: Callable[[str], str]) -> list[Column]:
    """The plot's points, as they are shown beside it."""
    points, columns = plot.points, []
    for values in points:
        name = values.name
        if name == "high" or values.is_null().all() or (name == "series" and values.n_unique() == 1):
            continue
        if name == "low":
            cells = [f"{low:.0%} – {high:.0%}" for low, high in points.select("low", "high").rows()]
        else:
            cells = ["" if value is None else _cell(name, value, say) for value in values]
        heading = say(f"{plot.name}_value" if name == "value" else f"column_{name}")
        columns.append(Column(heading, cells, f"{name} text" if values.dtype == pl.String else name))
    return columns


def _cell(column: str, value: object, say: Callable[[str], str]) -> str:
    if column in ("series", "method"):
        return say(str(value))
    if column == "name":
        return str(shortened(str(value), _NAME_CHARACTERS))
    if column in _SHARES:
        return f"{value:.1%}"
    return f"{value:,}" if isinstance(value, int) else str(value)
