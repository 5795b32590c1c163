"""The searches for a committee's goals, each of which tries every cutoff at which an event is first caught."""

import math

import numpy as np

from ..alerts.alert_counts import Alerts
from ..alerts.alert_measures import alerts_over
from ..arrays import Floats
from ..counts.cumulative import Counts
from ..errors import InputError
from ..rules.thresholds import Thresholds

_ROUNDING = 1e-12


def alerts_of(counts: Counts) -> Alerts:
    """The alerts behind some counts, or the reason why they have none."""
    if counts.alerts is None:
        raise InputError("That goal is for an alert, whose scores each have a time.", "at", "event_at")
    return counts.alerts


def cutoff_for_alerts(alerts: Alerts, most_alerts: float) -> Thresholds:
    """The most sensitive cutoff that fires at most so many alerts in all, whatever it catches."""
    cutoffs = np.r_[alerts.timed.timelines.distinct_scores, math.inf]
    is_within = alerts.along(cutoffs).total() <= most_alerts * (1 + _ROUNDING)
    return _as_rule(alerts, cutoffs[is_within][0])


def nearest_total(alerts: Alerts, total: float) -> float:
    """The number of alerts that some cutoff fires and that is nearest to this one, as a ratio."""
    totals = alerts.along(alerts.timed.timelines.distinct_scores).total()
    totals = totals[totals > 0]
    return float(totals[np.abs(np.log(totals / total)).argmin()]) if total and len(totals) else 0.0


def _most_caught_within(alerts: Alerts, most_alerts: float) -> Thresholds:
    """The cutoff that catches the most events with at most so many alerts in all, and of several the quietest."""
    cutoffs = _catching_cutoffs(alerts)
    sums = alerts.along(cutoffs)
    caught = np.where(sums.total() <= most_alerts * (1 + _ROUNDING), sums.caught(), -1)
    return _as_rule(alerts, cutoffs[caught == caught.max()][-1])


def most_caught_a_day(alerts: Alerts, alerts_a_day: float) -> Thresholds:
    """The cutoff that catches the most events with at most so many alerts a day on the ward."""
    a_day_from_one = alerts_over(alerts.timed.beds, 1, alerts.days)
    if a_day_from_one is None:
        raise InputError("No stay has any time at risk, so there is no rate of alerts.")
    return _most_caught_within(alerts, alerts_a_day / a_day_from_one)


def fewest_alerts(alerts: Alerts, share: float, hours_ahead: float) -> tuple[Thresholds, bool]:
    """The quietest cutoff that catches a share of the events so far ahead, and whether it does. Else the nearest."""
    cutoffs = _catching_cutoffs(alerts)
    shares = alerts.along(cutoffs).caught(hours_ahead) / (alerts.events or 1)
    greatest = float(shares.max())
    return _as_rule(alerts, cutoffs[shares >= min(share, greatest)][-1]), greatest >= share


def _catching_cutoffs(alerts: Alerts) -> Floats:
    """The oriented cutoffs just above which some event's first true alert changes, and then one that fires none."""
    found = alerts.timed.catches
    return np.append(np.unique(found.highs[alerts.table_weights[found.stays] > 0]), math.inf)


def _as_rule(alerts: Alerts, cutoff: float) -> Thresholds:
    """The rule that a person would write for an oriented cutoff, which is one of the scores or is infinite."""
    scores = alerts.timed.timelines.distinct_scores
    place = int(scores.searchsorted(cutoff))
    beside = scores[max(place - 1, 0) : place + 1]
    lower_is_event = alerts.readings.lower_is_event
    counts = Counts.of(np.ones(len(beside), bool), -beside if lower_is_event else beside, None, lower_is_event)
    cut = int(beside.searchsorted(cutoff))
    return counts.rule_at(cut, cut)
