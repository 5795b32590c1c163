"""Searches for an equivocal band."""

import math
from fractions import Fraction

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..counts.short_decimals import exact_places
from ..rules.thresholds import Thresholds


def most_equivocal(total: float, reportable: float) -> float:
    """The most cases that a band may hold while this share, as written in decimals, still gets an answer."""
    return min(float(Fraction(total) * (1 - Fraction(str(reportable)))), math.nextafter(total, 0))


def most_accurate(counts: Counts, reportable: float, centre: float | None) -> Thresholds:
    if centre is None:
        return counts.rule_at(*best_band(counts, reportable))
    return best_symmetric_band(counts, reportable, centre)


def best_band(counts: Counts, reportable: float) -> tuple[int, int]:
    """The cuts with the greatest accuracy among answered cases, of all that answer at least this share.

    Of equally accurate bands, the one that answers most. The search is exact. By Dinkelbach's method, a band beats
    an error rate r if errors - r * answers < 0; that is a sum of one term for each edge, so the best partner of
    every negative edge is a minimum over a window.
    """
    events, non_events, below = counts.events_below, counts.non_events_below, counts.cases_below
    # An edge that could take in a score with only right answers is never the best.
    ends = np.flatnonzero(np.r_[events[1:] > events[:-1], True])
    begins = np.flatnonzero(np.r_[True, non_events[1:] > non_events[:-1]])
    first = begins.searchsorted(ends)
    last = below[begins].searchsorted(below[ends] + most_equivocal(counts.total, reportable), "right") - 1
    ends, first, last = (values[first <= last] for values in (ends, first, last))
    fn, negatives = events[ends].astype(float), below[ends].astype(float)
    fp, positives = (counts.non_events - non_events[begins]).astype(float), (counts.total - below[begins]).astype(float)

    cut = int((events - non_events).argmin())
    best, errors, answers = (cut, cut), float(counts.matrix_at(cut, cut).errors), float(counts.total)
    partner: Ints = last
    while len(ends):
        wrong, answered = fn + fp[partner], negatives + positives[partner]
        rate = wrong / answered
        tied = np.flatnonzero(rate == rate.min())
        at = tied[answered[tied].argmax()]
        if (rate[at], -answered[at]) < (errors / answers, -answers):
            best, errors, answers = (int(ends[at]), int(begins[partner[at]])), wrong[at], answered[at]
        elif partner is not last:
            break
        partner = _window_minima(fp * answers - positives * errors, first, last)
    return best


def _window_minima(values: Floats, first: Ints, last: Ints) -> Ints:
    """The first place of the least value in each window, by doubling the width of running minima."""
    found: Ints = first.copy()
    places: Ints = np.arange(len(values))
    levels = np.frexp(last - first + 1)[1] - 1
    for level in range(int(levels.max()) + 1):
        width = 1 << level
        due = np.flatnonzero(levels == level)
        left, right = first[due], last[due] - width + 1
        found[due] = np.where(values[left] <= values[right], places[left], places[right])
        places = np.where(values[:-width] <= values[width:], places[:-width], places[width:])
        values = np.minimum(values[:-width], values[width:])
    return found


def best_symmetric_band(counts: Counts, reportable: float, centre: float) -> Thresholds:
    """As `best_band`, among bands with this centre. Every score is tried as an edge."""
    middle = counts.sign * centre
    places = exact_places(max(abs(centre), abs(counts.own(0)), abs(counts.own(-1))))
    mirrored = np.round(2 * middle - counts.scores, min(places, 300))
    low, high = np.minimum(counts.scores, mirrored), np.maximum(counts.scores, mirrored)
    low, high = np.r_[middle, low[low < high]], np.r_[middle, high[low < high]]
    end: Ints = np.asarray(counts.scores.searchsorted(low, "right"))
    begin: Ints = np.asarray(counts.scores.searchsorted(high, "left"))
    end[0] = begin[0]
    below = counts.cases_below
    held = below[begin] - below[end]
    allowed = np.flatnonzero(held <= most_equivocal(counts.total, reportable))
    rate = (counts.events_below[end] + counts.fp[begin])[allowed] / (counts.total - held[allowed])
    tied = allowed[rate == rate.min()]
    at = tied[held[tied].argmin()]
    edges = sorted(counts.sign * float(edge[at]) + 0.0 for edge in (low, high))
    return Thresholds(edges[0], edges[1])


def narrowest_band(counts: Counts, may_end: Flags, may_begin: Flags) -> tuple[int, int] | None:
    """Of all the rules whose two cuts are allowed, the one with the fewest equivocals, then the greatest Youden index.
    The best partner of each negative edge is the first allowed positive edge from it on.
    """
    ends, begins = np.flatnonzero(may_end), np.flatnonzero(may_begin)
    ends = ends[ends <= begins.max(initial=-1)]
    if not len(ends):
        return None
    partners, below = begins[begins.searchsorted(ends)], counts.cases_below
    held = below[partners] - below[ends]
    ends, partners = (cuts[held == held.min()] for cuts in (ends, partners))
    at = (counts.tp[partners] / counts.events + counts.non_events_below[ends] / counts.non_events).argmax()
    return int(ends[at]), int(partners[at])


def capped_bands(counts: Counts, end: int, begin: int, cap: float) -> list[tuple[int, int]]:
    """A band narrowed until at most this share is equivocal: keeping its negative edge, keeping its positive edge,
    and giving way on both sides alike.
    """
    below = counts.cases_below
    room = float(Fraction(counts.total) * Fraction(str(cap)))

    def from_end(cut: int) -> tuple[int, int]:
        return cut, min(begin, int(below.searchsorted(below[cut] + room, "right")) - 1)

    excess = below[begin] - below[end] - room
    halfway = min(begin, int(below.searchsorted(below[end] + excess / 2)))
    return [from_end(end), (int(below.searchsorted(below[begin] - room)), begin), from_end(halfway)]
