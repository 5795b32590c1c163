"""One stay's scores over time, with its alerts and its event. It is patient data, so no report has it."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Chart, Note, Section
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    NON_EVENT,
    Figure,
    axis,
    figure,
    line,
    points,
    text,
    translucent,
)
from cutline.study import Study
from cutline.tables.arrow_arrays import take
from cutline.tables.cell_text import as_text

from .alert_numbers import alerts_in

_HEIGHT = 250
_MOST_MARKED_SCORES = 150


@dataclass(frozen=True, eq=False, repr=False)
class StayTimeline:
    """A stay's scores before any event, in their own units. All times are in hours from the first of them."""

    hours: m.Floats
    scores: m.Floats
    is_alert: m.Flags
    is_in_time: m.Flags
    cutoff: float
    event: float | None
    action: float | None


def stay_names(study: Study, places: m.Ints) -> list[str]:
    """The identifiers of the stays at these places of the table, as they are written."""
    table = study.cases.table
    assert table.shape.patients_in
    return list(as_text(take(table.column(table.shape.patients_in), places)).to_pylist())


def stay_timeline(study: Study, stay: int) -> StayTimeline:
    """The timeline, under the current rule, of the stay at this place of the table."""
    alerts = alerts_in(study.counts)
    timing = alerts.timed.timing
    own = alerts.timed.timelines.of_stays(stay, stay + 1)
    cutoff = float(alerts.cutoffs_under(study.rule)[stay])
    since, until = own.in_time(timing)
    places = np.arange(len(own.times))
    actions = alerts.timed.timelines.action_times

    def hours_at(time: float) -> float | None:
        return None if math.isnan(time) else float(time - own.times[0]) / m.HOUR

    return StayTimeline(
        hours=(own.times - own.times[0]) / m.HOUR,
        scores=study.counts.sign * own.scores,
        is_alert=np.isin(places, m.alert_places(own, cutoff, timing.snooze)),
        is_in_time=(since[0] <= places) & (places < until[0]),
        cutoff=study.counts.sign * cutoff,
        event=hours_at(own.event_times[0]),
        action=None if actions is None else hours_at(actions[stay]),
    )


def timeline_section(study: Study, stay: int) -> Section:
    """A sentence on one stay, and its picture."""
    timeline = stay_timeline(study, stay)
    (name,) = stay_names(study, np.array([stay]))
    chart = Chart(f"Stay {words.shortened(name, 40)}", partial(_figure, study, timeline), _HEIGHT)
    return Section("Timeline", "", [Note(_what_happened(timeline)), [chart]], name="timeline")


def _what_happened(timeline: StayTimeline) -> str:
    alerts = words.counted(int(timeline.is_alert.sum()), "alert")
    opening = f"{words.counted(len(timeline.hours), 'score')} and {alerts}."
    if timeline.event is None:
        return f"{opening} No event."
    true_hours = timeline.hours[timeline.is_alert & timeline.is_in_time]
    if len(true_hours):
        lead = words.tenths(timeline.event - true_hours[0])
        return f"{opening} The first true alert came {lead} hours before the event."
    if not timeline.is_in_time.any():
        return f"{opening} The event was missed: no score came in time."
    return f"{opening} The event was missed: no alert came in time."


def _figure(study: Study, timeline: StayTimeline) -> Figure:
    hours, scores = timeline.hours, timeline.scores
    mode = "lines+markers" if len(hours) <= _MOST_MARKED_SCORES else "lines"
    hover = "%{y} at %{x:.1f} h<extra></extra>"
    traces = [line(hours, scores, "Score", MUTED, width=1.5, mode=mode, marker={"size": 4}, hovertemplate=hover)]
    end = max(hours[-1], timeline.event or 0) or 1
    heights = [scores.min(), scores.max()]
    if math.isfinite(timeline.cutoff):
        traces.append(line([0, end], [timeline.cutoff] * 2, "Cutoff", MUTED, "dash", 1.5, hoverinfo="skip"))
        heights.append(timeline.cutoff)
    margin = 0.08 * (max(heights) - min(heights)) or 1
    y_range = [min(heights) - margin, max(heights) + margin]

    kinds = (
        ("True alert", timeline.is_in_time, EVENT, "triangle-up"),
        ("Alert, not in time", ~timeline.is_in_time, NON_EVENT, "x"),
    )
    for name, is_of_kind, colour, symbol in kinds:
        shown = timeline.is_alert & is_of_kind
        if shown.any():
            traces.append(points(hours[shown], scores[shown], name, colour, symbol, size=11, hovertemplate=hover))
    for name, hour, colour, dash in (
        ("Event", timeline.event, EVENT, "solid"),
        ("Acted", timeline.action, ACCENT, "dot"),
    ):
        if hour is not None:
            traces.append(line([hour] * 2, y_range, name, colour, dash, hoverinfo="name"))
    if timeline.event is not None:
        timing = alerts_in(study.counts).timed.timing
        since, until = max(0, timeline.event - timing.window), max(0, timeline.event - timing.ahead)
        outline = ([since, until, until, since], [y_range[0]] * 2 + [y_range[1]] * 2)
        shade = translucent(EVENT, 0.12)
        traces.insert(0, line(*outline, "In time", EVENT, width=0, fill="toself", fillcolor=shade, hoverinfo="skip"))
    return figure(traces, axis("Hours from the first score"), axis(text(study.names.axis(), 30), range=y_range))
