"""Whether two sets of cases are too alike to be different patients."""

import numpy as np

from .cumulative import Counts

CHANCE = 1e-5


def nearly_same(first: Counts, second: Counts) -> bool:
    """Whether they are equal, or share half of the smaller one's results and agree better than chance allows.

    With tied scores, two honest samples share most results, but their numbers at each score still differ by chance:
    Pearson's statistic is near its degrees of freedom. A copy, a part or an extension of a file falls far below that.
    """
    scores = np.union1d(first.scores, second.scores)
    a, b = np.zeros((2, 2, len(scores)))
    for cells, counts in ((a, first), (b, second)):
        cells[:, scores.searchsorted(counts.scores)] = np.diff([counts.events_below, counts.non_events_below])
    a, b = a[a + b > 0], b[a + b > 0]
    if np.minimum(a, b).sum() < min(first.total, second.total) / 2 or len(a) < 3:
        return np.array_equal(a, b)
    from scipy.special import chdtr

    both, total, balance = a + b, first.total + second.total, first.total * second.total
    pearson = ((a * second.total - b * first.total) ** 2 / both).sum() / balance
    # Its variance exceeds a chi-squared's where the sizes are unequal and many scores are rare.
    mean = len(both) - 2
    variance = 2 * mean + (total**2 / balance - 4) * max(0, (1 / both).sum() - len(both) ** 2 / total)
    return np.array_equal(a, b) or bool(chdtr(2 * mean**2 / variance, 2 * mean * pearson / variance) < CHANCE)
