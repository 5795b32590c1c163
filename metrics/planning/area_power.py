"""The interval and the power to expect of a ROC area, or of the difference between two in the same patients."""

import math
from bisect import bisect_left

from ..measures.estimate import Estimate, normal_interval
from ..measures.paired_areas import SMALL_CLASS_ADDITION
from ..measures.roc_interval import LARGE_CLASS, roc_interval
from .plan import Plan

_AREA_STEPS = 2**14  # between a plan's minimum and 1, in the search for the area that clears the minimum
_SPARE_CASES = 3  # of each class, which pay for a variance that is itself estimated; set by simulation


def hanley_mcneil_variance(area: float, events: float, non_events: float) -> float:
    """Hanley and McNeil's (1982) variance of a ROC area.

    Their model gives one class the wider spread. Here that is the smaller class, which is the safe choice.
    """
    fewer, more = sorted((events, non_events))
    wide_spread = 2 * area**2 / (1 + area) - area**2
    narrow_spread = area / (2 - area) - area**2
    return (area * (1 - area) + (more - 1) * wide_spread + (fewer - 1) * narrow_spread) / (fewer * more)


def expected_interval(plan: Plan, events: float, non_events: float) -> Estimate:
    """The interval that `auc` or `delong` would give, if a study with these classes found just what is expected."""
    assert plan.auc
    if not plan.other_auc:
        return _interval_of_area(plan.auc, events, non_events)
    difference_variance = _variance_of_difference(plan, events, non_events)
    if min(events, non_events) < LARGE_CLASS:
        difference_variance += SMALL_CLASS_ADDITION * (1 / events**2 + 1 / non_events**2)
    return normal_interval(plan.auc - plan.other_auc, difference_variance, least=-1, most=1)


def area_power(plan: Plan, patients: int) -> float:
    """The chance that a study of this size shows its area to be above the minimum, or above the other test's.

    The number of events is left to chance, and is averaged over by the three-point Gauss-Hermite rule.
    """
    mean_events = patients * plan.prevalence
    step = math.sqrt(3 * mean_events * (1 - plan.prevalence))
    nodes = (mean_events - step, mean_events, mean_events + step)
    weights = (1 / 6, 2 / 3, 1 / 6)
    powers = [_power_with_classes(plan, events - _SPARE_CASES, patients - events - _SPARE_CASES) for events in nodes]
    return sum(weight * power for weight, power in zip(weights, powers, strict=True))


def _interval_of_area(area: float, events: float, non_events: float) -> Estimate:
    return roc_interval(area, hanley_mcneil_variance(area, events, non_events), events, non_events)


def _variance_of_difference(plan: Plan, events: float, non_events: float) -> float:
    assert plan.auc and plan.other_auc
    first = hanley_mcneil_variance(plan.auc, events, non_events)
    second = hanley_mcneil_variance(plan.other_auc, events, non_events)
    return first + second - 2 * plan.correlation * math.sqrt(first * second)


def _power_with_classes(plan: Plan, events: float, non_events: float) -> float:
    """The power with classes of known sizes. An area is taken to be beta-distributed, and a difference normal."""
    from scipy.special import betainc, ndtr

    assert plan.auc
    if min(events, non_events) < 2:
        return 0.0
    if plan.other_auc:
        expected_low = expected_interval(plan, events, non_events).low or 0
        return float(ndtr(expected_low / math.sqrt(_variance_of_difference(plan, events, non_events))))
    needed = _least_area_clearing(plan.min_auc or 0, events, non_events)
    # The beta distribution with the area's mean and variance has two parameters that add up to this.
    concentration = plan.auc * (1 - plan.auc) / hanley_mcneil_variance(plan.auc, events, non_events) - 1
    return float(betainc((1 - plan.auc) * concentration, plan.auc * concentration, max(0.0, 1 - needed)))


def _least_area_clearing(minimum: float, events: float, non_events: float) -> float:
    """The least area whose interval, with these classes, has its lower bound at or above a minimum."""

    def area_at(step: int) -> float:
        return minimum + (1 - minimum) * step / _AREA_STEPS

    def lower_bound_at(step: int) -> float:
        return _interval_of_area(area_at(step), events, non_events).low or 0

    return area_at(bisect_left(range(_AREA_STEPS), minimum, key=lower_bound_at))
