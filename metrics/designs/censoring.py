"""Follow-up times, and the weights that make up for those who were lost before a horizon."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from .strata import nearest_usable

_Part = tuple[Ints | slice, "FollowUp"]


@dataclass(frozen=True, eq=False, repr=False)
class FollowUp:
    """When each row's follow-up ended, and whether by the `event` or by a `competing` one.

    Where loss depends on the score, `strata` numbers each row's range of it, and the losses are estimated within each.
    """

    time: Floats
    event: Flags
    competing: Flags
    strata: Ints | None = None
    _parts: dict[bytes, list[_Part]] = field(default_factory=dict, init=False)

    @cached_property
    def ended(self) -> Flags:
        return self.event | self.competing

    @cached_property
    def ranked(self) -> tuple[Floats, Ints]:
        """The distinct times, and each row's place among them."""
        return np.unique(self.time, return_inverse=True)

    def event_by(self, horizon: float) -> Flags:
        return self.event & (self.time <= horizon)

    def lost_by(self, horizon: float) -> Flags:
        """Someone who was followed to the horizon itself is complete."""
        return ~self.ended & (self.time < horizon)

    def steps(self, horizon: float) -> tuple[Ints, int]:
        """Each row's place among the distinct times, where the last place is the horizon; and that last place."""
        times, ranks = self.ranked
        last = int(times.searchsorted(horizon))
        return np.minimum(ranks, last), last

    def take(self, rows: Flags | Ints | slice) -> "FollowUp":
        strata = None if self.strata is None else self.strata[rows]
        return FollowUp(self.time[rows], self.event[rows], self.competing[rows], strata)

    def parts(self, horizon: float, weights: Amounts) -> list[_Part]:
        """The rows that share an estimate of the losses, with their follow-up. A stratum in which some were lost and
        nobody reached the horizon has no estimate of its own, and joins the nearest that has.
        """
        if self.strata is None:
            return [(slice(None), self)]
        reached = np.bincount(self.strata, weights * (self.time >= horizon)) > 0
        has_losses = np.bincount(self.strata, weights * self.lost_by(horizon)) > 0
        joined = np.where(reached | ~has_losses, np.arange(len(reached)), nearest_usable(reached))
        key = joined.tobytes()
        if key not in self._parts:  # resamples ask for the same parts again and again
            part_of_row = joined[self.strata]
            places = [np.flatnonzero(part_of_row == part) for part in np.unique(joined)]
            self._parts[key] = [(rows, self.take(rows)) for rows in places if len(rows)]
        return self._parts[key]


class Losses:
    """Inverse probabilities of censoring: `factors` is 1/G just before a row's time or the horizon, and 0 for a lost
    row. Where some were lost and nobody reached the horizon, nothing is known of it, and every factor is 0.
    """

    def __init__(self, follow_up: FollowUp, horizon: float, weights: Amounts) -> None:
        self._estimates = [
            (rows, _KaplanMeier(part, horizon, weights[rows])) for rows, part in follow_up.parts(horizon, weights)
        ]
        self.factors: Floats = np.zeros(len(weights))
        if all(estimate.is_defined for _, estimate in self._estimates):
            for rows, estimate in self._estimates:
                self.factors[rows] = estimate.factors()

    def influence(self, terms: Amounts) -> Floats:
        """How a sum of terms that hold the factors moves with each row's weight, through G alone."""
        influence = np.empty(len(terms))
        for rows, estimate in self._estimates:
            influence[rows] = estimate.influence(terms[rows])
        return influence


class _KaplanMeier:
    """Kaplan and Meier's estimate G of staying in follow-up, with events before losses at a tied time."""

    def __init__(self, follow_up: FollowUp, horizon: float, weights: Amounts) -> None:
        self._steps, last = follow_up.steps(horizon)
        self._lost = follow_up.lost_by(horizon)
        staying = sums_after(np.bincount(self._steps, weights, last + 1))
        lost = np.bincount(self._steps, weights * self._lost, last + 1)[:last]
        self._odds = np.divide(lost, staying, out=np.zeros(last), where=staying > 0)
        self._at_risk = staying + lost
        self.is_defined = bool(not lost.any() or staying[-1])

    def factors(self) -> Floats:
        return np.asarray(np.r_[1, np.cumprod(1 + self._odds)][self._steps] * ~self._lost)

    def influence(self, terms: Amounts) -> Floats:
        later = sums_after(np.bincount(self._steps, terms, len(self._odds) + 1))
        each = np.divide(later, self._at_risk, out=np.zeros(len(later)), where=self._at_risk > 0)
        by_staying = np.concatenate([[0], (each * self._odds).cumsum()])
        return np.asarray(np.concatenate([-by_staying, each - by_staying[:-1]])[self._fates])

    @cached_property
    def _fates(self) -> Ints:
        """Each row's step, with the lost rows' after all the others."""
        return np.asarray(self._steps + self._lost * (len(self._odds) + 1))


def sums_after(amounts: Amounts) -> Floats:
    """For each place but the last, the sum of those after it."""
    return np.cumsum(amounts[:0:-1], dtype=float)[::-1]
