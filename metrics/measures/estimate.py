"""A value with its 95% interval, and the closed-form intervals."""

import math
from dataclasses import dataclass

Z = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """None stands for undefined, and `note` then says why. A share also carries its fraction."""

    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""
    fraction: tuple[int, int] | None = None


def undefined(reason: str) -> Estimate:
    return Estimate(None, note=reason)


def normal_interval(value: float, variance: float, least: float = -math.inf, most: float = math.inf) -> Estimate:
    half = Z * math.sqrt(variance)
    return Estimate(value, max(least, value - half), min(most, value + half))


def log_interval(value: float, log_variance: float) -> Estimate:
    factor = math.exp(Z * math.sqrt(log_variance))
    return Estimate(value, value / factor, value * factor)


def wilson(part: int, whole: int) -> tuple[float, float]:
    centre = (part + Z * Z / 2) / (whole + Z * Z)
    half = Z * math.sqrt(part * (whole - part) / whole + Z * Z / 4) / (whole + Z * Z)
    return (centre - half if part else 0.0), (centre + half if part < whole else 1.0)


def share(part: int, whole: int, empty: str = "no cases") -> Estimate:
    """A share with Wilson's interval."""
    return Estimate(part / whole, *wilson(part, whole), fraction=(part, whole)) if whole else undefined(empty)


def likelihood_ratio(a: int, events: int, b: int, non_events: int) -> Estimate:
    """(a / events) / (b / non_events) for a zone, with the log interval.

    With a zero cell the one finite bound comes from the two Wilson intervals, by variance recovery (MOVER).
    """
    if not (events and non_events):
        return undefined("only one class")
    if not (a or b):
        return undefined("no cases get this call")
    if a == 0:
        return Estimate(0.0, 0.0, wilson(0, events)[1] / _recovered_low(b, non_events))
    if b == 0:
        return Estimate(None, _recovered_low(a, events) / wilson(0, non_events)[1], note="no non-events get this call")
    if a == events and b == non_events:
        return Estimate(1.0)
    return log_interval(a / events / (b / non_events), (1 / a - 1 / events) + (1 / b - 1 / non_events))


def _recovered_low(part: int, whole: int) -> float:
    low = wilson(part, whole)[0]
    return math.sqrt(low * (2 * part / whole - low))
