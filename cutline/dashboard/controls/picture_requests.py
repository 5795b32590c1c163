"""A figure's download buttons ask for its picture for print, which is drawn here. `static/plot.js` asks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import msgspec

from cutline.analyses.charts import still_charts
from cutline.analyses.charts.overlap_figure import Look
from cutline.analyses.compare import comparison_views
from cutline.document.blocks import Chart, Section
from cutline.document.cases_note import cases_note
from cutline.document.chart_style import Figure
from cutline.document.live_cells import Coordinate, Follow
from cutline.report.pictures import PictureFormat, picture
from cutline.study import Study


@dataclass(frozen=True)
class PictureRequest:
    """Which figure is wanted, and all about it that only the browser knows.

    Attributes:
        cases: What follows the title in the file's name, to say whose cases it shows.
        kind: "chart" for a section's chart, or else which of a live view's figures.
        place: Which of the compared scores a histogram is of.
        shares: Whether a histogram shows shares, not counts. `look` and `log` are its other switches.
        dial: Where the section's slider stands.
        hidden: The names of the lines that were switched off in the legend.
    """

    format: PictureFormat
    title: str
    cases: Literal["", ", in the development cases", ", in the validation cases"] = ""
    kind: Literal["chart", "histogram", "roc", "pr"] = "chart"
    place: Annotated[int, msgspec.Meta(ge=0)] = 0
    shares: bool = False
    look: Look = "mirrored"
    log: bool = False
    dial: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None
    hidden: tuple[str, ...] = ()


# Gives a picture's bytes, or None if its figure has left the page since the click.
Printer = Callable[[PictureRequest], bytes | None]


def section_picture(section: Section, request: PictureRequest) -> bytes | None:
    """The picture of one of a section's charts, or None if the section no longer has it."""
    for chart in _charts_of(section):
        if chart.title == request.title:
            return _chart_picture(section, chart, request)
    return None


def explore_picture(study: Study, get_panels: Callable[[], list[Section]], request: PictureRequest) -> bytes | None:
    """The picture of a figure on Explore: its histogram, a curve, or the chart in one of its panels."""
    if request.kind == "histogram":
        return picture(
            still_charts.histogram(study, request.shares, request.look, request.log),
            request.format,
            cases_note(study, study.counts),
        )
    if request.kind != "chart":
        return picture(still_charts.curve(study, request.kind == "pr"), request.format, cases_note(study, study.counts))
    for section in get_panels():
        content = section_picture(section, request)
        if content:
            return content
    return None


def compare_picture(study: Study, request: PictureRequest) -> bytes | None:
    """The picture of a figure on Compare: one score's histogram, or all the scores' curves."""
    if request.kind == "histogram":
        return _compared_histogram(study, request)
    section = comparison_views.compared_curves_view(study)
    charts = _charts_of(section)
    if not charts:
        return None
    return _chart_picture(section, charts[0] if request.kind == "roc" else charts[-1], request)


def _compared_histogram(study: Study, request: PictureRequest) -> bytes | None:
    if request.place >= len(study.analysis.compared):
        return None
    on_score = study.on_score(study.analysis.compared[request.place])
    _, paired = study.paired()
    chart = still_charts.histogram(on_score, request.shares, request.look, request.log, paired.counts[request.place])
    return picture(chart, request.format, cases_note(study, paired.counts[request.place]))


def _charts_of(section: Section) -> list[Chart]:
    return [part for part in section.parts if isinstance(part, Chart)]


def _chart_picture(section: Section, chart: Chart, request: PictureRequest) -> bytes:
    """A chart as the browser shows it, with a note of its cases and any rule."""
    marks = [
        replace(mark, x=[_at_dial(x, request.dial) for x in mark.x], y=[_at_dial(y, request.dial) for y in mark.y])
        for mark in chart.marks
    ]
    as_seen = replace(chart, draw=partial(_figure_with_hidden, chart, request.hidden), marks=marks)
    return picture(as_seen, request.format, section.note_under(chart))


def _at_dial(coordinate: Coordinate, dial: float | None) -> Coordinate:
    if dial and isinstance(coordinate, Follow) and coordinate.dial is not None:
        return replace(coordinate, dial=dial)
    return coordinate


def _figure_with_hidden(chart: Chart, hidden: tuple[str, ...]) -> Figure:
    """A chart's figure in which, of the lines that can be switched, exactly these are off."""
    figure = chart.draw()
    traces = []
    for trace in figure["data"]:
        if "visible" in trace:
            trace = trace | {"visible": trace["name"] not in hidden}
        traces.append(trace)
    return figure | {"data": traces}
