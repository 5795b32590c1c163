"""The frame of a forest plot: a row for each group, and a panel for each measure."""

import textwrap
from collections.abc import Sequence

from cutline import metrics as m
from cutline.document.chart_style import (
    ACCENT,
    INK,
    Figure,
    figure,
    is_for_print,
    named_rows_axis,
    numbered_axis,
    points,
    share_axis,
    text,
    upright,
    whiskers,
)
from cutline.words import Vocabulary, shortened

_LETTERS_A_LINE = 36
_MOST_LINES = 6
_LINE_HEIGHT = 17  # pixels
_LONGEST_UNWRAPPED = 90  # letters
_MOST_WRAPPED_ROWS = 36
_LETTER_WIDTH = 6.4  # pixels
_PANEL_GAP = 0.02  # on each side, as a share of the width


def forest_height(labels: Sequence[str]) -> int:
    """The height, in pixels, of a forest plot with these rows. Few rows are spread out, and many are packed."""
    most_lines = max(len(_lines(name)) for name in labels) if _wraps(labels) else 1
    least = 3 + _LINE_HEIGHT * most_lines
    spread_out = min(32, 230 // len(labels))
    return 70 + len(labels) * max(least, spread_out)


def forest(
    vocabulary: Vocabulary,
    labels: Sequence[str],
    keys: Sequence[str],
    areas: Sequence[m.Estimate],
    pooled: Sequence[m.Estimate] = (),
) -> Figure:
    """A forest plot with an empty panel for each measure, for marks to fill, and then one of the ROC areas.

    The first row is that of all the cases, and the last ones those of any `pooled` areas.
    """
    if _wraps(labels) and not is_for_print():  # on paper the breaks are measured
        names = ["<br>".join(map(text, _lines(name))) for name in labels]
    else:
        names = [text(name, _LONGEST_UNWRAPPED) for name in labels]
    longest = max(len(line) for name in names for line in name.split("<br>"))

    panels = (*keys, "auc")
    area_axis = numbered_axis("x", len(panels))
    traces = [_area_points(areas, 0, ACCENT, area_axis)]
    if pooled:
        traces.append(_area_points(pooled, len(areas), INK, area_axis))
    overall_area = upright(areas[0].value or 0) | {"xref": area_axis}
    y = named_rows_axis(names, showline=False)
    plot = figure(traces, {}, y, legend=False, shapes=[overall_area], **_panel_axes(vocabulary, panels))
    plot["layout"]["margin"] |= {"t": 48, "b": 8, "l": 16 + _LETTER_WIDTH * longest}
    return plot


def _area_points(areas: Sequence[m.Estimate], first_row: int, colour: str, x_axis: str) -> Figure:
    return points(
        [area.value for area in areas],
        list(range(first_row, first_row + len(areas))),
        "AUC",
        colour,
        symbol="square",
        size=8,
        error_x=whiskers(areas),
        xaxis=x_axis,
        hovertemplate="%{x:.3f}",
    )


def _lines(name: str) -> list[str]:
    return textwrap.wrap(shortened(name, _MOST_LINES * _LETTERS_A_LINE), _LETTERS_A_LINE)


def _wraps(labels: Sequence[str]) -> bool:
    """Whether long labels take several lines. Many rows keep to one, so that a printed report has them on one page."""
    return len(labels) <= _MOST_WRAPPED_ROWS and max(map(len, labels)) > _LETTERS_A_LINE


def _panel_axes(vocabulary: Vocabulary, keys: Sequence[str]) -> Figure:
    """The x axis of each measure's panel, under Plotly's name for it."""
    axes = {}
    for place, key in enumerate(keys):
        name = numbered_axis("xaxis", place + 1)
        domain = [place / len(keys) + _PANEL_GAP, (place + 1) / len(keys) - _PANEL_GAP]
        ticks = ["0", "0.5", "1"] if key == "auc" else ["0", "50%", "100"]
        axes[name] = share_axis(
            vocabulary.short_label(key), domain=domain, tickvals=[0, 0.5, 1], ticktext=ticks, side="top"
        )
    return axes
