"""Intervals for a ROC area, from its variance and the sizes of the classes. A size need not be a whole number."""

from typing import Any, TypeVar

from ..arrays import Floats
from .estimate import Estimate, Z, logit_bounds, normal_interval, outer

Number = TypeVar("Number", float, Floats)
LARGE_CLASS = 30  # from so many in the smaller class, the usual large-sample methods hold
LEAST_VARIANCE = 1e-28  # below this it is rounding noise


def roc_interval(area: float, variance: float, events: float, non_events: float) -> Estimate:
    """The outer bounds of DeLong's interval on the logit scale, which fails where few cases happen to agree, and
    Newcombe's, which fails where the classes differ in spread.
    """
    return outer(area, logit_bounds(area, variance), newcombe(area, events, non_events))


def delong_interval(value: float, variance: float, least: float = 0.0) -> Estimate:
    """The plain interval that other software prints, clipped to the possible range."""
    if variance < LEAST_VARIANCE:
        return Estimate(value, note="DeLong's method gives no interval here")
    return normal_interval(value, variance, least, 1)


def newcombe(area: Number, events: Number, non_events: Number) -> tuple[Number, Number]:
    """Method 5 of Newcombe (2006): every area whose own variance puts the observed one within reach."""
    k = (events + non_events) / 2 - 1

    def bound(outside: Any) -> Any:
        inside: Any = area
        for _ in range(50):
            t = (inside + outside) / 2
            variance = t * (1 - t) * (1 + k * (1 - t) / (2 - t) + k * t / (1 + t)) / (events * non_events)
            within = (area - t) ** 2 <= Z * Z * variance  # with no branch, it runs on many areas at once
            inside, outside = within * t + (1 - within) * inside, within * outside + (1 - within) * t
        return inside

    return bound(0.0), bound(1.0)
