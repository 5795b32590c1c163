"""The class-overlap histogram."""

import math
from typing import Literal

import numpy as np

from cutline import metrics as m
from cutline.document.chart_style import (
    CLEAR,
    EVENT,
    INK,
    MUTED,
    NON_EVENT,
    Figure,
    axis,
    figure,
    is_for_print,
    line,
    points,
    text,
    translucent,
    upright,
)
from cutline.words import Names, short_class, whole

Look = Literal["mirrored", "overlaid"]


def score_axis(bins: m.Histogram, names: Names, title: str = "") -> Figure:
    """The range is in Plotly's units, which are powers of ten on a log axis."""
    low, high = (math.log10(edge) if bins.log else float(edge) for edge in (bins.left[0], bins.right[-1]))
    pad = high / 50 - low / 50
    options: Figure = {"range": [low - pad, high + pad], "type": "log" if bins.log else "linear", "showgrid": False}
    if names.levels:
        options |= {"tickvals": list(range(1, len(names.levels) + 1)), "ticktext": [text(w, 14) for w in names.levels]}
    elif bins.log:
        options |= {
            "dtick": "D2" if high - low < 4 else 1 + (high - low) // 9,
            "minorloglabels": "complete",
            "tickformat": "~g",
        }
    return axis(
        title,
        ticksuffix="%" * (names.unit == "%"),
        exponentformat="e",
        minexponent=6,
        ticks="outside",
        ticklen=3,
        **options,
    )


def histogram(
    counts: m.Counts, bins: m.Histogram, names: Names, shares: bool = False, look: Look = "mirrored"
) -> Figure:
    """Mirrored, the events stand on the axis and the non-events hang from it. Overlaid, the events are hatched, so
    that no colours mix. With `shares`, each bar is a share of its own class, which keeps a rare class in view.
    """
    spans = [_span(bins, place, names) for place in range(len(bins.left))]
    hatched = {"color": CLEAR, "pattern": {"shape": "/", "fgcolor": EVENT, "fgopacity": 1, "size": 5, "solidity": 0.45}}
    solid = {"color": translucent(EVENT, 0.8)}
    event_bars = (solid if look == "mirrored" else hatched) | {"line": {"color": EVENT, "width": 1}}
    pale = {"color": translucent(NON_EVENT, 0.35 if is_for_print() else 0.55)}
    classes = (
        (names.non_event, bins.non_events, counts.non_events, _side(look), pale),
        (names.event, bins.events, counts.events, 1, event_bars),
    )
    traces: list[Figure] = [
        {
            "type": "bar",
            "name": _class_name(name, total, side, look),
            "x": bins.left,
            "width": bins.right - bins.left,
            "offset": 0,
            "y": side * (cases / (total or 1) if shares else cases),
            "hovertext": [f"{span}<br>{text(name)}: {whole(size)}" for span, size in zip(spans, cases, strict=True)],
            "hoverinfo": "text",
            "marker": marker,
        }
        for name, cases, total, side, marker in classes
    ]
    heights = np.concatenate([[0], *(trace["y"] for trace in traces)])
    title = "% of its class" if shares else "Weighted cases" if counts.is_weighted else "Cases"
    return _frame(traces, bins, names, _height_axis(title, 1.04 * heights.min(), 1.04 * heights.max(), shares))


def dot_frame(counts: m.Counts, bins: m.Histogram, names: Names) -> Figure:
    """The axes and legend for one dot a case. The dots are packed in pixels, so `static/dots.js` places them."""
    classes = ((names.non_event, counts.non_events, -1, NON_EVENT), (names.event, counts.events, 1, EVENT))
    traces = [
        points([None], [None], _class_name(name, total, side, "mirrored"), colour)
        for name, total, side, colour in classes
    ]
    return _frame(traces, bins, names, axis("One dot a case", range=[-1, 1], showticklabels=False, showgrid=False))


def _side(look: Look) -> int:
    """Which way the non-events' bars point."""
    return -1 if look == "mirrored" else 1


def _class_name(name: str, total: float, side: int, look: Look) -> str:
    where = (", above" if side > 0 else ", below") * (look == "mirrored")
    return f"{text(name if is_for_print() else short_class(name, 20))} ({whole(total)}){where}"


def _height_axis(title: str, low: float, high: float, shares: bool) -> Figure:
    """Heights read as positive on both sides."""
    step = max(m.round_step((high - low) / 5), 0.01 if shares else 1)
    ticks = [tick for tick in m.multiples(step, low, high).tolist() if low <= tick <= high]

    def label(size: float) -> str:
        unit, letter = (1e6, "M") if step >= 1e5 else (1e3, "k") if step >= 500 else (1, "")
        return f"{100 * size:g}%" if shares else f"{size / unit:g}{letter * bool(size)}"

    labels = [label(abs(tick)) for tick in ticks]
    return axis(title, range=[low, high], tickvals=ticks, ticktext=labels)


def _frame(traces: list[Figure], bins: m.Histogram, names: Names, y: Figure) -> Figure:
    y |= {"zeroline": True, "zerolinecolor": MUTED}
    drawn = figure(traces, score_axis(bins, names, text(names.axis(), 80)), y, barmode="overlay")
    drawn["layout"]["margin"] |= {"t": 24, "b": 38, "autoexpand": False}  # the overlay counts on these margins
    drawn["layout"]["legend"] |= {"traceorder": "reversed"}
    drawn["layout"]["annotations"] = [
        {"text": words, "xref": "paper", "x": side, "yref": "paper", "y": 0.02, "yanchor": "bottom", "showarrow": False}
        | {"textangle": -90, "font": {"size": 11}, "opacity": 0.75}
        for is_open, side, words in ((bins.open_left, 0, "and lower"), (bins.open_right, 1, "and higher"))
        if is_open
    ]
    return drawn


def _span(bins: m.Histogram, place: int, names: Names) -> str:
    left, right = float(bins.left[place]), float(bins.right[place])
    if place == 0 and bins.open_left:
        return "All lower scores"
    if place == len(bins.left) - 1 and bins.open_right:
        return "All higher scores"
    if bins.discrete:
        return text(names.value(float(f"{left / 2 + right / 2:.12g}")))
    return f"{left:.6g} to {right:.6g}"


def with_rule(
    drawn: Figure,
    counts: m.Counts,
    bins: m.Histogram,
    rule: m.Thresholds,
    shares: bool = False,
    look: Look = "overlaid",
) -> Figure:
    """A still histogram with its rule drawn in, as `static/histogram.js` draws it live."""
    matrix, flip = counts.matrix(rule), counts.sign
    outlines = []
    for name, cases, total, wrong, order, dash, side in (
        ("Missed", bins.events, counts.events, matrix.fn, flip, "solid", 1),
        ("False alarms", bins.non_events, counts.non_events, matrix.fp, -flip, "dot", _side(look)),
    ):
        heights = np.diff(np.minimum(np.cumsum(cases[::order]), wrong), prepend=0)[::order] / (total if shares else 1)
        held = np.flatnonzero(heights)
        x = [edge for at in held for edge in (bins.left[at], bins.left[at], bins.right[at], bins.right[at], None)]
        y = [height for at in held for height in (0, side * heights[at], side * heights[at], 0, None)]
        outlines.append(line(x, y, f"{name} ({whole(wrong)})", INK, dash, 1.5, hoverinfo="name"))
    band = upright(rule.low) | {
        "type": "rect",
        "x1": rule.high,
        "fillcolor": translucent(MUTED, 0.2),
        "line": {"width": 0},
    }
    shapes = [band, *(upright(edge, INK) for edge in rule.edges)]
    return {"data": drawn["data"] + outlines, "layout": drawn["layout"] | {"shapes": shapes}}
