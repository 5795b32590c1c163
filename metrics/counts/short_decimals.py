"""Short decimals, so that the value shown can be the value used. Adding 0.0 to a result turns -0.0 into 0.0."""

import math

import numpy as np

from ..arrays import Floats

TINY_SCORE = 1e-300  # stands for 0 wherever a logarithm or a step must be above it

_SURE_DIGITS = 15  # of a float
_SHORT_DIGITS = 5
_MOST_EXACT_POWER = 22  # of ten, that a float holds exactly
_MUCH_SHORTER = 8  # characters


def round_step(least: float) -> float:
    """The smallest number that is at least `least` and is 1, 2 or 5 times a power of ten.

    >>> round_step(0.03), round_step(700)
    (0.05, 1000.0)
    """
    power = math.floor(math.log10(least))
    steps = [float(f"{lead}e{power}") for lead in (1, 2, 5, 10)]
    return next(step for step in steps if step >= least * (1 - 1e-9))


def exact_places(size: float) -> int:
    """The decimal places that float arithmetic on numbers of this size leaves intact."""
    whole_digits = math.floor(math.log10(abs(size) or 1)) + 1
    return _SURE_DIGITS - whole_digits


def without_noise(value: float, size: float) -> float:
    """A sum of decimals of about this size, without its rounding error.

    >>> 0.7 + 0.1, without_noise(0.7 + 0.1, 1)
    (0.7999999999999999, 0.8)
    """
    return round(float(value), exact_places(size)) + 0.0


def multiples(step: float, low: float, high: float) -> Floats:
    """The multiples of a round step, from the last at or below `low` to the first above `high`."""
    size = max(abs(low), abs(high), step)
    # Division may round either way, so take a spare multiple at each end, and trim once they are exact.
    factors = np.arange(math.floor(low / step) - 1, math.floor(high / step) + 3, dtype=float)
    values = np.unique([without_noise(value, size) for value in (factors * step).tolist()])
    first = max(int(np.searchsorted(values, low, "right")) - 1, 0)
    last = int(np.searchsorted(values, high, "right"))
    return values[first : last + 1]


def is_short(value: float) -> bool:
    """Whether a number has at most five significant digits, so that a person would write it as it is.

    >>> is_short(0.00012345), is_short(123456), is_short(120000)
    (True, False, True)
    """
    return float(f"{value:.{_SHORT_DIGITS}g}") == value


def short_within(lows: Floats, highs: Floats) -> Floats:
    """For each pair, the shortest decimal that is above the low and at most the high; of several, the highest.

    >>> short_within(np.array([0.1234, 0.2718]), np.array([0.2718, 0.2791])).tolist()
    [0.2, 0.279]
    """
    # The gap holds a multiple of the largest power of ten that fits in it, and at most one of the next.
    places_of_gap = -np.floor(np.log10(highs - lows))
    shortest = highs
    for places in (places_of_gap, places_of_gap - 1):
        rounded = _rounded_down(highs, places)
        shortest = np.where((lows < rounded) & (rounded <= highs), rounded, shortest)
    return shortest + 0.0


def _rounded_down(values: Floats, places: Floats) -> Floats:
    """Each value, cut to its own number of decimal places. Only whole powers of ten are used, since they are exact."""
    multipliers = 10.0 ** np.minimum(np.maximum(places, 0), _MOST_EXACT_POWER)
    divisors = 10.0 ** np.minimum(np.maximum(-places, 0), _MOST_EXACT_POWER)
    steps = np.rint(values * multipliers / divisors)
    nearest = steps * divisors / multipliers
    return np.where(nearest <= values, nearest, (steps - 1) * divisors / multipliers)


def short_edges(held: Floats, neighbours: Floats) -> Floats:
    """For each score, the shortest number that may stand for it as an edge; of several, the highest.

    Such a number runs from the score itself to just short of its neighbour, which is the next score outside the zone.

    >>> short_edges(np.array([0.2718, 0.2718]), np.array([0.1234, 0.5])).tolist()
    [0.2, 0.4]
    """
    is_above = neighbours > held
    lows = np.where(is_above, np.nextafter(held, -np.inf), neighbours)
    highs = np.where(is_above, np.nextafter(neighbours, -np.inf), held)
    return short_within(lows, highs)


def short_inside(end: float, other_end: float) -> float:
    """One end of a range of scores, for a sentence. A long one gives way to a short number just inside the range.

    >>> short_inside(0.401488726, 0.402825257), short_inside(0.402825257, -math.inf), short_inside(0.19, 0.22)
    (0.4016, 0.4028, 0.19)
    """
    end = tidy_score(end)
    reach = min(abs(other_end - end) / 10, abs(end) / 1000)
    just_inside = end + math.copysign(reach, other_end - end)
    if is_short(end) or just_inside == end:
        return end
    return float(short_edges(np.array([end]), np.array([just_inside]))[0])


def tidy_score(score: float) -> float:
    """The much shorter decimal that is the very next float to a score, if there is one; else the score itself.

    A result beyond an assay's limit is held as the float next to that limit, so this gives the limit back.

    >>> tidy_score(math.nextafter(0.01, 0))
    0.01
    """
    for direction in (-math.inf, math.inf):
        neighbour = math.nextafter(score, direction) + 0.0
        if neighbour == 0 or len(repr(neighbour)) + _MUCH_SHORTER < len(repr(score)):
            return neighbour
    return score
