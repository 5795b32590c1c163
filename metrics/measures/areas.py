"""Areas under the ROC and precision-recall curves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts, outranked
from ..counts.reweighting import reweighted
from ..rules.rule import Rule
from .estimate import Estimate, undefined
from .roc_interval import LARGE_CLASS, delong_interval, roc_interval

Number = TypeVar("Number", float, Floats)
Term = Callable[[Floats, Floats, Floats, Floats], Floats]
ONE_CLASS = "only one class"
_SIZES = WeakKeyDictionary[Counts, tuple[float, float]]()  # under a design they take every row
ENOUGH_PATIENTS = 20
TINY = 1e-100  # stands in for a denominator of 0 whose term is 0 anyway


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
    precision, area = _means_over_events(counts, precision_term, integral_term)
    return dict(zip(keys, map(Estimate, (precision, area, above_chance(precision, counts.prevalence))), strict=True))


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
    area, variance, sizes = area_and_variance(counts)
    return roc_interval(area, variance, *sizes), delong_interval(area, variance)


def cell_placements(counts: Counts) -> Floats:
    """The placement value of each of `counts.cells`."""
    return np.concatenate(placements(counts, counts.events_below.astype(float), counts.non_events_below.astype(float)))


def effective_sizes(counts: Counts) -> tuple[float, float]:
    """How many plain events, and non-events, would say as much about where the class lies among the other."""
    if counts not in _SIZES:
        size, values = counts.design.size, cache(partial(cell_placements, counts))
        _SIZES[counts] = size(counts.events, values, True), size(counts.non_events, values, False)
    return _SIZES[counts]


def has_large_classes(counts: Counts) -> bool:
    """Whether each class has cases and patients enough for the bootstrap's own interval to hold."""
    design = counts.design
    return all(
        design.equal_cases(total, event) >= LARGE_CLASS - 1e-9 and design.patients(total, event) >= ENOUGH_PATIENTS
        for total, event in ((counts.events, True), (counts.non_events, False))
    )


def delong_scales(counts: Counts) -> list[float]:
    """What turns a placement's deviation into its influence on the area, in each class. A class of one case leaves
    every variance at 0.
    """
    totals = counts.events, counts.non_events
    patients = counts.design.patients(totals[0], True), counts.design.patients(totals[1], False)
    sizes = [min(pair) for pair in zip(effective_sizes(counts), patients, strict=True)]
    if min(sizes) <= 1 + 1e-9:
        return [0.0, 0.0]
    return [math.sqrt(size / (size - 1)) / total for size, total in zip(sizes, totals, strict=True)]


def area_and_variance(counts: Counts) -> tuple[float, float, tuple[float, float]]:
    """The ROC area, DeLong's variance under the design, and the effective sizes."""
    sizes, variance = effective_sizes(counts), 0.0
    scales = delong_scales(counts)
    pairs = sum(float(outranked(*block).sum()) for block in counts.blocks())
    area = min(1.0, pairs / (counts.events * counts.non_events))
    for block in counts.blocks():
        for below, values, scale in zip(block, placements(counts, *block), scales, strict=True):
            variance += float((np.diff(below) * (values - area) ** 2).sum()) * scale * scale
    inflation = counts.design.inflation(
        lambda: (cell_placements(counts) - area) * np.repeat(scales, len(counts.scores))
    )
    return area, variance * inflation, sizes


def reportable_auc(counts: Counts, rule: Rule) -> Estimate:
    """The ROC area among the cases that get an answer, from three look-ups."""
    if rule.columns:
        return undefined("the rule reads a second column")
    end, begin = counts.cuts(rule.thresholds)
    matrix, pairs = counts.matrix_at(end, begin), counts.pairs_below
    possible = (matrix.tp + matrix.fn) * (matrix.fp + matrix.tn)
    won = float(pairs[end] + pairs[-1] - pairs[begin]) - matrix.tp * matrix.equivocal_non_events
    return Estimate(min(1.0, max(0.0, won / possible))) if possible else undefined(ONE_CLASS)


def _means_over_events(counts: Counts, *terms: Term) -> list[float]:
    """`term(events, non_events, tp, fp)` is what a score adds: it has these cases, and these calls lie above it."""
    totals = np.zeros(len(terms))
    for events, non_events in counts.blocks():
        at = np.flatnonzero(events[1:] > events[:-1])
        events_to, non_events_to = events[1:][at], non_events[1:][at]
        above = counts.events - events_to, counts.non_events - non_events_to
        own = events_to - events[at], non_events_to - non_events[at]
        totals += [term(*own, *above).sum() for term in terms]
    return [float(total) / counts.events for total in totals]


def precision_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats) -> Floats:
    found = tp + events
    return events * found / np.maximum(found + fp + non_events, TINY)


def integral_term(events: Floats, non_events: Floats, tp: Floats, fp: Floats) -> Floats:
    """Of the exact integral of precision over recall, with FP linear in TP between points."""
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
    return _means_over_events(reweighted(counts, prevalence), precision_term)[0]


def partial_auc(counts: Counts, max_fpr: float) -> float:
    """The ROC area up to a false-positive rate, divided by that rate: the mean sensitivity over the range."""
    return _means_over_events(counts, partial(partial_term, allowed=max_fpr * counts.non_events))[0]
