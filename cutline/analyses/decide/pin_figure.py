"""The chart of the pinned options side by side: their counts as bars, and then their shares as points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Chart
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    NON_EVENT,
    Figure,
    axis,
    figure,
    lines_of,
    named_rows_axis,
    numbered_axis,
    points,
    share_axis,
    translucent,
    whiskers,
)
from cutline.document.live_cells import CellSum, Marks, follow
from cutline.study import Study

CURRENT_RULE = "The current rule"
_MISSED_COLOUR = "#b03a3a"
_BAR_WIDTH = 0.56  # of a row
_HEADROOM = 1.35  # for the number at the end of the longest bar
_LETTERS_A_LINE = 22  # of an option's name, unless it needs more to fit on two


@dataclass(frozen=True)
class CountColumn:
    """A count that options are compared by: a column in their tables, and a panel of bars in their chart."""

    heading: str
    size: CellSum
    colour: str


def count_columns(has_middle: bool, vocabulary: words.Vocabulary) -> list[CountColumn]:
    """The events found and missed, the false alarms, and the cases in any middle row."""
    detected, missed, alarms = vocabulary.cell_headings("tp", "fn", "fp")
    columns = [
        CountColumn(detected, CellSum(("tp",)), EVENT),
        CountColumn(missed, CellSum(("fn",)), _MISSED_COLOUR),
        CountColumn(alarms, CellSum(("fp",)), NON_EVENT),
    ]
    if has_middle:
        columns.append(
            CountColumn(vocabulary.middle.no_answer, CellSum(("equivocal_events", "equivocal_non_events")), MUTED)
        )
    return columns


def options_chart(
    study: Study,
    title: str,
    names: Sequence[str],
    matrices: Sequence[m.Matrix],
    columns: Sequence[CountColumn],
    share_keys: Sequence[str],
) -> Chart:
    """A row for each named option's matrix, and a last one for the study's current rule, which follows a drag."""
    current_row = len(names)
    top = current_row - _BAR_WIDTH / 2
    bottom = current_row + _BAR_WIDTH / 2
    marks = []
    for panel, column in enumerate(columns, start=1):
        size = follow(study, column.size)
        outline = Marks("area", [0, size, size, 0], [top, top, bottom, bottom], colour=column.colour, panel=(panel, 1))
        marks += [outline, Marks("count", [size], [current_row], panel=(panel, 1))]
    for panel, key in enumerate(share_keys, start=len(columns) + 1):
        share = follow(study, m.MEASURES[key])
        marks += [Marks(kind, [share], [current_row], panel=(panel, 1)) for kind in ("points", "share")]

    row_names = [*names, CURRENT_RULE]
    draw = partial(_options_figure, study.vocabulary, row_names, matrices, study.matrix, columns, share_keys)
    return Chart(title, draw, height=56 + 44 * len(row_names), marks=marks)


def _options_figure(
    vocabulary: words.Vocabulary,
    row_names: Sequence[str],
    matrices: Sequence[m.Matrix],
    current: m.Matrix,
    columns: Sequence[CountColumn],
    share_keys: Sequence[str],
) -> Figure:
    """The panels side by side. The `current` rule's row is left empty for its marks, but the axes make room for it."""
    panels = [_bar_panel(column, matrices, current) for column in columns]
    panels += [_share_panel(vocabulary.short_label(key), key, matrices) for key in share_keys]

    labels = [lines_of(name, max(_LETTERS_A_LINE, len(name) // 2 + 1)) for name in row_names]
    y = named_rows_axis(labels, showgrid=False, ticklabelstandoff=6, showline=False)
    drawn = figure([], {}, y, legend=False)
    labels_width = 6.6 * max(len(line) for label in labels for line in label.split("<br>"))  # about 6.6 px a letter
    drawn["layout"]["margin"] |= {"t": 46, "r": 22, "b": 6, "l": 16 + labels_width}
    for place, (trace, x) in enumerate(panels):
        domain = [place / len(panels) + 0.012, (place + 1) / len(panels) - 0.022]  # with a gap between panels
        drawn["layout"][numbered_axis("xaxis", place + 1)] = x | {"domain": domain, "side": "top"}
        drawn["data"].append(trace | {"xaxis": numbered_axis("x", place + 1), "textfont": {"color": MUTED, "size": 13}})
    return drawn


def _bar_panel(column: CountColumn, matrices: Sequence[m.Matrix], current: m.Matrix) -> tuple[Figure, Figure]:
    """A count's bars and their axis, which reaches at least as far as there are events."""
    sizes = [column.size(matrix) for matrix in matrices]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": sizes,
        "y": list(range(len(sizes))),
        "width": _BAR_WIDTH,
        "hoverinfo": "skip",
        "text": [words.whole(size) for size in sizes],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": translucent(column.colour, 0.8)},
    }
    events = max(matrix.total(m.EVENTS) for matrix in (*matrices, current))
    reach = _HEADROOM * max(events, column.size(current), *sizes)
    return trace, axis(column.heading, range=[0, reach], nticks=4, tickformat="~s")


def _share_panel(label: str, key: str, matrices: Sequence[m.Matrix]) -> tuple[Figure, Figure]:
    """A share's points, with their intervals, and their axis."""
    estimates = [m.MEASURES[key](matrix) for matrix in matrices]
    values = [estimate.value or 0 for estimate in estimates]
    trace = points(
        values,
        list(range(len(values))),
        label,
        ACCENT,
        symbol="square",
        size=8,
        error_x=whiskers(estimates),
        hoverinfo="skip",
        mode="markers+text",
        text=[words.maybe(estimate.value) for estimate in estimates],
        textposition="top center",
        cliponaxis=False,
    )
    return trace, share_axis(label, tickvals=[0, 0.5, 1], ticktext=["0", "50%", "100"])
