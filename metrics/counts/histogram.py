"""Bins for the class-overlap histogram."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats
from .cumulative import Counts
from .short_decimals import multiples, round_step


@dataclass(frozen=True, eq=False)
class Histogram:
    """Ascending bins in the score's own units. An end bin that is `open` also holds every score beyond it."""

    left: Floats
    right: Floats
    events: Amounts
    non_events: Amounts
    log: bool
    open_left: bool = False
    open_right: bool = False
    discrete: bool = False


def _own_quantiles(counts: Counts, shares: list[float]) -> list[float]:
    """`shares` must be symmetric about a half."""
    return sorted((counts.sign * counts.quantiles(shares)).tolist())


def allows_log(counts: Counts) -> bool:
    """Zeros are allowed: they go into an open first bin."""
    low, high = sorted((counts.own(0), counts.own(-1)))
    return low >= 0 and high > 1e-300 and len(counts.scores) > 12


def is_skewed(counts: Counts) -> bool:
    """Whether a log axis shows these scores much better than a linear one."""
    low, middle, high = _own_quantiles(counts, [0.05, 0.5, 0.95])
    return allows_log(counts) and low > 0 and high > 1 and high - middle > 5 * (middle - low) > 0


def histogram(counts: Counts, log: bool = False, part: Counts | None = None) -> Histogram:
    """Far outliers go into an open end bin, so that they do not squash the rest. A `part` of the cases is
    counted in the bins of them all.
    """
    own = counts.scores if counts.sign > 0 else -counts.scores[::-1]
    usable = own[own.searchsorted(1e-300) :] if log else own
    low, high = _shown_range(counts, usable, log)
    first, last = int(own.searchsorted(low)), int(own.searchsorted(high, "right"))
    shown = own[first:last]
    gap = float(np.diff(shown).min()) if 1 < len(shown) <= 5000 else 0.0
    bins = int(np.clip(2.5 * counts.rows**0.45, 12, 60))
    discrete = not log and (len(shown) == 1 or (abs(high) * 1e-12 < gap and high - low <= 40 * gap))
    if discrete:
        width = min(gap, (high - low) / 6) or max(1.0, abs(low) / 10)
        left, right, starts = shown - 0.4 * width, shown + 0.4 * width, shown
        below, above = (left[0] - width, right[0] - width), (left[-1] + width, right[-1] + width)
    else:
        if log:
            edges = np.geomspace(low, max(high * 1.0001, low * 1.1), bins + 1)
        else:
            edges = multiples(round_step(max(high / bins - low / bins, gap, abs(high) * 1e-13, 1e-300)), low, high)
            edges = edges[:-1] if edges[-2] == high and len(edges) > 2 and gap < (edges[1] - edges[0]) / 2 else edges
        left, right, starts = edges[:-1], edges[1:], edges[:-1]
        first, last = int(own.searchsorted(edges[0])), int(own.searchsorted(edges[-1], "right"))
        below = (left[0] * (left[0] / right[0]) if log else 2 * left[0] - right[0], left[0])
        above = (right[-1], right[-1] * (right[-1] / left[-1]) if log else 2 * right[-1] - left[-1])
    cuts = np.r_[own.searchsorted(starts), last]
    if first > 0:
        left, right, cuts = np.r_[below[0], left], np.r_[below[1], right], np.r_[0, cuts]
    if last < len(own):
        left, right, cuts = np.r_[left, above[0]], np.r_[right, above[1]], np.r_[cuts, len(own)]
    cuts = cuts if counts.sign > 0 else len(own) - cuts
    if part:
        counts, cuts = part, np.searchsorted(part.scores, np.r_[counts.scores, np.inf][cuts])
    events, non_events = (np.abs(np.diff(total[cuts])) for total in (counts.events_below, counts.non_events_below))
    return Histogram(left, right, events, non_events, log, first > 0, last < len(own), discrete)


def _shown_range(counts: Counts, own: Floats, log: bool) -> tuple[float, float]:
    """The least and greatest scores within a fence around the bulk of each class."""
    bulk = _own_quantiles(counts, [0.05, 0.95])
    classes = (counts.events_below, counts.event_rows), (counts.non_events_below, counts.rows - counts.event_rows)
    for below, rows in classes:
        if rows >= 8:  # a rare class must stay in view even where it is all in the tail
            bulk += [counts.own(bisect_left(below, below[-1] * q) - 1) for q in (0.25, 0.75)]
    if counts.rows < 40:  # with few cases, 5% is less than the one outlier
        bulk = _own_quantiles(counts, [0.25, 0.75])
    low, high = max(min(bulk), float(own[0])), max(*bulk, float(own[0]))
    reach = 4 if counts.rows < 40 else 1.5
    if low == high:
        middle = own[len(own) // 10 : len(own) - max(1, len(own) // 10)] if len(own) > 3 else own
        low, high = min(low, float(middle[0])), max(high, float(middle[-1]))
    if log:
        spread = min(high / low, 1e50) ** reach
        fence = (low / spread, high * spread)
    else:
        fence = (low - reach * (high - low), high + reach * (high - low))
    return float(own[own.searchsorted(fence[0])]), float(own[own.searchsorted(fence[1], "right") - 1])
