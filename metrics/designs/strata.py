"""Strata in which the rows that have a value stand for those that lack it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints, RowIndex, divide_or_zero


@dataclass(frozen=True, eq=False, repr=False)
class Strata:
    """Each row's stratum, numbered so that neighbours are alike, and whether the row's value is `known`."""

    of_rows: Ints
    known: Flags

    def take(self, rows: RowIndex) -> "Strata | None":
        """The strata of some rows, or None if they all have their value."""
        known = self.known[rows]
        if known.all():
            return None
        return Strata(self.of_rows[rows], known)


class Poststratification:
    """Inverse-probability weights within strata, as `factors` by which to multiply the rows' `starting_weights`.

    A known row's factor is its stratum's whole weight over that of the stratum's known rows. An unknown row's is 0. A
    stratum with no known row, as in a small subgroup, joins the nearest that has one.
    """

    def __init__(self, strata: Strata, weights: Amounts) -> None:
        self.starting_weights = weights
        self._known = strata.known
        known_weights = weights * strata.known
        has_known_rows = np.bincount(strata.of_rows, known_weights) > 0
        self._stratum_of_row = nearest_usable(has_known_rows)[strata.of_rows]
        # These have a value for each stratum.
        whole_weight = np.bincount(self._stratum_of_row, weights)
        self._over_whole_weight = divide_or_zero(1, whole_weight)
        self._over_known_weight = divide_or_zero(1, np.bincount(self._stratum_of_row, known_weights))
        self.factors: Floats = (whole_weight * self._over_known_weight)[self._stratum_of_row] * strata.known

    def influence(self, terms: Amounts) -> Floats:
        """How a sum of the rows' terms, which hold the factors, moves with each row's weight, through them alone.

        Every row adds to the numerator of its stratum's factor, and a known row adds to the denominator too.
        """
        stratum_sums = np.bincount(self._stratum_of_row, terms)
        by_numerator = (stratum_sums * self._over_whole_weight)[self._stratum_of_row]
        by_denominator = (stratum_sums * self._over_known_weight)[self._stratum_of_row] * self._known
        return np.asarray(by_numerator - by_denominator)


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
