"""What follows the rule in mid-drag: a number, some words or a chart's marks, each from one function of the matrix.

The browser runs that very function (see `cutline/live/formulas.py`), so it must keep to plain arithmetic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cutline import metrics as m
from cutline.study import Study

from .chart_style import ACCENT, Figure, line, points, translucent, upright, whiskers


@dataclass(frozen=True, eq=False)
class Follow:
    """`of` takes the matrix of `counts` and, with `edges`, the rule's low and high edge too. It gives an estimate, a
    number, None or words. `counts` are the study's own, or those of some of its cases. With a `dial`, it takes
    the value of the section's slider, which starts there. With a `tier`, the matrix is that one of `tier_matrices`,
    and `of` also takes any `span`, the words for that tier's scores.
    """

    of: Callable[..., Any]
    counts: m.Counts
    rule: m.Rule
    edges: bool = False
    dial: float | None = None
    tier: int | None = None
    span: str = ""

    @property
    def now(self) -> Any:
        """What `of` gives at the present rule."""
        if self.dial is not None:
            return self.of(self._matrix, self.dial)
        if self.span:
            return self.of(self._matrix, self.span)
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
    return Follow(of, counts or study.counts, study.rule, edges)


@dataclass(frozen=True)
class Cells:
    """The sum of some cells of a matrix."""

    names: tuple[str, ...]

    def __call__(self, matrix: m.Matrix) -> float:
        return matrix.total(self.names)


PEOPLE_HIGH = 20
Coordinate = float | Follow | None


@dataclass(frozen=True)
class Marks:
    """Drawn over a chart, whose axes must have fixed ranges. A point whose x or y is an estimate gets whiskers. An
    "area" is a filled outline, and an "upright" needs no y. `panel` numbers Plotly's x and y axis, from 1.
    "people" are icons from place x[0] to before x[1], in columns of PEOPLE_HIGH, each a unit wide and high.
    """

    kind: Literal["points", "line", "area", "upright", "people"]
    x: Sequence[Coordinate]
    y: Sequence[Coordinate] = ()
    name: str = ""
    colour: str = ACCENT
    panel: tuple[int, int] = (1, 1)


def rule_marks(study: Study, colour: str) -> Marks:
    """The rule's edges, across a chart whose x axis is the score."""
    edges = (lambda _, low, high: low), (lambda _, low, high: high)
    return Marks("upright", [follow(study, edge, edges=True) for edge in edges], colour=colour)


def now(coordinate: Coordinate) -> m.Estimate:
    found = coordinate.now if isinstance(coordinate, Follow) else coordinate
    return found if isinstance(found, m.Estimate) else m.Estimate(found)


def with_marks(figure: Figure, every: Sequence[Marks], live: bool = False) -> Figure:
    """The marks drawn in, at the present rule. In a `live` figure the browser draws them, so only their legend."""
    traces, shapes = [], []
    for marks in every:
        xs, ys = ([m.Estimate(None)] if live else list(map(now, each)) for each in (marks.x, marks.y))
        x, y = ([each.value for each in estimates] for estimates in (xs, ys))
        xaxis, yaxis = (axis + str(number) * (number > 1) for axis, number in zip("xy", marks.panel, strict=True))
        options: Figure = {"xaxis": xaxis, "yaxis": yaxis, "showlegend": bool(marks.name), "hoverinfo": "skip"}
        if marks.kind == "upright":
            shapes += [upright(at, marks.colour) | {"xref": xaxis} for at in x if at is not None]
        elif marks.kind == "people":
            spots = [divmod(at, PEOPLE_HIGH) for at in range(int(x[0] or 0), int(x[-1] or 0))]
            across, down = ([spot[side] + 0.5 for spot in spots] or x[:1] for side in (0, 1))
            traces.append(points(across, down if spots else [None], marks.name, marks.colour, **options))
        elif marks.kind == "points":
            bars: Figure = {} if live else {"error_x": whiskers(xs), "error_y": whiskers(ys)}
            traces.append(points(x, y, marks.name, marks.colour, "square", 8, **options, **bars))
        else:
            filled: Figure = (
                {"fill": "toself", "fillcolor": translucent(marks.colour, 0.8)} if marks.kind == "area" else {}
            )
            traces.append(line(x, y, marks.name, marks.colour, width=0 if filled else 2.5, **options, **filled))
    layout = figure["layout"]
    if every and live:  # the browser's marks count on these margins
        layout = layout | {"margin": layout["margin"] | {"autoexpand": False}}
    return {"data": [*figure["data"], *traces], "layout": layout | {"shapes": [*layout.get("shapes", ()), *shapes]}}
