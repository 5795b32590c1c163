"""The grey zone that an assay's imprecision puts round a cutoff."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..errors import InputError
from ..rules.thresholds import Thresholds

_Z95 = NormalDist().inv_cdf(0.95)


@dataclass(frozen=True)
class Imprecision:
    """A result is normal about the true value, with a constant `sd` or else a constant `cv`, which is a share."""

    cutoff: float
    cv: float | None = None
    sd: float | None = None

    def __post_init__(self) -> None:
        Thresholds.cutoff(self.cutoff)
        if (self.cv is None) == (self.sd is None):
            raise InputError("Give the assay's imprecision as a CV or as an SD, but not as both.")
        if self.sd is not None and not 0 < self.sd < 1e299:
            raise InputError("The SD must be a number above 0, in the score's own units.")
        if self.cv is not None and not 0 < self.cv <= 0.6:
            raise InputError("The CV must be above 0% and at most 60%. Beyond that, the grey zone has no upper end.")
        if self.cv is not None and self.cutoff <= 0:
            raise InputError("A CV needs a cutoff above 0. Give an SD instead.")
        if not self.band.is_band:
            raise InputError("That imprecision is too small to make a grey zone round this cutoff.")

    @property
    def band(self) -> Thresholds:
        """From C5 to C95, the true values that test positive 5% and 95% of the time (CLSI EP12). The edges keep
        three digits of their distance from the cutoff.

        >>> Imprecision(0.2, cv=0.1).band.edges
        (0.1717, 0.2394)
        """
        if self.cv:
            edges = [self.cutoff / (1 + side * _Z95 * self.cv) for side in (1, -1)]
        else:
            edges = [self.cutoff - side * _Z95 * (self.sd or 0) for side in (1, -1)]
        places = 2 - math.floor(math.log10(self.cutoff - edges[0] or 1e-300))
        return Thresholds(round(edges[0], places) + 0.0, round(edges[1], places) + 0.0)

    def chance_above(self, values: Floats) -> Floats:
        """That one result is above the cutoff, for each true value."""
        with np.errstate(divide="ignore", over="ignore"):
            distance = (values - self.cutoff) / (self.sd or (self.cv or 0) * np.abs(values))
        grid = np.linspace(-8, 8, 8001)  # a look-up, so that a million scores take no million calls
        return np.asarray(np.interp(distance, grid, list(map(NormalDist().cdf, grid)), 0, 1))


@dataclass(frozen=True)
class Repeat:
    """Shares of all cases: those `inside` the band, those whose call `changes` on a repeat, and those of the
    latter that lie inside and outside the band.
    """

    inside: float
    changes: float
    changes_inside: float
    changes_outside: float


def on_repeat(counts: Counts, imprecision: Imprecision) -> Repeat:
    """Each recorded score stands for a true value, measured twice with independent errors. If one result is above
    the cutoff with chance p, the two calls differ with chance 2p(1 - p).
    """
    chance, shares = imprecision.chance_above(counts.sign * counts.scores), np.diff(counts.cases_below) / counts.total
    changes, (end, begin) = 2 * chance * (1 - chance) * shares, counts.cuts(imprecision.band)
    parts = shares[end:begin], changes, changes[end:begin], np.r_[changes[:end], changes[begin:]]
    return Repeat(*(float(part.sum()) for part in parts))
