"""A figure's download buttons ask for its picture for print, which is drawn here. `static/plot.js` asks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import msgspec

from cutline import words
from cutline.analyses.charts import still_charts
from cutline.analyses.charts.overlap_figure import Look
from cutline.analyses.compare import comparison_views
from cutline.document.blocks import Chart, Section
from cutline.document.chart_style import Figure
from cutline.document.live_cells import Coordinate, Follow
from cutline.report.pictures import Format, picture
from cutline.study import Study


@dataclass(frozen=True)
class Wish:
    """Which figure, and all about it that only the browser knows: its options, its dial and its `hidden` lines."""

    format: Format
    title: str
    kind: Literal["chart", "histogram", "roc", "pr"] = "chart"
    place: Annotated[int, msgspec.Meta(ge=0)] = 0
    shares: bool = False
    look: Look = "mirrored"
    log: bool = False
    dial: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None
    hidden: tuple[str, ...] = ()


Printer = Callable[[Wish], bytes | None]


def _as_seen(chart: Chart, wish: Wish) -> Chart:
    def turned(at: Coordinate) -> Coordinate:
        return replace(at, dial=wish.dial) if wish.dial and isinstance(at, Follow) and at.dial is not None else at

    def draw() -> Figure:
        drawn = chart.draw()
        toggled = (
            each | {"visible": each["name"] not in wish.hidden} if "visible" in each else each for each in drawn["data"]
        )
        return drawn | {"data": list(toggled)}

    marks = [replace(each, x=list(map(turned, each.x)), y=list(map(turned, each.y))) for each in chart.marks]
    return replace(chart, draw=draw, marks=marks)


def of_section(section: Section, wish: Wish) -> bytes | None:
    """A chart that depends on the rule says which. There is none if the section has changed since the click."""
    chart = next((part for part in section.parts if isinstance(part, Chart) and part.title == wish.title), None)
    if not chart:
        return None
    note = ""
    if study := section.study:
        stated = words.at_stated(study.analysis.prevalence)
        note = study.names.rule(study.rule) + (f";{stated}" if stated and stated in chart.title else "")
    return picture(_as_seen(chart, wish), wish.format, note)


def of_explore(study: Study, panels: Callable[[], list[Section]], wish: Wish) -> bytes | None:
    if wish.kind == "chart":
        return next(filter(None, (of_section(section, wish) for section in panels())), None)
    if wish.kind == "histogram":
        return picture(still_charts.histogram(study, wish.shares, wish.look, wish.log), wish.format)
    return picture(still_charts.curve(study, wish.kind == "pr"), wish.format)


def of_compare(study: Study, wish: Wish) -> bytes | None:
    if wish.kind != "histogram":
        return of_section(
            comparison_views.compared_curves_view(study),
            replace(wish, title="ROC" if wish.kind == "roc" else "Precision-recall"),
        )
    if wish.place >= len(study.analysis.compared):
        return None
    one, counts = study.on_score(study.analysis.compared[wish.place]), study.paired()[1].counts[wish.place]
    return picture(still_charts.histogram(one, wish.shares, wish.look, wish.log, counts), wish.format)
