"""Figures for choosing among rules: the candidates over the histogram, and the measures against the cutoff."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.analyses.charts.overlap_figure import score_axis
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    NON_EVENT,
    SERIES,
    Figure,
    axis,
    figure,
    line,
    named_rows_axis,
    reference,
    share_axis,
    text,
    translucent,
)
from cutline.words import Names, Vocabulary, as_typed

_CURVE_DASHES = ("solid", "longdash", "dashdot", "longdashdot")  # the plain dash is the rule's


@dataclass(frozen=True)
class PlottedRule:
    """A rule in the figure of candidates. `action` is what a click on it sends. One that `is_in_force` stands out."""

    name: str
    hover: str
    rule: m.Thresholds
    action: str
    is_in_force: bool


def candidates_figure(bins: m.Histogram, names: Names, rules: Sequence[PlottedRule]) -> Figure:
    """A row for each name, with a point for a cutoff and a bar for a band, over the histograms of the two classes."""
    row_names = list(dict.fromkeys(rule.name for rule in rules))
    traces = [
        _class_outline(bins, bins.events, EVENT, direction=1),
        _class_outline(bins, bins.non_events, NON_EVENT, direction=-1),
    ]
    traces += [_rule_trace(bins, rule, row_names.index(rule.name)) for rule in rules]

    labels = [text(name, 44) for name in row_names]
    drawn = figure(
        traces,
        score_axis(bins, names, text(names.axis(), 80)),
        axis("", range=[-1.05, 1.05], visible=False),
        legend=False,
        yaxis2=named_rows_axis(labels, overlaying="y", ticklabelstandoff=4),
        annotations=[_class_label(names.event, y=1), _class_label(names.non_event, y=0)],
    )
    drawn["layout"]["margin"]["l"] = 12 + 5.8 * max(map(len, labels))
    return drawn


def _class_outline(bins: m.Histogram, cases: m.Floats | m.Ints, colour: str, direction: int) -> Figure:
    """One class's histogram, scaled to a height of 1, which runs up (1) or down (-1) from the middle."""
    x = np.c_[bins.left, bins.left, bins.right, bins.right].ravel()
    y = direction * np.outer(cases / cases.max(), [0, 1, 1, 0]).ravel()
    return line(x, y, "", colour, width=0, fill="tozeroy", fillcolor=translucent(colour, 0.16), hoverinfo="skip")


def _rule_trace(bins: m.Histogram, plotted: PlottedRule, row: int) -> Figure:
    """A line between a rule's edges, which for a cutoff shrinks to a point."""
    edges = np.clip([plotted.rule.low, plotted.rule.high], bins.left[0], bins.right[-1])
    return line(
        edges,
        [row, row],
        "",
        ACCENT if plotted.is_in_force else MUTED,
        width=4,
        mode="lines+markers",
        marker={"size": 14, "symbol": "diamond"} if plotted.is_in_force else {"size": 11, "symbol": "circle"},
        yaxis="y2",
        customdata=[plotted.action, plotted.action],
        hovertext=f"{text(plotted.hover, 160)}<br>Click to use it",
        hoverinfo="text",
    )


def _class_label(name: str, y: float) -> Figure:
    """A class's name at the right of the figure."""
    return {
        "text": text(name, 24),
        "xref": "paper",
        "x": 1,
        "yref": "paper",
        "y": y,
        "showarrow": False,
        "font": {"size": 11},
    }


def trade_off_figure(
    vocabulary: Vocabulary,
    counts: m.Counts,
    bins: m.Histogram,
    names: Names,
    prevalence: float | None,
    targets: Mapping[str, float],
    rules: Mapping[str, m.Thresholds],
) -> Figure:
    """The sensitivity and the specificity against the cutoff, and any other measure that has a target.

    Each target is a level line, and each of the named `rules` has an upright at its edges.
    """
    keys = tuple(dict.fromkeys(["sensitivity", "specificity", *targets]))
    cutoffs, values = m.along_cutoff(m.reweighted(counts, prevalence), keys)
    ends = [bins.left[0], bins.right[-1]]
    traces = []
    for key, colour, dash in zip(keys, SERIES, _CURVE_DASHES, strict=False):
        trace = line(cutoffs, values[key], vocabulary.label(key), colour, dash, hovertemplate="%{x}: %{y:.1%}")
        trace["line"]["shape"] = "vh"
        traces.append(trace)
        if key in targets:
            goal_line = reference(ends, [targets[key]] * 2, f"Goal: {as_typed(targets[key])}%", showlegend=True)
            goal_line["line"]["color"] = colour
            traces.append(goal_line)
    traces.append(line([None], [None], "The rule now", MUTED, "dash", width=2))  # the key to the chart's marks
    traces += [_edges_trace(np.clip(rule.edges, *ends), name) for name, rule in rules.items()]
    return figure(traces, score_axis(bins, names, text(names.axis("Cutoff"), 90)), share_axis(""))


def _edges_trace(edges: m.Floats, name: str) -> Figure:
    """A thin upright line at each of a rule's edges."""
    x = np.repeat(edges, 3)
    y = [0, 1, None] * len(edges)
    return line(x, y, name, SERIES[-1], width=2, hoverinfo="name+x")
