"""The areas that have no formula for an interval, in many resamples at once, and their intervals."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..counting.counts import Counts
from ..counting.merging import merged
from ..designs.resampling import Bootstrap, percentiles
from .areas import Term, above_chance, integral_term, partial_term, precision_term
from .estimate import Bounds, Estimate, outer, wilson


class Redrawn:
    """From a row of `Counts.cells` for each resample. Each area is NaN in a resample that lacks a class."""

    def __init__(self, sizes: Ints | Floats) -> None:
        events, non_events = np.hsplit(sizes, 2)
        at = np.flatnonzero(events.any(axis=0))
        found, false = events.take(at, axis=1).astype(float), non_events.take(at, axis=1).astype(float)
        totals = found.sum(axis=1), non_events.sum(axis=1)
        self.events, self.non_events = np.where(np.logical_and(*totals), totals, np.nan)
        tp = self.events[:, None] - found.cumsum(axis=1)
        fp = self.non_events[:, None] - non_events.cumsum(axis=1).take(at, axis=1)
        self._scores = found, false, tp, fp

    def _mean(self, term: Term) -> Floats:
        return np.asarray(term(*self._scores).sum(axis=1) / self.events)

    def average_precision(self) -> Floats:
        return self._mean(precision_term)

    def pr_areas(self) -> Floats:
        """A row for each of `areas.pr_areas`."""
        precision, prevalence = self.average_precision(), self.events / (self.events + self.non_events)
        return np.array([precision, self._mean(integral_term), above_chance(precision, prevalence)])

    def partial_auc(self, max_fpr: float) -> Floats:
        return self._mean(partial(partial_term, allowed=max_fpr * self.non_events[:, None]))


def resampled_areas(counts: Counts, bootstrap: Bootstrap, areas: Callable[[Redrawn], Floats]) -> Floats:
    """A row for each of the `areas`. What merging scores does to an area is taken off its resamples."""
    source = merged(counts)
    draws = np.hstack([areas(Redrawn(drawn)) for drawn in source.design.batches(source.cells, bootstrap)])
    return draws + (areas(Redrawn(counts.cells[None])) - areas(Redrawn(source.cells[None])))


def precision_size(counts: Counts, events: float) -> float:
    """The effective events behind a precision-recall area. A few heavy false alarms can decide a precision, so it is
    no more than the design leaves of them where about as many are called positive as there are events.
    """
    matrix, positive = counts.matrix(counts.starting_rule), ("tp", "fp")
    return min(events, counts.events * matrix.effective(("tp",), positive)[1] / matrix.total(positive))


def area_interval(value: float, resampled: Floats, events: float, *more: Bounds) -> Estimate:
    """The outer bounds of the percentile interval and of Wilson's for a share of the events. Resamples know only the
    cases that were seen; Wilson's interval allows for those that were not.
    """
    return outer(value, _as_share(value, events), *percentiles(resampled), *more)


def relative_interval(precision: float, prevalence: float, resampled: Floats, events: float) -> Estimate:
    """For the relative PR area of this average precision."""
    low, high = (above_chance(bound, prevalence) for bound in _as_share(precision, events))
    return outer(above_chance(precision, prevalence), (low, high), *percentiles(resampled))


def partial_interval(value: float, resampled: Floats, events: float, in_range: float) -> Estimate:
    """A partial area rests on the few non-events in its range. By the rule of three, three of them might as well have
    outranked every event, or none. With one or fewer, nothing is known.
    """
    known = max(in_range - 1, 0) / (in_range + 2)
    return area_interval(value, resampled, events, (value * known, 1 - (1 - value) * known))


def _as_share(value: float, size: float) -> Bounds:
    return wilson(min(value, 1) * size, size)
