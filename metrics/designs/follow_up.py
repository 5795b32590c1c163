"""Follow-up times, and the weights that make up for those who were lost before a horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class FollowUp:
    """When each row's follow-up ended, and whether by the `event` or by a `competing` one."""

    time: Floats
    event: Flags
    competing: Flags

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


class Losses:
    """Kaplan and Meier's estimate G of staying in follow-up, with events before losses at a tied time.

    `factors` is 1/G just before a row's time or the horizon, and 0 for a lost row. Where some were lost and nobody
    reached the horizon, nothing is known of it, and every factor is 0.
    """

    def __init__(self, follow_up: FollowUp, horizon: float, weights: Amounts) -> None:
        times, ranks = follow_up.ranked
        last = int(times.searchsorted(horizon))
        self._steps, self._lost = np.minimum(ranks, last), follow_up.lost_by(horizon)
        self._staying = _after(np.bincount(self._steps, weights, last + 1))
        lost = np.bincount(self._steps, weights * self._lost, last + 1)[:last]
        self._odds = np.divide(lost, self._staying, out=np.zeros(last), where=self._staying > 0)
        self._at_risk = self._staying + lost
        unknown = lost.any() and not self._staying[-1]
        self.factors: Floats = np.r_[1, np.cumprod(1 + self._odds)][self._steps] * (~self._lost & (not unknown))

    def influence(self, terms: Floats) -> Floats:
        """How a sum of terms that hold the factors moves with each row's weight, through G alone."""
        later = _after(np.bincount(self._steps, terms, len(self._odds) + 1))
        each = np.divide(later, self._at_risk, out=np.zeros(len(later)), where=self._at_risk > 0)
        by_staying = np.concatenate([[0], (each * self._odds).cumsum()])
        return np.asarray(np.concatenate([-by_staying, each - by_staying[:-1]])[self._fates])

    @cached_property
    def _fates(self) -> Ints:
        """Each row's step, with the lost rows' after all the others."""
        return np.asarray(self._steps + self._lost * (len(self._odds) + 1))


def _after(amounts: Amounts) -> Floats:
    """For each place but the last, the sum of those after it."""
    return np.cumsum(amounts[:0:-1], dtype=float)[::-1]
