"""Plotly's axes, as Matplotlib's."""

import re

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from cutline import metrics as m
from cutline.document.chart_style import Figure
from cutline.words import exact

from .lettering import plain


def tick_text(value: float, d3: str = "") -> str:
    """A tick in one of Plotly's number formats.

    >>> tick_text(0.125, ".2~%"), tick_text(0.5, ".0%"), tick_text(1500, "~s"), tick_text(-0.1 - 0.2)
    ('12.5%', '50%', '1.5k', '−0.3')
    """
    value = float(f"{value:.12g}") + 0.0
    if d3 == "~s":
        text = ticker.EngFormatter(sep="").format_eng(value)
    elif d3 == ",":
        text = f"{value:,.12g}"
    elif d3 in ("", "~g"):
        text = exact(value) if 1e-5 < abs(value) < 1e7 else f"{value:g}"
    else:
        text = format(value, d3.replace("~", ""))
        text = re.sub(r"\.?0*(%?)$", r"\1", text) if "~" in d3 and "." in text else text
    return text.replace("-", "−")


def _ticks(spec: Figure, low: float, high: float) -> list[float]:
    step = spec.get("dtick")
    if spec.get("type") == "log":
        found = ticker.LogLocator(subs=(1, 2, 5) if step == "D2" else (1,), numticks=9).tick_values(low, high)
    elif step:
        found = m.multiples(step, low, high)  # type: ignore[assignment]
    else:
        found = ticker.MaxNLocator(spec.get("nticks", 8) - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [0.0 if spec.get("type") != "log" and abs(at) < 1e-12 * (high - low) else at for at in found]


def set_axis(axes: Axes, name: str, spec: Figure, labelled: bool) -> None:
    """Once the traces are drawn. Of panels that share an axis, one is `labelled`."""
    axis, log = axes.xaxis if name == "x" else axes.yaxis, spec.get("type") == "log"
    axes.set(**{f"{name}scale": "log" if log else "linear"})
    ends = np.array(spec.get("range", axes.get_xlim() if name == "x" else axes.get_ylim()), dtype=float)
    if "range" not in spec:
        ends[0] = min(0, ends[0]) if spec.get("rangemode") == "tozero" else ends[0]
        ends = ends[::-1] if spec.get("autorange") == "reversed" else ends
    elif log:
        ends = 10**ends
    low, high = sorted(ends)
    values = spec["tickvals"] if "tickvals" in spec else _ticks(spec, low, high)
    texts = spec.get("ticktext") or [
        tick_text(at, spec.get("tickformat", "")) + spec.get("ticksuffix", "") for at in values
    ]
    shown = [(at, plain(text)) for at, text in zip(values, texts, strict=True) if low <= at <= high]
    axis.set_ticks([at for at, _ in shown], [text for _, text in shown])
    axis.set_minor_locator(ticker.NullLocator())
    axes.set(**{f"{name}lim": tuple(ends)})

    visible, side = spec.get("visible", True), spec.get("side", "bottom" if name == "x" else "left")
    lettered, lined = visible and labelled and spec.get("showticklabels", True), visible and spec.get("showline", False)
    sides = ("bottom", "top") if name == "x" else ("left", "right")
    for each in sides:
        axes.spines[each].set_visible(lined and each == side)
        marked: Figure = {each: lined and lettered and each == side, f"label{each}": lettered and each == side}
        axis.set_tick_params(**marked)
    axis.grid(visible and spec.get("showgrid", True))
    if visible and labelled:
        axis.set_label_text(plain(spec.get("title", {}).get("text")))
        axis.set_label_position(side)
    if visible and spec.get("zeroline"):
        (axes.axvline if name == "x" else axes.axhline)(0, color="black", linewidth=0.5)
