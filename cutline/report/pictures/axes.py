"""Plotly's axes, as Matplotlib's. An axis's `spec` is its entry in the figure's layout."""

import re
from typing import Literal

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from cutline import metrics as m
from cutline.document.chart_style import Figure
from cutline.words import exact

from .lettering import from_markup

Direction = Literal["x", "y"]
_SIDES = {"x": ("bottom", "top"), "y": ("left", "right")}  # the usual one first
_USUAL_TICKS = 8


def tick_text(value: float, d3_format: str = "") -> str:
    """A tick in one of Plotly's number formats.

    >>> tick_text(0.125, ".2~%"), tick_text(0.5, ".0%"), tick_text(1500, "~s"), tick_text(-0.1 - 0.2)
    ('12.5%', '50%', '1.5k', '−0.3')
    """
    value = float(f"{value:.12g}") + 0.0  # without rounding noise, or the sign of −0
    if d3_format == "~s":
        text = ticker.EngFormatter(sep="").format_eng(value)
    elif d3_format == ",":
        text = f"{value:,.12g}"
    elif d3_format in ("", "~g"):
        text = exact(value) if 1e-5 < abs(value) < 1e7 else f"{value:g}"
    else:
        text = format(value, d3_format.replace("~", ""))
        if "~" in d3_format and "." in text:  # a tilde drops the zeros at the end
            text = re.sub(r"\.?0*(%?)$", r"\1", text)
    return text.replace("-", "−")


def _is_log(spec: Figure) -> bool:
    return spec.get("type") == "log"


def _tick_values(spec: Figure, low: float, high: float) -> list[float]:
    if "tickvals" in spec:
        return list(spec["tickvals"])
    step = spec.get("dtick")
    if _is_log(spec):
        multiples = (1, 2, 5) if step == "D2" else (1,)
        return list(ticker.LogLocator(subs=multiples, numticks=9).tick_values(low, high))
    if step:
        values = list(m.multiples(step, low, high))
    else:
        locator = ticker.MaxNLocator(spec.get("nticks", _USUAL_TICKS) - 1, steps=[1, 2, 5, 10])
        values = list(locator.tick_values(low, high))
    rounding_noise = 1e-12 * (high - low)
    return [0.0 if abs(value) < rounding_noise else value for value in values]


def _limits(spec: Figure, automatic: tuple[float, float]) -> tuple[float, float]:
    """Where an axis starts and ends: as the figure says, or else from Matplotlib's `automatic` limits."""
    if "range" in spec:
        ends = np.array(spec["range"], dtype=float)
        start, end = 10**ends if _is_log(spec) else ends
        return start, end
    start, end = automatic
    if spec.get("rangemode") == "tozero":
        start = min(0, start)
    if spec.get("autorange") == "reversed":
        return end, start
    return start, end


def _set_ticks(axis: Axis, spec: Figure, low: float, high: float) -> None:
    values = _tick_values(spec, low, high)
    texts = spec.get("ticktext")
    if not texts:
        texts = [tick_text(value, spec.get("tickformat", "")) + spec.get("ticksuffix", "") for value in values]
    shown = [place for place, value in enumerate(values) if low <= value <= high]
    axis.set_ticks([values[place] for place in shown], [from_markup(texts[place]) for place in shown])
    axis.set_minor_locator(ticker.NullLocator())


def _set_lines_and_title(axes: Axes, axis: Axis, direction: Direction, spec: Figure, labelled: bool) -> None:
    is_visible = spec.get("visible", True)
    axis_side = spec.get("side", _SIDES[direction][0])
    for side in _SIDES[direction]:
        is_here = is_visible and side == axis_side
        has_line = is_here and spec.get("showline", False)
        has_labels = is_here and labelled and spec.get("showticklabels", True)
        axes.spines[side].set_visible(has_line)
        shown: Figure = {side: has_line and has_labels, f"label{side}": has_labels}
        axis.set_tick_params(**shown)
    axis.grid(is_visible and spec.get("showgrid", True))
    if is_visible and labelled:
        axis.set_label_text(from_markup(spec.get("title", {}).get("text")))
        axis.set_label_position(axis_side)
    if is_visible and spec.get("zeroline"):
        draw_line = axes.axvline if direction == "x" else axes.axhline
        draw_line(0, color="black", linewidth=0.5)


def set_axis(axes: Axes, direction: Direction, spec: Figure, labelled: bool) -> None:
    """Give one axis of a panel its scale, limits, ticks and title, once the traces are drawn.

    Of the panels that share an axis, only one is `labelled`.
    """
    axis = axes.xaxis if direction == "x" else axes.yaxis
    axes.set(**{f"{direction}scale": "log" if _is_log(spec) else "linear"})
    limits = _limits(spec, axes.get_xlim() if direction == "x" else axes.get_ylim())
    _set_ticks(axis, spec, min(limits), max(limits))
    axes.set(**{f"{direction}lim": limits})
    _set_lines_and_title(axes, axis, direction, spec, labelled)
