"""Figures for choosing a rule: Kuhn's experiment and the bootstrap's spread."""

from collections.abc import Sequence

from cutline import metrics as m
from cutline.document.chart_style import (
    DASHES,
    SERIES,
    SYMBOLS,
    Figure,
    axis,
    figure,
    line,
    reference,
    share_axis,
    text,
    upright,
)
from cutline.words import Names, label


def _clickable(x: object, y: object, name: str, actions: Sequence[str], place: int = 0, **options: object) -> Figure:
    """`actions` says what a click on each point sets."""
    marker = {"symbol": SYMBOLS[place], "size": 7}
    drawn = line(x, y, name, SERIES[place], DASHES[place], 1.5, marker=marker, customdata=list(actions), **options)
    return drawn | {"mode": "lines+markers"}


def widening(steps: Sequence[m.Step], actions: Sequence[str], names: Names, current: float) -> Figure:
    sign = "×/÷" if steps[0].ratio else "±"
    widths, traces = [step.ratio or step.half_width for step in steps], []
    for place, key in enumerate(m.KUHN_MEASURES):
        values, options = [step.measures[key] for step in steps], {}
        if summaries := [step.folds[key] for step in steps if step.folds]:
            values = [summary.mean for summary in summaries]
            options = {"error_y": {"array": [summary.sd for summary in summaries], "thickness": 0.7, "width": 0}}
        traces.append(
            _clickable(widths, values, label(key), actions, place, hovertemplate=sign + "%{x}: %{y:.3f}", **options)
        )
    x = axis("Ratio of each edge to the cutoff" if steps[0].ratio else text(names.axis("Half-width of the band"), 90))
    return figure(
        traces, x, axis("Mean ± SD over folds" if steps[0].folds else "Among answers"), shapes=[upright(current)]
    )


def error_against_reportable(steps: Sequence[m.Step], actions: Sequence[str]) -> Figure:
    errors = [None if (accuracy := step.measures["accuracy"]) is None else 1 - accuracy for step in steps]
    hover = "%{x:.1%} answered, %{y:.1%} of them wrong<extra></extra>"
    trace = _clickable([step.measures["reportable"] for step in steps], errors, "", actions, hovertemplate=hover)
    x = axis("Reportable", tickformat=".0%", autorange="reversed")
    return figure([trace], x, axis("Wrong, among answers", tickformat=".0%", rangemode="tozero"), legend=False)


def errors_caught(steps: Sequence[m.Step], actions: Sequence[str]) -> Figure:
    hover = "%{x:.1%} of cases given up, %{y:.1%} of errors caught<extra></extra>"
    caught = _clickable(
        [s.given_up for s in steps], [s.caught for s in steps], "The band", actions, hovertemplate=hover
    )
    chance = reference([0, 1], [0, 1], "At random", showlegend=True)
    return figure([chance, caught], share_axis("Cases given up"), share_axis("Errors caught"))
