"""A value with its 95% interval, and the closed-form intervals. A size need not be a whole number.

The browser replays a record of some of these functions during a drag: `wilson`, `share`, `exceeds`, `least_ratio` and
`likelihood_ratio`. They must keep to plain arithmetic, and each `if` in them doubles the record's length.
"""

import math
from dataclasses import dataclass

Z = 1.959963984540054  # the normal distribution's two-sided 5% point
Bounds = tuple[float, float]

_POISSON_LOW = -math.log(0.95)  # the one-sided 95% lower bound of a Poisson mean, after one case
_MOST_EXPONENT = 700  # `math.exp` overflows a little beyond this


@dataclass(frozen=True)
class Estimate:
    """A value with the `low` and `high` bounds of its 95% interval.

    None stands for undefined, and `note` then says why. A share also carries its `fraction`, rounded to whole cases.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""
    fraction: tuple[int, int] | None = None


def undefined(reason: str) -> Estimate:
    """An estimate that has no value, for this reason."""
    return Estimate(None, note=reason)


def critical_value(degrees: float) -> float:
    """Student's two-sided 5% point, which takes the place of Z for a variance with so many degrees of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(max(degrees, 1), 0.975))


def normal_p(z: float) -> float:
    """The two-sided p-value of a standard normal deviate of 0 or more."""
    return math.erfc(z / math.sqrt(2))


def normal_interval(value: float, variance: float, least: float = -math.inf, most: float = math.inf) -> Estimate:
    """A value with Wald's interval, clipped to the range from `least` to `most`."""
    half_width = Z * math.sqrt(variance)
    return Estimate(value, max(least, value - half_width), min(most, value + half_width))


def log_interval(value: float, log_variance: float) -> Estimate:
    """A value with Wald's interval on the log scale, from the variance of its logarithm."""
    factor = math.exp(Z * math.sqrt(log_variance))
    return Estimate(value, value / factor, value * factor)


def logit_bounds(value: float, variance: float) -> Bounds:
    """Wald's interval on the logit scale, by the delta method, for a value from 0 to 1 with this variance."""
    if not 0 < value < 1:
        return value, value
    half_width = Z * math.sqrt(variance) / (value * (1 - value))
    odds_factor = math.exp(min(half_width, _MOST_EXPONENT))
    low = value / (value + (1 - value) * odds_factor)
    high = value / (value + (1 - value) / odds_factor)
    return low, high


def outer_bounds(value: float, *intervals: Bounds, note: str = "") -> Estimate:
    """A value with the narrowest interval that holds both it and all these intervals."""
    lows, highs = zip(*intervals, strict=True)
    return Estimate(value, min(value, *lows), max(value, *highs), note)


def wilson(part: float, whole: float) -> Bounds:
    """Wilson's score interval for a share.

    One case from either end it would cover as little as 84%, so there the near bound is Poisson's (Brown, Cai and
    DasGupta 2001).
    """
    return _wilson_low(part, whole), 1 - _wilson_low(whole - part, whole)


def _wilson_low(part: float, whole: float) -> float:
    root: float = (part * (whole - part) / whole + Z * Z / 4) ** 0.5
    score_bound = (part + Z * Z / 2 - Z * root) / (whole + Z * Z)
    poisson_bound = _POISSON_LOW * part / whole
    # This is `poisson_bound if part < 1.5 else score_bound`, with no branch, to keep the browser's record short.
    return (part < 1.5) * poisson_bound + (part >= 1.5) * score_bound


def share(part: float, whole: float, empty: str = "no cases", effective: tuple[float, float] | None = None) -> Estimate:
    """A share with Wilson's interval. If the whole is 0 it is undefined, and `empty` is the reason.

    Where the cases are not plain, the interval rests on the `effective` part and whole.
    """
    if not whole:
        return undefined(empty)
    fraction = (math.floor(part + 0.5), math.floor(whole + 0.5))
    low, high = wilson(*effective) if effective else wilson(part, whole)
    return Estimate(part / whole, low, high, fraction=fraction)


def difference(first: Estimate, second: Estimate, correlation: float) -> Estimate:
    """The first estimate minus the second, with the variances recovered from their own intervals (MOVER)."""
    if first.value is None or second.value is None:
        return undefined(first.note or second.note)
    assert first.low is not None and first.high is not None
    assert second.low is not None and second.high is not None
    value = first.value - second.value
    down = _joint_margin(first.value - first.low, second.high - second.value, correlation)
    up = _joint_margin(first.high - first.value, second.value - second.low, correlation)
    return Estimate(value, value - down, value + up)


def _joint_margin(first: float, second: float, correlation: float) -> float:
    """The margin of error of a difference, from those of its two terms. Rounding cannot make this square negative."""
    return math.sqrt((first - second) ** 2 + 2 * (1 - correlation) * first * second)


def exceeds(first: Estimate, second: Estimate) -> bool:
    """Whether the interval that `difference` gives for two independent estimates lies above zero."""
    if first.value is None or first.low is None or second.value is None or second.high is None:
        return False
    gap = first.value - second.value
    return bool(gap > 0 and gap**2 > (first.value - first.low) ** 2 + (second.high - second.value) ** 2)


def least_ratio(top: float, top_low: float, bottom: float, bottom_high: float) -> float:
    """The lower bound of the ratio `top` / `bottom` of independent estimates, by MOVER (Donner and Zou 2012).

    It is the lesser root of a quadratic, in the form that stays defined where the leading coefficient is 0.
    """
    constant = top_low * (2 * top - top_low)
    if not constant:
        return 0.0
    product = top * bottom
    discriminant = product * product - constant * bottom_high * (2 * bottom - bottom_high)
    # This is `max(discriminant, 0)`, with no branch, to keep the browser's record short.
    clipped = (discriminant + abs(discriminant)) / 2
    root: float = clipped**0.5
    return constant / (product + root)


def likelihood_ratio(zone_events: float, events: float, zone_non_events: float, non_events: float) -> Estimate:
    """A zone's share of the events over its share of the non-events, with MOVER on the two Wilson intervals."""
    if not (events and non_events):
        return undefined("only one class")
    if not (zone_events or zone_non_events):
        return undefined("no cases get this call")
    top = zone_events / events
    bottom = zone_non_events / non_events
    top_low, top_high = wilson(zone_events, events)
    bottom_low, bottom_high = wilson(zone_non_events, non_events)
    low = least_ratio(top, top_low, bottom, bottom_high)
    if not zone_non_events:
        return Estimate(None, low, note="no non-events get this call")
    high = 1 / least_ratio(bottom, bottom_low, top, top_high)
    return Estimate(top / bottom, low, high)
