"""Plotly's traces and shapes, drawn by Matplotlib. Each function that draws one gives its key for the legend."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from cutline import metrics as m
from cutline.document.chart_style import INK, MUTED, Figure

from .lettering import FONT_SIZE, from_markup

_POINTS_PER_PIXEL = 0.6
_GREY_ON_PAPER = "#666b73"  # the page's grey is made for dark pages too, and is lighter
_DASHES: dict[str, Any] = {
    "solid": "-",
    "dash": (0, (4, 2)),
    "dot": (0, (1, 1.5)),
    "dashdot": (0, (4, 1.5, 1, 1.5)),
    "longdash": (0, (9, 2.5)),
    "longdashdot": (0, (9, 1.5, 1, 1.5)),
    "dashdotdot": (0, (4, 1.5, 1, 1.5, 1, 1.5)),
}
_SYMBOLS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "cross": "P", "x": "X", "line-ew": "_"}
_SPARE_SYMBOLS = ("circle", "square-open", "triangle-up", "diamond-open", "x", "circle-open", "cross", "square")
_STEPS = {"linear": "default", "vh": "steps-pre", "hv": "steps-post"}
# Where a point's text stands: how many points from it, and by which of its own sides.
_VERTICAL_PLACES = {"top": (2.5, "bottom"), "middle": (0, "center"), "bottom": (-2.5, "top")}
_HORIZONTAL_PLACES = {"left": (-3.5, "right"), "center": (0, "center"), "right": (3.5, "left")}


def _colour(css: str | None) -> tuple[float, float, float, float]:
    """A page's colour as Matplotlib's red, green, blue and opacity."""
    if css and css.startswith("rgb"):
        red, green, blue, *alpha = map(float, css[css.index("(") + 1 : -1].split(","))
        return red / 255, green / 255, blue / 255, alpha[0] if alpha else 1
    if css == MUTED:
        return to_rgba(_GREY_ON_PAPER)
    return to_rgba(css or INK)


def _numbers(values: Iterable[float | None]) -> m.Floats:
    return np.array(values, dtype=float)


def is_in_legend(trace: Figure) -> bool:
    """Whether a trace has a name that a legend would show."""
    return bool(trace.get("name")) and trace.get("showlegend", True)


def _take_first_free(choices: Iterable[str], taken: set[str]) -> str | None:
    """The first choice that is not yet taken, which it then is; or None if all are."""
    for choice in choices:
        if choice not in taken:
            taken.add(choice)
            return choice
    return None


def _with_own_line(trace: Figure, dashes_taken: set[str], studs_taken: set[str]) -> Figure:
    """A line with a dash that no other has or, once the dashes run out, solid and studded with a symbol."""
    line = trace["line"]
    dash = _take_first_free([line.get("dash", "solid"), *_DASHES], dashes_taken)
    if dash:
        return trace | {"line": line | {"dash": dash}}
    stud = _take_first_free(_SPARE_SYMBOLS, studs_taken)
    if not stud:
        return trace
    marker = {"symbol": stud, "size": 7, "maxdisplayed": 8}
    return trace | {"mode": "lines+markers", "line": line | {"dash": "solid"}, "marker": marker}


def _with_own_symbol(trace: Figure, symbols_taken: set[str]) -> Figure:
    """Points with a symbol that no others have, as long as any is left."""
    marker = trace.get("marker", {})
    wanted = marker.get("symbol", "circle")
    symbol = _take_first_free([wanted, *_SPARE_SYMBOLS], symbols_taken) or wanted
    return trace | {"marker": marker | {"symbol": symbol}}


def legible_in_grey(traces: list[Figure]) -> list[Figure]:
    """The traces, with another look for each named line, set of points or histogram that differs only in colour."""
    dashes_taken: set[str] = set()
    studs_taken: set[str] = set()
    symbols_taken: set[str] = set()
    histograms = 0
    changed = []
    for trace in traces:
        mode = trace.get("mode")
        if is_in_legend(trace) and mode == "lines" and trace.get("line", {}).get("width"):
            trace = _with_own_line(trace, dashes_taken, studs_taken)
        elif is_in_legend(trace) and mode == "markers":
            trace = _with_own_symbol(trace, symbols_taken)
        elif trace["type"] == "histogram":
            histograms += 1
            if histograms == 2:
                trace = trace | {"marker": trace.get("marker", {}) | {"pattern": {"shape": "/"}}}
        changed.append(trace)
    return changed


def on_shared_bins(traces: list[Figure]) -> list[Figure]:
    """The traces, with one `span` for the bins of all their histograms, as Plotly has for those that overlay."""
    values = np.concatenate([[], *(_numbers(trace["x"]) for trace in traces if trace["type"] == "histogram")])
    values = values[np.isfinite(values)]
    if len(values) == 0:
        return traces
    return [trace | {"span": (values.min(), values.max())} for trace in traces]


def _label_point(axes: Axes, markup: str, x: float, y: float, position: str) -> None:
    """Write beside a point, at one of Plotly's positions such as "top left"."""
    vertical, horizontal = position.split()
    up, vertical_side = _VERTICAL_PLACES[vertical]
    across, horizontal_side = _HORIZONTAL_PLACES[horizontal]
    axes.annotate(
        from_markup(markup),
        (x, y),
        xytext=(across, up),
        textcoords="offset points",
        ha=horizontal_side,
        va=vertical_side,
        size=FONT_SIZE - 1,
        annotation_clip=False,
    )


def _trace_colour(trace: Figure) -> tuple[float, float, float, float]:
    return _colour(trace.get("marker", {}).get("color") or trace.get("line", {}).get("color"))


def _draw_area(axes: Axes, trace: Figure, x: m.Floats, y: m.Floats) -> Artist:
    shade: Figure = {"facecolor": _colour(trace["fillcolor"]), "linewidth": 0}
    if trace["fill"] == "toself":
        axes.fill(x, y, **shade)
    elif trace["fill"] == "tozeroy":
        axes.fill_between(x, y, **shade)
    else:
        raise NotImplementedError("An area in a picture is filled to itself or to zero.")
    return Patch(**shade)


def _draw_error_bars(axes: Axes, trace: Figure, x: m.Floats, y: m.Floats) -> None:
    for direction in ("x", "y"):
        bars = trace.get(f"error_{direction}")
        if not bars:
            continue
        above = _numbers(bars["array"])
        below = _numbers(bars.get("arrayminus", above))
        reach: Figure = {f"{direction}err": np.abs([below, above])}
        thickness = _POINTS_PER_PIXEL * bars["thickness"]
        axes.errorbar(x, y, fmt="none", ecolor=_trace_colour(trace), elinewidth=thickness, **reach)


def _draw_line_and_markers(axes: Axes, trace: Figure, x: m.Floats, y: m.Floats) -> Artist:
    mode = trace["mode"]
    line = trace.get("line", {})
    marker = trace.get("marker", {})
    colour = _trace_colour(trace)
    symbol = marker.get("symbol", "circle")
    is_open = symbol.endswith("-open")
    marker_size = _POINTS_PER_PIXEL * marker.get("size", 6)
    if symbol.startswith("diamond"):  # Matplotlib sizes it by its side, so it would look larger than the others
        marker_size *= 0.8
    (drawn,) = axes.plot(
        x,
        y,
        color=colour,
        linestyle=_DASHES[line.get("dash", "solid")] if "lines" in mode else "none",
        linewidth=_POINTS_PER_PIXEL * line.get("width", 2),
        drawstyle=_STEPS[line.get("shape", "linear")],
        marker=_SYMBOLS[symbol.removesuffix("-open")] if "markers" in mode else "",
        markersize=marker_size,
        markerfacecolor="white" if is_open else colour,
        markeredgewidth=0.7 if is_open else 0,
        markevery=1 / marker["maxdisplayed"] if "maxdisplayed" in marker else None,
        zorder=3 if mode == "markers" else 2,
    )
    return drawn


def _draw_scatter(axes: Axes, trace: Figure) -> Artist:
    x = _numbers(trace["x"])
    y = _numbers(trace["y"])
    if trace.get("fill"):
        area = _draw_area(axes, trace, x, y)
        if not trace.get("line", {}).get("width"):
            return area
    _draw_error_bars(axes, trace, x, y)
    drawn = _draw_line_and_markers(axes, trace, x, y)
    if "text" in trace["mode"]:
        positions = np.broadcast_to(trace["textposition"], len(x))
        for markup, point_x, point_y, position in zip(trace["text"], x, y, positions, strict=True):
            _label_point(axes, markup, point_x, point_y, position)
    return drawn


def _bar_look(trace: Figure) -> Figure:
    """Matplotlib's options for the bars of a bar chart or a histogram."""
    marker = trace["marker"]
    outline = marker.get("line", {"width": 0})
    return {
        "facecolor": _colour(marker["color"]),
        "edgecolor": _colour(outline.get("color")),
        "linewidth": _POINTS_PER_PIXEL * outline["width"],
        "hatch": "/////" if "pattern" in marker else None,
        "alpha": trace.get("opacity"),
    }


def _draw_bars(axes: Axes, trace: Figure) -> Artist:
    x = _numbers(trace["x"])
    y = _numbers(trace["y"])
    look = _bar_look(trace)
    width = trace.get("width", 0.8)
    base = trace.get("base", 0)
    if trace.get("orientation") == "h":
        axes.barh(y, x, width, base, **look)
        text_position = "middle right"
    else:
        axes.bar(x, y, width, base, align="edge" if trace.get("offset") == 0 else "center", **look)
        text_position = "top center"
    for markup, bar_x, bar_y in zip(trace.get("text", ()), x, y, strict=False):
        _label_point(axes, markup, bar_x, bar_y, text_position)
    return Patch(**look)


def _draw_histogram(axes: Axes, trace: Figure) -> Artist:
    look = _bar_look(trace)
    axes.hist(_numbers(trace["x"]), trace["nbinsx"], range=trace.get("span"), **look)
    return Patch(**look)


_DRAWERS = {"scatter": _draw_scatter, "bar": _draw_bars, "histogram": _draw_histogram}


def draw_trace(axes: Axes, trace: Figure) -> Artist:
    """Draw a scatter, bar or histogram trace, and give its key for the legend."""
    return _DRAWERS[trace["type"]](axes, trace)


def draw_shape(axes: Axes, shape: Figure) -> Artist:
    """Draw an upright line or band over the whole height, and give its key for the legend."""
    if shape["yref"] != "paper":
        raise NotImplementedError("A shape in a picture must stand over the whole height.")
    if shape["type"] == "rect":
        return axes.axvspan(shape["x0"], shape["x1"], facecolor=_colour(shape["fillcolor"]), linewidth=0, zorder=0.8)
    line = shape["line"]
    return axes.axvline(shape["x0"], color=_colour(line["color"]), linestyle=_DASHES[line["dash"]], linewidth=0.9)
