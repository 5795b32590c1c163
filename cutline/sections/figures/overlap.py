"""The class-overlap histogram."""

import math

import numpy as np

from cutline import metrics as m
from cutline.words import Names, short_class

from .style import EVENT, INK, MUTED, NON_EVENT, Figure, axis, figure, line, text, translucent, upright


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
    return axis(title, ticksuffix=names.unit, exponentformat="e", minexponent=6, ticks="outside", ticklen=3, **options)


def histogram(counts: m.Counts, bins: m.Histogram, names: Names, shares: bool = False, narrow: bool = False) -> Figure:
    """With `shares`, each bar is a share of its own class, which keeps a rare class in view. The legend has one line,
    so a `narrow` figure shortens its names more.
    """
    spans = [_span(bins, place, names) for place in range(len(bins.left))]
    classes = (
        (names.non_event, bins.non_events, counts.non_events, NON_EVENT, 0.45),
        (names.event, bins.events, counts.events, EVENT, 0.65),
    )
    traces: list[Figure] = [
        {
            "type": "bar",
            "name": f"{text(short_class(name, 11 if narrow else 20))} ({total:,})",
            "x": bins.left,
            "width": bins.right - bins.left,
            "offset": 0,
            "y": cases / total if shares else cases,
            "hovertext": [f"{span}<br>{text(name)}: {size:,}" for span, size in zip(spans, cases, strict=True)],
            "hoverinfo": "text",
            "marker": {
                "color": translucent(colour, alpha),
                "line": {"color": colour, "width": 1.5 * (colour == EVENT)},
            },
        }
        for name, cases, total, colour, alpha in classes
    ]
    top = 1.18 * max(float(np.max(trace["y"])) for trace in traces)
    y = axis("Share of class" if shares else "Cases", range=[0, top], tickformat=".0%" if shares else "~s", nticks=5)
    if not shares and top < 6:
        y["dtick"] = 1
    drawn = figure(traces, score_axis(bins, names, text(names.score)), y, barmode="overlay")
    drawn["layout"]["margin"] |= {"t": 24, "b": 38, "autoexpand": False}  # the overlay counts on these margins
    drawn["layout"]["annotations"] = [
        {"text": words, "xref": "paper", "x": side, "yref": "paper", "y": 0.12, "yanchor": "bottom", "showarrow": False}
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


def with_rule(drawn: Figure, counts: m.Counts, bins: m.Histogram, rule: m.Rule, shares: bool = False) -> Figure:
    """A still histogram with its rule drawn in, as `static/histogram.js` draws it live."""
    matrix, flip = counts.matrix(rule), counts.sign
    outlines = []
    for name, cases, total, wrong, order, dash in (
        ("Missed", bins.events, counts.events, matrix.fn, flip, "solid"),
        ("False alarms", bins.non_events, counts.non_events, matrix.fp, -flip, "dot"),
    ):
        heights = np.diff(np.minimum(np.cumsum(cases[::order]), wrong), prepend=0)[::order] / (total if shares else 1)
        held = np.flatnonzero(heights)
        x = [edge for at in held for edge in (bins.left[at], bins.left[at], bins.right[at], bins.right[at], None)]
        y = [height for at in held for height in (0, heights[at], heights[at], 0, None)]
        outlines.append(line(x, y, f"{name} ({wrong:,})", INK, dash, 1.5, hoverinfo="name"))
    band = upright(rule.low) | {
        "type": "rect",
        "x1": rule.high,
        "fillcolor": translucent(MUTED, 0.2),
        "line": {"width": 0},
    }
    shapes = [band, upright(rule.low, INK), upright(rule.high, INK)]
    return {"data": drawn["data"] + outlines, "layout": drawn["layout"] | {"shapes": shapes}}
