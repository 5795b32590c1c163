"""The histogram of a score in each class, which shows how far the classes overlap."""

import math
from dataclasses import dataclass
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
from cutline.words import Names, Vocabulary, short_class, whole

# Mirrored, the events stand on the axis and the non-events hang from it. Overlaid, both stand on it.
Look = Literal["mirrored", "overlaid"]
_UP = 1
_DOWN = -1


@dataclass(frozen=True, eq=False)
class ClassBins:
    """One class's `sizes` in each bin, its `total`, and the `side` of the axis that its bars are on."""

    sizes: m.Floats | m.Ints
    total: float
    side: int

    def heights(self, sizes: m.Floats | m.Ints, shares: bool) -> m.Floats | m.Ints:
        """The heights at which so many of the class's cases are drawn."""
        if shares:
            return self.side * sizes / (self.total or 1)
        return self.side * sizes


def _classes(counts: m.Counts, bins: m.Histogram, look: Look) -> tuple[ClassBins, ClassBins]:
    """The events and the non-events."""
    events = ClassBins(bins.events, counts.events, _UP)
    non_events = ClassBins(bins.non_events, counts.non_events, _DOWN if look == "mirrored" else _UP)
    return events, non_events


def histogram(
    counts: m.Counts, bins: m.Histogram, names: Names, shares: bool = False, look: Look = "mirrored"
) -> Figure:
    """The histogram of both classes. With `shares`, a bar is a share of its class, which keeps a rare class in view."""
    spans = [_bin_span(bins, place, names) for place in range(len(bins.left))]

    def bars(name: str, cases: ClassBins, marker: Figure) -> Figure:
        hovers = [f"{span}<br>{text(name)}: {whole(size)}" for span, size in zip(spans, cases.sizes, strict=True)]
        return {
            "type": "bar",
            **_class_key(name, cases, look),
            "x": bins.left,
            "width": bins.right - bins.left,
            "offset": 0,
            "y": cases.heights(cases.sizes, shares),
            "hovertext": hovers,
            "hoverinfo": "text",
            "marker": marker,
        }

    events, non_events = _classes(counts, bins, look)
    pale = {"color": translucent(NON_EVENT, 0.35 if is_for_print() else 0.55)}
    traces = [bars(names.non_event, non_events, pale), bars(names.event, events, _event_marker(look))]
    heights = np.concatenate([[0], *(trace["y"] for trace in traces)])
    y = _height_axis(_height_title(counts, shares), 1.04 * heights.min(), 1.04 * heights.max(), shares)
    return _frame(traces, bins, names, y)


def with_outlines(drawn: Figure, counts: m.Counts, other: m.Histogram, shares: bool, look: Look, name: str) -> Figure:
    """A histogram of some counts, with the outline of `other` cases in the same bins. Each class has the same area."""
    x = np.column_stack([other.left, other.right]).ravel()
    outlines: list[Figure] = []
    for cases in _classes(counts, other, look):
        heights = cases.heights(cases.sizes * cases.total / (cases.sizes.sum() or 1), shares)
        options: Figure = {"hoverinfo": "name", "showlegend": not outlines, "legendrank": 1}
        outlines.append(line([x[0], *x, x[-1]], [0, *np.repeat(heights, 2), 0], name, MUTED, width=2, **options))
    traces = drawn["data"] + outlines
    heights = np.concatenate([[0], *(trace["y"] for trace in traces)])
    y = _height_axis(_height_title(counts, shares), 1.04 * heights.min(), 1.04 * heights.max(), shares)
    return {"data": traces, "layout": drawn["layout"] | {"yaxis": drawn["layout"]["yaxis"] | _extent(y)}}


def _extent(y: Figure) -> Figure:
    return {key: y[key] for key in ("range", "tickvals", "ticktext")}


def dot_frame(counts: m.Counts, bins: m.Histogram, names: Names) -> Figure:
    """The axes and legend for one dot a case. The dots are packed in pixels, so `static/dots.js` places them."""
    events, non_events = _classes(counts, bins, "mirrored")
    traces = [
        points([None], [None], "", NON_EVENT) | _class_key(names.non_event, non_events, "mirrored"),
        points([None], [None], "", EVENT) | _class_key(names.event, events, "mirrored"),
    ]
    return _frame(traces, bins, names, axis("One dot a case", range=[-1, 1], showticklabels=False, showgrid=False))


def _event_marker(look: Look) -> Figure:
    """The look of the events' bars. Over the non-events they are hatched, so that no colours mix."""
    outline = {"color": EVENT, "width": 1}
    if look == "mirrored":
        return {"color": translucent(EVENT, 0.8), "line": outline}
    hatching = {"shape": "/", "fgcolor": EVENT, "fgopacity": 1, "size": 5, "solidity": 0.45}
    return {"color": CLEAR, "pattern": hatching, "line": outline}


def _class_key(name: str, cases: ClassBins, look: Look) -> Figure:
    """The fields that name a class's trace: with its size and any side, and more briefly for a small figure."""
    size = f" ({whole(cases.total)})"
    side = ""
    if look == "mirrored":
        side = ", above" if cases.side == _UP else ", below"
    return {"name": text(name) + size + side, "meta": {"short_name": text(short_class(name, 24)) + size}}


def _bin_span(bins: m.Histogram, place: int, names: Names) -> str:
    """The scores that one bin holds, in words."""
    if place == 0 and bins.open_left:
        return "All lower scores"
    if place == len(bins.left) - 1 and bins.open_right:
        return "All higher scores"
    left = float(bins.left[place])
    right = float(bins.right[place])
    if bins.discrete:
        middle = float(f"{left / 2 + right / 2:.12g}")
        return text(names.value(middle))
    return f"{left:.6g} to {right:.6g}"


# The axes


def score_axis(bins: m.Histogram, names: Names, title: str = "") -> Figure:
    """An axis of the score that spans a histogram's bins."""
    low = float(bins.left[0])
    high = float(bins.right[-1])
    if bins.log:  # Plotly takes the range of a logarithmic axis in powers of ten
        low = math.log10(low)
        high = math.log10(high)
    padding = high / 50 - low / 50

    ticks: Figure = {}
    if names.levels:
        ranks = list(range(1, len(names.levels) + 1))
        ticks = {"tickvals": ranks, "ticktext": [text(level, 14) for level in names.levels]}
    elif bins.log:
        decades = high - low
        step = "D2" if decades < 4 else 1 + decades // 9  # "D2" is Plotly's 1, 2 and 5 in each decade
        ticks = {"dtick": step, "minorloglabels": "complete", "tickformat": "~g"}
    return axis(
        title,
        type="log" if bins.log else "linear",
        range=[low - padding, high + padding],
        showgrid=False,
        ticksuffix="%" if names.unit == "%" else "",
        exponentformat="e",
        minexponent=6,
        ticks="outside",
        ticklen=3,
        **ticks,
    )


def _height_title(counts: m.Counts, shares: bool) -> str:
    if shares:
        return "% of its class"
    return "Weighted cases" if counts.is_weighted else "Cases"


def _height_axis(title: str, low: float, high: float, shares: bool) -> Figure:
    """An axis on which heights read as positive on both sides."""
    step = max(m.round_step((high - low) / 5), 0.01 if shares else 1)
    ticks = [tick for tick in m.multiples(step, low, high).tolist() if low <= tick <= high]
    labels = [f"{100 * abs(tick):g}%" if shares else _short_size(abs(tick), step) for tick in ticks]
    return axis(title, range=[low, high], tickvals=ticks, ticktext=labels)


def _short_size(size: float, step: float) -> str:
    """A tick's number of cases, in thousands or millions where the step between ticks is large.

    >>> _short_size(400, 200), _short_size(1500, 500), _short_size(0, 500), _short_size(300_000, 100_000)
    ('400', '1.5k', '0', '0.3M')
    """
    if size == 0 or step < 500:
        return f"{size:g}"
    if step < 100_000:
        return f"{size / 1e3:g}k"
    return f"{size / 1e6:g}M"


def _frame(traces: list[Figure], bins: m.Histogram, names: Names, y: Figure) -> Figure:
    open_ends = []
    if bins.open_left:
        open_ends.append(_open_end_note("and lower", x=0))
    if bins.open_right:
        open_ends.append(_open_end_note("and higher", x=1))
    x = score_axis(bins, names, text(names.axis(), 80))
    chart = figure(traces, x, y | {"zeroline": True, "zerolinecolor": MUTED}, barmode="overlay", annotations=open_ends)
    chart["layout"]["margin"] |= {"t": 24, "b": 38, "autoexpand": False}  # the overlay counts on these margins
    chart["layout"]["legend"] |= {"traceorder": "reversed"}
    return chart


def _open_end_note(words: str, x: float) -> Figure:
    """Words up the side of the chart, for a bin that also holds all the scores beyond it."""
    return {
        "text": words,
        "xref": "paper",
        "x": x,
        "yref": "paper",
        "y": 0.02,
        "yanchor": "bottom",
        "showarrow": False,
        "textangle": -90,
        "font": {"size": 11},
        "opacity": 0.75,
    }


# The rule


def with_rule(
    vocabulary: Vocabulary,
    drawn: Figure,
    counts: m.Counts,
    bins: m.Histogram,
    rule: m.Thresholds,
    shares: bool = False,
    look: Look = "overlaid",
) -> Figure:
    """A still histogram with the rule's edges and errors drawn in, as `static/live_histogram.js` draws them live."""
    matrix = counts.matrix(rule)
    events, non_events = _classes(counts, bins, look)
    missed = _outermost(events.sizes, matrix.fn, from_left=not counts.lower_is_event)
    false_alarms = _outermost(non_events.sizes, matrix.fp, from_left=counts.lower_is_event)
    missed_name, alarms_name = vocabulary.cell_headings("fn", "fp")
    outlines = [
        _outline(bins, events.heights(missed, shares), f"{missed_name} ({whole(matrix.fn)})", "solid"),
        _outline(bins, non_events.heights(false_alarms, shares), f"{alarms_name} ({whole(matrix.fp)})", "dot"),
    ]
    return with_edges(drawn | {"data": drawn["data"] + outlines}, rule)


def with_edges(drawn: Figure, rule: m.Thresholds) -> Figure:
    """A still histogram with a line at each of the rule's edges, and shade between the outer ones."""
    shading = {"type": "rect", "x1": rule.high, "fillcolor": translucent(MUTED, 0.2), "line": {"width": 0}}
    shapes = [upright(rule.low) | shading, *(upright(edge, INK) for edge in rule.edges)]
    return drawn | {"layout": drawn["layout"] | {"shapes": shapes}}


def _outermost(sizes: m.Floats | m.Ints, wanted: float, from_left: bool) -> m.Floats:
    """How many cases each bin gives, when the `wanted` number are taken from one end of the histogram.

    >>> _outermost(np.array([2, 3, 4]), 5, from_left=False).tolist()
    [0, 1, 4]
    """
    order = 1 if from_left else -1
    taken_so_far = np.minimum(np.cumsum(sizes[::order]), wanted)
    return np.diff(taken_so_far, prepend=0)[::order]


def _outline(bins: m.Histogram, heights: m.Floats | m.Ints, name: str, dash: str) -> Figure:
    """One line round each bar that has a height. None lifts the pen between them."""
    x: list[float | None] = []
    y: list[float | None] = []
    for place in np.flatnonzero(heights):
        x += [bins.left[place], bins.left[place], bins.right[place], bins.right[place], None]
        y += [0, heights[place], heights[place], 0, None]
    return line(x, y, name, INK, dash, width=1.5, hoverinfo="name")
