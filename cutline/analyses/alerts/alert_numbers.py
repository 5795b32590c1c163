"""What a rule's alerts come to in some stays."""

import math
from dataclasses import dataclass, field

from cutline import metrics as m
from cutline.study import Study

PATIENT_DAYS = 100
SNOOZES = (0.0, 4.0, 8.0, 24.0, math.inf)


@dataclass(frozen=True)
class AlertFigures:
    """A rule's alerts in some stays.

    Attributes:
        total, true: All the alerts, and those that are in time.
        caught: The `events` that have a true alert.
        per_day: The alerts a day on a ward of the stated beds.
        caught_before_action: The share of the events that had a true alert before clinicians acted.
    """

    total: m.Amount
    true: m.Amount
    caught: m.Amount
    events: m.Amount
    patient_days: float
    share_caught: m.Estimate
    lead_time: m.LeadTime
    per_100_patient_days: m.Estimate
    per_day: m.Estimate
    share_true: m.Estimate
    alerts_per_true_alert: m.Estimate
    caught_before_action: m.Estimate | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class AtSnooze:
    """What the same rule would come to under a snooze of so many hours. None is for the first alert only."""

    snooze: float | None
    total: m.Amount
    true: m.Amount
    caught: m.Amount
    median_lead: float | None
    per_day: float | None


@dataclass(frozen=True)
class AlertReview(AlertFigures):
    """The current rule's alerts, with the terms that they were counted on, in hours.

    Attributes:
        window: None for the whole stay.
        snooze: None for the first alert only.
        after_event: The scores at or after their stay's event, in the whole file.
        none_in_time: The events that have no score in time, and so are missed at every cutoff.
    """

    window: float | None
    ahead: float
    snooze: float | None
    beds: int
    after_event: int
    none_in_time: m.Amount
    by_snooze: list[AtSnooze]


def alerts_in(counts: m.Counts) -> m.Alerts:
    """The alerts of some counts that are known to be of stays."""
    assert counts.alerts
    return counts.alerts


def alert_figures(counts: m.Counts, rule: m.Rule) -> AlertFigures | None:
    """A rule's alerts in the cases of some counts; None unless those are stays with timed scores."""
    alerts = counts.alerts
    if not alerts:
        return None
    fired = alerts.under(rule)
    share_true = m.share_true(fired)
    is_action_known = alerts.action_leads is not None
    return AlertFigures(
        total=fired.total(),
        true=fired.true(),
        caught=fired.caught(),
        events=alerts.events,
        patient_days=alerts.days,
        share_caught=m.share_caught(fired, fired.is_caught()),
        lead_time=m.lead_time(fired),
        per_100_patient_days=m.alert_rate(fired, PATIENT_DAYS),
        per_day=m.alert_rate(fired, alerts.timed.beds),
        share_true=share_true,
        alerts_per_true_alert=_one_over(share_true),
        caught_before_action=m.share_caught(fired, fired.is_caught_before_action()) if is_action_known else None,
    )


def figures_now(study: Study) -> AlertFigures:
    """The current rule's alerts, in a study of stays."""
    figures = study.cached(alert_figures, study.counts, study.rule)
    assert figures
    return figures


def _one_over(share: m.Estimate) -> m.Estimate:
    if not share.value:
        return m.Estimate(None, note=share.note or "no true alerts")
    low = 1 / share.high if share.high else None
    return m.Estimate(1 / share.value, low, 1 / share.low if share.low else None, share.note)


def snoozes_shown(timing: m.AlertTiming) -> list[float]:
    """The usual snoozes, with the one in use among them."""
    return sorted({*SNOOZES, timing.snooze})


def alert_review(study: Study) -> AlertReview:
    """The current rule's alerts, and what other snoozes would give."""
    alerts = alerts_in(study.counts)
    timing = alerts.timed.timing
    assert study.cases.stay_scores
    return AlertReview(
        **vars(figures_now(study)),
        window=_finite(timing.window),
        ahead=timing.ahead,
        snooze=_finite(timing.snooze),
        beds=alerts.timed.beds,
        after_event=study.cases.stay_scores.after_event,
        none_in_time=none_in_time(study.counts),
        by_snooze=[_at_snooze(alerts.with_snooze(snooze), study.rule) for snooze in snoozes_shown(timing)],
    )


def none_in_time(counts: m.Counts) -> m.Amount:
    """The events that have no score in time."""
    return counts.events_below.item(counts.lowest_cut)


def _at_snooze(alerts: m.Alerts, rule: m.Rule) -> AtSnooze:
    fired = alerts.under(rule)
    return AtSnooze(
        snooze=_finite(alerts.timed.timing.snooze),
        total=fired.total(),
        true=fired.true(),
        caught=fired.caught(),
        median_lead=_finite(fired.median_lead()),
        per_day=m.alerts_over(alerts.timed.beds, fired.total(), alerts.days),
    )


def _finite(hours: float) -> float | None:
    return hours if math.isfinite(hours) else None
