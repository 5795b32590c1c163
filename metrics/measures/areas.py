"""Areas under the ROC and precision-recall curves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from ..arrays import Floats
from ..counting.counts import Counts, outranked
from ..counting.rule import Rule
from .estimate import Estimate, undefined
from .roc_interval import delong_interval, roc_interval

Number = TypeVar("Number", float, Floats)
Term = Callable[[Floats, Floats, Floats, Floats], Floats]
ONE_CLASS = "only one class"
TINY = 1e-12  # stands in for a denominator of 0 whose term is 0 anyway


@dataclass(frozen=True)
class Areas:
    """`auc_delong` is the same area with DeLong's plain interval, which is too narrow with few events."""

    auc: Estimate
    auc_delong: Estimate
    average_precision: Estimate
    pr_area: Estimate
    relative_pr_area: Estimate


def areas(counts: Counts) -> Areas:
    return Areas(*_roc_areas(counts), **pr_areas(counts))


def pr_areas(counts: Counts) -> dict[str, Estimate]:
    keys = ("average_precision", "pr_area", "relative_pr_area")
    if not counts.has_both_classes:
        return dict.fromkeys(keys, undefined(ONE_CLASS))
    precision = average_precision(counts)
    relative = above_chance(precision, counts.prevalence)
    return dict(zip(keys, map(Estimate, (precision, pr_area(counts), relative)), strict=True))


def above_chance(precision: Number, prevalence: Number) -> Number:
    """The relative PR area of an average precision."""
    return (precision - prevalence) / (1 - prevalence)


def placements(counts: Counts, events_below: Floats, non_events_below: Floats) -> tuple[Floats, Floats]:
    """DeLong's placement values at each score between these cuts: for an event, the share of non-events that it
    outranks, and for a non-event, the share of events that outrank it.
    """
    return (
        (non_events_below[:-1] + non_events_below[1:]) / (2 * counts.non_events),
        1 - (events_below[:-1] + events_below[1:]) / (2 * counts.events),
    )


def auc(counts: Counts) -> Estimate:
    """The ROC area, ties counting a half."""
    return _roc_areas(counts)[0]


def _roc_areas(counts: Counts) -> tuple[Estimate, Estimate]:
    if not counts.has_both_classes:
        return undefined(ONE_CLASS), undefined(ONE_CLASS)
    area, variance = _area_and_variance(counts)
    return roc_interval(area, variance, counts.events, counts.non_events), delong_interval(area, variance)


def _area_and_variance(counts: Counts) -> tuple[float, float]:
    """The ROC area and DeLong's variance, which a class of one case leaves at 0."""
    sizes, variance = (counts.events, counts.non_events), 0.0
    area = sum(float(outranked(*block).sum()) for block in counts.blocks()) / (counts.events * counts.non_events)
    for block in counts.blocks() if min(sizes) > 1 else ():
        for below, values, size in zip(block, placements(counts, *block), sizes, strict=True):
            variance += float((np.diff(below) * (values - area) ** 2).sum()) / (size - 1) / size
    return area, variance


def reportable_auc(counts: Counts, rule: Rule) -> Estimate:
    """The ROC area among the cases that get an answer, from three look-ups."""
    end, begin = counts.cuts(rule)
    matrix, pairs = counts.matrix_at(end, begin), counts.pairs_below
    possible = (matrix.tp + matrix.fn) * (matrix.fp + matrix.tn)
    won = float(pairs[end] + pairs[-1] - pairs[begin]) - matrix.tp * matrix.equivocal_non_events
    return Estimate(won / possible) if possible else undefined(ONE_CLASS)


def non_event_weight(counts: Counts, prevalence: float | None) -> float:
    """What each non-event must weigh for the cases to have this prevalence."""
    return 1.0 if prevalence is None else counts.events * (1 - prevalence) / (counts.non_events * prevalence)


def _mean_over_events(counts: Counts, term: Term) -> float:
    """`term(events, non_events, tp, fp)` is what a score adds: it has these cases, and these calls lie above it."""
    total = 0.0
    for events, non_events in counts.blocks():
        at = np.flatnonzero(events[1:] > events[:-1])
        events_to, non_events_to = events[1:][at], non_events[1:][at]
        above = counts.events - events_to, counts.non_events - non_events_to
        total += float(term(events_to - events[at], non_events_to - non_events[at], *above).sum())
    return total / counts.events


def precision_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats, weight: float = 1.0) -> Floats:
    found = tp + events
    return events * found / np.maximum(found + (fp + non_events) * weight, TINY)


def integral_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats) -> Floats:
    cases, called = events + non_events, tp + fp
    share = events / np.maximum(cases, TINY)
    return np.asarray(share * (events + (tp - called * share) * np.log1p(cases / np.maximum(called, TINY))))


def partial_term(events: Floats, non_events: Floats, _: Floats, fp: Floats, allowed: Floats | float) -> Floats:
    """`allowed` is the number of false positives at which the range ends."""
    room = allowed - fp
    tied = np.clip(room, 0, non_events)
    within = tied * tied / (2 * np.maximum(non_events, TINY)) + np.maximum(room - non_events, 0)
    return np.asarray(events * within / allowed)


def average_precision(counts: Counts, prevalence: float | None = None) -> float:
    """The mean, over events, of the precision at the event's own score."""
    return _mean_over_events(counts, partial(precision_term, weight=non_event_weight(counts, prevalence)))


def pr_area(counts: Counts) -> float:
    """The exact integral of precision over recall, with FP linear in TP between points."""
    return _mean_over_events(counts, integral_term)


def partial_auc(counts: Counts, max_fpr: float) -> float:
    """The ROC area up to a false-positive rate, divided by that rate: the mean sensitivity over the range."""
    return _mean_over_events(counts, partial(partial_term, allowed=max_fpr * counts.non_events))
