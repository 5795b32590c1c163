"""The alerts of each stay at every cutoff at once, under a snooze."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..progress import in_parallel
from .level_walk import Walk, walks_along
from .timelines import AlertTiming, Timelines, ticks


@dataclass(frozen=True, eq=False, repr=False)
class Levels:
    """Some stays' alerts. A stay has one for each of its `levels` that is at or above the cutoff."""

    stays: Ints
    levels: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Catches:
    """When events are first alerted in time. At a cutoff over `lows` and up to `highs`, a stay has that lead.

    The leads are in milliseconds, and ascend. No two ranges of one stay overlap.
    """

    stays: Ints
    lows: Floats
    highs: Floats
    leads: Floats


def alert_levels(timelines: Timelines, snooze: float) -> Levels:
    """The levels of all the alerts under a snooze of so many hours."""
    if not snooze:
        return Levels(np.repeat(np.arange(timelines.size), np.diff(timelines.bounds)), timelines.scores)
    lags = _snoozing_scores(timelines, snooze)
    # No earlier alert can silence a score with no lag, so a walk may begin afresh there.
    starts = np.flatnonzero(lags == 0)
    ends = np.r_[starts[1:], len(lags)][: len(starts)]
    stay_of_run = timelines.bounds.searchsorted(starts, "right") - 1

    walks = walks_along(timelines.scores, lags, starts, ends, _most_alerts(timelines, starts, ends, snooze))
    found = [(np.empty(0, np.int64), np.empty(0)), *in_parallel(Walk.final_levels, walks, "Counting the alerts")]
    runs, levels = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return Levels(stay_of_run[runs], levels)


def true_alert_levels(timelines: Timelines, timing: AlertTiming) -> tuple[Levels, Levels]:
    """The levels of the alerts up to the end of each event's window, and of those before it. The rest are true."""
    since, until = timelines.in_time(timing)
    starts = timelines.starts if timing.snooze else since
    return (
        alert_levels(timelines.between(starts, until), timing.snooze),
        alert_levels(timelines.between(starts, since), timing.snooze),
    )


def catches(timelines: Timelines, timing: AlertTiming) -> Catches:
    """Each event's first true alert at every cutoff."""
    since, until = timelines.in_time(timing)
    starts = timelines.starts if timing.snooze else since
    events = timelines.between(starts, until)
    stays = np.flatnonzero(until > since)
    scores_before = (since - starts)[stays]
    first_places = events.starts[stays]
    widths = 1 + _most_alerts(events, first_places, first_places + scores_before, timing.snooze)

    lags = _snoozing_scores(events, timing.snooze)
    found = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0))]
    for walk in walks_along(events.scores, lags, first_places, events.ends[stays], widths):
        found += walk.first_alerts(scores_before[walk.runs])
    runs, steps, lows, highs = (np.concatenate(parts) for parts in zip(*found, strict=True))
    leads = events.event_times[stays[runs]] - events.times[first_places[runs] + steps]
    order = np.argsort(leads)
    return Catches(stays[runs[order]], lows[order], highs[order], leads[order])


def alert_places(stay: Timelines, cutoff: float, snooze: float) -> list[int]:
    """The places of the scores at which one stay's alerts fire, at one oriented cutoff."""
    positives = np.flatnonzero(stay.scores >= cutoff)
    times = stay.times[positives]
    places = []
    awake = 0
    while awake < len(positives):
        places.append(int(positives[awake]))
        awake = int(times.searchsorted(times[awake] + ticks(snooze), "right"))
    return places


def _snoozing_scores(timelines: Timelines, snooze: float) -> Ints:
    """For each score, how many of those just before it would silence it if they fired."""
    places = np.arange(len(timelines.times))
    if snooze == math.inf:
        return places - np.repeat(timelines.starts, np.diff(timelines.bounds))
    # One clock runs through all the stays, with more than a snooze between each two.
    length = int(ticks(snooze))
    gaps = np.minimum(np.diff(timelines.times, prepend=0), length + 1).astype(np.int64)
    gaps[timelines.starts[timelines.starts < len(gaps)]] = length + 1
    clock = np.cumsum(gaps, out=gaps)
    places -= clock.searchsorted(clock - length)
    return places


def _most_alerts(timelines: Timelines, starts: Ints, ends: Ints, snooze: float) -> Ints:
    """No fewer than the alerts that each run of scores can fire."""
    durations = timelines.times[np.maximum(ends - 1, starts)] - timelines.times[starts]
    return np.asarray(np.minimum(ends - starts, durations // (ticks(snooze) + 1) + 1), np.int64)
