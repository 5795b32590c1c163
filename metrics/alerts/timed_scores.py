"""A score's timelines under some terms, with all that has been worked out of them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar, cast

import numpy as np

from ..arrays import Floats, Ints
from ..lazy_attributes import cached_property
from .snoozing import Catches, Levels, alert_levels, catches, true_alert_levels
from .timelines import HOUR, AlertTiming, Timelines

USUAL_BEDS = 30
_MOST_KEPT = 40

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class StayAlerts:
    """Each stay's alerts at some cutoff: all, the true ones, and the hours from the first true one to the event."""

    total: Ints
    true: Ints
    leads: Floats


@dataclass(frozen=True, eq=False, repr=False)
class TimedScores:
    """The timelines of all a table's stays, the terms of their alerts, and the beds of the ward that hears them.

    Copies with other terms share what has been worked out, so a new window does not count the other alerts again.
    """

    timelines: Timelines
    timing: AlertTiming = field(default_factory=AlertTiming)
    beds: int = USUAL_BEDS
    _kept: dict[Hashable, Any] = field(default_factory=dict)

    def with_snooze(self, snooze: float) -> Self:
        """The same scores under another snooze."""
        return replace(self, timing=replace(self.timing, snooze=snooze))

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A value that is kept for as long as it is among the last to be used."""
        value = self._kept.pop(key, None) or compute()
        self._kept[key] = value
        for stale in list(self._kept)[:-_MOST_KEPT]:
            self._kept.pop(stale, None)
        return cast(T, value)

    @cached_property
    def least(self) -> float:
        """The lowest score. Whatever stands under it has no score in time, and is positive at no cutoff."""
        return float(self.timelines.scores.min(initial=np.inf))

    @property
    def levels(self) -> Levels:
        """The levels of all the alerts."""
        snooze = self.timing.snooze
        return self._once((alert_levels, snooze), lambda: alert_levels(self.timelines, snooze))

    @property
    def true_levels(self) -> tuple[Levels, Levels]:
        """The levels of the alerts up to the end of each event's window, and of those before it."""
        return self._once((true_alert_levels, self.timing), lambda: true_alert_levels(self.timelines, self.timing))

    @property
    def catches(self) -> Catches:
        """Each event's first true alert at every cutoff."""
        return self._once((catches, self.timing), lambda: catches(self.timelines, self.timing))

    def at(self, cutoffs: Floats) -> StayAlerts:
        """Each stay's alerts, where its scores are positive at or above its own one of the oriented `cutoffs`."""
        size = self.timelines.size

        def fired(levels: Levels) -> Ints:
            reached = np.flatnonzero(levels.levels >= cutoffs.min())
            stays = levels.stays[reached]
            return np.bincount(stays[levels.levels[reached] >= cutoffs[stays]], minlength=size)

        found = self.catches
        is_first = (found.lows < cutoffs[found.stays]) & (cutoffs[found.stays] <= found.highs)
        leads = np.full(size, np.nan)
        leads[found.stays[is_first]] = found.leads[is_first] / HOUR
        until_end, before = self.true_levels
        return StayAlerts(total=fired(self.levels), true=fired(until_end) - fired(before), leads=leads)

    def at_rule(self, rule: Hashable, cutoffs: Callable[[], Floats]) -> StayAlerts:
        """Each stay's alerts under a rule, whose `cutoffs` are asked for only the first time."""
        return self._once((rule, self.timing), lambda: self.at(cutoffs()))
