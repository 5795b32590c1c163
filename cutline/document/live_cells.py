"""What follows the rule in mid-drag: a number, some words or a chart's marks, each from one function of the matrix.

The browser runs that very function (see `live/recorded_arithmetic.py`), so it must keep to plain arithmetic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline import metrics as m
from cutline.study import Study
from cutline.words import percent, whole

from .chart_style import ACCENT, MUTED, Figure, line, numbered_axis, points, translucent, upright, whiskers

PEOPLE_HIGH = 20  # icons in a column


@dataclass(frozen=True)
class AlertSum:
    """One of the sums of `metrics.AlertsByCutoff`, by its `name`, in some stays. The browser looks it up by cutoff.

    A `snooze` takes the place of the stays' own. `hours_ahead` is for the events caught.
    """

    counts: m.Counts
    name: str
    snooze: float | None = None
    hours_ahead: float = 0

    @property
    def _alerts(self) -> m.Alerts:
        alerts = self.counts.alerts
        assert alerts
        return alerts if self.snooze is None else alerts.with_snooze(self.snooze)

    def _read(self, sums: m.AlertsByCutoff | m.AlertsByStay) -> Any:
        if self.name == "median_lead":  # to the tenths that are shown, which are short to send
            return np.nan_to_num(np.floor(sums.median_lead() * 10 + 0.5) / 10)
        return sums.caught(self.hours_ahead) if self.name == "caught" else getattr(sums, self.name)()

    def under(self, rule: m.Rule) -> float:
        """The sum under a rule."""
        return float(self._read(self._alerts.under(rule)))

    def along(self, cutoffs: m.Floats) -> m.Floats:
        """The sum at each of some ascending, oriented cutoffs."""
        return np.asarray(self._read(self._alerts.along(cutoffs)), float)


@dataclass(frozen=True, eq=False)
class Follow:
    """A value that follows a drag: a function of a rule's matrix in some counts.

    Attributes:
        of: Takes the matrix, and whichever of `edges`, `conditions`, `dial`, `span` and `sums` is set. It gives an
            estimate, a number, None or words.
        counts: The study's own counts, or those of some of its cases.
        edges: Whether `of` also takes the rule's low and high edge.
        conditions: The words for a negative and for a positive call, such as "≥ 0.22", if `of` also takes those.
        dial: Where the section's slider starts, if `of` also takes that slider's value.
        tier: A place among `metrics.tier_matrices`, whose matrix `of` takes instead of the confusion matrix.
        span: The words for that tier's scores, if `of` also takes those.
        sums: The sums of alerts that `of` also takes.
        at_rest: The value at the present rule, if `of` cannot give it.
    """

    of: Callable[..., Any]
    counts: m.Counts
    rule: m.Rule
    edges: bool = False
    conditions: tuple[str, str] | None = None
    dial: float | None = None
    tier: int | None = None
    span: str = ""
    sums: tuple[AlertSum, ...] = ()
    at_rest: m.Estimate | None = None

    @property
    def now(self) -> Any:
        """The value at the present rule."""
        if self.at_rest is not None:
            return self.at_rest
        if self.sums:
            return self.of(self._matrix, *(one.under(self.rule) for one in self.sums))
        if self.dial is not None:
            return self.of(self._matrix, self.dial)
        if self.span:
            return self.of(self._matrix, self.span)
        if self.conditions:
            return self.of(self._matrix, *self.conditions)
        if self.edges:
            return self.of(self._matrix, self.rule.thresholds.low, self.rule.thresholds.high)
        return self.of(self._matrix)

    @property
    def _matrix(self) -> m.Matrix:
        zones = self.rule.zones
        if self.tier is None:
            return self.counts.matrix(self.rule)
        if self.tier < len(zones):
            return self.counts.zone_matrix(self.rule, zones[self.tier])
        return m.tier_matrices(self.counts, self.rule)[self.tier]


def follow(study: Study, of: Callable[..., Any], counts: m.Counts | None = None, edges: bool = False) -> Follow:
    """A function of the matrix of the study's rule, in these counts or else in the study's own."""
    return Follow(of, counts or study.counts, study.rule, edges=edges)


def until_dragged(study: Study, estimate: m.Estimate) -> Follow:
    """An estimate that only Python can work out, and so gives way during a drag."""
    return Follow(_not_yet_known, study.counts, study.rule, at_rest=estimate)


def words_until_dragged(study: Study, text: str, meanwhile: str) -> Follow:
    """Words that hold only for the present rule, and that give way to others during a drag."""
    present = study.rule.thresholds

    def wording(_: m.Matrix, low: float, high: float) -> str:
        return text if low == present.low and high == present.high else meanwhile

    return follow(study, wording, edges=True)


def _not_yet_known(_: m.Matrix) -> str:
    return "…"


@dataclass(frozen=True)
class CellSum:
    """A function that sums some cells of a matrix."""

    names: tuple[str, ...]

    def __call__(self, matrix: m.Matrix) -> float:
        return matrix.total(self.names)


Coordinate = float | Follow | None


@dataclass(frozen=True)
class Marks:
    """Marks that follow a drag over a chart, whose axes must have fixed ranges.

    Attributes:
        kind: "points" get whiskers where their x or y is an estimate. An "area" is a filled outline, and an "upright"
            needs no y. "people" are the icons from place x[0] to before x[1], in columns of PEOPLE_HIGH, each a unit
            wide and high. A "count" writes its one x as a number after that place, and a "share" above it.
        name: Their entry in the legend, if they have one.
        panel: The numbers of Plotly's x and y axis, from 1.
    """

    kind: Literal["points", "line", "area", "upright", "people", "count", "share"]
    x: Sequence[Coordinate]
    y: Sequence[Coordinate] = ()
    name: str = ""
    colour: str = ACCENT
    panel: tuple[int, int] = (1, 1)


def rule_marks(study: Study, colour: str) -> Marks:
    """Upright lines at the rule's outer edges, for a chart whose x axis is the score."""
    low = follow(study, lambda _matrix, low, _high: low, edges=True)
    high = follow(study, lambda _matrix, _low, high: high, edges=True)
    return Marks("upright", [low, high], colour=colour)


def at_present_rule(coordinate: Coordinate) -> m.Estimate:
    """A coordinate at the present rule, as an estimate."""
    value = coordinate.now if isinstance(coordinate, Follow) else coordinate
    return value if isinstance(value, m.Estimate) else m.Estimate(value)


def with_marks(figure: Figure, all_marks: Sequence[Marks], live: bool = False) -> Figure:
    """The figure with marks drawn in at the present rule. A `live` one gets only their legend."""
    layout = dict(figure["layout"])
    traces = list(figure["data"])
    shapes = list(layout.get("shapes", ()))
    for marks in all_marks:
        if marks.kind != "upright":
            traces.append(_marks_trace(marks, live))
        elif not live:
            shapes += _uprights(marks)
    layout["shapes"] = shapes
    if all_marks and live:  # the browser's marks count on these margins
        layout["margin"] = layout["margin"] | {"autoexpand": False}
    return {"data": traces, "layout": layout}


def _uprights(marks: Marks) -> list[Figure]:
    places = [at_present_rule(coordinate).value for coordinate in marks.x]
    x_axis = numbered_axis("x", marks.panel[0])
    return [upright(x, marks.colour) | {"xref": x_axis} for x in places if x is not None]


def _marks_trace(marks: Marks, live: bool) -> Figure:
    """The trace of any marks but uprights. A `live` one has a single blank point, which keeps its legend."""
    blank = [m.Estimate(None)]
    x_estimates = blank if live else [at_present_rule(coordinate) for coordinate in marks.x]
    y_estimates = blank if live else [at_present_rule(coordinate) for coordinate in marks.y]
    x = [estimate.value for estimate in x_estimates]
    y = [estimate.value for estimate in y_estimates]
    options: Figure = {
        "xaxis": numbered_axis("x", marks.panel[0]),
        "yaxis": numbered_axis("y", marks.panel[1]),
        "showlegend": bool(marks.name),
        "hoverinfo": "skip",
    }
    if marks.kind == "people":
        return _people_trace(marks, first=x[0], end=x[-1]) | options
    if marks.kind in ("count", "share"):
        return _number_trace(marks, x[0], y[0]) | options
    if marks.kind == "points":
        if not live:
            options |= {"error_x": whiskers(x_estimates), "error_y": whiskers(y_estimates)}
        return points(x, y, marks.name, marks.colour, symbol="square", size=8, **options)
    if marks.kind == "area":
        shade = translucent(marks.colour, 0.8)
        return line(x, y, marks.name, marks.colour, width=0, fill="toself", fillcolor=shade, **options)
    return line(x, y, marks.name, marks.colour, **options)


def _number_trace(marks: Marks, x: float | None, y: float | None) -> Figure:
    """The value of x, written at its place. An undefined one writes nothing."""
    style = whole if marks.kind == "count" else percent
    return points(
        [x],
        [y],
        marks.name,
        marks.colour,
        mode="text",
        text=["" if x is None else style(x)],
        textposition="middle right" if marks.kind == "count" else "top center",
        textfont={"color": MUTED, "size": 13},
        cliponaxis=False,
    )


def _people_trace(marks: Marks, first: float | None, end: float | None) -> Figure:
    """A point in the middle of each icon's square. With nobody to show, one blank point keeps the legend."""
    places = range(int(first or 0), int(end or 0))
    if not places:
        return points([first], [None], marks.name, marks.colour)
    columns = [place // PEOPLE_HIGH + 0.5 for place in places]
    rows = [place % PEOPLE_HIGH + 0.5 for place in places]
    return points(columns, rows, marks.name, marks.colour)
