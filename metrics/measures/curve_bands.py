"""Pointwise bands for the ROC and precision-recall curves.

A point of either curve is unsure twice over: one class places the cutoff, and the other is counted at it. The two
doubts are joined by MOVER.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS
from .areas import effective_sizes
from .estimate import Z, least_ratio, wilson

GRID = np.linspace(0, 1, 101)
_HAIR = 1e-6  # of a case; it takes in both ends of an upright step of the curve


@dataclass(frozen=True, eq=False, repr=False)
class _SharesOnGrid:
    """A share and its bounds at each point of `GRID`."""

    value: Floats
    low: Floats
    high: Floats


def pointwise_bands(counts: Counts) -> tuple[Floats, Floats]:
    """The bands of the ROC curve and of the precision-recall curve, each as a low row and a high row over `GRID`.

    The first bounds the sensitivity at each false-positive rate, and the second the precision at each recall.
    """
    events, non_events = effective_sizes(counts)
    tp = counts.tp[::-1] * (events / counts.events)
    fp = counts.fp[::-1] * (non_events / counts.non_events)
    sensitivity = _share_called_positive(placing=fp, counted=tp)
    false_positive_rate = _share_called_positive(placing=tp, counted=fp)
    return np.array([sensitivity.low, sensitivity.high]), _precision_band(counts, false_positive_rate)


def _share_called_positive(placing: Floats, counted: Floats) -> _SharesOnGrid:
    """The share of one class that is called positive, at the cutoffs that call each `GRID` share of the other class.

    Both arrays hold a class's positive calls at each cut, from none to all: `placing` for the class that places the
    cutoff, and `counted` for the class whose share is wanted.
    """
    placing_size = placing[-1]
    counted_size = counted[-1]
    called = placing_size * GRID
    share = np.interp(called, placing, counted) / counted_size

    margin = Z * np.sqrt(placing_size * GRID * (1 - GRID)) + _HAIR
    at_stricter_cutoff = np.interp(called - margin, placing, counted) / counted_size
    at_laxer_cutoff = np.interp(called + margin, placing, counted) / counted_size
    wilson_low, wilson_high = np.array([wilson(point * counted_size, counted_size) for point in share]).T

    down = np.hypot(share - wilson_low, share - at_stricter_cutoff)
    up = np.hypot(wilson_high - share, at_laxer_cutoff - share)
    return _SharesOnGrid(value=share.clip(0, 1), low=(share - down).clip(0, 1), high=(share + up).clip(0, 1))


def _precision_band(counts: Counts, fpr: _SharesOnGrid) -> Floats:
    """The low and high precision at each recall of `GRID`, from the false-positive rate `fpr` at each.

    A positive call's odds of the event are the recall, times the prior odds over that rate. MOVER bounds the ratio.
    """
    prior_odds = counts.events / counts.non_events
    effective_events, effective_cases = counts.matrix_at(0, 0).effective(EVENTS, EVENTS + NON_EVENTS)
    low_prevalence, high_prevalence = wilson(effective_events, effective_cases)
    low_odds = low_prevalence / (1 - low_prevalence)
    high_odds = high_prevalence / (1 - high_prevalence)
    band = np.empty((2, len(GRID)))
    for point in range(1, len(GRID)):
        recall = GRID[point]
        least_odds_for = recall * least_ratio(prior_odds, low_odds, fpr.value[point], fpr.high[point])
        least_odds_against = least_ratio(fpr.value[point], fpr.low[point], prior_odds, high_odds) / recall
        band[0, point] = least_odds_for / (1 + least_odds_for)
        band[1, point] = 1 / (1 + least_odds_against)
    band[:, 0] = band[:, 1]  # with nobody called there is no precision, so the band starts level
    return band
