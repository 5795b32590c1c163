"""A value with its 95% interval, and the closed-form intervals. A size need not be a whole number."""

import math
from dataclasses import dataclass

Z = 1.959963984540054
Bounds = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """None stands for undefined, and `note` then says why. A share also carries its fraction, rounded."""

    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""
    fraction: tuple[int, int] | None = None


def undefined(reason: str) -> Estimate:
    return Estimate(None, note=reason)


def critical_value(degrees: float) -> float:
    """What takes the place of Z for a variance with so many degrees of freedom: Student's two-sided 5% point."""
    from scipy.special import stdtrit

    return float(stdtrit(max(degrees, 1), 0.975))


def normal_interval(value: float, variance: float, least: float = -math.inf, most: float = math.inf) -> Estimate:
    half = Z * math.sqrt(variance)
    return Estimate(value, max(least, value - half), min(most, value + half))


def log_interval(value: float, log_variance: float) -> Estimate:
    factor = math.exp(Z * math.sqrt(log_variance))
    return Estimate(value, value / factor, value * factor)


def logit_bounds(value: float, variance: float) -> Bounds:
    """The normal interval on the logit scale, for a value from 0 to 1 with this variance."""
    if not 0 < value < 1:
        return value, value
    factor = math.exp(min(Z * math.sqrt(variance) / (value * (1 - value)), 700))
    return value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)


def outer(value: float, *each: Bounds, note: str = "") -> Estimate:
    """The narrowest interval that holds the value and all these intervals."""
    lows, highs = zip(*each, strict=True)
    return Estimate(value, min(value, *lows), max(value, *highs), note)


def wilson(part: float, whole: float) -> Bounds:
    """Wilson's interval. One case from either end it would cover as little as 84%, so there the near bound is
    Poisson's (Brown, Cai and DasGupta 2001).
    """

    def low(part: float) -> float:
        root: float = (part * (whole - part) / whole + Z * Z / 4) ** 0.5
        poisson, score = -math.log(0.95) * part / whole, (part + Z * Z / 2 - Z * root) / (whole + Z * Z)
        return (part < 1.5) * poisson + (part >= 1.5) * score  # with no branch, its formula for the browser stays short

    return low(part), 1 - low(whole - part)


def share(part: float, whole: float, empty: str = "no cases", effective: Bounds | None = None) -> Estimate:
    """A share with Wilson's interval, which rests on its `effective` part and whole where the cases are not plain."""
    if not whole:
        return undefined(empty)
    fraction = math.floor(part + 0.5), math.floor(whole + 0.5)
    return Estimate(part / whole, *wilson(*effective or (part, whole)), fraction=fraction)


def difference(first: Estimate, second: Estimate, correlation: float) -> Estimate:
    """The first minus the second, with the variances recovered from their own intervals (MOVER)."""

    def reach(estimate: Estimate) -> Bounds:
        assert estimate.value is not None and estimate.low is not None and estimate.high is not None
        return estimate.value - estimate.low, estimate.high - estimate.value

    def joined(p: float, q: float) -> float:
        return math.sqrt((p - q) ** 2 + 2 * (1 - correlation) * p * q)

    if first.value is None or second.value is None:
        return undefined(first.note or second.note)
    (down, up), (other_down, other_up) = reach(first), reach(second)
    value = first.value - second.value
    return Estimate(value, value - joined(down, other_up), value + joined(up, other_down))


def exceeds(first: Estimate, second: Estimate) -> bool:
    """Whether `difference` of two independent estimates lies above zero, in arithmetic that the browser can run."""
    if first.value is None or first.low is None or second.value is None or second.high is None:
        return False
    gap = first.value - second.value
    return bool(gap > 0 and gap**2 > (first.value - first.low) ** 2 + (second.high - second.value) ** 2)


def least_ratio(top: float, top_low: float, bottom: float, bottom_high: float) -> float:
    """The lower bound of a ratio of independent estimates, by MOVER (Donner and Zou 2012)."""
    recovered, product = top_low * (2 * top - top_low), top * bottom
    square = product * product - recovered * bottom_high * (2 * bottom - bottom_high)
    root: float = ((square > 0) * square) ** 0.5
    return recovered / (product + root) if recovered else 0.0


def likelihood_ratio(a: float, events: float, b: float, non_events: float) -> Estimate:
    """(a / events) / (b / non_events) for a zone, with MOVER on the two Wilson intervals."""
    if not (events and non_events):
        return undefined("only one class")
    if not (a or b):
        return undefined("no cases get this call")
    top, bottom = a / events, b / non_events
    (top_low, top_high), (bottom_low, bottom_high) = wilson(a, events), wilson(b, non_events)
    low = least_ratio(top, top_low, bottom, bottom_high)
    if not b:
        return Estimate(None, low, note="no non-events get this call")
    return Estimate(top / bottom, low, 1 / least_ratio(bottom, bottom_low, top, top_high))
