"""Cutoffs that meet a sensitivity or a specificity in the population, with 95% confidence."""

import math
from bisect import bisect_left, bisect_right

from ..counting.counts import Counts

RISK = 0.05


def cases_needed(level: float) -> int:
    """The smallest class that can assure a level below 1, when the cutoff gets none of its cases wrong.

    >>> cases_needed(0.95), cases_needed(0.99)
    (59, 299)
    """
    return max(1, math.ceil(math.log(RISK) / math.log(level)))


def errors_allowed(cases: int, level: float) -> int:
    """The most errors whose one-sided exact binomial bound still meets the level; -1 if even none would not."""
    from scipy.special import betainc  # SciPy takes longer to import than most commands take to run

    return bisect_right(range(cases), RISK, key=lambda errors: float(betainc(cases - errors, errors + 1, level))) - 1


def assured_share(part: float, whole: float) -> float:
    """The one-sided exact (Clopper-Pearson) 95% lower bound of a share.

    >>> round(assured_share(59, 59), 4)
    0.9505
    """
    from scipy.special import betaincinv

    return float(betaincinv(part, whole - part + 1, RISK)) if part else 0.0


def shortfall_chance(cases: int, level: float) -> float:
    """How often a cutoff that only just meets a level in this many cases of a class falls short in the population.

    With the cutoff at the last of the k cases that it must get right, the true share is Beta(k, cases - k + 1) for any
    continuous score.

    >>> round(shortfall_chance(5, 0.9), 2)
    0.59
    """
    from scipy.special import betainc

    right = bisect_left(range(cases), level, key=lambda right: right / cases)
    return float(betainc(right, cases - right + 1, level))


def assured_place(counts: Counts, name: str, level: float) -> int | None:
    """The place in `counts.scores` of the order statistic that carries the assurance, or None with too few cases.

    The assurance holds only if that very score is called rightly and the edge is not moved past it: for
    sensitivity everything from it upward is not negative, and for specificity nothing up to it is positive.
    """
    below = counts.events_below if name == "sensitivity" else counts.non_events_below
    errors = errors_allowed(int(below[-1]), level)
    if errors < 0:
        return None
    rank = errors + 1 if name == "sensitivity" else int(below[-1]) - errors
    return int(below.searchsorted(rank)) - 1
