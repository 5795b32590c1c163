"""Cutoffs that meet a sensitivity or a specificity in the population, with 95% confidence."""

import math
from bisect import bisect_left

from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS

RISK = 0.05


def cases_needed(level: float) -> int:
    """The smallest class that can assure a level below 1, when the cutoff gets none of its cases wrong.

    >>> cases_needed(0.95), cases_needed(0.99)
    (59, 299)
    """
    return max(1, math.ceil(math.log(RISK) / math.log(level)))


def assured_share(part: float, whole: float) -> float:
    """The one-sided exact (Clopper-Pearson) 95% lower bound of a share. Of an effective part and whole, it is Korn
    and Graubard's, which is not exact.

    >>> round(assured_share(59, 59), 4)
    0.9505
    """
    from scipy.special import betaincinv  # SciPy takes longer to import than most commands take to run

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
    last, finds = len(counts.scores), name == "sensitivity"

    def falls_short(errors: int) -> bool:
        """With this many scores on the wrong side of the cutoff."""
        cut = errors if finds else last - errors
        return assured_share(*_right_calls(counts, name, cut)) < level

    if falls_short(0):
        return None
    wrong = bisect_left(range(last + 1), True, 1, key=falls_short) - 1
    return wrong if finds else last - wrong - 1


def assuring_size(counts: Counts, name: str) -> int:
    """The size of the class, as `cases_needed` counts it."""
    return math.floor(_right_calls(counts, name, 0 if name == "sensitivity" else len(counts.scores))[1] + 1e-9)


def _right_calls(counts: Counts, name: str, cut: int) -> tuple[float, float]:
    return counts.matrix_at(cut, cut).effective(
        *((("tp",), EVENTS) if name == "sensitivity" else (("tn",), NON_EVENTS))
    )
