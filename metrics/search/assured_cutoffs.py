"""Cutoffs that meet a sensitivity or a specificity in the population, with 95% confidence.

Such a cutoff is an order statistic of its class: a one-sided, distribution-free tolerance limit (Wilks 1941).
"""

import math
from bisect import bisect_left

from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS

ALPHA = 0.05  # the chance that a one-sided bound is wrong


def cases_needed(level: float) -> int:
    """The smallest class that can assure a level below 1, when the cutoff gets none of its cases wrong.

    >>> cases_needed(0.95), cases_needed(0.99)
    (59, 299)
    """
    return max(1, math.ceil(math.log(ALPHA) / math.log(level)))


def clopper_pearson_low(part: float, whole: float) -> float:
    """The one-sided exact (Clopper-Pearson) 95% lower bound of a share.

    Of an effective part and whole, it is Korn and Graubard's bound, which is not exact.

    >>> round(clopper_pearson_low(59, 59), 4)
    0.9505
    """
    from scipy.special import betaincinv  # SciPy takes longer to import than most commands take to run

    if not part:
        return 0.0
    return float(betaincinv(part, whole - part + 1, ALPHA))


def shortfall_chance(cases: int, level: float) -> float:
    """How often a cutoff that only just meets a level in this many cases of a class falls short in the population.

    With the cutoff at the last of the k cases that it must get right, the true share is Beta(k, cases - k + 1) for any
    continuous score.

    >>> round(shortfall_chance(5, 0.9), 2)
    0.59
    """
    from scipy.special import betainc

    fewest_right = bisect_left(range(cases), level, key=lambda right: right / cases)
    return float(betainc(fewest_right, cases - fewest_right + 1, level))


def assured_place(counts: Counts, target: str, level: float) -> int | None:
    """The place in `counts.scores` of the order statistic that assures a target, or None with too few cases.

    The assurance holds only if that very score is called rightly and the edge is not moved past it: for
    sensitivity everything from it upward is not negative, and for specificity nothing up to it is positive.
    """

    def falls_short(wrong_scores: int) -> bool:
        return clopper_pearson_low(*_right_calls(counts, target, wrong_scores)) < level

    if falls_short(0):
        return None
    score_count = len(counts.scores)
    most_wrong = bisect_left(range(score_count + 1), True, lo=1, key=falls_short) - 1
    if target == "sensitivity":
        return most_wrong
    return score_count - 1 - most_wrong


def assuring_size(counts: Counts, target: str) -> int:
    """The effective size of the class that a sensitivity or a specificity rests on, to compare with `cases_needed`."""
    _, size = _right_calls(counts, target, wrong_scores=0)
    return math.floor(size + 1e-9)


def _right_calls(counts: Counts, target: str, wrong_scores: int) -> tuple[float, float]:
    """A class's effective right calls and size, with so many distinct scores on its wrong side of the cutoff."""
    if target == "sensitivity":
        cut = wrong_scores
        return counts.matrix_at(cut, cut).effective(("tp",), EVENTS)
    cut = len(counts.scores) - wrong_scores
    return counts.matrix_at(cut, cut).effective(("tn",), NON_EVENTS)
