"""The areas that have no formula for an interval, in many resamples at once, and their intervals."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..counts.cumulative import Counts
from ..counts.merged_scores import merged
from ..designs.resampling import Bootstrap, percentiles
from .areas import (
    Term,
    above_chance,
    effective_sizes,
    has_large_classes,
    integral_term,
    partial_auc,
    partial_term,
    precision_term,
)
from .estimate import Bounds, Estimate, Z, outer, wilson

UNSEEN_ADDITION = 0.15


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


def precision_size(counts: Counts) -> float:
    """The effective events behind a precision-recall area. A few heavy false alarms can decide a precision, so it is
    no more than the design leaves of them where about as many are called positive as there are events.
    """
    matrix, positive = counts.matrix(counts.starting_rule), ("tp", "fp")
    return min(
        effective_sizes(counts)[0], counts.events * matrix.effective(("tp",), positive)[1] / matrix.total(positive)
    )


def partial_sizes(counts: Counts, max_fpr: float) -> tuple[float, float]:
    """The sizes that a partial area's allowance for unseen cases goes by: the effective events, and a multiple of the
    non-events in its range, of which one moves the area less than an event does.
    """
    events, non_events = effective_sizes(counts)
    return events, 2.5 * max_fpr * non_events


def bootstrap_interval(value: float, resampled: Floats, sizes: Sequence[float], least: float = 0.0) -> Estimate:
    """The outer bounds of the bootstrap's percentile and normal intervals, clipped to the possible range.

    Resamples know only the cases that were seen, so each side's variance has an addition, which fades with the square
    of each of the `sizes`.
    """
    defined = resampled[~np.isnan(resampled)]
    reach = Z * float(defined.std()) if len(defined) else 0.0
    seen = outer(value, (value - reach, value + reach), *percentiles(defined))
    assert seen.low is not None and seen.high is not None
    unseen = Z * math.sqrt(UNSEEN_ADDITION * sum(1 / size**2 for size in sizes))
    low = value - math.hypot(value - seen.low, unseen)
    high = value + math.hypot(seen.high - value, unseen)
    return Estimate(value, max(least, low), max(value, min(1.0, high)))


def _large_study_interval(counts: Counts, value: float, resampled: Floats, least: float) -> Estimate:
    """A high area is skewed more than its resamples show. Wilson's interval is too, and is wide enough at this size."""
    widened = bootstrap_interval(value, resampled, [precision_size(counts)], least)
    assert widened.low is not None and widened.high is not None
    return outer(value, (widened.low, widened.high), _as_share(max(value, 0), 1.3 * effective_sizes(counts)[0]))


def area_interval(counts: Counts, value: float, resampled: Floats) -> Estimate:
    """For a precision-recall area. With a small class it is the outer bounds of the percentile interval and of Wilson's
    for a share of the events.
    """
    if has_large_classes(counts):
        return _large_study_interval(counts, value, resampled, 0)
    return outer(value, _as_share(value, precision_size(counts)), *percentiles(resampled))


def relative_interval(counts: Counts, precision: float, resampled: Floats) -> Estimate:
    """The same for the relative PR area of this average precision."""
    value = above_chance(precision, counts.prevalence)
    if has_large_classes(counts):
        return _large_study_interval(counts, value, resampled, -math.inf)
    low, high = (above_chance(bound, counts.prevalence) for bound in _as_share(precision, precision_size(counts)))
    return outer(value, (low, high), *percentiles(resampled))


def partial_interval(counts: Counts, max_fpr: float, resampled: Floats) -> Estimate:
    """A partial area rests on the few non-events in its range. With a small class, three of them might as well have
    outranked every event, or none (the rule of three). With one or fewer, nothing is known.
    """
    value = partial_auc(counts, max_fpr)
    events, non_events = effective_sizes(counts)
    in_range = max_fpr * non_events
    if has_large_classes(counts) and in_range > 1:
        return bootstrap_interval(value, resampled, partial_sizes(counts, max_fpr))
    known = max(in_range - 1, 0) / (in_range + 2)
    return outer(value, _as_share(value, events), (value * known, 1 - (1 - value) * known), *percentiles(resampled))


def _as_share(value: float, size: float) -> Bounds:
    return wilson(min(value, 1) * size, size)
