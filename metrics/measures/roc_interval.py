"""Intervals for a ROC area, from its variance and the sizes of the classes. A size need not be a whole number."""

from typing import Any, TypeVar

import numpy as np

from ..arrays import Floats
from .estimate import Estimate, Z, logit_bounds, normal_interval, outer_bounds

Number = TypeVar("Number", float, Floats)
LARGE_CLASS = 30  # from so many in the smaller class, the usual large-sample methods hold
LEAST_VARIANCE = 1e-28  # below this it is rounding noise
_BISECTIONS = 50  # enough for the precision of a float


def roc_interval(area: float, variance: float, events: float, non_events: float) -> Estimate:
    """A ROC area with the outer bounds of DeLong's interval on the logit scale and of Newcombe's.

    DeLong's fails where few cases happen to agree, and Newcombe's where the classes differ in spread.
    """
    return outer_bounds(area, logit_bounds(area, variance), newcombe(area, events, non_events))


def delong_interval(value: float, variance: float, least: float = 0.0) -> Estimate:
    """An area, or a difference of areas, with the plain interval that other software prints, from `least` to 1."""
    if variance < LEAST_VARIANCE:
        return Estimate(value, note="DeLong's method gives no interval here")
    return normal_interval(value, variance, least, 1)


def newcombe(area: Number, events: Number, non_events: Number) -> tuple[Number, Number]:
    """The low and high bounds of a ROC area by method 5 of Newcombe (2006), for one area or for an array of them.

    The interval holds every true area whose own variance puts the observed one within reach. That variance is Hanley
    and McNeil's, with each class taken to be of the mean size.
    """
    others_in_class = (events + non_events) / 2 - 1

    def is_within_reach(true_area: Any) -> Any:
        event_term = others_in_class * (1 - true_area) / (2 - true_area)
        non_event_term = others_in_class * true_area / (1 + true_area)
        variance = true_area * (1 - true_area) * (1 + event_term + non_event_term) / (events * non_events)
        return (area - true_area) ** 2 <= Z * Z * variance

    def bound_towards(outside: Any) -> Any:
        inside = area
        for _ in range(_BISECTIONS):
            middle = (inside + outside) / 2
            is_inside = is_within_reach(middle)
            inside = _where(is_inside, middle, inside)
            outside = _where(is_inside, outside, middle)
        return inside

    return bound_towards(0.0), bound_towards(1.0)


def _where(condition: Any, if_true: Any, if_false: Any) -> Any:
    """`np.where`, except that single numbers stay plain numbers, which is many times as fast."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, if_true, if_false)
    return if_true if condition else if_false
