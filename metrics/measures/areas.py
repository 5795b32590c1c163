"""The areas under the ROC and precision-recall curves.

An area other than the ROC area is a mean over the events. A *term* gives what each of some scores adds to the sum
behind that mean, from four arrays: the `events` and `non_events` at each score, and the `tp` and `fp` above it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts, concordant_pairs
from ..counts.matrix import Matrix
from ..counts.reweighting import reweighted
from ..rules.rule import Rule
from .estimate import Estimate, undefined
from .roc_interval import LARGE_CLASS, delong_interval, roc_interval

Number = TypeVar("Number", float, Floats)
AreaTerm = Callable[[Floats, Floats, Floats, Floats], Floats]

ONE_CLASS = "only one class"
ENOUGH_PATIENTS = 20
_TINY = 1e-100  # stands in for a denominator of 0 whose term is 0 anyway
_ROUNDING = 1e-9  # an effective size may miss a whole number by so much

# Under a design, the effective sizes take a pass over every row.
_effective_sizes = WeakKeyDictionary[Counts, tuple[float, float]]()


@dataclass(frozen=True)
class Areas:
    """A score's areas. `auc_delong` is the ROC area with DeLong's plain interval, too narrow with few events."""

    auc: Estimate
    auc_delong: Estimate
    average_precision: Estimate
    pr_area: Estimate
    relative_pr_area: Estimate


def areas(counts: Counts) -> Areas:
    """Every area of a score. Only the ROC area has an interval, since the others take a bootstrap."""
    if not counts.has_both_classes:
        return Areas(auc=undefined(ONE_CLASS), auc_delong=undefined(ONE_CLASS), **pr_areas(counts))
    area, variance, sizes = area_and_variance(counts)
    return Areas(
        auc=roc_interval(area, variance, *sizes), auc_delong=delong_interval(area, variance), **pr_areas(counts)
    )


# The ROC area


def auc(counts: Counts) -> Estimate:
    """The ROC area, with ties counting a half, and its interval."""
    if not counts.has_both_classes:
        return undefined(ONE_CLASS)
    area, variance, sizes = area_and_variance(counts)
    return roc_interval(area, variance, *sizes)


def mann_whitney_area(counts: Counts) -> float:
    """The ROC area alone: the share of pairs of an event and a non-event in which the event has the higher score."""
    pairs = sum(float(concordant_pairs(*block).sum()) for block in counts.blocks())
    return min(1.0, pairs / (counts.events * counts.non_events))


def area_and_variance(counts: Counts) -> tuple[float, float, tuple[float, float]]:
    """The ROC area, DeLong's variance of it under the design, and the two classes' `effective_sizes`."""
    area = mann_whitney_area(counts)
    scales = delong_scales(counts)
    plain_variance = 0.0
    for block in counts.blocks():
        for below, placements, scale in zip(block, _placements(counts, *block), scales, strict=True):
            sum_of_squares = float((np.diff(below) * (placements - area) ** 2).sum())
            plain_variance += sum_of_squares * scale * scale

    def influence_by_cell() -> Floats:
        return np.asarray((cell_placements(counts) - area) * np.repeat(scales, len(counts.scores)))

    return area, plain_variance * counts.design.inflation(influence_by_cell), effective_sizes(counts)


def _placements(counts: Counts, events_below: Floats, non_events_below: Floats) -> tuple[Floats, Floats]:
    """DeLong's placement values at each score between these cuts.

    An event's is the share of the non-events that it outranks, and a non-event's the share of events that outrank it.
    """
    of_events = (non_events_below[:-1] + non_events_below[1:]) / (2 * counts.non_events)
    of_non_events = 1 - (events_below[:-1] + events_below[1:]) / (2 * counts.events)
    return of_events, of_non_events


def cell_placements(counts: Counts) -> Floats:
    """DeLong's placement value of each of `counts.cells`."""
    return np.concatenate(_placements(counts, counts.events_below.astype(float), counts.non_events_below.astype(float)))


def effective_sizes(counts: Counts) -> tuple[float, float]:
    """How many plain events, and plain non-events, would say as much about where the class lies among the other."""
    if counts not in _effective_sizes:
        placements = cache(partial(cell_placements, counts))
        events = counts.design.size(counts.events, placements, event=True)
        non_events = counts.design.size(counts.non_events, placements, event=False)
        _effective_sizes[counts] = (events, non_events)
    return _effective_sizes[counts]


def delong_scales(counts: Counts) -> tuple[float, float]:
    """For the events and the non-events, the factor that turns a placement's deviation into its influence on the area.

    The factors hold Bessel's correction, so a class of one case leaves every variance at 0.
    """
    effective_events, effective_non_events = effective_sizes(counts)
    events = min(effective_events, counts.design.patients(counts.events, event=True))
    non_events = min(effective_non_events, counts.design.patients(counts.non_events, event=False))
    if min(events, non_events) <= 1 + _ROUNDING:
        return 0.0, 0.0
    event_scale = math.sqrt(events / (events - 1)) / counts.events
    non_event_scale = math.sqrt(non_events / (non_events - 1)) / counts.non_events
    return event_scale, non_event_scale


def has_large_classes(counts: Counts) -> bool:
    """Whether each class has cases and patients enough for the bootstrap's own interval to hold."""

    def is_large(total: float, event: bool) -> bool:
        has_enough_cases = counts.design.equal_cases(total, event) >= LARGE_CLASS - _ROUNDING
        return has_enough_cases and counts.design.patients(total, event) >= ENOUGH_PATIENTS

    return is_large(counts.events, event=True) and is_large(counts.non_events, event=False)


def reportable_auc(counts: Counts, rule: Rule) -> Estimate:
    """The ROC area among the cases that get an answer, from three look-ups."""
    if rule.columns:
        return undefined("the rule reads a second column")
    end, begin = counts.cuts(rule.thresholds)
    pairs = counts.pairs_below
    return area_among_answers(counts.matrix_at(end, begin), float(pairs[end] + pairs[-1] - pairs[begin]))


def area_among_answers(matrix: Matrix, outranked_pairs: float) -> Estimate:
    """The ROC area among the cases with an answer, from all the non-events that the events with an answer outrank.

    The browser replays a record of this function, so it must keep to plain arithmetic.
    """
    answered_pairs = (matrix.tp + matrix.fn) * (matrix.fp + matrix.tn)
    if not answered_pairs:
        return undefined(ONE_CLASS)
    concordant = outranked_pairs - matrix.tp * matrix.equivocal_non_events
    return Estimate(min(1.0, max(0.0, concordant / answered_pairs)))


# The areas that are means over the events


def pr_areas(counts: Counts) -> dict[str, Estimate]:
    """The average precision, the PR area and the relative PR area, by their names in `Areas` and with no intervals."""
    if not counts.has_both_classes:
        return dict.fromkeys(("average_precision", "pr_area", "relative_pr_area"), undefined(ONE_CLASS))
    precision, integral = _means_over_events(counts, precision_term, integral_term)
    return {
        "average_precision": Estimate(precision),
        "pr_area": Estimate(integral),
        "relative_pr_area": Estimate(above_chance(precision, counts.prevalence)),
    }


def above_chance(precision: Number, prevalence: Number) -> Number:
    """The relative PR area: how far an average precision lies on the way from chance to 1."""
    return (precision - prevalence) / (1 - prevalence)


def average_precision(counts: Counts, prevalence: float | None = None) -> float:
    """The mean, over events, of the precision at the event's own score; at the prevalence, if one is stated."""
    (precision,) = _means_over_events(reweighted(counts, prevalence), precision_term)
    return precision


def partial_auc(counts: Counts, max_fpr: float) -> float:
    """The ROC area up to a false-positive rate, divided by that rate: the mean sensitivity over the range."""
    (area,) = _means_over_events(counts, partial(partial_term, allowed=max_fpr * counts.non_events))
    return area


def _means_over_events(counts: Counts, *terms: AreaTerm) -> list[float]:
    """Each term's sum over the scores that have an event, divided by all the events."""
    totals = np.zeros(len(terms))
    for events_below, non_events_below in counts.blocks():
        places = np.flatnonzero(events_below[1:] > events_below[:-1])
        events_through = events_below[1:][places]
        non_events_through = non_events_below[1:][places]
        events = events_through - events_below[places]
        non_events = non_events_through - non_events_below[places]
        tp = counts.events - events_through
        fp = counts.non_events - non_events_through
        totals += [term(events, non_events, tp, fp).sum() for term in terms]
    return [float(total) / counts.events for total in totals]


def precision_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats) -> Floats:
    """The term of the average precision: a score's events, times the precision of a cutoff at that score."""
    events_called = tp + events
    return events * events_called / np.maximum(events_called + fp + non_events, _TINY)


def integral_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats) -> Floats:
    """The term of the PR area: the exact integral of precision over a score's events, with FP linear in TP there."""
    cases = events + non_events
    cases_above = tp + fp
    event_share = events / np.maximum(cases, _TINY)
    log_growth = np.log1p(cases / np.maximum(cases_above, _TINY))
    return np.asarray(event_share * (events + (tp - cases_above * event_share) * log_growth))


def partial_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats, allowed: Floats | float) -> Floats:
    """The term of the partial ROC area, whose range ends at the `allowed` number of false positives.

    Over the score's own non-events the curve rises in a straight line, and over the rest of the range it is level.
    """
    room = allowed - fp
    tied_in_range = np.clip(room, 0, non_events)
    rising = tied_in_range * tied_in_range / (2 * np.maximum(non_events, _TINY))
    level = np.maximum(room - non_events, 0)
    return np.asarray(events * (rising + level) / allowed)
