"""Short decimals, so that the value shown can be the value used."""

import math

import numpy as np

from ..arrays import Floats


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 ... (or a power of ten times one of them) that is at least `least`."""
    power = math.floor(math.log10(least))
    return next(step for lead in (1, 2, 5, 10) if (step := float(f"{lead}e{power}")) >= least * (1 - 1e-9))


def without_noise(value: float, size: float) -> float:
    """Drop the rounding error from a sum of decimals of about this size: 0.7 + 0.1 becomes 0.8."""
    return round(float(value), exact_places(size)) + 0.0


def exact_places(size: float) -> int:
    """The decimal places that float arithmetic on numbers of this size leaves intact."""
    return 14 - math.floor(math.log10(abs(size) or 1))


def multiples(step: float, low: float, high: float) -> Floats:
    """The multiples of a round step, from the last at or below `low` to the first above `high`."""
    size = max(abs(low), abs(high), step)
    near = np.arange(math.floor(low / step) - 1, math.floor(high / step) + 3, dtype=float) * step
    values = np.unique([without_noise(value, size) for value in near.tolist()])
    return values[max(int(np.searchsorted(values, low, "right")) - 1, 0) : np.searchsorted(values, high, "right") + 1]


def short_between(ascending: Floats) -> Floats:
    """For each value but the first, a decimal with few digits that is at most it and above the one before."""
    low, high = ascending[:-1], ascending[1:]
    found = high
    for coarser in (0, 1):
        places = np.clip(-np.floor(np.log10(high - low)) - coarser, -22, 22)  # such powers of ten are exact
        up, down = 10.0 ** np.maximum(places, 0), 10.0 ** np.maximum(-places, 0)
        short = np.floor(high * up / down) * down / up
        found = np.where((low < short) & (short <= high), short, found)
    return found


def tidy_score(score: float) -> float:
    """The much shorter decimal that is the very next float, if there is one; else the score itself."""
    beside = (math.nextafter(score, side) + 0.0 for side in (-math.inf, math.inf))
    return next((value for value in beside if value == 0 or len(repr(value)) + 8 < len(repr(score))), score)
