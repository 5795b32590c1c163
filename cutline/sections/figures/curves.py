"""ROC and precision-recall figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.words import Names, as_typed

from .style import DASHES, INK, MUTED, SERIES, Figure, figure, line, points, reference, share_axis, text

# From the middle of viridis, whose ends vanish on a dark and on a light page.
_RAMP = np.array([(112, 84, 190), (58, 118, 184), (31, 158, 150), (92, 186, 92), (214, 186, 22)])
SHADES = 24
_SIDES = {
    "bottom right": (1, -1),
    "top right": (1, 1),
    "middle right": (1, 0),
    "top left": (-1, 1),
    "bottom left": (-1, -1),
    "middle left": (-1, 0),
}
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
        traces.append(line(curve.x[piece], curve.y[piece], "", colour, width=3.5, hoverinfo="skip", showlegend=False))
    steps = np.linspace(0, 1, 5).tolist()
    ticks = [float(value) for value in range(1, len(names.levels) + 1)] or _ticks(ramp)
    bar = {"thickness": 7, "outlinewidth": 0, "xpad": 4, "ypad": 0, "x": 1, "tickfont": {"size": 11}}
    bar |= {"tickvals": ramp.position(np.array(ticks)), "ticktext": [text(names.value(tick), 7) for tick in ticks]}
    bar["title"] = {"text": "Cutoff", "font": {"size": 11}}
    scale = [[step, ramp.colour(step)] for step in steps]
    marker = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": scale, "showscale": True, "colorbar": bar}
    return [*traces, points([None], [None], "", INK, showlegend=False) | {"marker": marker}]


def _ticks(ramp: Ramp) -> list[float]:
    low, high = ramp.value(0), ramp.value(1)
    if ramp.bins.log:
        return sorted({float(f"{ramp.value(step):.0e}") for step in (0.1, 0.37, 0.63, 0.9)})
    return [tick for tick in m.multiples(m.round_step(high / 5 - low / 5), low, high).tolist() if low <= tick <= high]


def _place(matrix: m.Matrix, pr: bool) -> tuple[float | None, float | None]:
    sensitivity, specificity, ppv = (m.MEASURES[key](matrix).value for key in ("sensitivity", "specificity", "ppv"))
    return (sensitivity, ppv) if pr else (1 - (specificity or 0), sensitivity)


def landmarks(counts: m.Counts) -> dict[str, m.Rule]:
    """The LVAD paper's two points."""
    goals = {"sens = spec": "equal-sens-spec", "precision = recall": "equal-precision-recall"}
    marks = {}
    for (words, goal), other in zip(goals.items(), ("specificity", "ppv"), strict=True):
        rule = m.choose(counts, m.Goal.parse(goal)).rule
        first, second = (m.MEASURES[key](counts.matrix(rule)).value or 0 for key in ("sensitivity", other))
        marks[words if abs(first - second) <= 0.05 else f"nearest {words}"] = rule
    return marks


def _free_side(x: float, y: float, label: str, lines: Sequence[Figure]) -> str:
    """The side of a point on which its label crosses the least of these lines, and stays inside the axes."""
    rows = label.split("<br>")
    width, height = 0.019 * max(map(len, rows)), 0.03 + 0.07 * len(rows)  # in the axes' units, on a small figure
    fine = np.linspace(0, 1, 200)
    along = np.concatenate([_resampled(trace, fine) for trace in lines], axis=1)

    def crossings(side: str) -> float:
        across, up = _SIDES[side]
        middle = np.array([[x + across * (0.02 + width / 2)], [y + up * (0.02 + height / 2)]])
        half = np.array([[width], [height]]) / 2
        outside = np.maximum(np.abs(middle - 0.5) + half - 0.53, 0).sum()
        return float((np.abs(along - middle) < half).all(axis=0).sum() + 1000 * outside)

    return min(_SIDES, key=crossings)


def _resampled(trace: Figure, shares: m.Floats) -> m.Floats:
    """Points at these shares of a line's length."""
    corners = np.array([trace["x"], trace["y"]], dtype=float)
    length = np.r_[0, np.hypot(*np.diff(corners)).cumsum()]
    return np.array([np.interp(shares * length[-1], length, values) for values in corners])


def _marked(
    counts: m.Counts, marks: dict[str, m.Rule], names: Names, pr: bool, lines: Sequence[Figure]
) -> list[Figure]:
    """Points that are close share one label, so that none collide."""
    places = [[axis or 0.0 for axis in _place(counts.matrix(rule), pr)] for rule in marks.values()]
    labels = [f" {words} " for words in marks]
    if np.ptp(places, axis=0).max() < 0.15:
        labels = ["<br>".join(f" {symbol}{words}" for symbol, words in zip("◆■", labels, strict=True)), ""]
    traces = []
    for (words, rule), (x, y), label, symbol in zip(marks.items(), places, labels, ("diamond", "square"), strict=True):
        side = _free_side(x, y, label, lines)
        shown = {"mode": "markers+text", "text": [label], "textposition": side, "textfont": {"size": 11}}
        hover = {"hovertext": f"{words}<br>{text(names.rule(rule), 90)}", "hoverinfo": "text", "showlegend": False}
        traces.append(points([x], [y], words, MUTED, symbol, 9) | shown | hover)
    return traces


def _chance(prevalence: float, pr: bool) -> Figure:
    return reference([0, 1], [prevalence] * 2 if pr else [0, 1])


def _frame(traces: list[Figure], pr: bool, legend: bool, right: int = 16) -> Figure:
    x, y = PR_AXES if pr else ROC_AXES
    drawn = figure(traces, share_axis(x), share_axis(y), legend)
    drawn["layout"]["margin"] |= {"r": right, "autoexpand": False}
    return drawn


def curve(
    counts: m.Counts, names: Names, ramp: Ramp, marks: dict[str, m.Rule], pr: bool, prevalence: float | None = None
) -> Figure:
    """One score's ROC curve or, with `pr`, its PR curve, coloured by cutoff."""
    drawn, chance = m.pr_curve(counts) if pr else m.roc_curve(counts), _chance(counts.prevalence, pr)
    traces = [chance, *_coloured(drawn, ramp, names)]
    moved = pr and prevalence is not None
    if pr and prevalence is not None:
        other = m.pr_curve(counts, prevalence)
        traces.append(
            line(other.x, other.y, f"At a prevalence of {as_typed(prevalence)}%", MUTED, "dash", 2, hoverinfo="name")
        )
    return _frame(traces + _marked(counts, marks, names, pr, [chance, vars(drawn)]), pr, moved, right=56)


def with_rule(drawn: Figure, counts: m.Counts, rule: m.Rule, pr: bool) -> Figure:
    """A still curve with the rule's point, or a band's two."""
    x, y = zip(*(_place(counts.matrix_at(cut, cut), pr) for cut in set(counts.cuts(rule))), strict=True)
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
    return _frame([*(_chance(prevalence, pr) for prevalence in prevalences), *traces], pr, legend)
