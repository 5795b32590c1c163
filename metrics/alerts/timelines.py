"""Each stay's scores in the order of time, and the terms on which they fire alerts."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..errors import InputError
from ..lazy_attributes import cached_property

HOUR = 3_600_000  # times are whole milliseconds, so that 0.1 and 0.2 hours make exactly 0.3
MOST_HOURS = 100_000
_TIMES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class AlertTiming:
    """When an alert is in time, and how long it silences the next. All are in hours.

    Attributes:
        window: An alert is in time from so long before the event. Infinity is the whole stay.
        ahead: It is in time until so long before the event.
        snooze: No alert fires until more than this has passed since the last. Infinity allows one in a stay.
    """

    window: float = math.inf
    ahead: float = 0.0
    snooze: float = 0.0

    def __post_init__(self) -> None:
        if not (0 <= self.snooze <= MOST_HOURS or self.snooze == math.inf):
            raise InputError(f"The snooze must be from 0 to {MOST_HOURS:,} hours.", "snooze")
        if not 0 <= self.ahead <= MOST_HOURS:
            raise InputError(f"The least useful warning must be from 0 to {MOST_HOURS:,} hours.", "ahead")
        if not self.window > self.ahead:
            raise InputError("The window must be longer than the least useful warning, and above 0.", "window")


def ticks(hours: float | Floats) -> Floats:
    """Hours as whole milliseconds."""
    return np.asarray(np.rint(np.multiply(hours, HOUR)))


def gaps_over(length: float, times: Floats, bounds: Ints) -> tuple[Ints, Floats]:
    """The places of the times that the next of their stay follows by more than a length, and by how much."""
    parts = [
        start + np.flatnonzero(np.diff(times[start : start + _TIMES_AT_ONCE + 1]) > length)
        for start in range(0, len(times) + 1, _TIMES_AT_ONCE)
    ]
    places = np.concatenate(parts)
    places = places[~np.isin(places + 1, bounds)]
    return places, times[places + 1] - times[places]


@dataclass(frozen=True, eq=False, repr=False)
class Timelines:
    """The scores of some stays. Those of stay s are at the places from `bounds[s]` to before `bounds[s + 1]`.

    Attributes:
        times: In milliseconds. They rise within a stay, and are before its event.
        scores: They are oriented, so that a higher one is more like the event.
        event_times: Each stay's, or NaN.
        action_times: When clinicians acted in each stay, or NaN. None if that is not known.
        longest_gap: A longer time between two scores is not at risk.
    """

    bounds: Ints
    times: Floats
    scores: Floats
    event_times: Floats
    action_times: Floats | None = None
    longest_gap: float = math.inf

    @property
    def size(self) -> int:
        """The number of stays."""
        return len(self.event_times)

    @property
    def starts(self) -> Ints:
        """The place of each stay's first score."""
        return self.bounds[:-1]

    @property
    def ends(self) -> Ints:
        """The place after each stay's last score."""
        return self.bounds[1:]

    @cached_property
    def has_event(self) -> Flags:
        """Whether each stay had the event."""
        return ~np.isnan(self.event_times)

    @cached_property
    def days_at_risk(self) -> Floats:
        """Each stay's days from its first score to its event, or else to its last score. With no score, 0."""
        is_scored = self.ends > self.starts
        last_times = self.times[self.ends[is_scored] - 1]
        until = np.where(self.has_event[is_scored], self.event_times[is_scored], last_times)
        days = np.zeros(self.size)
        days[is_scored] = (until - self.times[self.starts[is_scored]]) / (24 * HOUR)
        if self.longest_gap < math.inf:
            places, lengths = gaps_over(self.longest_gap, self.times, self.bounds)
            np.subtract.at(days, self.bounds.searchsorted(places, "right") - 1, lengths / (24 * HOUR))
        return days

    @cached_property
    def distinct_scores(self) -> Floats:
        """The different scores, ascending. The alerts can change only at these."""
        return np.unique(self.scores)

    def in_time(self, timing: AlertTiming) -> tuple[Ints, Ints]:
        """The place of each stay's first score that is in time, and the place after its last.

        A stay with no event has no such score.
        """
        until = self._places_before(self.event_times - ticks(timing.ahead), inclusive=True)
        since = self._places_before(self.event_times - ticks(timing.window), inclusive=False)
        return since, until

    def _places_before(self, moments: Floats, inclusive: bool) -> Ints:
        """The place after each stay's last score before its moment, by bisecting all the stays at once."""
        low = self.starts.copy()
        high = self.ends.copy()
        open_stays = np.flatnonzero((low < high) & ~np.isnan(moments))
        while len(open_stays):
            middle = (low[open_stays] + high[open_stays]) // 2
            gaps = moments[open_stays] - self.times[middle]
            is_before = gaps >= 0 if inclusive else gaps > 0
            low[open_stays[is_before]] = middle[is_before] + 1
            high[open_stays[~is_before]] = middle[~is_before]
            open_stays = open_stays[low[open_stays] < high[open_stays]]
        return low

    def of_stays(self, first: int, end: int) -> "Timelines":
        """The scores and events of the stays from one to before another. No array is copied."""
        scores = slice(self.bounds[first], self.bounds[end])
        bounds = self.bounds[first : end + 1] - scores.start
        return Timelines(bounds, self.times[scores], self.scores[scores], self.event_times[first:end])

    def between(self, starts: Ints, ends: Ints) -> Self:
        """The same stays, each with only its scores from one place to before another."""
        lengths = ends - starts
        bounds = np.r_[0, lengths.cumsum()]
        places = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)
        return replace(self, bounds=bounds, times=self.times[places], scores=self.scores[places])

    def highest(self) -> Floats:
        """Each stay's highest score, or NaN if it has none."""
        is_scored = self.ends > self.starts
        highest = np.full(self.size, np.nan)
        highest[is_scored] = np.maximum.reduceat(self.scores, self.starts[is_scored])
        return highest

    def peaks(self, timing: AlertTiming) -> Floats:
        """The score by which each stay enters the matrix: its highest, and for an event its highest in time.

        An event that has scores, but none in time, gets a number just under every score. A stay with none gets NaN.
        """
        peaks = self.highest()
        in_time = self.between(*self.in_time(timing)).highest()
        under_all = np.nextafter(self.scores.min(initial=math.inf), -math.inf)
        is_scored_event = self.has_event & ~np.isnan(peaks)
        peaks[is_scored_event] = np.nan_to_num(in_time[is_scored_event], nan=under_all)
        return peaks
