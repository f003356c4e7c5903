"""A plot as SVG for a page. Its text stays text, and takes the page's fonts and colours."""

import io
import re
import warnings
from typing import NamedTuple

import matplotlib.style
import polars as pl
from lxml import etree
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from rich.cells import cell_len

from ..report.layout import shortened
from .plot import Plot

# Matplotlib draws with these stand-ins, and the stylesheet's variables then take their places.
_COLOURS = {
    name: f"#00000{number}" for number, name in enumerate(["accent", "second", "third", "muted", "line", "text"], 1)
}
_VARIABLES = {colour: f"var(--{name})" for name, colour in _COLOURS.items()}
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # or a $ in a category would start a formula
    "font.size": 12,
    "text.color": _COLOURS["text"],
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.edgecolor": _COLOURS["muted"],
    "grid.color": _COLOURS["line"],
    "lines.linewidth": 2,
    "lines.markersize": 5.5,
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "axes.spines.left"], False),
    **dict.fromkeys(["axes.labelcolor", "xtick.color", "ytick.color"], _COLOURS["muted"]),
    **dict.fromkeys(["xtick.major.size", "xtick.minor.size", "ytick.major.size"], 0),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 7),
}
# In points, which are about the pixels of a phone. The margins are fixed, since only the browser knows its fonts.
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 400, 290, 48, 22, 28, 46
_BAR_HEIGHT, _CELL_WIDTH, _LABEL_CHARACTERS = 28, 7.5, 12
_AGAINST_A_DIAGONAL = ("calibration", "reading")


class Look(NamedTuple):
    """Series differ in more than colour."""

    colour: str
    marker: str = ""
    line: str = "solid"
    interval: str = ""  # band or whiskers


LOOKS = {
    "best": Look("accent", "o", interval="band"),
    "paper": Look("second", "s", interval="band"),
    "baseline": Look("muted", "^", "dashed"),
    "proposals": Look("accent", "o", interval="whiskers"),
    "threshold": Look("accent"),
    "likeliest": Look("third", "D", "none"),
    "asked": Look("second", "s", "none"),
    "at_1": Look("accent", "o", interval="band"),
    "at_3": Look("third", "D", interval="band"),
    "held_out": Look("accent", "o", interval="whiskers"),
    "batch": Look("second", "s", "none", "whiskers"),
    "first_right": Look("accent"),
    "judged": Look("accent", "o", interval="band"),
    "sparse": Look("second", line="dashed"),
}


def as_svg(plot: Plot, x_title: str, y_title: str) -> str:
    with matplotlib.style.context(["default", _STYLE, {"svg.hashsalt": plot.name}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # Matplotlib's own font only measures the text
        figure = Figure()
        axes = _bars(figure, plot.points) if plot.x == "category" else _lines(figure, plot)
        axes.set_xlabel(x_title)
        # Upright and above the axis, which suits Japanese better than lying on its side.
        figure.text(0.005, 1 - 14 / 72 / figure.get_figheight(), y_title, color=_COLOURS["muted"])
        drawn, metadata = io.BytesIO(), dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(drawn, format="svg", transparent=True, metadata=metadata)
    return _for_a_page(drawn.getvalue())


def _axes(figure: Figure, height: float, left: float) -> Axes:
    figure.set_size_inches(_WIDTH / 72, height / 72)
    box = left / _WIDTH, _BOTTOM / height, 1 - (left + _RIGHT) / _WIDTH, 1 - (_BOTTOM + _TOP) / height
    return figure.add_axes(box)


def _lines(figure: Figure, plot: Plot) -> Axes:
    axes = _axes(figure, _HEIGHT, _LEFT)
    axes.set_ylim(0 if plot.points[plot.x].dtype.is_float() else _floor(plot.points["low"]), 1)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _scale_x(axes, plot.points[plot.x])
    if plot.name in _AGAINST_A_DIAGONAL:
        axes.plot([0, 1], [0, 1], color=_COLOURS["muted"], linestyle="dotted", linewidth=1.2)
    for (series,), points in plot.points.group_by("series", maintain_order=True):
        look, x = LOOKS[series], points[plot.x]
        shared = {"color": _COLOURS[look.colour], "clip_on": False}
        layer = 4 if look.line == "none" else 3 if look.colour == "accent" else 2
        if look.interval == "band" and len(points) > 1:
            axes.fill_between(x, points["low"], points["high"], alpha=0.13, linewidth=0, **shared)
        elif look.interval:
            axes.vlines(x, points["low"], points["high"], alpha=0.45, linewidth=1.5, **shared)
        axes.plot(x, points["value"], marker=look.marker, linestyle=look.line, zorder=layer, **shared)
    if plot.name == "precision":
        _name_marks(axes, plot.points.filter(series="asked"))
    return axes


def _floor(shares: pl.Series) -> float:
    """Accuracies crowd at the top, where they could not be told apart on the whole scale."""
    return min(int(5 * min(shares)) / 5, 0.8)


def _scale_x(axes: Axes, x: pl.Series) -> None:
    values = x.unique().sort().to_list()
    if x.dtype.is_float():
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    elif x.name == "version":
        margin = max(0.5, (values[-1] - values[0]) / 40)
        axes.set_xlim(values[0] - margin, values[-1] + margin)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    else:
        axes.set_xscale("log" if x.name == "examples" else "linear")
        axes.set_xticks(values, [f"{value:,}" for value in values])
        axes.minorticks_off()


def _name_marks(axes: Axes, marks: pl.DataFrame) -> None:
    """Those that fall together share a name."""
    for _, together in marks.group_by((pl.col("coverage") * 10).round(), maintain_order=True):
        name = ", ".join(f"{asked:g}" for asked in together["asked"])
        x, y = together.select("coverage", "value").row(0)
        side = "right" if x > 0.2 else "left"
        axes.annotate(name, (x, y), (0, -17), textcoords="offset points", ha=side, color=_COLOURS["second"])


def _bars(figure: Figure, points: pl.DataFrame) -> Axes:
    printable = ("".join(filter(str.isprintable, category)) for category in points["category"])
    labels = [str(shortened(label, _LABEL_CHARACTERS + label.isascii() * 6)) for label in printable]
    axes = _axes(figure, _TOP + _BOTTOM + _BAR_HEIGHT * len(labels), 12 + _CELL_WIDTH * max(map(cell_len, labels)))
    rows = range(len(labels))
    axes.barh(rows, points["value"], height=0.6, color=_COLOURS["accent"], alpha=0.55)
    axes.hlines(rows, points["low"], points["high"], color=_COLOURS["text"], alpha=0.7, linewidth=1.2)
    axes.set_yticks(rows, labels, color=_COLOURS["text"])
    axes.set(xlim=(0, 1), ylim=(len(labels) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(False, axis="y")
    return axes


def _for_a_page(svg: bytes) -> str:
    root = etree.fromstring(svg)
    for element in root.iter("{*}*"):
        if style := element.get("style"):
            element.set("style", re.sub(r"#00000[1-9]", lambda colour: _VARIABLES[colour[0]], style))
    for group in root.iter("{*}g"):
        group.attrib.pop("id", "")  # every plot would have the same
    return etree.tostring(root, encoding="unicode")
