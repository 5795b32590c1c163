"""The alerts of some cases: summed at any cutoffs, or stay by stay under one rule."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Amount, Amounts, Flags, Floats, Ints
from ..designs.sample import Sample
from ..errors import InputError
from ..lazy_attributes import cached_property
from ..rules.readings import Readings
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds
from .snoozing import Catches, Levels
from .timed_scores import StayAlerts, TimedScores
from .timelines import HOUR, ticks

NO_SECOND_TEST = "An alert fires on one score. To use two, make one of them with a formula."


@dataclass(frozen=True, eq=False, repr=False)
class Alerts:
    """The alerts of the stays that are a `sample`. Its `readings` say which of the table's stays those are."""

    timed: TimedScores
    sample: Sample
    readings: Readings

    def with_snooze(self, snooze: float) -> Self:
        """The same stays under another snooze."""
        return replace(self, timed=self.timed.with_snooze(snooze))

    @cached_property
    def stays(self) -> Ints:
        """The place in the table of each of the sample's stays."""
        return np.arange(self.timed.timelines.size)[self.readings.rows]

    @cached_property
    def table_weights(self) -> Amounts:
        """What each of the table's stays weighs in the sample, which is nothing for the others."""
        weights = np.zeros(self.timed.timelines.size, self.sample.weights.dtype)
        weights[self.stays] = self.sample.weights
        return weights

    @cached_property
    def events(self) -> Amount:
        """The stays with the event."""
        return self.sample.weights[self.sample.event].sum().item()

    @cached_property
    def days(self) -> float:
        """The days at risk."""
        return float(self.table_weights @ self.timed.timelines.days_at_risk)

    @cached_property
    def action_leads(self) -> Floats | None:
        """For each of the table's stays, the hours from the clinicians' action to the event; if actions are known.

        Where they never acted it is minus infinity, so that any true alert came first.
        """
        timelines = self.timed.timelines
        if timelines.action_times is None:
            return None
        return np.nan_to_num((timelines.event_times - timelines.action_times) / HOUR, nan=-math.inf)

    def along(self, cutoffs: Floats) -> "AlertsByCutoff":
        """The alerts at each of some ascending, oriented cutoffs. A score at or above one is positive."""
        return AlertsByCutoff(self, cutoffs)

    def under(self, rule: Rule) -> "AlertsByStay":
        """The alerts that a rule fires. They come at its positive calls alone."""
        every_stay = self.timed.at_rule(rule, lambda: self.cutoffs_under(rule))
        rows = self.readings.rows
        return AlertsByStay(self, StayAlerts(every_stay.total[rows], every_stay.true[rows], every_stay.leads[rows]))

    def cutoffs_under(self, rule: Rule) -> Floats:
        """The least oriented score that is positive in each of the table's stays. With no group, none is."""
        if rule.then:
            raise InputError(NO_SECOND_TEST)
        lower_is_event = self.readings.lower_is_event
        if not rule.by_group:
            return np.full(self.timed.timelines.size, least_positive(rule.thresholds, lower_is_event))
        cutoffs = np.full(self.timed.timelines.size, math.inf)
        places = self.readings.reader.group_places(rule.by_group.groups)
        for place, thresholds in enumerate(rule.by_group.rules):
            cutoffs[places == place] = least_positive(thresholds, lower_is_event)
        return cutoffs


def least_positive(rule: Thresholds, lower_is_event: bool) -> float:
    """The least oriented score that thresholds call positive."""
    _, edge = rule.call_edges(lower_is_event)
    oriented = -edge if lower_is_event else edge
    return math.nextafter(oriented, math.inf) if rule.strict_positive else oriented


@dataclass(frozen=True, eq=False, repr=False)
class AlertsByStay:
    """The alerts that one rule fires in `each` stay of a sample. Its sums are those of `AlertsByCutoff`."""

    alerts: Alerts
    each: StayAlerts

    def _sum(self, values: Amounts) -> Amount:
        return (self.alerts.sample.weights * values).sum().item()

    def total(self) -> Amount:
        """All the alerts."""
        return self._sum(self.each.total)

    def true(self) -> Amount:
        """The alerts that are in time."""
        return self._sum(self.each.true)

    def is_caught(self, hours_ahead: float = 0) -> Flags:
        """Whether each stay had a true alert at least so long before its event."""
        return ticks(self.each.leads) >= ticks(hours_ahead)

    def caught(self, hours_ahead: float = 0) -> Amount:
        """The events with a true alert at least so long before them."""
        return self._sum(self.is_caught(hours_ahead))

    def is_caught_before_action(self) -> Flags:
        """Whether each stay had a true alert before clinicians acted."""
        assert self.alerts.action_leads is not None
        return self.each.leads > self.alerts.action_leads[self.alerts.stays]

    def caught_before_action(self) -> Amount:
        """The events with a true alert before clinicians acted."""
        return self._sum(self.is_caught_before_action())

    def lead_quantile(self, share: float) -> float:
        """The hours of warning that this share of the caught events had at most. Between two, it is their mean."""
        is_caught = self.is_caught()
        order = np.argsort(self.each.leads[is_caught])
        leads = self.each.leads[is_caught][order]
        below = self.alerts.sample.weights[is_caught][order].cumsum()
        if not (len(below) and below[-1]):
            return math.nan
        rank = share * below[-1]
        return float(leads[below.searchsorted(rank)] + leads[below.searchsorted(rank, "right")]) / 2

    def median_lead(self) -> float:
        """The median hours of warning among the caught events; NaN if there are none."""
        return self.lead_quantile(0.5)


@dataclass(frozen=True, eq=False, repr=False)
class AlertsByCutoff:
    """A sample's alerts at each of some ascending, oriented `cutoffs`. Each sum is an array along those."""

    alerts: Alerts
    cutoffs: Floats

    def _fired(self, levels: Levels) -> Amounts:
        """The weight of the levels at or above each cutoff."""
        table_weights = self.alerts.table_weights
        if np.isin(table_weights, (0, 1)).all():  # values sort several times as fast as their places do
            counts = levels.levels >= self.cutoffs[0]
            if not table_weights.all():
                counts &= (table_weights > 0)[levels.stays]
            own_levels = levels.levels[counts]
            own_levels.sort()
            return np.asarray(len(own_levels) - own_levels.searchsorted(self.cutoffs))
        cutoffs_reached = self.cutoffs.searchsorted(levels.levels, "right")
        by_reach = np.bincount(cutoffs_reached, table_weights[levels.stays], len(self.cutoffs) + 1)
        return np.asarray(by_reach[:0:-1].cumsum()[::-1])

    def total(self) -> Amounts:
        """All the alerts."""
        return self._fired(self.alerts.timed.levels)

    def true(self) -> Amounts:
        """The alerts that are in time."""
        until_end, before = self.alerts.timed.true_levels
        return np.asarray(self._fired(until_end) - self._fired(before))

    @cached_property
    def _catches(self) -> Catches:
        """The catches of the sample's own stays."""
        found = self.alerts.timed.catches
        is_own = self.alerts.table_weights[found.stays] > 0
        return Catches(found.stays[is_own], found.lows[is_own], found.highs[is_own], found.leads[is_own])

    def _caught_where(self, counts: Flags) -> Amounts:
        found = self._catches
        stays = found.stays[counts]
        reached = self._fired(Levels(stays, found.highs[counts]))
        return np.asarray(reached - self._fired(Levels(stays, found.lows[counts])))

    def caught(self, hours_ahead: float = 0) -> Amounts:
        """The events with a true alert at least so long before them."""
        return self._caught_where(self._catches.leads >= ticks(hours_ahead))

    def caught_before_action(self) -> Amounts:
        """The events with a true alert before clinicians acted."""
        assert self.alerts.action_leads is not None
        found = self._catches
        return self._caught_where(found.leads / HOUR > self.alerts.action_leads[found.stays])

    def median_lead(self) -> Floats:
        """The median hours of warning among the caught events; NaN where there are none.

        The catches are in blocks, by their leads. Running totals show which block holds each cutoff's median.
        """
        found = self._catches
        size = len(self.cutoffs)
        if not len(found.leads):
            return np.full(size, np.nan)
        side = math.isqrt(len(found.leads)) + 1
        padding = (0, side * side - len(found.leads))
        begins = np.pad(self.cutoffs.searchsorted(found.lows, "right"), padding).reshape(side, side)
        ends = np.pad(self.cutoffs.searchsorted(found.highs, "right"), padding).reshape(side, side)
        weights = np.pad(self.alerts.table_weights[found.stays].astype(float), padding).reshape(side, side)
        leads = np.pad(found.leads / HOUR, padding).reshape(side, side)

        changes = np.zeros((side + 1, size + 1))
        blocks_after = np.arange(1, side + 1)[:, None]
        np.add.at(changes, (blocks_after, begins), weights)
        np.subtract.at(changes, (blocks_after, ends), weights)
        before_block = changes.cumsum(axis=1).cumsum(axis=0)[:, :size]
        half = before_block[-1] / 2

        places = np.arange(size)
        medians = np.zeros(size)
        for is_short_of in (np.less, np.less_equal):  # which give the lower and the upper of two middle leads
            blocks = is_short_of(before_block[1:-1], half).sum(axis=0)
            is_first = (begins[blocks] <= places[:, None]) & (places[:, None] < ends[blocks])
            running = before_block[blocks, places, None] + (weights[blocks] * is_first).cumsum(axis=1)
            medians += leads[blocks, is_short_of(running[:, :-1], half[:, None]).sum(axis=1)] / 2
        return np.where(half > 0, medians, np.nan)
