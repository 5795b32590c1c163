"""How far each edge of a rule moves between resamples: a sentence, a chart and a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Chart, Grid, Row
from cutline.document.chart_style import (
    ACCENT,
    SERIES,
    Figure,
    axis,
    figure,
    line,
    named_rows_axis,
    points,
    text,
    upright,
)
from cutline.study import Study
from cutline.words import Names

_MOST_OVERLAID = 2  # more histograms hide one another, and more edges overload a sentence


@dataclass(frozen=True)
class NamedEdge:
    """An edge's spread, with its `name` in a sentence and its shorter `heading` in a chart or a table."""

    name: str
    heading: str
    spread: m.EdgeSpread


def named_edges(study: Study, spreads: Sequence[m.EdgeSpread]) -> list[NamedEdge]:
    """The rule's edges under names such as "the low edge" or "the cutoff for Female"."""
    if isinstance(study.rule, m.Tiers) and not study.standing.goal:
        return _tier_edges(study, spreads)
    edges = []
    for group, grouped in groupby(spreads, lambda spread: spread.group):
        in_group = list(grouped)
        nouns = ["cutoff"] if len(in_group) == 1 else ["low edge", "high edge"]
        for noun, spread in zip(nouns, in_group, strict=True):
            if group is None:
                edges.append(NamedEdge(f"the {noun}", words.capitalised(noun), spread))
            else:
                edges.append(NamedEdge(f"the {noun} for {group}", f"{group}: {noun}", spread))
    return edges


def _tier_edges(study: Study, spreads: Sequence[m.EdgeSpread]) -> list[NamedEdge]:
    tiers = [zone.name for zone in study.rule.zones]
    if study.score.lower_is_event:
        tiers.reverse()  # the edges run from the lowest score
    return [
        NamedEdge(f"the cutoff between “{below}” and “{above}”", f"{below} | {above}", spread)
        for (below, above), spread in zip(pairwise(tiers), spreads, strict=True)
    ]


def is_few(edges: Sequence[NamedEdge]) -> bool:
    """Whether one sentence and one set of histograms can hold all the edges."""
    return len(edges) <= _MOST_OVERLAID


def spread_sentence(edges: Sequence[NamedEdge], names: Names) -> str:
    """Where 95% of the resamples put each edge; or, of many edges, the one that moves most."""
    if any(edge.spread.edge.low is None for edge in edges):
        return "No resample had both classes, so the rule could not be chosen again."
    if is_few(edges):
        placed = words.all_of(f"{edge.name} {_where(edge, names)}" for edge in edges)
        return f"When the rule is chosen again in resamples of these cases, 95% of them put {placed}."
    widest = max(edges, key=_width)
    return (
        f"Of the rule's {len(edges)} edges, {widest.name} is the least steady: 95% of the resamples put it "
        f"{_where(widest, names)}."
    )


def _width(edge: NamedEdge) -> float:
    return (edge.spread.edge.high or 0) - (edge.spread.edge.low or 0)


def _where(edge: NamedEdge, names: Names) -> str:
    """Where the middle 95% of an edge's values lie, as in "from 12 to 19"."""
    preposition = "from" if _width(edge) else "at"
    return f"{preposition} {_middle_95(edge, names)}"


def _middle_95(edge: NamedEdge, names: Names) -> str:
    """The range of the middle 95% of an edge's values, or their one value."""
    estimate = edge.spread.edge
    if not _width(edge):
        return _score_text(estimate.low, names)
    return f"{_score_text(estimate.low, names)} to {_score_text(estimate.high, names)}"


def _score_text(score: float | None, names: Names) -> str:
    return words.UNDEFINED if score is None else names.value(m.tidy_score(score))


def edges_grid(edges: Sequence[NamedEdge], names: Names) -> Grid:
    """Each edge's value in all the cases, and the middle 95% of its values in the resamples."""
    rows = [Row([edge.heading, _score_text(edge.spread.edge.value, names), _middle_95(edge, names)]) for edge in edges]
    return Grid("Each edge", ["Edge", "The rule's own", "95% of the resamples"], rows, text_columns=3)


def spread_chart(edges: Sequence[NamedEdge], names: Names) -> Chart:
    """Histograms of a few edges' values in the resamples, or a row for each of many."""
    if is_few(edges):
        return Chart("Where the resamples put it", partial(_histograms, edges, names), height=260)
    return Chart("Where the resamples put it", partial(_ranges, edges, names), height=90 + 30 * len(edges))


def _histograms(edges: Sequence[NamedEdge], names: Names) -> Figure:
    traces = [
        {
            "type": "histogram",
            "x": edge.spread.resampled,
            "name": text(edge.heading),
            "nbinsx": 60,
            "opacity": 0.7,
            "marker": {"color": colour},
        }
        for edge, colour in zip(edges, SERIES, strict=False)
    ]
    chosen = [upright(edge.spread.edge.value) for edge in edges if edge.spread.edge.value is not None]
    x = axis(text(names.axis(), 90) + "; the dashed line is the rule's own")
    return figure(traces, x, axis("Resamples"), legend=len(edges) > 1, barmode="overlay", shapes=chosen)


def _ranges(edges: Sequence[NamedEdge], names: Names) -> Figure:
    """A bar over the middle 95% of each edge's values, with a point at its value in all the cases."""
    estimates = [edge.spread.edge for edge in edges]
    traces = []
    for row, estimate in enumerate(estimates):
        ends = [estimate.low, estimate.high]
        bar = line(ends, [row, row], "95% of the resamples", ACCENT, width=4, showlegend=row == 0, hoverinfo="x")
        # Plotly leaves room at an axis's ends only for a trace that has markers.
        traces.append(bar | {"mode": "lines+markers", "marker": {"size": 4, "color": ACCENT}})
    values = [estimate.value for estimate in estimates]
    traces.append(points(values, list(range(len(edges))), "The rule's own", ACCENT, "diamond", 12, hoverinfo="x"))

    labels = [text(edge.heading, 36) for edge in edges]
    drawn = figure(traces, axis(text(names.axis(), 90)), named_rows_axis(labels))
    drawn["layout"]["margin"]["l"] = 16 + 6.6 * max(map(len, labels))
    return drawn
