"""Plotly's traces and shapes, drawn by Matplotlib. Each function gives what stands for it in a legend."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from cutline import metrics as m
from cutline.document.chart_style import INK, MUTED, Figure

from .lettering import SIZE, plain

POINTS = 0.6  # for each pixel of a page's figure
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
# Where a point's text stands: which way from the point, and by which of its sides.
_UP = {"top": (1, "bottom"), "middle": (0, "center"), "bottom": (-1, "top")}
_ACROSS = {"left": (-1, "right"), "center": (0, "center"), "right": (1, "left")}


def colour(css: str | None) -> tuple[float, float, float, float]:
    """The page's grey is made for dark pages too, and is darker on paper."""
    if css and css.startswith("rgb"):
        red, green, blue, *alpha = map(float, css[css.index("(") + 1 : -1].split(","))
        return red / 255, green / 255, blue / 255, alpha[0] if alpha else 1
    return to_rgba("#666b73" if css == MUTED else css or INK)


def _numbers(values: Iterable[float | None]) -> m.Floats:
    return np.array(values, dtype=float)


def told_apart(traces: list[Figure]) -> list[Figure]:
    """Of the named lines, points and histograms that differ only in colour, the later ones get another look."""
    taken, changed = set[str](), []

    def free(wanted: str, spare: Iterable[str]) -> str:
        taken.add(found := next((look for look in (wanted, *spare) if look not in taken), wanted))
        return found

    for trace in traces:
        marker, line, mode = trace.get("marker", {}), trace.get("line", {}), trace.get("mode")
        if is_named(trace) and mode == "lines" and line.get("width"):
            look = free(line.get("dash", "solid"), [*_DASHES, *(f"solid {symbol}" for symbol in _SPARE_SYMBOLS)])
            dash, _, symbol = look.partition(" ")
            studded = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 7, "maxdisplayed": 8}}
            trace = trace | {"line": line | {"dash": dash}} | (studded if symbol else {})
        elif is_named(trace) and mode == "markers":
            trace = trace | {"marker": marker | {"symbol": free(marker.get("symbol", "circle"), _SPARE_SYMBOLS)}}
        elif trace["type"] == "histogram" and free("plain", "/") == "/":
            trace = trace | {"marker": marker | {"pattern": {"shape": "/"}}}
        changed.append(trace)
    return changed


def on_shared_bins(traces: list[Figure]) -> list[Figure]:
    """As Plotly does with histograms that overlay each other."""
    values = np.concatenate([[], *(_numbers(trace["x"]) for trace in traces if trace["type"] == "histogram")])
    values = values[np.isfinite(values)]
    return [trace | {"span": (values.min(), values.max())} for trace in traces] if len(values) else traces


def is_named(trace: Figure) -> bool:
    return bool(trace.get("name")) and trace.get("showlegend", True)


def _label(axes: Axes, words: str, x: float, y: float, position: str) -> None:
    vertical, horizontal = position.split()
    (up, va), (across, ha) = _UP[vertical], _ACROSS[horizontal]
    offset = {"xytext": (3.5 * across, 2.5 * up), "textcoords": "offset points"}
    axes.annotate(plain(words), (x, y), ha=ha, va=va, size=SIZE - 1, annotation_clip=False, **offset)  # type: ignore[arg-type]


def _scatter(axes: Axes, trace: Figure) -> Artist:
    x, y, mode = _numbers(trace["x"]), _numbers(trace["y"]), trace["mode"]
    line, marker = trace.get("line", {}), trace.get("marker", {})
    ink, symbol = colour(marker.get("color") or line.get("color")), marker.get("symbol", "circle")
    if fill := trace.get("fill"):
        shade: Figure = {"facecolor": colour(trace["fillcolor"]), "linewidth": 0}
        {"toself": axes.fill, "tozeroy": axes.fill_between}[fill](x, y, **shade)  # type: ignore[operator]
        if not line.get("width"):
            return Patch(**shade)
    for name in ("x", "y"):
        if bars := trace.get(f"error_{name}"):
            reach = np.abs([_numbers(bars.get("arrayminus", bars["array"])), _numbers(bars["array"])])
            spread: Figure = {f"{name}err": reach, "elinewidth": POINTS * bars["thickness"]}
            axes.errorbar(x, y, fmt="none", ecolor=ink, **spread)
    (drawn,) = axes.plot(
        x,
        y,
        color=ink,
        linestyle=_DASHES[line.get("dash", "solid")] if "lines" in mode else "none",
        linewidth=POINTS * line.get("width", 2),
        drawstyle=_STEPS[line.get("shape", "linear")],
        marker=_SYMBOLS[symbol.removesuffix("-open")] if "markers" in mode else "",
        markersize=POINTS * marker.get("size", 6) * (0.8 if symbol.startswith("diamond") else 1),
        markerfacecolor="white" if symbol.endswith("-open") else ink,
        markeredgewidth=0.7 if symbol.endswith("-open") else 0,
        markevery=1 / marker["maxdisplayed"] if "maxdisplayed" in marker else None,
        zorder=3 if mode == "markers" else 2,
    )
    if "text" in mode:
        sides = np.broadcast_to(trace["textposition"], len(x))
        for each in zip(trace["text"], x, y, sides, strict=True):
            _label(axes, *each)
    return drawn


def _filling(trace: Figure) -> Figure:
    marker = trace["marker"]
    outline = marker.get("line", {"width": 0})
    filled = {"facecolor": colour(marker["color"]), "edgecolor": colour(outline.get("color"))}
    filled |= {"hatch": "/////"} if "pattern" in marker else {}  # type: ignore[dict-item]
    return filled | {"linewidth": POINTS * outline["width"], "alpha": trace.get("opacity")}


def _bar(axes: Axes, trace: Figure) -> Artist:
    x, y, filling = _numbers(trace["x"]), _numbers(trace["y"]), _filling(trace)
    width, base = trace.get("width", 0.8), trace.get("base", 0)
    if trace.get("orientation") == "h":
        axes.barh(y, x, width, base, **filling)
    else:
        axes.bar(x, y, width, base, align="edge" if trace.get("offset") == 0 else "center", **filling)
    for words, across, up in zip(trace.get("text", ()), x, y, strict=False):
        _label(axes, words, across, up, "middle right" if trace.get("orientation") == "h" else "top center")
    return Patch(**filling)


def _histogram(axes: Axes, trace: Figure) -> Artist:
    values = _numbers(trace["x"])
    axes.hist(values, trace["nbinsx"], range=trace.get("span"), **_filling(trace))
    return Patch(**_filling(trace))


def draw_trace(axes: Axes, trace: Figure) -> Artist:
    return {"scatter": _scatter, "bar": _bar, "histogram": _histogram}[trace["type"]](axes, trace)


def draw_shape(axes: Axes, shape: Figure) -> Artist:
    """An upright line or band, over the whole height."""
    if shape["yref"] != "paper":
        raise NotImplementedError("A shape in a picture must stand over the whole height.")
    if shape["type"] == "rect":
        return axes.axvspan(shape["x0"], shape["x1"], facecolor=colour(shape["fillcolor"]), linewidth=0, zorder=0.8)
    line = shape["line"]
    return axes.axvline(shape["x0"], color=colour(line["color"]), linestyle=_DASHES[line["dash"]], linewidth=0.9)
