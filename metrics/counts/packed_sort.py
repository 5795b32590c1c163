"""The fast way to count plain rows: one sort of integers, each of which packs a row's score and its outcome.

Sorting plain integers is several times as fast as sorting an index. The bits of floats of one sign sort as their sizes
do, and shifting the sign bit out frees the last bit for the outcome. Arrays are changed in place wherever they can be,
since there may be ten million rows.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Ints

_ONE_BIT = np.uint64(1)


def count_plain_rows(event: Flags, scores: Floats) -> tuple[Floats, Ints, Ints]:
    """The distinct scores, ascending; the events below each cut between them; and likewise the non-events."""
    keys, negatives = _sorted_keys(event, scores)

    events_below = np.zeros(len(keys) + 1, dtype=np.int64)
    np.bitwise_and(keys.view(np.int64), 1, out=events_below[1:])
    np.cumsum(events_below, out=events_below)

    keys >>= _ONE_BIT
    ascending = keys.view(np.float64)
    ascending[:negatives] *= -1

    is_cut = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_cut[1:-1])
    rows_below = np.flatnonzero(is_cut)
    has_ties = len(rows_below) < len(is_cut)
    if has_ties:
        ascending = ascending[rows_below[:-1]]
        events_below = events_below[rows_below]
    non_events_below = np.subtract(rows_below, events_below, out=rows_below)
    return ascending, events_below, non_events_below


def _sorted_keys(event: Flags, scores: Floats) -> tuple[NDArray[np.uint64], int]:
    """The rows' keys in the order of their scores, and how many of the first had a negative score."""
    keys = scores.view(np.uint64) << _ONE_BIT
    keys |= event
    is_negative = scores < 0
    negatives = int(np.count_nonzero(is_negative))
    if 0 < negatives < len(keys):
        keys = np.concatenate([keys.compress(is_negative), keys.compress(~is_negative)])
    keys[:negatives][::-1].sort()  # of negative scores, the largest in size comes first
    keys[negatives:].sort()
    return keys, negatives
