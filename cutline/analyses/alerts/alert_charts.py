"""An alert's two pictures: what each rate of alerts catches, and how long ahead."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.backdrops import NAME
from cutline.document.blocks import Chart
from cutline.document.chart_style import ACCENT, EVENT, MUTED, Figure, axis, figure, line, share_axis, text
from cutline.document.live_cells import Marks
from cutline.study import Study

from .alert_cells import CAUGHT, RATE, LiveAlerts
from .alert_numbers import PATIENT_DAYS, alerts_in

HEIGHT = 280
_POINTS = 400  # along a curve
_MOST_DECADES = 3.2
_SPANS = (6, 12, 24, 48, 72, 144, 288, 720)  # hours of warning that an axis may show
_WARNINGS = 12  # steps along it


@dataclass(frozen=True, eq=False, repr=False)
class CatchCurve:
    """The alerts per 100 patient-days and the share of the events caught, at each of some cutoffs."""

    cutoffs: m.Floats
    rates: m.Floats
    shares: m.Floats


def catch_curve(counts: m.Counts) -> CatchCurve:
    """The curve of some stays, at cutoffs that are spread over the events' peaks and over all the scores."""
    alerts = alerts_in(counts)
    scores = alerts.timed.timelines.distinct_scores
    of_events = counts.scores[np.diff(counts.events_below) > 0]
    cutoffs = np.unique(np.r_[_spread(of_events), _spread(counts.scores), _spread(scores)].clip(scores[0]))
    sums = alerts.along(cutoffs)
    total = sums.total()
    fires = total > 0
    rate_of_one = m.alerts_over(PATIENT_DAYS, 1, alerts.days) or math.nan
    return CatchCurve(
        counts.sign * cutoffs[fires], total[fires] * rate_of_one, sums.caught()[fires] / (alerts.events or 1)
    )


def _spread(values: m.Floats) -> m.Floats:
    return values.take(np.linspace(0, len(values) - 1, min(len(values), _POINTS // 2)).astype(np.int64))


def catch_figure(curves: Sequence[tuple[CatchCurve, str, str, str]]) -> Figure:
    """Some curves, each with its name, its colour and its dash, on a logarithmic axis of alerts."""
    hover = "%{y:.0%} caught, %{x:,.1f} alerts, at %{customdata:.4g}<extra></extra>"
    traces = [
        line(curve.rates, curve.shares, text(name), colour, dash, customdata=curve.cutoffs, hovertemplate=hover)
        for curve, name, colour, dash in curves
    ]
    rates = np.concatenate([curve.rates for curve, *_ in curves])
    return figure(traces, _rate_axis(rates[rates > 0]), share_axis(CAUGHT), legend=len(curves) > 1)


def _rate_axis(rates: m.Floats) -> Figure:
    high = math.log10(rates.max()) if len(rates) else 1
    low = max(math.log10(rates.min()) if len(rates) else 0, high - _MOST_DECADES)
    steps = (1, 3) if high - low > 1.5 else (1, 2, 5)
    ticks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    labels = [f"{tick:,.10g}" for tick in ticks]
    return axis(RATE, type="log", range=[low - 0.08, high + 0.08], tickvals=ticks, ticktext=labels)


def catch_chart(study: Study, height: int = HEIGHT, goal: m.Goal | None = None) -> Chart:
    """The events caught against the alerts, with the rule as a point that follows a drag, and any goal's limit."""
    live = LiveAlerts(study, study.counts)
    marks = [Marks("points", [live.rate()], [live.share_caught()], colour=EVENT)]
    title = f"Events caught against alerts{study.of_score_alone}"
    return Chart(title, partial(_own_catch_figure, study, goal), height, marks, takes_backdrop=True)


def _own_catch_figure(study: Study, goal: m.Goal | None) -> Figure:
    curves = [(study.cached(catch_curve, study.counts), study.whose_cases.capitalize() or CAUGHT, ACCENT, "solid")]
    if study.backdrop:
        curves.insert(0, (study.cached(catch_curve, study.backdrop.counts), NAME, MUTED, "dash"))
    drawn = catch_figure(curves)
    if goal and goal.is_about_alerts and not goal.hours_ahead:
        drawn["data"].append(_limit_line(study, goal, drawn["layout"]["xaxis"]["range"]))
    return drawn


def _limit_line(study: Study, goal: m.Goal, log_range: Sequence[float]) -> Figure:
    caught = goal.term("caught")
    if caught:
        return line([10**end for end in log_range], [caught.level] * 2, "Your goal", EVENT, "dot", 2, hoverinfo="name")
    rate = goal.terms[0].level * PATIENT_DAYS / alerts_in(study.counts).timed.beds
    return line([rate] * 2, [0, 1], "Your goal", EVENT, "dot", 2, hoverinfo="name")


def warning_chart(study: Study, height: int = HEIGHT) -> Chart:
    """The share of the events that are caught at least so many hours ahead. It follows a drag."""
    hours = _warning_hours(study.development)
    live = LiveAlerts(study, study.counts)
    shares = [live.share_caught(ahead) for ahead in hours]
    span = hours[-1]
    x = axis("Hours of warning, at least", range=[-0.03 * span, 1.03 * span], tick0=0, dtick=span / 6)
    empty = line([None], [None], words.capitalised(CAUGHT), ACCENT, hoverinfo="skip")
    return Chart(
        "Events caught, by hours of warning",
        lambda: figure([empty], x, share_axis(CAUGHT), legend=False),
        height,
        [Marks("line", hours, shares), Marks("points", hours, shares)],
    )


def _warning_hours(study: Study) -> list[float]:
    """Even steps up to most of the warnings that the starting rule gives. They stay the same as the rule moves."""
    alerts = alerts_in(study.counts)
    most = alerts.under(study.starting_rule).lead_quantile(0.85)
    longest = min(alerts.timed.timing.window, 24 if math.isnan(most) else most)
    span = next((span for span in _SPANS if span >= longest), _SPANS[-1])
    return [span * step / _WARNINGS for step in range(_WARNINGS + 1)]
