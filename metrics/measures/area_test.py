"""Whether a score's ROC area differs from chance, under any design."""

import math

import numpy as np

from ..counts.cumulative import Counts
from .areas import area_and_variance, effective_sizes
from .estimate import normal_p
from .rank_test import MidRanks, rank_sum_p
from .roc_interval import LEAST_VARIANCE

CHANCE_AREA = 0.5


def area_p(counts: Counts) -> float | None:
    """The `p_of_area` of a score, or None where its cases are of one class."""
    if not counts.has_both_classes:
        return None
    area, variance, _ = area_and_variance(counts)
    return p_of_area(counts, area, variance)


def p_of_area(counts: Counts, area: float, variance: float) -> float:
    """The two-sided p-value of the counts' ROC area against 0.5, by Mann and Whitney's test.

    Under a design the test takes the effective sizes, and is never surer than the area's `variance` allows.
    """
    events, non_events = effective_sizes(counts)
    tested_events, tested_non_events = _sizes_by_chance(counts, events, non_events)
    p = rank_sum_p(area, tested_events, tested_non_events, _mid_ranks(counts, events, non_events))
    if not counts.is_plain and variance > LEAST_VARIANCE:
        return max(p, normal_p(abs(area - CHANCE_AREA) / math.sqrt(variance)))
    return p


def _mid_ranks(counts: Counts, events: float, non_events: float) -> MidRanks:
    """The mid-ranks of a marker's cases, with the classes scaled to these effective sizes."""
    events_at, non_events_at = counts.cells.reshape(2, -1)
    total = events + non_events
    shares = (events_at * (events / counts.events) + non_events_at * (non_events / counts.non_events)) / total
    ranks = shares.cumsum() - shares / 2
    return MidRanks(
        variance=float(shares @ (ranks - 0.5) ** 2),
        largest_step=float(np.diff(ranks).max(initial=1 / total)),
        cases_at_scores=shares,
    )


def _sizes_by_chance(counts: Counts, events: float, non_events: float) -> tuple[float, float]:
    """The classes' effective sizes, cut to Kish's, which is what their weights leave a marker unrelated to them."""
    sample = counts.design.sample
    if not sample:
        return events, non_events
    kish_events = sample.kish_cases(sample.weights, sample.event)
    kish_non_events = sample.kish_cases(sample.weights, ~sample.event)
    return min(events, kish_events), min(non_events, kish_non_events)
