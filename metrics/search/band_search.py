"""The searches for an equivocal band.

A band is a pair of cuts: the negative calls `end` at the first, and the positive calls `begin` at the second.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..counts.short_decimals import exact_places
from ..rules.thresholds import Thresholds

_MOST_PLACES = 300  # that NumPy can round to without overflow


def most_accurate_band(counts: Counts, reportable: float, centre: float | None) -> Thresholds:
    """The band with the greatest accuracy among answers, of those that answer at least the `reportable` share.

    Of equally accurate bands, the one that answers most is taken. With a `centre`, only symmetric bands are tried.
    """
    room = _most_equivocal(counts.total, reportable)
    if centre is None:
        return counts.rule_at(*_most_accurate_cuts(counts, room))
    return _most_accurate_symmetric_band(counts, room, centre)


def _most_equivocal(total: float, reportable: float) -> float:
    """The most cases that a band may hold while this share, as written in decimals, still gets an answer."""
    room = float(Fraction(total) * (1 - Fraction(str(reportable))))
    return min(room, math.nextafter(total, 0))


@dataclass(frozen=True, eq=False, repr=False)
class _Edges:
    """The ascending cuts that one edge of a band may lie at. Beyond each, so many cases get `answers` and `errors`."""

    cuts: Ints
    answers: Floats
    errors: Floats


@dataclass(frozen=True)
class _JudgedBand:
    cuts: tuple[int, int]
    answers: float
    errors: float

    def beats(self, other: "_JudgedBand") -> bool:
        """Whether this band is more accurate, or is as accurate and answers more."""
        return (self.errors / self.answers, -self.answers) < (other.errors / other.answers, -other.answers)


def _most_accurate_cuts(counts: Counts, room: float) -> tuple[int, int]:
    """The most accurate band that holds at most `room` cases, found exactly by Dinkelbach's method.

    A band beats an error rate r if errors - r * answers < 0. That is a sum of one term for each edge, so the best
    partner of every negative edge is a minimum over a window of positive edges. The best of those bands gives the next
    r, until none beats it.
    """
    events_below = counts.events_below
    non_events_below = counts.non_events_below
    cases_below = counts.cases_below
    # An edge that could take in a score with only right answers is never the best.
    ends = np.flatnonzero(np.r_[events_below[1:] > events_below[:-1], True])
    begins = np.flatnonzero(np.r_[True, non_events_below[1:] > non_events_below[:-1]])
    # Each end's window holds the places in `begins` from its nearest partner to its furthest.
    nearest = begins.searchsorted(ends)
    furthest = cases_below[begins].searchsorted(cases_below[ends] + room, "right") - 1
    has_partner = nearest <= furthest
    ends = ends[has_partner]
    nearest = nearest[has_partner]
    furthest = furthest[has_partner]

    best = _most_accurate_cutoff(counts)
    if not len(ends):
        return best.cuts
    negative = _Edges(ends, answers=cases_below[ends].astype(float), errors=events_below[ends].astype(float))
    positive = _Edges(
        begins,
        answers=(counts.total - cases_below[begins]).astype(float),
        errors=(counts.non_events - non_events_below[begins]).astype(float),
    )
    widest = _best_pair(negative, positive, furthest)  # a good start, which saves some rounds
    if widest.beats(best):
        best = widest
    while True:
        excess_errors = positive.errors * best.answers - positive.answers * best.errors
        challenger = _best_pair(negative, positive, _window_minima(excess_errors, nearest, furthest))
        if not challenger.beats(best):
            return best.cuts
        best = challenger


def _most_accurate_cutoff(counts: Counts) -> _JudgedBand:
    cut = int((counts.events_below - counts.non_events_below).argmin())
    return _JudgedBand((cut, cut), answers=float(counts.total), errors=float(counts.matrix_at(cut, cut).errors))


def _best_pair(negative: _Edges, positive: _Edges, partners: Ints) -> _JudgedBand:
    """The best band of those that join each negative edge to the positive edge at its place in `partners`."""
    errors = negative.errors + positive.errors[partners]
    answers = negative.answers + positive.answers[partners]
    error_rates = errors / answers
    tied = np.flatnonzero(error_rates == error_rates.min())
    best = tied[answers[tied].argmax()]
    cuts = (int(negative.cuts[best]), int(positive.cuts[partners[best]]))
    return _JudgedBand(cuts, answers=answers[best], errors=errors[best])


def _window_minima(values: Floats, first: Ints, last: Ints) -> Ints:
    """The first place of the least value in each window from `first` to `last`, both included.

    This is the sparse table of a range minimum query, built a level at a time. At each level, `minima` and `places`
    describe the runs of one width, a power of two. Two such runs cover any window that is under twice as wide.
    """
    _, exponents = np.frexp(last - first + 1)
    window_levels = exponents - 1
    window_places: Ints = first.copy()
    minima = values
    places: Ints = np.arange(len(values))
    for level in range(int(window_levels.max()) + 1):
        width = 2**level
        windows = np.flatnonzero(window_levels == level)
        left = first[windows]
        right = last[windows] - width + 1
        window_places[windows] = np.where(minima[left] <= minima[right], places[left], places[right])
        places = np.where(minima[:-width] <= minima[width:], places[:-width], places[width:])
        minima = np.minimum(minima[:-width], minima[width:])
    return window_places


def _most_accurate_symmetric_band(counts: Counts, room: float, centre: float) -> Thresholds:
    """The most accurate band about this centre that holds at most `room` cases. Every score is tried as an edge."""
    lows, highs = _symmetric_edges(counts, centre)
    ends: Ints = np.asarray(counts.scores.searchsorted(lows, "right"))
    begins: Ints = np.asarray(counts.scores.searchsorted(highs, "left"))
    ends[0] = begins[0]  # the first band has no width, and so is a cutoff
    cases_below = counts.cases_below
    equivocal = cases_below[begins] - cases_below[ends]
    errors = counts.events_below[ends] + counts.fp[begins]
    allowed = np.flatnonzero(equivocal <= room)
    error_rates = errors[allowed] / (counts.total - equivocal[allowed])
    tied = allowed[error_rates == error_rates.min()]
    best = tied[equivocal[tied].argmin()]
    low, high = sorted([counts.in_own_units(lows[best]), counts.in_own_units(highs[best])])
    return Thresholds(low, high)


def _symmetric_edges(counts: Counts, centre: float) -> tuple[Floats, Floats]:
    """The oriented low and high edges of bands about a centre: one of no width, and one that reaches each score."""
    middle = counts.sign * centre
    largest = max(abs(centre), abs(counts.score_at(0)), abs(counts.score_at(-1)))
    mirrored = np.round(2 * middle - counts.scores, min(exact_places(largest), _MOST_PLACES))
    lows = np.minimum(counts.scores, mirrored)
    highs = np.maximum(counts.scores, mirrored)
    has_width = lows < highs
    return np.r_[middle, lows[has_width]], np.r_[middle, highs[has_width]]


def narrowest_band(counts: Counts, may_end: Flags, may_begin: Flags) -> tuple[int, int] | None:
    """The band with the fewest equivocals, and then the greatest Youden index, of those whose two cuts are allowed.

    Both arrays have a flag for each cut. The result is None where no allowed end comes by an allowed beginning.
    """
    allowed_begins = np.flatnonzero(may_begin)
    ends = np.flatnonzero(may_end)
    ends = ends[ends <= allowed_begins.max(initial=-1)]
    if not len(ends):
        return None
    # The best partner of each negative edge is the first allowed positive edge from it on.
    begins = allowed_begins[allowed_begins.searchsorted(ends)]
    cases_below = counts.cases_below
    equivocal = cases_below[begins] - cases_below[ends]
    is_narrowest = equivocal == equivocal.min()
    ends = ends[is_narrowest]
    begins = begins[is_narrowest]
    sensitivities = counts.tp[begins] / counts.events
    specificities = counts.non_events_below[ends] / counts.non_events
    best = (sensitivities + specificities).argmax()
    return int(ends[best]), int(begins[best])


def capped_bands(counts: Counts, end: int, begin: int, cap: float) -> list[tuple[int, int]]:
    """Three ways to narrow a band until at most the share `cap` is equivocal.

    The first keeps its negative edge, the second keeps its positive edge, and the third gives way on both sides alike.
    """
    cases_below = counts.cases_below
    room = float(Fraction(counts.total) * Fraction(str(cap)))

    def widest_from(new_end: int) -> tuple[int, int]:
        furthest = int(cases_below.searchsorted(cases_below[new_end] + room, "right")) - 1
        return new_end, min(begin, furthest)

    earliest_end = int(cases_below.searchsorted(cases_below[begin] - room))
    excess = cases_below[begin] - cases_below[end] - room
    halfway_end = min(begin, int(cases_below.searchsorted(cases_below[end] + excess / 2)))
    return [widest_from(end), (earliest_end, begin), widest_from(halfway_end)]
