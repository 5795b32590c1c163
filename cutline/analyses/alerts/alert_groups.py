"""An alert's rate and warning in each subgroup or period."""

from collections.abc import Mapping, Sequence
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import MUTED, Figure, axis, figure, line, named_rows_axis, numbered_axis, text
from cutline.document.live_cells import Marks, words_until_dragged
from cutline.document.table_cells import Cell, LiveWords, count
from cutline.study import Study

from . import alert_cells
from .alert_cells import LiveAlerts, live_estimate, live_value
from .alert_numbers import AlertFigures, alert_figures

_ALL = "All stays"
_ROOM = 2.5  # an axis runs to so many times its greatest value, since a drag may raise that
_LETTER_WIDTH = 6.6  # pixels
_LONGEST_NAME = 36


def by_group(study: Study, groups: Mapping[str, m.Counts], by: str) -> list[Block]:
    """A sentence on the groups' rates, a picture, and a table of each one's figures."""
    named = [(_ALL, study.counts), *groups.items()]
    figures = [study.cached(alert_figures, counts, study.rule) for _, counts in named]
    rows = [(name, LiveAlerts(study, counts), one) for (name, counts), one in zip(named, figures, strict=True) if one]
    return [_range_note(study, rows[1:]), [_chart(rows, by)], _grid(study, rows, by)]


GroupRow = tuple[str, LiveAlerts, AlertFigures]


def _range_note(study: Study, rows: Sequence[GroupRow]) -> Note:
    rated = [row for row in rows if row[2].per_100_patient_days.value is not None]
    if len(rated) < 2:
        return Note("There are too few groups to compare their alerts.", "lead")
    rated.sort(key=lambda row: row[2].per_100_patient_days.value or 0)

    def in_group(row: GroupRow) -> list[Cell]:
        name, live, _ = row
        return [live_value(live.rate(), words.tenths), f" in “{name}”"]

    parts = [f"{alert_cells.RATE}: ", *in_group(rated[-1]), ", against ", *in_group(rated[0]), "."]
    least, most = (row[2].per_100_patient_days for row in (rated[0], rated[-1]))
    if least.high is None or most.low is None or most.low <= least.high:
        parts.append(LiveWords(words_until_dragged(study, " Their intervals overlap, so that could be chance.", "")))
    return Note(parts, "lead")


def _chart(rows: Sequence[GroupRow], by: str) -> Chart:
    panels = [
        [live_estimate(one.per_100_patient_days, live.rate()) for _, live, one in rows],
        [live_estimate(one.share_caught, live.share_caught()) for _, live, one in rows],
        [live_estimate(one.lead_time.estimate, live.median_lead()) for _, live, one in rows],
    ]
    marks = []
    for number, cells in enumerate(panels, 1):
        follows = [cell.follow for cell in cells]
        marks.append(Marks("upright", follows[:1], colour=MUTED, panel=(number, 1)))
        marks.append(Marks("points", follows, range(len(rows)), panel=(number, 1)))
    greatest = [max(cell.estimate.value or 0 for cell in cells) or 1 for cells in panels]
    draw = partial(_frame, [name for name, _, _ in rows], _ROOM * greatest[0], _ROOM * greatest[2])
    return Chart(
        f"Alerts by {by}, with 95% intervals", draw, 70 + len(rows) * max(20, min(32, 230 // len(rows))), marks
    )


def _frame(names: Sequence[str], most_alerts: float, most_hours: float) -> Figure:
    """Three empty panels with a row for each group, for marks to fill."""
    axes = [
        axis(alert_cells.RATE, range=[-0.03 * most_alerts, most_alerts]),
        axis(alert_cells.CAUGHT, range=[-0.03, 1.03], tickformat=".0%", dtick=0.5),
        axis(str(alert_cells.LEAD), range=[-0.03 * most_hours, most_hours]),
    ]
    layout = {}
    traces = []
    for place, panel in enumerate(axes):
        domain = [place / len(axes) + 0.02, (place + 1) / len(axes) - 0.02]
        layout[numbered_axis("xaxis", place + 1)] = panel | {"domain": domain, "side": "top"}
        traces.append(line([None], [None], "", MUTED, xaxis=numbered_axis("x", place + 1)))
    labels = [text(name, _LONGEST_NAME) for name in names]
    drawn = figure(traces, {}, named_rows_axis(labels, showline=False), legend=False, **layout)
    drawn["layout"]["margin"] |= {"t": 48, "b": 8, "l": 16 + _LETTER_WIDTH * max(map(len, labels))}
    return drawn


def _grid(study: Study, rows: Sequence[GroupRow], by: str) -> Grid:
    lines = []
    for name, live, figures in rows:
        _, *others = alert_cells.chief_cells(figures, live)
        rate = live_estimate(figures.per_100_patient_days, live.rate(), words.tenths)
        lines.append(
            Row([name, count(figures.patient_days), count(figures.events), rate, *others], marked=name is _ALL)
        )
    _, *headings = alert_cells.chief_headings(study.counts)
    header = ["Group", "Patient-days", "Events", alert_cells.RATE, *headings]
    return Grid(f"Each group's alerts, by {by}{study.cases.weighted_suffix}", header, lines)
