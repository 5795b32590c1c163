"""ROC and precision-recall figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.document.chart_style import (
    DASHES,
    INK,
    MUTED,
    SERIES,
    Figure,
    figure,
    line,
    points,
    reference,
    share_axis,
    text,
)
from cutline.words import Names, as_typed

# From the middle of viridis, whose ends vanish on a dark and on a light page.
_RAMP = np.array([(112, 84, 190), (58, 118, 184), (31, 158, 150), (92, 186, 92), (214, 186, 22)])
SHADES = 24
ROC_AXES = ("False-positive rate (1 − specificity)", "Sensitivity")
PR_AXES = ("Recall (sensitivity)", "Precision (PPV)")


@dataclass(frozen=True)
class Ramp:
    """Colours for the cutoffs along a histogram's axis."""

    bins: m.Histogram

    def position(self, values: m.Floats) -> m.Floats:
        ends = np.array([self.bins.left[0], self.bins.right[-1]])
        scale = np.log if self.bins.log else np.asarray
        low, high = scale(ends)
        return np.asarray((scale(np.clip(values, *ends)) - low) / (high - low))

    def value(self, position: float) -> float:
        low, high = float(self.bins.left[0]), float(self.bins.right[-1])
        return float(low * (high / low) ** position if self.bins.log else low + (high - low) * position)

    @staticmethod
    def colour(position: float) -> str:
        channels = (np.interp(position, np.linspace(0, 1, len(_RAMP)), channel) for channel in _RAMP.T)
        return "rgb({:.0f},{:.0f},{:.0f})".format(*channels)


def _coloured(curve: m.Curve, ramp: Ramp, names: Names) -> list[Figure]:
    """Plotly gives a line one colour, so the curve is a line for each shade, and a colour bar."""
    shades = np.minimum(ramp.position(curve.cutoffs[1:]) * SHADES, SHADES - 1).astype(int)
    starts = np.flatnonzero(np.diff(shades, prepend=-1))
    traces = []
    for start, stop in zip(starts, [*starts[1:], len(shades)], strict=True):
        piece, colour = slice(start, stop + 1), ramp.colour((shades[start] + 0.5) / SHADES)
        traces.append(
            line(curve.x[piece], curve.y[piece], "", colour, width=3.5, hoverinfo="skip", showlegend=False)
            | {"meta": "ramp"}
        )
    steps = np.linspace(0, 1, 5).tolist()
    ticks = [float(value) for value in range(1, len(names.levels) + 1)] or _ticks(ramp)
    spaced = "" if names.unit == "%" else names.unit
    bar = {"thickness": 7, "outlinewidth": 0, "xpad": 4, "ypad": 0, "x": 1, "tickfont": {"size": 11}}
    bar |= {
        "tickvals": ramp.position(np.array(ticks)),
        "ticktext": [text(names.value(tick).removesuffix(spaced), 7) for tick in ticks],
    }
    bar["title"] = {"text": "Cutoff", "font": {"size": 11}}
    scale = [[step, ramp.colour(step)] for step in steps]
    marker = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": scale, "showscale": True, "colorbar": bar}
    return [*traces, points([None], [None], "", INK, showlegend=False) | {"marker": marker}]


def _ticks(ramp: Ramp) -> list[float]:
    low, high = ramp.value(0), ramp.value(1)
    if ramp.bins.log:
        return sorted({float(f"{ramp.value(step):.0e}") for step in (0.1, 0.37, 0.63, 0.9)})
    return [tick for tick in m.multiples(m.round_step(high / 5 - low / 5), low, high).tolist() if low <= tick <= high]


def place(matrix: m.Matrix, pr: bool) -> tuple[float | None, float | None]:
    sensitivity, specificity, ppv = (m.MEASURES[key](matrix).value for key in ("sensitivity", "specificity", "ppv"))
    return (sensitivity, ppv) if pr else (1 - (specificity or 0), sensitivity)


def landmarks(counts: m.Counts) -> dict[str, m.Thresholds]:
    """The LVAD paper's two points."""
    goals = {"sens = spec": "equal-sens-spec", "precision = recall": "equal-precision-recall"}
    marks = {}
    for (words, goal), other in zip(goals.items(), ("specificity", "ppv"), strict=True):
        rule = m.choose(counts, m.Goal.parse(goal)).rule
        first, second = (m.MEASURES[key](counts.matrix(rule)).value or 0 for key in ("sensitivity", other))
        marks[words if abs(first - second) <= 0.05 else f"nearest<br>{words}"] = rule
    return marks


def _marked(counts: m.Counts, marks: dict[str, m.Thresholds], names: Names, pr: bool) -> list[Figure]:
    """They are named in the legend, where no curve can run through their names."""
    traces = []
    for (words, rule), symbol in zip(marks.items(), ("diamond", "square"), strict=True):
        x, y = (axis or 0.0 for axis in place(counts.matrix(rule), pr))
        hover = {"hovertext": f"{words}<br>{text(names.rule(rule), 90)}", "hoverinfo": "text", "meta": "landmark"}
        traces.append(points([x], [y], words, MUTED, symbol, 9) | hover)
    return traces


def chance(prevalence: float, pr: bool) -> Figure:
    return reference([0, 1], [prevalence] * 2 if pr else [0, 1])


def frame(traces: list[Figure], pr: bool, legend: bool, right: int = 16) -> Figure:
    """`static/square.js` makes the axes of such a figure equally long, and finds room for its legend."""
    x, y = PR_AXES if pr else ROC_AXES
    drawn = figure(traces, share_axis(x), share_axis(y), legend, meta={"square": True})
    drawn["layout"]["margin"] |= {"r": right, "autoexpand": False}
    return drawn


def curve(
    counts: m.Counts,
    names: Names,
    ramp: Ramp,
    marks: dict[str, m.Thresholds],
    pr: bool,
    prevalence: float | None = None,
) -> Figure:
    """One score's ROC curve or, with `pr`, its PR curve, coloured by cutoff."""
    drawn = m.pr_curve(counts) if pr else m.roc_curve(counts)
    traces = [chance(counts.prevalence, pr), *_coloured(drawn, ramp, names)]
    if pr and prevalence is not None:
        other, name = m.pr_curve(counts, prevalence), f"prevalence {as_typed(prevalence)}%"
        traces.append(line(other.x, other.y, name, MUTED, "dash", 2, hoverinfo="name"))
    return frame(traces + _marked(counts, marks, names, pr), pr, True, right=48)


def with_rule(drawn: Figure, counts: m.Counts, rule: m.Thresholds, pr: bool) -> Figure:
    """A still curve with the rule's point, or a band's two."""
    x, y = zip(*(place(counts.matrix_at(cut, cut), pr) for cut in set(counts.cuts(rule))), strict=True)
    return drawn | {"data": [*drawn["data"], points(x, y, "Current rule", INK, "circle", 12, showlegend=False)]}


def overlaid(
    curves: Sequence[tuple[str, m.Curve]], prevalences: Sequence[float], pr: bool, legend: bool = True
) -> Figure:
    """Several named curves, each with its own colour and dash."""
    hover = "%{x:.1%}, %{y:.1%}"
    traces = [
        line(drawn.x, drawn.y, text(name, 30), colour, dash, hovertemplate=hover)
        for (name, drawn), colour, dash in zip(curves, SERIES, DASHES, strict=False)
    ]
    return frame([*(chance(prevalence, pr) for prevalence in prevalences), *traces], pr, legend)
