"""The look that all figures share. Every colour reads on a light and on a dark page, and none is the only cue."""

import html
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from cutline import metrics as m
from cutline.words import shortened

Figure = dict[str, Any]

EVENT = "#e06c1f"
NON_EVENT = "#3d8fd1"
INK = "#30343b"
MUTED = "#858b94"
ACCENT = "#12968c"
SERIES = ("#12968c", "#c2589b", "#d19000", "#3d8fd1", "#e06c1f", "#8672d8")
CALL_COLOURS = {"positive": EVENT, "equivocal": SERIES[5], "negative": NON_EVENT}
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")
CLEAR = "rgba(0,0,0,0)"
_MOST_PRINTED = 240  # characters of a name
_PRINTING = ContextVar("printing", default=False)


def is_for_print() -> bool:
    """Whether the figure that is being drawn is for paper."""
    return _PRINTING.get()


@contextmanager
def for_print() -> Iterator[None]:
    """A context in which figures are drawn for paper, where names wrap and nothing can be hovered over."""
    token = _PRINTING.set(True)
    try:
        yield
    finally:
        _PRINTING.reset(token)


def text(words: str, most: int = 60) -> str:
    """A user's words, shortened, and escaped because Plotly would otherwise render their tags."""
    return html.escape(shortened(words, _MOST_PRINTED if is_for_print() else most), quote=False)


def lines_of(words: str, most: int) -> str:
    """A user's words for Plotly, on up to two lines of so many characters. On paper the breaks are measured instead."""
    if is_for_print():
        return text(words)
    first, *others = textwrap.wrap(shortened(words, 2 * most), most) or [""]
    lines = [first, " ".join(others)] if others else [first]
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def translucent(colour: str, alpha: float) -> str:
    """A colour such as "#e06c1f", with this opacity."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{alpha})"


def axis(title: str, **options: Any) -> Figure:
    """An axis that cannot be zoomed. Here and below, `options` are Plotly's own, and override the defaults."""
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 13}},
        "gridcolor": translucent(MUTED, 0.18),
        "linecolor": translucent(MUTED, 0.6),
        "showline": True,
        "zeroline": False,
        "fixedrange": True,
        "automargin": False,
    } | options


def share_axis(title: str, **options: Any) -> Figure:
    """An axis from 0% to 100%."""
    return axis(title, range=[-0.03, 1.03], tickformat=".0%", tick0=0, dtick=0.25) | options


def named_rows_axis(labels: Sequence[str], **options: Any) -> Figure:
    """An upright axis with a row for each label, numbered from 0 at the top."""
    rows = len(labels)
    return axis("", tickvals=list(range(rows)), ticktext=list(labels), range=[rows - 0.5, -0.5]) | options


def numbered_axis(name: str, number: int) -> str:
    """Plotly's name for one of several axes, such as "x2". The first has no number."""
    return name if number == 1 else f"{name}{number}"


def figure(traces: list[Figure], x: Figure, y: Figure, legend: bool = True, **layout: Any) -> Figure:
    """A figure of these traces on these axes, in the shared look."""
    return {
        "data": traces,
        "layout": {
            "xaxis": x,
            "yaxis": {"ticklabelstandoff": 3} | y,
            "margin": {"l": 58, "r": 16, "t": 30 if legend else 8, "b": 42},
            "font": {"family": "Source Sans, Segoe UI, Helvetica, Arial, sans-serif", "size": 13, "color": INK},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "showlegend": legend,
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "itemclick": False,
                "itemdoubleclick": False,
            },
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": INK, "font": {"color": "white"}},
            "dragmode": False,
        }
        | layout,
    }


def square_in_print(drawn: Figure) -> Figure:
    """The figure, marked to have equal sides if it is for paper."""
    layout = drawn["layout"] | {"meta": {"square": is_for_print()}}
    return drawn | {"layout": layout}


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", width: float = 2.5, **options: Any) -> Figure:
    """A trace that joins its points."""
    style = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style} | options


def reference(x: Any, y: Any, name: str = "Chance", **options: Any) -> Figure:
    """A faint dotted line to compare a curve with."""
    return line(x, y, name, MUTED, dash="dot", width=1.5, hoverinfo="name", showlegend=False) | options


def points(x: Any, y: Any, name: str, colour: str, symbol: str = "circle", size: float = 9, **options: Any) -> Figure:
    """A trace of separate points."""
    marker = {"color": colour, "symbol": symbol, "size": size}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker} | options


def ribbon(x: Any, low: Any, high: Any, name: str, colour: str) -> Figure:
    """A shaded area between a lower and an upper curve."""
    outline_x = [*x, *x[::-1]]
    outline_y = [*low, *high[::-1]]
    shade = translucent(colour, 0.18)
    return line(outline_x, outline_y, name, colour, width=0, fill="toself", fillcolor=shade, hoverinfo="skip")


def upright(x: float, colour: str = MUTED) -> Figure:
    """A shape that is a dashed line across the whole height of a figure."""
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": colour, "dash": "dash"},
    }


def whiskers(estimates: Sequence[m.Estimate]) -> Figure:
    """The error bars of these estimates' intervals, for a trace's `error_x` or `error_y`."""
    above = [_distance(estimate.value, estimate.high) for estimate in estimates]
    below = [_distance(estimate.low, estimate.value) for estimate in estimates]
    return {"symmetric": False, "array": above, "arrayminus": below, "thickness": 1.5, "width": 0}


def _distance(lower: float | None, upper: float | None) -> float | None:
    if lower is None or upper is None:
        return None
    return upper - lower
