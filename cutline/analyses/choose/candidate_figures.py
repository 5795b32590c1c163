"""Figures for choosing among rules: the candidates over the histogram, and the measures against the cutoff."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.analyses.charts.overlap_figure import score_axis
from cutline.document.chart_style import (
    ACCENT,
    DASHES,
    EVENT,
    MUTED,
    NON_EVENT,
    SERIES,
    Figure,
    axis,
    figure,
    line,
    share_axis,
    text,
    translucent,
)
from cutline.words import Names, label


@dataclass(frozen=True)
class Offer:
    """`action` is what a click on it sends."""

    name: str
    hover: str
    rule: m.Thresholds
    action: str
    is_goal: bool


def _class_outline(bins: m.Histogram, cases: m.Floats | m.Ints, colour: str) -> Figure:
    """Each class at a height of its own, in the lower part of the figure."""
    x, y = (
        np.c_[bins.left, bins.left, bins.right, bins.right].ravel(),
        np.outer(cases / cases.max(), [0, 1, 1, 0]).ravel(),
    )
    filled = {"fill": "tozeroy", "fillcolor": translucent(colour, 0.16), "hoverinfo": "skip"}
    return line(x, y * (1 if colour == EVENT else -1), "", colour, width=0, **filled)


def candidates(bins: m.Histogram, names: Names, offers: Sequence[Offer]) -> Figure:
    """A line for each name: a point for a cutoff and a bar for a band. Behind them are the events, over the others."""
    rows = list(dict.fromkeys(offer.name for offer in offers))
    traces = [_class_outline(bins, bins.events, EVENT), _class_outline(bins, bins.non_events, NON_EVENT)]
    for offer in offers:
        edges = np.clip([offer.rule.low, offer.rule.high], bins.left[0], bins.right[-1])
        colour, hover = ACCENT if offer.is_goal else MUTED, f"{text(offer.hover, 160)}<br>Click to use it"
        options: Figure = {"yaxis": "y2", "customdata": [offer.action] * 2, "hovertext": hover, "hoverinfo": "text"}
        marker = {"size": 14 if offer.is_goal else 11, "symbol": "diamond" if offer.is_goal else "circle"}
        drawn = line(edges, [rows.index(offer.name)] * 2, "", colour, width=4, marker=marker, **options)
        traces.append(drawn | {"mode": "lines+markers"})
    labels = [text(name, 44) for name in rows]
    named = axis(
        "",
        tickvals=list(range(len(rows))),
        ticktext=labels,
        range=[len(rows) - 0.5, -0.5],
        overlaying="y",
        ticklabelstandoff=4,
    )
    drawn = figure(
        traces, score_axis(bins, names, text(names.axis(), 80)), axis("", range=[-1.05, 1.05], visible=False), False
    )
    drawn["layout"]["margin"]["l"] = 12 + 5.8 * max(map(len, labels))
    drawn["layout"]["yaxis2"] = named
    drawn["layout"]["annotations"] = [
        {
            "text": text(name, 24),
            "xref": "paper",
            "x": 1,
            "yref": "paper",
            "y": y,
            "showarrow": False,
            "font": {"size": 11},
        }
        for name, y in ((names.event, 1), (names.non_event, 0))
    ]
    return drawn


def against_cutoff(counts: m.Counts, bins: m.Histogram, names: Names, prevalence: float | None) -> Figure:
    keys = ("sensitivity", "specificity", "ppv", "npv")
    cutoffs, values = m.along_cutoff(m.reweighted(counts, prevalence), keys)
    traces = [
        line(cutoffs, values[key], label(key), colour, dash, 2, hovertemplate="%{x}: %{y:.1%}")
        for key, colour, dash in zip(keys, SERIES, DASHES, strict=False)
    ]
    for trace in traces:
        trace["line"]["shape"] = "vh"
    return figure(traces, score_axis(bins, names, text(names.axis("Cutoff"), 90)), share_axis(""))
