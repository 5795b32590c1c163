"""An alert's figures as cells and words that follow a drag. The browser replays the functions that give them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.live_cells import AlertSum, Follow
from cutline.document.table_cells import Cell, LiveWords, Number, Style, with_interval
from cutline.study import Study

from .alert_numbers import PATIENT_DAYS, AlertFigures, alerts_in

CAUGHT = "Events caught"
LEAD = words.Heading("Median warning (hours)", "From a caught event's first true alert to the event")
RATE = f"Alerts per {PATIENT_DAYS} patient-days"
TRUE = words.Heading("Alerts that are true", "A true alert is one that comes in time for an event")
BEFORE_ACTION = "Caught before clinicians acted"


def a_day_heading(counts: m.Counts) -> str:
    """The name of the alerts a day, with the ward's size."""
    return f"Alerts a day, {words.counted(alerts_in(counts).timed.beds, 'bed')}"


@dataclass(frozen=True, eq=False)
class LiveAlerts:
    """What follows a drag of the alerts in some `counts`, under their own snooze or else another."""

    study: Study
    counts: m.Counts
    snooze: float | None = None

    def _follow(self, of: Callable[..., object], *names: str, hours_ahead: float = 0) -> Follow:
        sums = tuple(AlertSum(self.counts, name, self.snooze, hours_ahead) for name in names)
        return Follow(of, self.study.counts, self.study.rule, sums=sums)

    def count(self, name: str) -> Follow:
        """The "total" of the alerts, the "true" ones, or the events "caught"."""
        return self._follow(_as_it_is, name)

    def share_caught(self, hours_ahead: float = 0) -> Follow:
        """The share of the events that are caught at least so far ahead."""
        return self._follow(partial(_share_of, self.counts.events), "caught", hours_ahead=hours_ahead)

    def share_before_action(self) -> Follow:
        """The share of the events that are caught before clinicians acted."""
        return self._follow(partial(_share_of, self.counts.events), "caught_before_action")

    def median_lead(self) -> Follow:
        """The median hours of warning."""
        return self._follow(_lead, "caught", "median_lead")

    def rate(self, days: float = PATIENT_DAYS) -> Follow:
        """The alerts in so many patient-days."""
        return self._follow(partial(_rate, days, alerts_in(self.counts).days), "total")

    def a_day(self) -> Follow:
        """The alerts a day on the ward."""
        return self.rate(alerts_in(self.counts).timed.beds)

    def share_true(self) -> Follow:
        """The share of the alerts that are true."""
        return self._follow(_share_true, "true", "total")

    def alerts_per_true_alert(self) -> Follow:
        """One over that share."""
        return self._follow(_per_true_alert, "true", "total")

    def sentence(self) -> list[Cell]:
        """What the rule catches, how early and at what cost, as the end of a sentence whose subject is the rule."""
        alerts = alerts_in(self.counts)
        clauses = (
            self._follow(partial(_catches_clause, alerts.events), "caught", "median_lead"),
            self._follow(partial(_cost_clause, alerts.timed.beds, alerts.days), "total"),
            self._follow(_truth_clause, "true", "total"),
        )
        return list(map(LiveWords, clauses))


def live_value(follow: Follow, style: Style = words.percent) -> Number:
    """A cell for a value that follows a drag, with no interval."""
    now = follow.now
    return Number(now if isinstance(now, m.Estimate) else m.Estimate(now), style, follow=follow)


def live_estimate(estimate: m.Estimate, follow: Follow, style: Style = words.percent) -> Number:
    """A cell for an estimate. Its value follows a drag, while its interval, which takes every stay, waits."""
    return with_interval(estimate, style).following(replace(follow, at_rest=estimate))


def chief_headings(counts: m.Counts) -> list[str]:
    """The headings of `chief_cells`."""
    return [a_day_heading(counts), CAUGHT, LEAD, TRUE]


def chief_cells(figures: AlertFigures, live: LiveAlerts | None = None) -> list[Cell]:
    """The alerts a day, the share caught, the warning and the share that is true, each with its interval."""
    estimates = (figures.per_day, figures.share_caught, figures.lead_time.estimate, figures.share_true)
    styles = (words.tenths, words.percent, words.tenths, words.percent)
    if not live:
        return list(map(with_interval, estimates, styles))
    follows = (live.a_day(), live.share_caught(), live.median_lead(), live.share_true())
    return list(map(live_estimate, estimates, follows, styles))


def alerts_sentence(study: Study, rule: m.Rule) -> str:
    """What a rule catches, how early and at what cost, as a sentence that follows no drag."""
    clauses = LiveAlerts(study.with_rule(rule) if rule != study.rule else study, study.counts).sentence()
    return "It " + "".join(map(str, clauses))


def _as_it_is(_: m.Matrix, value: float) -> float:
    return value


def _share_of(events: float, _: m.Matrix, caught: float) -> m.Estimate:
    return _fraction(caught, events, "no events")


def _share_true(_: m.Matrix, true: float, total: float) -> m.Estimate:
    return _fraction(true, total, "no alerts")


def _fraction(part: float, whole: float, empty: str) -> m.Estimate:
    return replace(m.share(part, whole, empty), low=None, high=None)


def _per_true_alert(_: m.Matrix, true: float, total: float) -> float | None:
    return total / true if true else None


def _lead(_: m.Matrix, caught: float, median_lead: float) -> float | None:
    return median_lead if caught else None


def _rate(days: float, days_at_risk: float, _: m.Matrix, total: float) -> float | None:
    return m.alerts_over(days, total, days_at_risk)


def _short(value: float) -> str:
    """A number as it is spoken: whole from 10 up, or if its tenths are none."""
    if value >= 9.95:
        return f"{math.floor(value + 0.5):,}"
    tenths = math.floor(value * 10 + 0.5)
    if tenths == 10 * math.floor(tenths / 10):
        return f"{tenths / 10:,.0f}"
    return f"{tenths / 10:,.1f}"


def _catches_clause(events: float, _: m.Matrix, caught: float, median_lead: float) -> str:
    of_events = f"of {words.counted(round(events), 'event')}"
    if not caught:
        return f"catches none {of_events}"
    share = f"{math.floor(1000 * caught / events + 0.5) / 10:,.1f}%"
    hours = "hour" if median_lead == 1 else "hours"
    return (
        f"catches {math.floor(caught + 0.5):,} {of_events} ({share}), a median of {_short(median_lead)} {hours} ahead"
    )


def _cost_clause(beds: int, days_at_risk: float, _: m.Matrix, total: float) -> str:
    a_day = m.alerts_over(beds, total, days_at_risk)
    if not total:
        return ", and fires no alerts"
    if a_day is None:
        return f", for {math.floor(total + 0.5):,} alerts"
    ward = f"a day on a ward of {words.counted(beds, 'bed')}"
    if a_day < 0.05:
        return f", for under 0.1 alerts {ward}"
    return f", for {_short(a_day)} {'alert' if 0.95 <= a_day < 1.05 else 'alerts'} {ward}"


def _truth_clause(_: m.Matrix, true: float, total: float) -> str:
    if not total:
        return "."
    if not true:
        return "; no alert is true."
    if true == total:
        return "; every alert is true."
    if total < 2 * true:
        return f"; {math.floor(1000 * true / total + 0.5) / 10:,.1f}% of the alerts are true."
    return f"; 1 alert in {_short(total / true)} is true."
