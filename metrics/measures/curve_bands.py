"""Pointwise bands for the ROC and precision-recall curves.

A point of either curve is unsure twice over: one class places the cutoff, and the other is counted at it. The two
doubts are joined by MOVER.
"""

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS
from .areas import effective_sizes
from .estimate import Z, least_ratio, wilson

GRID = np.linspace(0, 1, 101)


def _counted_share(placing: Floats, counted: Floats) -> Floats:
    """Rows of the low bound, value and high bound of one class's share of positive calls, at the cutoffs that call
    each GRID share of the other. Both hold the positive calls at each cut, from none to all.
    """
    size, whole = placing[-1], counted[-1]
    reach = Z * np.sqrt(size * GRID * (1 - GRID)) + 1e-6  # the hair takes in both ends of an upright step
    least, value, most = np.interp(size * GRID + [-reach, 0 * reach, reach], placing, counted) / whole
    low, high = np.array([wilson(share * whole, whole) for share in value]).T
    down, up = np.hypot(value - low, value - least), np.hypot(high - value, most - value)
    return np.array([value - down, value, value + up]).clip(0, 1)


def pointwise_bands(counts: Counts) -> tuple[Floats, Floats]:
    """The low and high sensitivity at each false-positive rate of GRID, and precision at each recall."""
    events, non_events = effective_sizes(counts)
    tp, fp = counts.tp[::-1] * (events / counts.events), counts.fp[::-1] * (non_events / counts.non_events)
    prevalence = counts.matrix_at(0, 0).effective(EVENTS, EVENTS + NON_EVENTS)
    odds = counts.events / counts.non_events
    odds_low, odds_high = (share / (1 - share) for share in wilson(*prevalence))
    precision = []
    for recall, low, fpr, high in zip(GRID[1:], *_counted_share(tp, fp)[:, 1:], strict=True):
        for_event = recall * least_ratio(odds, odds_low, fpr, high)
        against = least_ratio(fpr, low, odds, odds_high) / recall
        precision.append((for_event / (1 + for_event), 1 / (1 + against)))
    # With nobody called there is no precision, so the band starts level.
    return _counted_share(fp, tp)[::2], np.array([precision[0], *precision]).T
