"""The search for the band that needs the fewest second tests."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..errors import InputError
from ..rules.then import Then
from .goals import Goal

MOST_EDGES = 600  # that are tried where some cases stand for others


@dataclass(frozen=True, eq=False, repr=False)
class _Bands:
    """Some bands by their cuts, with the events that each finds and the non-events that it clears in the end."""

    ends: Ints
    begins: Ints
    found: Floats
    cleared: Floats


def fewest_second_tests(counts: Counts, rule: Then, goal: Goal) -> tuple[int, int] | None:
    """The cuts of the band that meets a sensitivity and a specificity with the fewest second tests, if any band does.

    The band's equivocals get the rule's second test, and the calls are those of `Counts.judged`. Of bands that need
    equally few tests, the one with the fewest errors is taken. It may be empty, or have no top.
    """
    levels = {term.name: term.level for term in goal.terms}
    if levels.keys() != {"sensitivity", "specificity"}:
        raise InputError("With a second test, the goal is a sensitivity and a specificity for the final calls.")
    slack = 1e-13 * counts.total
    to_find = levels["sensitivity"] * counts.events - slack
    to_clear = levels["specificity"] * counts.non_events - slack
    rows = counts.rows_behind(rule)
    second = rule.second_calls(rows.readings)
    if rows.has_stand_ins(rule):
        bands = _with_stand_ins(counts, second, rows.testing_ranges(rule))
    else:
        bands = _narrowest_that_clear(counts, second, to_clear)
    meets = np.flatnonzero((bands.found >= to_find) & (bands.cleared >= to_clear - slack))
    if not len(meets):
        return None
    tests = counts.cases_below[bands.begins[meets]] - counts.cases_below[bands.ends[meets]]
    best = meets[np.lexsort((-(bands.found + bands.cleared)[meets], tests))[0]]
    return int(bands.ends[best]), int(bands.begins[best])


def _weights_below(counts: Counts) -> Callable[[Flags], Floats]:
    """A function that gives some rows' weight below each cut."""
    assert counts.source
    weights = counts.source.sample.weights
    places = np.searchsorted(counts.scores, counts.sign * counts.source.readings.scores)
    return lambda rows: np.r_[0, np.bincount(places, weights * rows, len(counts.scores) + 1)[:-1].cumsum()]


def _narrowest_that_clear(counts: Counts, second: Ints, to_clear: float) -> _Bands:
    """Misses rise with either edge and false alarms fall, so the best partner of each negative edge is the first
    positive edge that clears enough.
    """
    assert counts.source
    event = counts.source.sample.event
    below = _weights_below(counts)
    rescued = below(event & (second == 2))
    cleared = below(~event & (second == 0))
    ends = np.arange(len(cleared))
    begins = np.maximum(ends, np.searchsorted(cleared, to_clear - (counts.non_events_below - cleared)))
    ends, begins = ends[begins < len(cleared)], begins[begins < len(cleared)]
    found = counts.tp[begins] + rescued[begins] - rescued[ends]
    return _Bands(ends, begins, found, counts.non_events_below[ends] + cleared[begins] - cleared[ends])


def _with_stand_ins(counts: Counts, second: Ints, ranges: Ints) -> _Bands:
    """Who stands for whom changes with the band, so every pair of edges is tried."""
    assert counts.source
    event = counts.source.sample.event
    below = _weights_below(counts)
    cuts = np.unique(np.linspace(0, len(counts.scores), MOST_EDGES + 1).round().astype(np.int64))
    ends, begins = cuts[np.array(np.triu_indices(len(cuts)))]

    def in_band(rows: Flags) -> Floats:
        totals = below(rows)
        return np.asarray(totals[begins] - totals[ends])

    def called_rightly(in_class: Flags, right_call: int) -> Floats:
        right = np.zeros(len(ends))
        for place in range(ranges.max() + 1):
            rows = in_class & (ranges == place)
            tested = in_band(rows & (second != 1))
            share = np.divide(in_band(rows & (second == right_call)), tested, out=np.zeros(len(ends)), where=tested > 0)
            right += share * in_band(rows)
        return right

    found = counts.tp[begins] + called_rightly(event, 2)
    return _Bands(ends, begins, found, counts.non_events_below[ends] + called_rightly(~event, 0))
