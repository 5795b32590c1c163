"""Ranges of a first score within which a second test was done equally often."""

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints

LEAST_DEVIANCE = 16.0  # of a split; chance gives more in under 1% of studies, wherever the split is put
MOST_RANGES = 12


def testing_ranges(scores: Floats, has_result: Flags, cases: Amounts) -> Ints:
    """Each row's range, by binary segmentation. A test that was done only in a grey zone makes three.

    >>> scores = np.arange(60.0)
    >>> np.bincount(testing_ranges(scores, (scores >= 20) & (scores < 45), np.ones(60))).tolist()
    [20, 25, 15]
    """
    places = np.unique(scores, return_inverse=True)[1]
    cases_below = np.r_[0, np.bincount(places, cases).cumsum()]
    tested_below = np.r_[0, np.bincount(places, cases * has_result).cumsum()]
    cuts = [0, len(cases_below) - 1]
    waiting = [(cuts[0], cuts[1])]
    while waiting and len(cuts) <= MOST_RANGES:
        start, stop = waiting.pop(0)
        within = slice(start, stop + 1)
        split = _best_split(cases_below[within] - cases_below[start], tested_below[within] - tested_below[start])
        if split:
            cuts.append(start + split)
            waiting += [(start, start + split), (start + split, stop)]
    return np.searchsorted(sorted(cuts)[1:], places, "right")


def _best_split(cases_below: Floats, tested_below: Floats) -> int:
    """The cut at which the share with a result changes most clearly, or 0 if it does not change beyond chance."""
    below = _log_likelihood(tested_below, cases_below)
    above = _log_likelihood(tested_below[-1] - tested_below, cases_below[-1] - cases_below)
    deviances = 2 * (below + above - below[-1])
    best = int(deviances.argmax())
    return best if deviances[best] > LEAST_DEVIANCE else 0


def _log_likelihood(tested: Floats, cases: Floats) -> Floats:
    def times_log(counts: Floats) -> Floats:
        return np.asarray(counts * np.log(np.maximum(counts, 1)))

    return times_log(tested) + times_log(cases - tested) - times_log(cases)
