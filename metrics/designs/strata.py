"""Strata in which the rows that have a value stand for those that lack it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Strata:
    """Each row's stratum, numbered so that neighbours are alike, and whether the row's value is `known`."""

    of_rows: Ints
    known: Flags

    def take(self, rows: Flags | Ints | slice) -> "Strata | None":
        """The strata of these rows, or None if they all have their value."""
        known = self.known[rows]
        if known.all():
            return None
        return Strata(self.of_rows[rows], known)


class Poststratification:
    """Inverse-probability weights: `factors` is a stratum's whole weight over that of its known rows, and 0 for an
    unknown row. A stratum with no known row, as in a small subgroup, joins the nearest that has one.
    """

    def __init__(self, strata: Strata, weights: Amounts) -> None:
        known_weights = weights * strata.known
        joined = nearest_usable(np.bincount(strata.of_rows, known_weights) > 0)
        self._strata = joined[strata.of_rows]
        self._known = strata.known
        whole = np.bincount(self._strata, weights)
        self._per_whole = _inverse(whole)
        self._per_known = _inverse(np.bincount(self._strata, known_weights))
        self.factors: Floats = (whole * self._per_known)[self._strata] * strata.known

    def influence(self, terms: Amounts) -> Floats:
        """How a sum of terms that hold the factors moves with each row's weight, through the factors alone."""
        sums = np.bincount(self._strata, terms)
        as_one_of_the_whole = (sums * self._per_whole)[self._strata]
        as_one_of_the_known = (sums * self._per_known)[self._strata] * self._known
        return np.asarray(as_one_of_the_whole - as_one_of_the_known)


def nearest_usable(is_usable: Flags) -> Ints:
    """For each stratum, the nearest one that is usable; the first stratum if none is.

    >>> nearest_usable(np.array([False, True, False, False, True])).tolist()
    [1, 1, 1, 4, 4]
    """
    usable = np.flatnonzero(is_usable)
    if not len(usable):
        return np.zeros(len(is_usable), np.int64)
    distances = np.abs(np.arange(len(is_usable))[:, None] - usable)
    return np.asarray(usable[distances.argmin(axis=1)])


def _inverse(amounts: Amounts) -> Floats:
    return np.asarray(np.divide(1, amounts, out=np.zeros(len(amounts)), where=amounts > 0))
