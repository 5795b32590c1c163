"""ROC and precision-recall figures. Throughout, `pr` asks for the precision-recall curve in place of the ROC curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline import metrics as m
from cutline.document.chart_style import (
    ACCENT,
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
from cutline.words import Names, Vocabulary, as_typed, in_sentence

# Red, green and blue from the middle of viridis, whose ends vanish on a dark and on a light page.
_RAMP_COLOURS = np.array([(112, 84, 190), (58, 118, 184), (31, 158, 150), (92, 186, 92), (214, 186, 22)])
_SHADES = 24  # of the ramp, along a curve
_LOG_TICK_POSITIONS = (0.1, 0.37, 0.63, 0.9)  # along the ramp
_NEARLY_EQUAL = 0.05  # the widest gap between two measures that a landmark calls equal


@dataclass(frozen=True)
class Ramp:
    """Colours for the cutoffs along a histogram's axis. A position on it runs from 0 to 1."""

    bins: m.Histogram

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest score on the ramp."""
        return float(self.bins.left[0]), float(self.bins.right[-1])

    def position(self, scores: m.Floats) -> m.Floats:
        """Each score's position. One beyond the ramp is at its end."""
        scale = np.log if self.bins.log else np.asarray
        low, high = scale(self.ends)
        return np.asarray((scale(np.clip(scores, *self.ends)) - low) / (high - low))

    def value(self, position: float) -> float:
        """The score at a position."""
        low, high = self.ends
        if self.bins.log:
            return float(low * (high / low) ** position)
        return float(low + (high - low) * position)

    @staticmethod
    def colour(position: float) -> str:
        """The colour at a position."""
        anchors = np.linspace(0, 1, len(_RAMP_COLOURS))
        channels = [f"{np.interp(position, anchors, channel):.0f}" for channel in _RAMP_COLOURS.T]
        return f"rgb({','.join(channels)})"

    def ticks(self) -> list[float]:
        """A few round scores along the ramp."""
        if self.bins.log:
            return sorted({float(f"{self.value(position):.0e}") for position in _LOG_TICK_POSITIONS})
        low, high = self.ends
        step = m.round_step(high / 5 - low / 5)  # divided first, since the whole range could overflow
        return [tick for tick in m.multiples(step, low, high).tolist() if low <= tick <= high]


@dataclass(frozen=True)
class Landmark:
    """A cutoff that is marked on both curves, with its name in the key and its symbol."""

    name: str
    symbol: str
    rule: m.Thresholds


def offered_curves(vocabulary: Vocabulary) -> dict[str, bool]:
    """The `pr` of each curve that is on offer, by the curve's key."""
    return {"roc": False, "pr": True} if vocabulary.offers("ppv") else {"roc": False}


def curve_points(counts: m.Counts, pr: bool) -> m.Curve:
    """The points of a score's ROC or precision-recall curve."""
    return m.pr_curve(counts) if pr else m.roc_curve(counts)


def point_on_curve(matrix: m.Matrix, pr: bool) -> tuple[float | None, float | None]:
    """Where a matrix lies on the curve's axes. The browser runs this, so it keeps to plain arithmetic."""
    sensitivity = m.MEASURES["sensitivity"](matrix).value
    if pr:
        return sensitivity, m.MEASURES["ppv"](matrix).value
    specificity = m.MEASURES["specificity"](matrix).value
    return 1 - (specificity or 0), sensitivity


def curve_axes(vocabulary: Vocabulary, pr: bool) -> tuple[Figure, Figure]:
    """The x and the y axis of a curve."""
    if pr:
        recall = share_axis(f"Recall ({vocabulary.noun('sensitivity')})")
        return recall, share_axis(f"Precision ({vocabulary.label('ppv')})")
    return share_axis(vocabulary.phrases.false_positive_rate), share_axis(vocabulary.label("sensitivity"))


def _short_x_title(vocabulary: Vocabulary, pr: bool) -> str:
    """The x axis in terms of a measure, which is all that a small figure has room for."""
    if pr:
        return vocabulary.noun("sensitivity")
    return f"1 − {in_sentence(vocabulary.short_label('specificity'))}"


def chance_line(prevalence: float, pr: bool) -> Figure:
    """The curve of a score that tells nothing."""
    return reference([0, 1], [prevalence, prevalence] if pr else [0, 1])


def square_figure(
    vocabulary: Vocabulary, traces: list[Figure], pr: bool, legend: bool = True, right_margin: int = 16
) -> Figure:
    """Traces on a curve's axes. `static/square_axes.js` makes those equally long, and places the legend."""
    x, y = curve_axes(vocabulary, pr)
    chart = figure(traces, x, y, legend, meta={"square": True, "short_x_title": _short_x_title(vocabulary, pr)})
    chart["layout"]["margin"] |= {"r": right_margin, "autoexpand": False}
    return chart


def overlaid_curves(
    vocabulary: Vocabulary,
    curves: Sequence[tuple[str, m.Curve]],
    prevalences: Sequence[float],
    pr: bool,
    legend: bool = True,
) -> Figure:
    """Several named curves, each with its own colour and dash, over the line of chance at each prevalence."""
    traces = [chance_line(prevalence, pr) for prevalence in prevalences]
    for (name, curve), colour, dash in zip(curves, SERIES, DASHES, strict=False):
        traces.append(line(curve.x, curve.y, text(name, 30), colour, dash, hovertemplate="%{x:.1%}, %{y:.1%}"))
    return square_figure(vocabulary, traces, pr, legend)


def with_rule(drawn: Figure, counts: m.Counts, rule: m.Thresholds, pr: bool) -> Figure:
    """A still curve with a point at each of the rule's edges."""
    x, y = places_at(counts, counts.edge_cuts(rule), pr)
    return drawn | {"data": [*drawn["data"], points(x, y, "Current rule", INK, size=12, showlegend=False)]}


def places_at(counts: m.Counts, cuts: Sequence[int], pr: bool) -> tuple[list[float | None], list[float | None]]:
    """The x and the y of a curve at each of these cuts."""
    places = [point_on_curve(counts.matrix_at(cut, cut), pr) for cut in cuts]
    return [x for x, _ in places], [y for _, y in places]


def best_balance_ring(counts: m.Counts, rule: m.Thresholds, name: str, size: float) -> Figure:
    """A ring on the ROC curve at Youden's cutoff. The rule's own point fits inside it."""
    x, y = point_on_curve(counts.matrix(rule).bare, pr=False)
    ring = points([x], [y], name, ACCENT, "circle-open", size)
    ring["marker"]["line"] = {"width": 2}
    return ring


def landmarks(vocabulary: Vocabulary, counts: m.Counts) -> list[Landmark]:
    """The cutoffs where sensitivity equals specificity, and where precision equals recall, as in the LVAD paper."""

    def where_sensitivity_equals(key: str, goal: str, name: str, symbol: str) -> Landmark:
        rule = m.choose(counts, m.Goal.parse(goal)).rule
        matrix = counts.matrix(rule)
        gap = (m.MEASURES["sensitivity"](matrix.bare).value or 0) - (m.MEASURES[key](matrix.bare).value or 0)
        return Landmark(name if abs(gap) <= _NEARLY_EQUAL else f"nearest<br>{name}", symbol, rule)

    marked = [where_sensitivity_equals("specificity", "equal-sens-spec", vocabulary.phrases.equal_shares, "diamond")]
    if vocabulary.offers("ppv"):
        marked.append(where_sensitivity_equals("ppv", "equal-precision-recall", "precision = recall", "square"))
    return marked


def coloured_curve(
    vocabulary: Vocabulary,
    counts: m.Counts,
    names: Names,
    ramp: Ramp,
    marked: Sequence[Landmark],
    pr: bool,
    prevalence: float | None,
) -> Figure:
    """One score's curve, coloured by cutoff. A precision-recall curve is also drawn at any stated `prevalence`."""
    traces = [
        chance_line(counts.prevalence, pr),
        *_shaded_pieces(curve_points(counts, pr), ramp),
        _colour_bar(ramp, names),
    ]
    if pr and prevalence is not None:
        reweighted = m.pr_curve(counts, prevalence)
        name = f"prevalence {as_typed(prevalence)}%"
        traces.append(line(reweighted.x, reweighted.y, name, MUTED, "dash", width=2, hoverinfo="name"))
    traces += [_landmark_point(counts, names, landmark, pr) for landmark in marked]
    return square_figure(vocabulary, traces, pr, right_margin=48)


def _shaded_pieces(curve: m.Curve, ramp: Ramp) -> list[Figure]:
    """A line for each stretch of the curve that has one shade, since Plotly gives a line only one colour."""
    shades = np.minimum(ramp.position(curve.cutoffs[1:]) * _SHADES, _SHADES - 1).astype(int)
    starts = np.flatnonzero(np.diff(shades, prepend=-1))
    pieces = []
    for start, stop in pairwise([*starts, len(shades)]):
        colour = ramp.colour((shades[start] + 0.5) / _SHADES)
        x = curve.x[start : stop + 1]
        y = curve.y[start : stop + 1]
        pieces.append(line(x, y, "", colour, width=3.5, hoverinfo="skip", showlegend=False, meta="ramp"))
    return pieces


def _colour_bar(ramp: Ramp, names: Names) -> Figure:
    """An empty trace that carries the key to the ramp. Its ticks have no unit but a percent sign."""
    ticks = [float(rank) for rank in range(1, len(names.levels) + 1)] if names.levels else ramp.ticks()
    dropped_unit = "" if names.unit == "%" else names.unit
    bar = {
        "title": {"text": "Cutoff", "font": {"size": 11}},
        "tickvals": ramp.position(np.array(ticks)),
        "ticktext": [text(names.value(tick).removesuffix(dropped_unit), 7) for tick in ticks],
        "tickfont": {"size": 11},
        "thickness": 7,
        "outlinewidth": 0,
        "x": 1,
        "xpad": 4,
        "ypad": 0,
    }
    scale = [[position, ramp.colour(position)] for position in np.linspace(0, 1, len(_RAMP_COLOURS)).tolist()]
    marker = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": scale, "showscale": True, "colorbar": bar}
    return points([None], [None], "", INK, showlegend=False) | {"marker": marker}


def _landmark_point(counts: m.Counts, names: Names, landmark: Landmark, pr: bool) -> Figure:
    """A landmark is named in the legend, where no curve can run through its name."""
    x, y = point_on_curve(counts.matrix(landmark.rule), pr)
    hover = f"{landmark.name}<br>{text(names.rule(landmark.rule), 90)}"
    point = points([x or 0.0], [y or 0.0], landmark.name, MUTED, landmark.symbol)
    return point | {"hovertext": hover, "hoverinfo": "text", "meta": "landmark"}
