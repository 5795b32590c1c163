"""Ranges of a first score within which a second test was done equally often."""

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints

LEAST_DEVIANCE = 16.0  # of a split; chance gives more in under 1% of studies, wherever the split is put
MOST_RANGES = 12


def testing_ranges(scores: Floats, has_result: Flags, cases: Amounts) -> Ints:
    """Each row's range of the score, numbered from 0, by binary segmentation of the share that has a second result.

    A test that was done only in a grey zone makes three ranges:

    >>> scores = np.arange(60.0)
    >>> np.bincount(testing_ranges(scores, (scores >= 20) & (scores < 45), np.ones(60))).tolist()
    [20, 25, 15]
    """
    distinct_scores, places = np.unique(scores, return_inverse=True)
    cases_below = np.r_[0, np.bincount(places, cases).cumsum()]
    tested_below = np.r_[0, np.bincount(places, cases * has_result).cumsum()]
    range_ends = [len(distinct_scores)]
    to_split = [(0, len(distinct_scores))]
    while to_split and len(range_ends) < MOST_RANGES:
        start, stop = to_split.pop(0)
        within = slice(start, stop + 1)
        split = _best_split(cases_below[within] - cases_below[start], tested_below[within] - tested_below[start])
        if split:
            cut = start + split
            range_ends.append(cut)
            to_split += [(start, cut), (cut, stop)]
    return np.searchsorted(sorted(range_ends), places, "right")


def _best_split(cases_below: Floats, tested_below: Floats) -> int:
    """The cut at which the share with a result changes most clearly, or 0 if it does not change beyond chance.

    The arrays count the cases, and the cases with a result, before each cut of one range.
    """
    below = _log_likelihood(tested_below, cases_below)
    above = _log_likelihood(tested_below[-1] - tested_below, cases_below[-1] - cases_below)
    unsplit = below[-1]
    deviances = 2 * (below + above - unsplit)
    best = int(deviances.argmax())
    return best if deviances[best] > LEAST_DEVIANCE else 0


def _log_likelihood(tested: Floats, cases: Floats) -> Floats:
    """The binomial log-likelihood of so many tested among so many cases, at their own share."""
    return _x_log_x(tested) + _x_log_x(cases - tested) - _x_log_x(cases)


def _x_log_x(counts: Floats) -> Floats:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))
