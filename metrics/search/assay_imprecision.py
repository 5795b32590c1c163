"""The grey zone that an assay's imprecision puts round a cutoff."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.short_decimals import TINY_SCORE
from ..errors import InputError
from ..rules.thresholds import Thresholds

_Z95 = NormalDist().inv_cdf(0.95)
_MOST_CV = 0.6  # just under 1 / _Z95
_MOST_SD = 1e299


@dataclass(frozen=True)
class Imprecision:
    """An assay's error near a `cutoff`.

    A result is normal about the true value, with a constant `sd` or else a constant `cv`, which is a share.
    """

    cutoff: float
    cv: float | None = None
    sd: float | None = None

    def __post_init__(self) -> None:
        Thresholds.cutoff(self.cutoff)  # refuses one that is not finite
        if (self.cv is None) == (self.sd is None):
            raise InputError("Give the assay's imprecision as a CV or as an SD, but not as both.")
        if self.sd is not None and not 0 < self.sd < _MOST_SD:
            raise InputError("The SD must be a number above 0, in the score's own units.")
        if self.cv is not None and not 0 < self.cv <= _MOST_CV:
            raise InputError("The CV must be above 0% and at most 60%. Beyond that, the grey zone has no upper end.")
        if self.cv is not None and self.cutoff <= 0:
            raise InputError("A CV needs a cutoff above 0. Give an SD instead.")
        if not self.band.is_band:
            raise InputError("That imprecision is too small to make a grey zone round this cutoff.")

    @property
    def band(self) -> Thresholds:
        """The band from C5 to C95: the true values that test above the cutoff 5% and 95% of the time (CLSI EP12).

        The edges keep three digits of their distance from the cutoff.

        >>> Imprecision(0.2, cv=0.1).band.edges
        (0.1717, 0.2394)
        """
        if self.cv:
            c5 = self.cutoff / (1 + _Z95 * self.cv)
            c95 = self.cutoff / (1 - _Z95 * self.cv)
        else:
            assert self.sd
            c5 = self.cutoff - _Z95 * self.sd
            c95 = self.cutoff + _Z95 * self.sd
        distance = self.cutoff - c5
        places = 2 - math.floor(math.log10(distance or TINY_SCORE))
        return Thresholds(round(c5, places) + 0.0, round(c95, places) + 0.0)

    def chance_above(self, true_values: Floats) -> Floats:
        """For each true value, the chance that one result is above the cutoff."""
        with np.errstate(divide="ignore", over="ignore"):
            z_scores = (true_values - self.cutoff) / self._sd_at(true_values)
        grid = np.linspace(-8, 8, 8001)  # a look-up, so that a million scores take no million calls
        chances_on_grid = list(map(NormalDist().cdf, grid))
        return np.asarray(np.interp(z_scores, grid, chances_on_grid, left=0, right=1))

    def _sd_at(self, true_values: Floats) -> Floats | float:
        if self.cv:
            return self.cv * np.abs(true_values)
        assert self.sd
        return self.sd


@dataclass(frozen=True)
class RepeatShares:
    """What repeating an assay would do, in shares of all the cases.

    inside: the cases in the grey zone.
    changes: those whose call would change; `changes_inside` of them lie in the zone, and `changes_outside` do not.
    """

    inside: float
    changes: float
    changes_inside: float
    changes_outside: float


def on_repeat(counts: Counts, imprecision: Imprecision) -> RepeatShares:
    """How many calls would change if each case were measured again.

    Each recorded score stands for a true value, measured twice with independent errors. If one result is above the
    cutoff with chance p, the two calls differ with chance 2p(1 - p).
    """
    shares = np.diff(counts.cases_below) / counts.total
    chances = imprecision.chance_above(counts.sign * counts.scores)
    changes = 2 * chances * (1 - chances) * shares
    end, begin = counts.cuts(imprecision.band)
    return RepeatShares(
        inside=float(shares[end:begin].sum()),
        changes=float(changes.sum()),
        changes_inside=float(changes[end:begin].sum()),
        changes_outside=float(np.r_[changes[:end], changes[begin:]].sum()),
    )
