"""The figures of Kuhn's experiment. Each takes its `steps`, and the `actions` that a click on each step sends."""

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
from cutline.document.measure_columns import kuhn_heading
from cutline.words import Names, Vocabulary


def widening_figure(
    vocabulary: Vocabulary, steps: Sequence[m.BandStep], actions: Sequence[str], names: Names, current_width: float
) -> Figure:
    """Each of Kuhn's measures against the band's width, with an upright line at the current rule's."""
    by_ratio = bool(steps[0].ratio)
    widths = [step.ratio or step.half_width for step in steps]
    sign = "×/÷" if by_ratio else "±"
    traces = []
    for series, key in enumerate(m.KUHN_MEASURES):
        options: Figure = {"hovertemplate": sign + "%{x}: %{y:.3f}"}
        summaries = [step.folds[key] for step in steps if step.folds]
        if summaries:
            values = [summary.mean for summary in summaries]
            options["error_y"] = {"array": [summary.sd for summary in summaries], "thickness": 0.7, "width": 0}
        else:
            values = [step.measures[key] for step in steps]
        traces.append(_clickable_line(widths, values, text(kuhn_heading(vocabulary, key)), actions, series, **options))
    x = axis("Ratio of each edge to the cutoff" if by_ratio else text(names.axis("Half-width of the band"), 90))
    y = axis("Mean ± SD over folds" if steps[0].folds else "Among answers")
    return figure(traces, x, y, shapes=[upright(current_width)])


def errors_against_answers_figure(
    vocabulary: Vocabulary, steps: Sequence[m.BandStep], actions: Sequence[str]
) -> Figure:
    """The share of answers that are wrong, against the share of cases that get one."""
    answered = [step.measures["reportable"] for step in steps]
    accuracies = [step.measures["accuracy"] for step in steps]
    wrong = [None if accuracy is None else 1 - accuracy for accuracy in accuracies]
    hover = "%{x:.1%} answered, %{y:.1%} of them " + vocabulary.phrases.wrong + "<extra></extra>"
    trace = _clickable_line(answered, wrong, "", actions, hovertemplate=hover)
    x = axis(vocabulary.label("reportable"), tickformat=".0%", autorange="reversed")
    y = axis(f"{vocabulary.phrases.wrong.capitalize()}, among answers", tickformat=".0%", rangemode="tozero")
    return figure([trace], x, y, legend=False)


def errors_caught_figure(vocabulary: Vocabulary, steps: Sequence[m.BandStep], actions: Sequence[str]) -> Figure:
    """The share of the cutoff's errors that a band catches, against the share of cases that it gives up."""
    given_up = [step.given_up for step in steps]
    caught = [step.caught for step in steps]
    errors = vocabulary.phrases.errors
    hover = "%{x:.1%} of cases given up, %{y:.1%} of " + errors + " caught<extra></extra>"
    band = _clickable_line(given_up, caught, "The band", actions, hovertemplate=hover)
    chance = reference([0, 1], [0, 1], "At random", showlegend=True)
    return figure([chance, band], share_axis("Cases given up"), share_axis(f"{errors.capitalize()} caught"))


def _clickable_line(
    x: object, y: object, name: str, actions: Sequence[str], series: int = 0, **options: object
) -> Figure:
    """A line whose points can be clicked, in the colour, dash and symbol of this series."""
    return line(
        x,
        y,
        name,
        SERIES[series],
        DASHES[series],
        width=1.5,
        mode="lines+markers",
        marker={"symbol": SYMBOLS[series], "size": 7},
        customdata=list(actions),
        **options,
    )
