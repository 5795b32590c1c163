"""The bins of the histogram that shows how far the two classes overlap.

Here `scores` always holds distinct scores in their own units, ascending, whichever direction means the event.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats, Ints
from .cumulative import Counts
from .short_decimals import TINY_SCORE, multiples, round_step

_FEWEST_BINS = 12
_MOST_BINS = 60
_MOST_SCALE_STEPS = 40  # scores that span no more of their least gap get a bar each
_MOST_GAPS_CHECKED = 5000  # any more scores are taken to be continuous
_BAR_WIDTH = 0.8  # of a score's own bar, as a share of the step between bars
_FEW_CASES = 40  # with fewer, 5% is less than the one outlier
_FEWEST_IN_CLASS = 8  # for the class's quartiles to be kept in view


@dataclass(frozen=True, eq=False)
class Histogram:
    """Ascending bins in the score's own units: the `left` and `right` edge of each, and its cases.

    An end bin that is open also holds every score beyond it. If the bins are `discrete`, each score has its own.
    """

    left: Floats
    right: Floats
    events: Amounts
    non_events: Amounts
    log: bool
    open_left: bool = False
    open_right: bool = False
    discrete: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class _Bins:
    """The edges of N bins, and the N + 1 places in `scores` that bound them.

    The first and the last bin are for the outliers, and so may be empty.
    """

    left: Floats
    right: Floats
    bounds: Ints
    discrete: bool = False


def allows_log(counts: Counts) -> bool:
    """Whether the scores can be shown on a log axis. Zeros are allowed: they go into an open first bin."""
    low, high = sorted((counts.score_at(0), counts.score_at(-1)))
    return low >= 0 and high > TINY_SCORE and len(counts.scores) > _FEWEST_BINS


def is_skewed(counts: Counts) -> bool:
    """Whether a log axis shows the scores much better than a linear one."""
    low, median, high = _own_quantiles(counts, [0.05, 0.5, 0.95])
    has_long_upper_tail = median > low and high - median > 5 * (median - low)
    return allows_log(counts) and low > 0 and high > 1 and has_long_upper_tail


def histogram(counts: Counts, log: bool = False, part: Counts | None = None) -> Histogram:
    """Each class's cases by bin. Far outliers go into an open end bin, so that they do not squash the rest.

    A `part` of the cases is counted in the bins of them all.
    """
    scores = -counts.scores[::-1] if counts.lower_is_event else counts.scores
    bins = _bins_for(counts, scores, log)
    open_left = bool(bins.bounds[1] > 0)
    open_right = bool(bins.bounds[-2] < len(scores))
    shown = slice(0 if open_left else 1, None if open_right else -1)
    bounds = bins.bounds[shown]

    cuts = len(scores) - bounds if counts.lower_is_event else bounds
    if part:
        score_above_cut = np.r_[counts.scores, np.inf][cuts]
        cuts = np.searchsorted(part.scores, score_above_cut)
    counted = part or counts
    return Histogram(
        left=bins.left[shown],
        right=bins.right[shown],
        events=np.abs(np.diff(counted.events_below[cuts])),
        non_events=np.abs(np.diff(counted.non_events_below[cuts])),
        log=log,
        open_left=open_left,
        open_right=open_right,
        discrete=bins.discrete,
    )


def _bins_for(counts: Counts, scores: Floats, log: bool) -> _Bins:
    """Bins of equal ratio on a log axis; else a bar for each point of a short scale; else bins of a round width."""
    bin_count = int(np.clip(2.5 * counts.rows**0.45, _FEWEST_BINS, _MOST_BINS))
    if log:
        low, high = _shown_range(counts, scores[scores.searchsorted(TINY_SCORE) :], log)
        return _log_bins(scores, low, high, bin_count)
    low, high = _shown_range(counts, scores, log)
    shown = scores[scores.searchsorted(low) : scores.searchsorted(high, "right")]
    gap = float(np.diff(shown).min()) if 1 < len(shown) <= _MOST_GAPS_CHECKED else 0.0
    is_short_scale = gap > abs(high) * 1e-12 and high - low <= _MOST_SCALE_STEPS * gap
    if len(shown) == 1 or is_short_scale:
        return _bars(scores, shown, gap)
    return _linear_bins(scores, low, high, bin_count, gap)


def _bars(scores: Floats, shown: Floats, gap: float) -> _Bins:
    """A bar for each of the `shown` scores, no two of which are closer than `gap`."""
    low = float(shown[0])
    high = float(shown[-1])
    step = min(gap, (high - low) / 6) or max(1.0, abs(low) / 10)
    left = shown - _BAR_WIDTH / 2 * step
    right = shown + _BAR_WIDTH / 2 * step
    return _Bins(
        left=np.r_[left[0] - step, left, left[-1] + step],
        right=np.r_[right[0] - step, right, right[-1] + step],
        bounds=_bounds(scores, starts=shown, stop=high),
        discrete=True,
    )


def _linear_bins(scores: Floats, low: float, high: float, bin_count: int, gap: float) -> _Bins:
    """Bins of a round width, which is never less than the least `gap` between scores."""
    least_width = max(high / bin_count - low / bin_count, gap, abs(high) * 1e-13, TINY_SCORE)
    edges = multiples(round_step(least_width), low, high)
    # A top score that lies on an edge joins the bin below, unless the bins are so narrow that it would stand out.
    if edges[-2] == high and len(edges) > 2 and gap < (edges[1] - edges[0]) / 2:
        edges = edges[:-1]
    return _bins_between(scores, edges, before=2 * edges[0] - edges[1], after=2 * edges[-1] - edges[-2])


def _log_bins(scores: Floats, low: float, high: float, bin_count: int) -> _Bins:
    edges = np.geomspace(low, max(high * 1.0001, low * 1.1), bin_count + 1)
    before = edges[0] * (edges[0] / edges[1])
    after = edges[-1] * (edges[-1] / edges[-2])
    return _bins_between(scores, edges, before, after)


def _bins_between(scores: Floats, edges: Floats, before: float, after: float) -> _Bins:
    """The bins between edges, with the outliers' two bins drawn out to `before` and `after`."""
    bounds = _bounds(scores, starts=edges[:-1], stop=edges[-1])
    return _Bins(left=np.r_[before, edges], right=np.r_[edges, after], bounds=bounds)


def _bounds(scores: Floats, starts: Floats, stop: float) -> Ints:
    """The `_Bins.bounds` of bins that start at these values. The last of them holds the value `stop` too."""
    return np.asarray(np.r_[0, scores.searchsorted(starts), scores.searchsorted(stop, "right"), len(scores)])


def _shown_range(counts: Counts, scores: Floats, log: bool) -> tuple[float, float]:
    """The least and the greatest of the scores that lie within fences like Tukey's around the bulk."""
    low, high = _bulk_range(counts, scores)
    reach = 4 if counts.rows < _FEW_CASES else 1.5
    if log:
        factor = min(high / low, 1e50) ** reach
        low_fence = low / factor
        high_fence = high * factor
    else:
        margin = reach * (high - low)
        low_fence = low - margin
        high_fence = high + margin
    first = scores.searchsorted(low_fence)
    last = scores.searchsorted(high_fence, "right") - 1
    return float(scores[first]), float(scores[last])


def _bulk_range(counts: Counts, scores: Floats) -> tuple[float, float]:
    """The range that must stay in view. Where most cases share one score, it takes in most of the distinct scores."""
    landmarks = _bulk_quantiles(counts)
    least = float(scores[0])
    low = max(min(landmarks), least)
    high = max(*landmarks, least)
    if low < high:
        return low, high
    middle = scores
    if len(scores) > 3:
        tenth = len(scores) // 10
        middle = scores[tenth : -max(1, tenth)]
    return min(low, float(middle[0])), max(high, float(middle[-1]))


def _bulk_quantiles(counts: Counts) -> list[float]:
    """The ends of the middle 90% of the cases and each class's quartiles; or, with few cases, just the quartiles."""
    if counts.rows < _FEW_CASES:
        return _own_quantiles(counts, [0.25, 0.75])
    quantiles = _own_quantiles(counts, [0.05, 0.95])
    # A rare class must stay in view even where it is all in the tail.
    for below, rows in ((counts.events_below, counts.event_rows), (counts.non_events_below, counts.non_event_rows)):
        if rows >= _FEWEST_IN_CLASS:
            quantiles += [counts.score_at(bisect_left(below, below[-1] * share) - 1) for share in (0.25, 0.75)]
    return quantiles


def _own_quantiles(counts: Counts, shares: list[float]) -> list[float]:
    """Ascending quantiles in the score's own units. The `shares` must be symmetric about a half."""
    return sorted((counts.sign * counts.quantiles(shares)).tolist())
