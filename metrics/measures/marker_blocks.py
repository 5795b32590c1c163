"""The ROC areas of a block of markers at once, for plain cases. That is many times as fast as counting each marker.

An array has the shape (markers, rows), with each marker's rows in its own ascending order, or else one value a marker.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from .rank_test import COARSE_STEP, MidRanks


@dataclass(frozen=True, eq=False, repr=False)
class _Outranked:
    """For each row of each marker, twice the events and twice the cases that it outranks; and each marker's `MidRanks`.

    A row ties with itself, and a tie counts a half, so doubling keeps the numbers whole.
    """

    twice_events: Floats
    twice_cases: Floats
    rank_variances: Floats
    largest_rank_steps: Floats


class MarkerBlock:
    """Some markers' ROC `areas`, DeLong's `variances` of them, and the `events` and `non_events` that have each marker.

    `values` has the shape (markers, rows), with NaN for a gap. Gaps sort last, and count in neither class.
    """

    def __init__(self, event: Flags, values: Floats) -> None:
        self._sorted_values = np.sort(values, axis=1)
        self._is_present = ~np.isnan(self._sorted_values)
        self._is_event = event.take(values.argsort(axis=1)) & self._is_present
        self._events_up_to = self._is_event.cumsum(axis=1, dtype=float)
        self._cases = np.count_nonzero(self._is_present, axis=1)
        self.events: Floats = self._events_up_to[:, -1].copy()
        self.non_events: Floats = self._cases - self.events

        ties_with_next = self._sorted_values[:, 1:] == self._sorted_values[:, :-1]
        self._outranked = (
            self._outranked_with_ties(ties_with_next) if ties_with_next.any() else self._outranked_untied()
        )
        twice_pairs_won = (self._outranked.twice_cases - self._outranked.twice_events) * self._is_event
        self.areas: Floats = twice_pairs_won.sum(axis=1) / (2 * self.events * self.non_events)
        self.variances = self._delong_variances(twice_pairs_won)

    def mid_ranks(self, marker: int) -> MidRanks:
        """What the rank-sum test needs to know of one marker's ties."""
        largest_step = float(self._outranked.largest_rank_steps[marker])
        cases_at_scores = None
        if largest_step > COARSE_STEP:
            _, cases_at_scores = np.unique(self._sorted_values[marker, : self._cases[marker]], return_counts=True)
        return MidRanks(float(self._outranked.rank_variances[marker]), largest_step, cases_at_scores)

    def _outranked_untied(self) -> _Outranked:
        row_count = self._sorted_values.shape[1]
        return _Outranked(
            twice_events=2 * self._events_up_to - self._is_event,
            twice_cases=np.arange(1.0, 2 * row_count, 2),  # one row serves for every marker
            rank_variances=_untied_rank_variances(self._cases),
            largest_rank_steps=1 / self._cases,
        )

    def _outranked_with_ties(self, ties_with_next: Flags) -> _Outranked:
        shape = self._sorted_values.shape
        marker_count, row_count = shape
        cases = self._cases
        # These have a value for each run of equal scores. Places are in the flattened block.
        starts = np.flatnonzero(np.c_[np.ones(marker_count, bool), ~ties_with_next])
        lengths = np.diff(starts, append=marker_count * row_count)
        events_before = self._events_up_to.take(starts) - self._is_event.take(starts)
        events_through = self._events_up_to.take(starts + lengths - 1)
        cases_before = starts % row_count

        twice_cases = np.repeat(2.0 * cases_before + lengths, lengths).reshape(shape)
        first_runs = starts.searchsorted(row_count * np.arange(marker_count))
        tie_correction = np.add.reduceat(lengths * (lengths * lengths - 1.0), first_runs)
        twice_steps = np.diff(twice_cases, axis=1) * self._is_present[:, 1:]
        return _Outranked(
            twice_events=np.repeat(events_before + events_through, lengths).reshape(shape),
            twice_cases=twice_cases,
            rank_variances=_untied_rank_variances(cases) - tie_correction / (12.0 * cases * cases * cases),
            largest_rank_steps=twice_steps.max(axis=1) / (2 * cases),
        )

    def _delong_variances(self, twice_pairs_won: Floats) -> Floats:
        """DeLong's variance of each area, or 0 where a class has one case."""
        from_events = _placement_variances(
            twice_pairs_won, in_class=self._is_event, mean=self.areas, size=self.events, other_size=self.non_events
        )
        from_non_events = _placement_variances(
            self._outranked.twice_events,
            in_class=self._is_present & ~self._is_event,
            mean=1 - self.areas,
            size=self.non_events,
            other_size=self.events,
        )
        return np.where(np.minimum(self.events, self.non_events) > 1, from_events + from_non_events, 0.0)


def _untied_rank_variances(cases: Floats) -> Floats:
    return np.asarray((1 - 1 / cases**2) / 12)


def _placement_variances(
    twice_outranked: Floats, in_class: Flags, mean: Floats, size: Floats, other_size: Floats
) -> Floats:
    """For each marker, the variance of one class's `mean` placement: the share of the other class that a case outranks.

    `twice_outranked` is twice the cases of the other class that each row outranks.
    """
    deviations = (twice_outranked - (2 * other_size * mean)[:, None]) * in_class
    sums_of_squares = np.einsum("ij,ij->i", deviations, deviations)
    return np.asarray(sums_of_squares / (4 * other_size**2 * size * np.maximum(size - 1, 1)))
