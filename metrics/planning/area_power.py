"""The interval and the power to expect of a ROC area, or of the difference between two in the same patients."""

import math
from bisect import bisect_left

from ..measures.estimate import Estimate, normal_interval
from ..measures.paired_areas import SMALL_CLASS_ADDITION
from ..measures.roc_interval import LARGE_CLASS, roc_interval
from .plan import Plan

_STEPS = 2**14
_SPARE = 3  # cases of each class that pay for a variance that is itself estimated; set by simulation


def variance(area: float, events: float, non_events: float) -> float:
    """Hanley and McNeil's (1982). It gives one class the wider spread: here the smaller, which is the safe choice."""
    few, many = sorted((events, non_events))
    wide, narrow = 2 * area**2 / (1 + area) - area**2, area / (2 - area) - area**2
    return (area * (1 - area) + (many - 1) * wide + (few - 1) * narrow) / (few * many)


def _interval(area: float, events: float, non_events: float) -> Estimate:
    return roc_interval(area, variance(area, events, non_events), events, non_events)


def _variance_of_difference(plan: Plan, events: float, non_events: float) -> float:
    assert plan.auc and plan.other_auc
    own = variance(plan.auc, events, non_events)
    other = variance(plan.other_auc, events, non_events)
    return own + other - 2 * plan.correlation * math.sqrt(own * other)


def interval(plan: Plan, events: float, non_events: float) -> Estimate:
    """As `auc` or `delong` would give it, if the study found just what is expected."""
    assert plan.auc
    if not plan.other_auc:
        return _interval(plan.auc, events, non_events)
    spread = _variance_of_difference(plan, events, non_events)
    if min(events, non_events) < LARGE_CLASS:
        spread += SMALL_CLASS_ADDITION * (1 / events**2 + 1 / non_events**2)
    return normal_interval(plan.auc - plan.other_auc, spread, -1, 1)


def _power_with(plan: Plan, *classes: float) -> float:
    """An area is taken to follow a beta distribution, and a difference a normal one."""
    from scipy.special import betainc, ndtr

    assert plan.auc
    if min(classes) < 2:
        return 0.0
    area, own = plan.auc, variance(plan.auc, *classes)
    if plan.other_auc:
        spread = math.sqrt(_variance_of_difference(plan, *classes))
        return float(ndtr((interval(plan, *classes).low or 0) / spread))
    least = plan.min_auc or 0

    def at(step: int) -> float:
        return least + (1 - least) * step / _STEPS

    needed = at(bisect_left(range(_STEPS), least, key=lambda step: _interval(at(step), *classes).low or 0))
    size = area * (1 - area) / own - 1
    return float(betainc((1 - area) * size, area * size, max(0.0, 1 - needed)))


def power(plan: Plan, patients: int) -> float:
    """Averaged over the number of events, by the three-point Gauss-Hermite rule."""
    mean = patients * plan.prevalence
    step = math.sqrt(3 * mean * (1 - plan.prevalence))
    points = ((mean - step, 1 / 6), (mean, 2 / 3), (mean + step, 1 / 6))
    return sum(weight * _power_with(plan, events - _SPARE, patients - events - _SPARE) for events, weight in points)
