"""The alerts of each stay at every cutoff at once, under a snooze."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..progress import in_parallel
from .level_walk import Walk, walks_along
from .timelines import AlertTiming, Timelines, ticks

_SCORES_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False, repr=False)
class Levels:
    """Some stays' alerts. A stay has one for each of its `levels` that is at or above the cutoff."""

    stays: NDArray[np.integer]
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
        return Levels(np.repeat(np.arange(timelines.size, dtype=np.int32), np.diff(timelines.bounds)), timelines.scores)
    first_stays = np.unique(timelines.starts.searchsorted(np.arange(0, len(timelines.times), _SCORES_AT_ONCE)))
    parts = list(pairwise([*first_stays.tolist(), timelines.size]))
    found = [Levels(np.empty(0, np.int32), np.empty(0))]
    for levels in in_parallel(partial(_levels_of_stays, timelines, snooze), parts, "Counting the alerts"):
        found += levels
    return Levels(np.concatenate([part.stays for part in found]), np.concatenate([part.levels for part in found]))


def _levels_of_stays(timelines: Timelines, snooze: float, stays: tuple[int, int]) -> list[Levels]:
    """The levels, in pieces, of the stays from one to before another."""
    part = timelines.of_stays(*stays)
    lags = _snoozing_scores(part, snooze)
    # No earlier alert can silence a score with no lag, so a walk may begin afresh there.
    starts = np.flatnonzero(lags == 0)
    ends = np.r_[starts[1:], len(lags)][: len(starts)]
    stay_of_run = (stays[0] + part.bounds.searchsorted(starts, "right") - 1).astype(np.int32)
    walks = walks_along(part.scores, lags, starts, ends, _most_alerts(part, starts, ends, snooze))
    return [Levels(stay_of_run[runs], levels) for runs, levels in map(Walk.final_levels, walks)]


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
