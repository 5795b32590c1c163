"""Follow-up times, and the weights that make up for those who were lost before a horizon."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints, RowIndex, divide_or_zero
from ..lazy_attributes import cached_property
from .strata import nearest_usable

# Some rows that share an estimate of the losses, and their follow-up.
_FollowUpPart = tuple[Ints | slice, "FollowUp"]


@dataclass(frozen=True, eq=False, repr=False)
class FollowUp:
    """The `time` at which each row's follow-up ended, and whether by the `event`, by a `competing` one, or by neither.

    Where loss depends on the score, `strata` numbers each row's range of it, and the losses are estimated within each.
    """

    time: Floats
    event: Flags
    competing: Flags
    strata: Ints | None = None
    _cached_parts: dict[bytes, list[_FollowUpPart]] = field(default_factory=dict, init=False)

    @cached_property
    def ended(self) -> Flags:
        """The rows whose follow-up ended with an event of either kind."""
        return self.event | self.competing

    def event_by(self, horizon: float) -> Flags:
        """The rows that had the event on or before the horizon."""
        return self.event & (self.time <= horizon)

    def lost_by(self, horizon: float) -> Flags:
        """The rows that were lost before the horizon. Someone who was followed to the horizon itself is complete."""
        return ~self.ended & (self.time < horizon)

    def steps(self, horizon: float) -> tuple[Ints, int]:
        """Each row's step, and the last step.

        The *steps* number the distinct times before the horizon, from 0. The last is for the horizon and all after it.
        """
        distinct_times, places = self._distinct_times
        last_step = int(distinct_times.searchsorted(horizon))
        return np.minimum(places, last_step), last_step

    def take(self, rows: RowIndex) -> "FollowUp":
        """The follow-up of some rows."""
        strata = None if self.strata is None else self.strata[rows]
        return FollowUp(time=self.time[rows], event=self.event[rows], competing=self.competing[rows], strata=strata)

    def parts(self, horizon: float, weights: Amounts) -> list[_FollowUpPart]:
        """Each set of rows that shares an estimate of the losses, with its follow-up.

        A stratum in which some were lost and nobody reached the horizon has no estimate of its own, and joins the
        nearest that has.
        """
        if self.strata is None:
            return [(slice(None), self)]
        reaches_horizon = np.bincount(self.strata, weights * (self.time >= horizon)) > 0
        has_losses = np.bincount(self.strata, weights * self.lost_by(horizon)) > 0
        has_estimate = reaches_horizon | ~has_losses
        part_of_stratum = np.where(has_estimate, np.arange(len(has_estimate)), nearest_usable(reaches_horizon))
        key = part_of_stratum.tobytes()
        if key not in self._cached_parts:  # resamples ask for the same parts again and again
            part_of_row = part_of_stratum[self.strata]
            rows_by_part = [np.flatnonzero(part_of_row == part) for part in np.unique(part_of_stratum)]
            self._cached_parts[key] = [(rows, self.take(rows)) for rows in rows_by_part if len(rows)]
        return self._cached_parts[key]

    @cached_property
    def _distinct_times(self) -> tuple[Floats, Ints]:
        """The distinct times, and each row's place among them."""
        return np.unique(self.time, return_inverse=True)


class CensoringWeights:
    """Inverse-probability-of-censoring weights, as `factors` by which to multiply the rows' `starting_weights`.

    With G the chance of staying in follow-up, a row's factor is 1/G just before its time or the horizon, and 0 if it
    was lost. Where some were lost and nobody reached the horizon, nothing is known of it, and every factor is 0.
    """

    def __init__(self, follow_up: FollowUp, horizon: float, weights: Amounts) -> None:
        self.starting_weights = weights
        self._estimates = [
            (rows, _KaplanMeier(part, horizon, weights[rows])) for rows, part in follow_up.parts(horizon, weights)
        ]
        self.factors: Floats = np.zeros(len(weights))
        if all(estimate.is_defined for _, estimate in self._estimates):
            for rows, estimate in self._estimates:
                self.factors[rows] = estimate.factors()

    def influence(self, terms: Amounts) -> Floats:
        """How a sum of the rows' terms, which hold the factors, moves with each row's weight, through G alone."""
        influence = np.empty(len(terms))
        for rows, estimate in self._estimates:
            influence[rows] = estimate.influence(terms[rows])
        return influence


class _KaplanMeier:
    """Kaplan and Meier's estimate G of staying in follow-up, with events before losses at a tied time."""

    def __init__(self, follow_up: FollowUp, horizon: float, weights: Amounts) -> None:
        self._steps, last_step = follow_up.steps(horizon)
        self._is_lost = follow_up.lost_by(horizon)
        self._step_count = last_step + 1
        # These have a value for each step before the horizon.
        staying = sums_after(np.bincount(self._steps, weights, self._step_count))
        lost = np.bincount(self._steps, weights * self._is_lost, self._step_count)[:last_step]
        self._odds_of_loss = divide_or_zero(lost, staying)
        self._at_risk = staying + lost
        self.is_defined = bool(not lost.any() or staying[-1])

    def factors(self) -> Floats:
        """For each row, 1/G just before its step, or 0 if it was lost."""
        inverse_g = np.r_[1, np.cumprod(1 + self._odds_of_loss)]
        return np.asarray(inverse_g[self._steps] * ~self._is_lost)

    def influence(self, terms: Amounts) -> Floats:
        """How a sum of the rows' terms, which hold the factors, moves with each row's weight, through G alone.

        A row that stays through a step raises G there, which lowers all later terms. A row that is lost raises them.
        """
        later_terms = sums_after(np.bincount(self._steps, terms, self._step_count))
        by_being_lost = divide_or_zero(later_terms, self._at_risk)
        by_staying_until = np.concatenate([[0], (by_being_lost * self._odds_of_loss).cumsum()])
        of_rows_not_lost = -by_staying_until
        of_lost_rows = by_being_lost - by_staying_until[:-1]
        return np.asarray(np.concatenate([of_rows_not_lost, of_lost_rows])[self._influence_places])

    @cached_property
    def _influence_places(self) -> Ints:
        """Each row's place in an array that has every step for a row that is not lost, and then for one that is."""
        return np.asarray(self._steps + self._step_count * self._is_lost)  # several times as fast as `np.where`


def sums_after(amounts: Amounts) -> Floats:
    """For each place but the last, the sum of the amounts after it.

    >>> sums_after(np.array([1, 2, 4])).tolist()
    [6.0, 4.0]
    """
    return np.cumsum(amounts[:0:-1], dtype=float)[::-1]
