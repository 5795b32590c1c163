"""The areas that have no formula for an interval, in many resamples at once, and their intervals.

`resampled` always holds an area's value in each resample, with NaN where the resample lacks a class.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..counts.cumulative import Counts
from ..counts.merged_scores import merged
from ..designs.resampling import Bootstrap, percentile_intervals
from .areas import (
    AreaTerm,
    above_chance,
    effective_sizes,
    has_large_classes,
    integral_term,
    partial_auc,
    partial_term,
    precision_term,
)
from .estimate import Bounds, Estimate, Z, outer_bounds, wilson

UNSEEN_ADDITION = 0.15  # to a variance, over the square of each size, for the cases that were not seen
_NON_EVENTS_MULTIPLE = 2.5  # one non-event in a partial area's range moves the area less than an event does
_LARGE_STUDY_MULTIPLE = 1.3  # in a large study, Wilson's interval is wide enough at this multiple of the events


class ResampledCurves:
    """The curves of many resamples, from their cells in an array of the shape (resamples, `Counts.cells`).

    Each area has a value for each resample, which is NaN where the resample lacks a class.
    """

    def __init__(self, cells: Ints | Floats) -> None:
        events, non_events = np.hsplit(cells, 2)
        # Only a score with an event adds to an area. These four arrays have the shape (resamples, such scores).
        places = np.flatnonzero(events.any(axis=0))
        self._events_at = events.take(places, axis=1).astype(float)
        self._non_events_at = non_events.take(places, axis=1).astype(float)

        event_totals = self._events_at.sum(axis=1)
        non_event_totals = non_events.sum(axis=1)
        has_both_classes = (event_totals > 0) & (non_event_totals > 0)
        self.events = np.where(has_both_classes, event_totals, np.nan)
        self.non_events = np.where(has_both_classes, non_event_totals, np.nan)

        self._events_above = self.events[:, None] - self._events_at.cumsum(axis=1)
        self._non_events_above = self.non_events[:, None] - non_events.cumsum(axis=1).take(places, axis=1)

    def average_precision(self) -> Floats:
        """Each resample's average precision."""
        return self._mean_over_events(precision_term)

    def pr_areas(self) -> Floats:
        """Three rows, with each resample's average precision, PR area and relative PR area."""
        precision = self.average_precision()
        prevalence = self.events / (self.events + self.non_events)
        return np.array([precision, self._mean_over_events(integral_term), above_chance(precision, prevalence)])

    def partial_auc(self, max_fpr: float) -> Floats:
        """Each resample's mean sensitivity up to this false-positive rate."""
        return self._mean_over_events(partial(partial_term, allowed=max_fpr * self.non_events[:, None]))

    def _mean_over_events(self, term: AreaTerm) -> Floats:
        terms = term(self._events_at, self._non_events_at, self._events_above, self._non_events_above)
        return np.asarray(terms.sum(axis=1) / self.events)


def resampled_areas(counts: Counts, bootstrap: Bootstrap, areas: Callable[[ResampledCurves], Floats]) -> Floats:
    """Some `areas` in every resample of the counts, as an array of the shape (areas, resamples).

    A large study is resampled with its scores merged. What that does to an area is taken off its resamples.
    """
    coarse = merged(counts)
    resampled = np.hstack([areas(ResampledCurves(drawn)) for drawn in coarse.design.batches(coarse.cells, bootstrap)])
    lost_by_merging = areas(ResampledCurves(counts.cells[None])) - areas(ResampledCurves(coarse.cells[None]))
    return resampled + lost_by_merging


def precision_size(counts: Counts) -> float:
    """The effective number of events behind a precision-recall area.

    A few heavy false alarms can decide a precision. So it is no more than the events times the design's effect on the
    PPV, where about as many are called positive as there are events.
    """
    effective_events, _ = effective_sizes(counts)
    cut = counts.cut_at_prevalence()
    matrix = counts.matrix_at(cut, cut)
    positive_cells = ("tp", "fp")
    _, effective_positives = matrix.effective(("tp",), positive_cells)
    return min(effective_events, counts.events * effective_positives / matrix.total(positive_cells))


def partial_sizes(counts: Counts, max_fpr: float) -> tuple[float, float]:
    """The sizes for a partial area's `bootstrap_interval`: the events, and a multiple of the non-events in range."""
    events, non_events = effective_sizes(counts)
    return events, _NON_EVENTS_MULTIPLE * max_fpr * non_events


def bootstrap_interval(value: float, resampled: Floats, sizes: Sequence[float], least: float = 0.0) -> Estimate:
    """The widened bootstrap interval: the outer bounds of the percentile and the normal interval, from `least` to 1.

    Resamples know only the cases that were seen, so each side's variance has an addition, which fades with the square
    of each of the `sizes`.
    """
    defined = resampled[~np.isnan(resampled)]
    normal_margin = Z * float(defined.std()) if len(defined) else 0.0
    seen = outer_bounds(value, (value - normal_margin, value + normal_margin), *percentile_intervals(defined))
    assert seen.low is not None and seen.high is not None
    unseen_margin = Z * math.sqrt(UNSEEN_ADDITION * sum(1 / size**2 for size in sizes))
    low = value - math.hypot(value - seen.low, unseen_margin)
    high = value + math.hypot(seen.high - value, unseen_margin)
    return Estimate(value, max(least, low), max(value, min(1.0, high)))


def area_interval(counts: Counts, value: float, resampled: Floats) -> Estimate:
    """An average precision or a PR area with its interval.

    With a small class that is the outer bounds of the percentile interval and of Wilson's for a share of the events.
    """
    if has_large_classes(counts):
        return _large_study_interval(counts, value, resampled, least=0)
    return outer_bounds(value, _wilson_for_area(value, precision_size(counts)), *percentile_intervals(resampled))


def relative_interval(counts: Counts, precision: float, resampled: Floats) -> Estimate:
    """The relative PR area of this average precision, with its interval.

    With a small class, Wilson's bounds are those of the average precision, rescaled as the area itself is.
    """
    value = above_chance(precision, counts.prevalence)
    if has_large_classes(counts):
        return _large_study_interval(counts, value, resampled, least=-math.inf)
    low, high = _wilson_for_area(precision, precision_size(counts))
    rescaled = (above_chance(low, counts.prevalence), above_chance(high, counts.prevalence))
    return outer_bounds(value, rescaled, *percentile_intervals(resampled))


def partial_interval(counts: Counts, max_fpr: float, resampled: Floats) -> Estimate:
    """The partial ROC area up to a false-positive rate, with its interval.

    The area rests on the few non-events in its range. With a small class, three of them might as well have outranked
    every event, or none (the rule of three). With one or fewer, nothing is known.
    """
    value = partial_auc(counts, max_fpr)
    events, non_events = effective_sizes(counts)
    non_events_in_range = max_fpr * non_events
    if has_large_classes(counts) and non_events_in_range > 1:
        return bootstrap_interval(value, resampled, partial_sizes(counts, max_fpr))
    known_share = max(non_events_in_range - 1, 0) / (non_events_in_range + 2)
    by_rule_of_three = (value * known_share, 1 - (1 - value) * known_share)
    return outer_bounds(value, _wilson_for_area(value, events), by_rule_of_three, *percentile_intervals(resampled))


def _large_study_interval(counts: Counts, value: float, resampled: Floats, least: float) -> Estimate:
    """A precision-recall area with the outer bounds of the widened bootstrap interval and of Wilson's.

    A high area is skewed more than its resamples show, and Wilson's interval is skewed likewise.
    """
    widened = bootstrap_interval(value, resampled, [precision_size(counts)], least)
    assert widened.low is not None and widened.high is not None
    events, _ = effective_sizes(counts)
    as_a_share = _wilson_for_area(max(value, 0), _LARGE_STUDY_MULTIPLE * events)
    return outer_bounds(value, (widened.low, widened.high), as_a_share)


def _wilson_for_area(area: float, size: float) -> Bounds:
    """Wilson's interval for an area, as if it were a share of so many cases."""
    return wilson(min(area, 1) * size, size)
