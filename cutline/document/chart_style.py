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

EVENT, NON_EVENT, INK, MUTED, ACCENT = "#e06c1f", "#3d8fd1", "#30343b", "#858b94", "#12968c"
SERIES = ("#12968c", "#c2589b", "#d19000", "#3d8fd1", "#e06c1f", "#8672d8")
CALL_COLOURS = {"positive": EVENT, "equivocal": SERIES[5], "negative": NON_EVENT}
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")
CLEAR = "rgba(0,0,0,0)"
MOST_PRINTED = 240
_PRINTING = ContextVar("printing", default=False)
is_for_print = _PRINTING.get


@contextmanager
def for_print() -> Iterator[None]:
    """Figures drawn within this are for paper, where names wrap and nothing can be hovered over."""
    token = _PRINTING.set(True)
    try:
        yield
    finally:
        _PRINTING.reset(token)


def text(words: str, most: int = 60) -> str:
    """A user's words for Plotly, which would otherwise render their tags."""
    return html.escape(shortened(words, MOST_PRINTED if is_for_print() else most), quote=False)


def lines_of(words: str, most: int) -> str:
    """As `text`, but broken once before anything is left out. On paper the breaks are measured instead."""
    if is_for_print():
        return text(words)
    lines = textwrap.wrap(shortened(words, 2 * most), most) or [""]
    return "<br>".join(html.escape(line, quote=False) for line in (lines[0], " ".join(lines[1:])) if line)


def translucent(colour: str, alpha: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},{alpha})"


def axis(title: str, **options: Any) -> Figure:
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
    return axis(title, **{"range": [-0.03, 1.03], "tickformat": ".0%", "tick0": 0, "dtick": 0.25} | options)


def figure(traces: list[Figure], x: Figure, y: Figure, legend: bool = True, **layout: Any) -> Figure:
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
    return drawn | {"layout": drawn["layout"] | {"meta": {"square": is_for_print()}}}


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", width: float = 2.5, **options: Any) -> Figure:
    style = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style} | options


def reference(x: Any, y: Any, name: str = "Chance", **options: Any) -> Figure:
    return line(x, y, name, MUTED, "dot", 1.5, **{"hoverinfo": "name", "showlegend": False} | options)


def points(x: Any, y: Any, name: str, colour: str, symbol: str = "circle", size: float = 9, **options: Any) -> Figure:
    marker = {"color": colour, "symbol": symbol, "size": size}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker} | options


def ribbon(x: Any, low: Any, high: Any, name: str, colour: str) -> Figure:
    fill = {"fill": "toself", "fillcolor": translucent(colour, 0.18), "hoverinfo": "skip"}
    return line([*x, *x[::-1]], [*low, *high[::-1]], name, colour, width=0, **fill)


def upright(x: float, colour: str = MUTED) -> Figure:
    """A line across the whole height of a figure."""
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
    above = [None if e.value is None or e.high is None else e.high - e.value for e in estimates]
    below = [None if e.value is None or e.low is None else e.value - e.low for e in estimates]
    return {"symmetric": False, "array": above, "arrayminus": below, "thickness": 1.5, "width": 0}
