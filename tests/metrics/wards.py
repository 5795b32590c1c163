"""Small random wards, and their alerts by a slow, obvious loop."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m


@dataclass
class Stay:
    hours: list
    scores: list
    event: float | None
    acted: float | None = None


def random_ward(rng, stays=12, longest=25):
    """Stays with ties, bursts and long gaps. Times are in quarters of an hour, which floats hold exactly."""
    ward = []
    for number in range(stays):
        size = int(rng.integers(1, longest))
        hours = (rng.choice([1, 2, 4, 4, 4, 16, 60], size).cumsum() / 4).tolist()
        scores = rng.integers(0, rng.choice([4, 40]), size).astype(float).tolist()
        has_event = number == 0 or (number > 1 and rng.random() < 0.5)
        event = hours[-1] + rng.integers(1, 30) / 4 if has_event else None
        acted = hours[-1] - rng.integers(-8, 30) / 4 if rng.random() < 0.7 else None
        ward.append(Stay(hours, scores, event, acted))
    return ward


def random_timing(rng):
    ahead = float(rng.choice([0, 0, 1, 2.5]))
    return m.AlertTiming(
        window=ahead + float(rng.choice([1, 4, 12, math.inf])),
        ahead=ahead,
        snooze=float(rng.choice([0, 0.25, 1, 4, 8, 24, math.inf])),
    )


def counts_of(ward, timing, weights=None, patients=None, lower_is_event=False):
    def moments(name):
        return m.ticks(np.array([getattr(stay, name) for stay in ward], float))

    timelines = m.Timelines(
        bounds=np.cumsum([0, *(len(stay.hours) for stay in ward)]),
        times=m.ticks(np.concatenate([stay.hours for stay in ward])),
        scores=np.concatenate([stay.scores for stay in ward], dtype=float),
        event_times=moments("event"),
        action_times=moments("acted"),
    )
    sample = m.Sample.of(timelines.has_event, weights=weights, patients=patients)
    peaks = timelines.peaks(timing) * (-1 if lower_is_event else 1)
    return m.Counts.of_rows(
        m.CountedRows(sample, m.Readings(peaks, lower_is_event, timed=m.TimedScores(timelines, timing)))
    )


def is_in_time(stay, hour, timing):
    return stay.event is not None and stay.event - timing.window <= hour <= stay.event - timing.ahead


def alert_hours(stay, cutoff, timing):
    fired = []
    for hour, score in zip(stay.hours, stay.scores, strict=True):
        if score >= cutoff and not (fired and hour <= fired[-1] + timing.snooze):
            fired.append(hour)
    return fired


def slow_sums(ward, cutoff, timing, repeats=None):
    if repeats is not None:
        ward = [stay for stay, times in zip(ward, repeats, strict=True) for _ in range(times)]
    sums = dict.fromkeys(["total", "true", "caught", "caught_before_action", "four_ahead", "tp", "fp"], 0)
    leads = []
    for stay in ward:
        fired = alert_hours(stay, cutoff, timing)
        true = [hour for hour in fired if is_in_time(stay, hour, timing)]
        sums["total"] += len(fired)
        sums["true"] += len(true)
        if true:
            leads.append(stay.event - true[0])
            sums["caught"] += 1
            sums["four_ahead"] += leads[-1] >= 4
            sums["caught_before_action"] += stay.acted is None or true[0] < stay.acted
        positive = [hour for hour, score in zip(stay.hours, stay.scores, strict=True) if score >= cutoff]
        sums["tp"] += any(is_in_time(stay, hour, timing) for hour in positive)
        sums["fp"] += stay.event is None and bool(positive)
    return sums | {"median_lead": statistics.median(leads) if leads else math.nan}


def days_at_risk(ward):
    return sum((stay.hours[-1] if stay.event is None else stay.event) - stay.hours[0] for stay in ward) / 24
