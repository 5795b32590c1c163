"""The search for the band that needs the fewest second tests."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints, divide_or_zero
from ..counts.counted_rows import CountedRows
from ..counts.cumulative import Counts, running_total
from ..errors import InputError
from ..rules.rule import EQUIVOCAL, NEGATIVE, POSITIVE
from ..rules.then import Then
from .goals import Goal

MOST_EDGES = 600  # that are tried where some cases stand for others


@dataclass(frozen=True, eq=False, repr=False)
class _Bands:
    """Some bands by their cuts, with each one's true positives and true negatives after the second test."""

    ends: Ints
    begins: Ints
    tp: Floats
    tn: Floats


class _TwiceTestedRows:
    """The rows behind some counts: each one's class, its call by the second test, and its place among the scores."""

    def __init__(self, counts: Counts, rows: CountedRows, rule: Then) -> None:
        self.event = rows.sample.event
        self.second_calls = rule.second_calls(rows.readings)
        self._weights = rows.sample.weights
        self._places = np.searchsorted(counts.scores, counts.sign * rows.readings.scores)
        self._score_count = len(counts.scores)

    def weight_below(self, rows: Flags) -> Floats:
        """The weight that these rows have before each cut."""
        # A row that weighs nothing may lie beyond the last score.
        by_score = np.bincount(self._places, self._weights * rows, self._score_count + 1)
        return running_total(by_score[:-1])


def fewest_second_tests(counts: Counts, rule: Then, goal: Goal) -> tuple[int, int] | None:
    """The cuts of the band that meets a sensitivity and a specificity with the fewest second tests, if any band does.

    The band's equivocals get the rule's second test, and the calls are those of `Counts.judged`. Of bands that need
    equally few tests, the one with the fewest errors is taken. It may be empty, or have no top.
    """
    levels = {term.name: term.level for term in goal.terms}
    if levels.keys() != {"sensitivity", "specificity"}:
        raise InputError("With a second test, the goal is a sensitivity and a specificity for the final calls.")
    rounding = 1e-13 * counts.total
    least_tp = levels["sensitivity"] * counts.events - rounding
    least_tn = levels["specificity"] * counts.non_events - rounding

    source = counts.rows_behind(rule)
    rows = _TwiceTestedRows(counts, source, rule)
    if source.has_stand_ins(rule):
        bands = _bands_with_stand_ins(counts, rows, source.testing_ranges(rule))
    else:
        bands = _narrowest_specific_bands(counts, rows, least_tn)
    meeting = np.flatnonzero((bands.tp >= least_tp) & (bands.tn >= least_tn - rounding))
    if not len(meeting):
        return None
    second_tests = counts.cases_below[bands.begins[meeting]] - counts.cases_below[bands.ends[meeting]]
    right_calls = bands.tp[meeting] + bands.tn[meeting]
    best = meeting[np.lexsort((-right_calls, second_tests))[0]]  # the last key is the first to sort by
    return int(bands.ends[best]), int(bands.begins[best])


def _narrowest_specific_bands(counts: Counts, rows: _TwiceTestedRows, least_tn: float) -> _Bands:
    """For each negative edge that has one, the narrowest band with enough true negatives.

    Misses rise with either edge and false alarms fall, so no wider band from that edge can be better.
    """
    # Were every case to have the second test, it would call so many rightly before each cut.
    second_tp_below = rows.weight_below(rows.event & (rows.second_calls == POSITIVE))
    second_tn_below = rows.weight_below(~rows.event & (rows.second_calls == NEGATIVE))
    cut_count = len(second_tn_below)

    ends = np.arange(cut_count)
    cleared_only_by_first = counts.non_events_below - second_tn_below
    begins = np.maximum(ends, np.searchsorted(second_tn_below, least_tn - cleared_only_by_first))
    is_possible = begins < cut_count
    ends = ends[is_possible]
    begins = begins[is_possible]
    return _Bands(
        ends=ends,
        begins=begins,
        tp=counts.tp[begins] + second_tp_below[begins] - second_tp_below[ends],
        tn=counts.non_events_below[ends] + second_tn_below[begins] - second_tn_below[ends],
    )


def _bands_with_stand_ins(counts: Counts, rows: _TwiceTestedRows, testing_ranges: Ints) -> _Bands:
    """The bands between every two of up to MOST_EDGES cuts. All are tried, since who stands for whom changes."""
    cuts = np.unique(np.linspace(0, len(counts.scores), MOST_EDGES + 1).round().astype(np.int64))
    ends, begins = cuts[np.array(np.triu_indices(len(cuts)))]

    def weight_in_band(some_rows: Flags) -> Floats:
        below = rows.weight_below(some_rows)
        return np.asarray(below[begins] - below[ends])

    def right_in_band(in_class: Flags, right_call: int) -> Floats:
        """A class's right calls in each band. In each testing range, those with a result stand for all."""
        right = np.zeros(len(ends))
        for testing_range in range(testing_ranges.max() + 1):
            stratum = in_class & (testing_ranges == testing_range)
            tested = weight_in_band(stratum & (rows.second_calls != EQUIVOCAL))
            tested_right = weight_in_band(stratum & (rows.second_calls == right_call))
            right += divide_or_zero(tested_right, tested) * weight_in_band(stratum)
        return right

    return _Bands(
        ends=ends,
        begins=begins,
        tp=counts.tp[begins] + right_in_band(rows.event, POSITIVE),
        tn=counts.non_events_below[ends] + right_in_band(~rows.event, NEGATIVE),
    )
