"""A cutoff, an equivocal band or tiers, in the score's own units."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Ints
from ..errors import InputError
from .given import as_scores

MOST_TIERS, LONGEST_NAME = 8, 30
TIER_NAMES = {
    3: ("low", "intermediate", "high"),
    4: ("low", "intermediate", "high", "very high"),
    5: ("very low", "low", "intermediate", "high", "very high"),
    6: ("very low", "low", "fairly low", "fairly high", "high", "very high"),
    7: ("lowest", "very low", "low", "intermediate", "high", "very high", "highest"),
    8: ("lowest", "very low", "low", "fairly low", "fairly high", "high", "very high", "highest"),
}


@dataclass(frozen=True)
class Rule:
    """Calls positive at or above `high`, negative at or below `low`, and equivocal strictly between.

    Equal edges are a cutoff, which calls negative whatever it does not call positive. Where a lower score means
    the event, the edges swap roles. A strict comparison leaves out the edge itself.

    Tiers have `inner` edges between those two, or an empty tuple of them for three tiers. A score on an edge belongs to
    the tier of higher risk. In their matrix, the lowest tier is negative and the highest positive. `names` run from the
    lowest risk, and a blank one stands for the usual name.
    """

    low: float
    high: float
    strict_positive: bool = False
    strict_negative: bool = False
    inner: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if not (abs(self.low) <= 1e300 and abs(self.high) <= 1e300):
            raise InputError("A cutoff or a band's edge must be a finite number.")
        if self.low > self.high:
            raise InputError(f"The band's low edge ({self.low}) is above its high edge ({self.high}). Swap them.")
        if self.is_tiered or self.names:
            self._check_tiers()

    def _check_tiers(self) -> None:
        edges = (self.low, *(self.inner or ()), self.high)
        if not (self.is_tiered and len(edges) < MOST_TIERS and all(a < b for a, b in pairwise(edges))):
            raise InputError(f"Tiers take 2 to {MOST_TIERS - 1} cutoffs, each a different number.")
        if self.strict_positive or not self.strict_negative:
            raise InputError("A score on a tier's edge belongs to the tier of higher risk.")
        if self.names and len(self.names) != len(edges) + 1:
            raise InputError(f"{len(edges)} cutoffs make {len(edges) + 1} tiers. Name each, from the lowest risk.")
        if any(len(name) > LONGEST_NAME or not name.isprintable() for name in self.tier_names):
            raise InputError(f"A tier's name must be plain text of at most {LONGEST_NAME} characters.")
        if len(set(self.tier_names)) <= len(edges):
            raise InputError("Another tier has that name. Give each its own.")

    @classmethod
    def cutoff(cls, value: float, strict: bool = False) -> Self:
        return cls(value, value, strict)

    @classmethod
    def tiers(cls, edges: Iterable[float], names: Sequence[str] = ()) -> Self:
        """
        >>> Rule.tiers([0.45, 0.1, 0.2]).tier_names
        ('low', 'intermediate', 'high', 'very high')
        """
        ordered, given = sorted(map(float, edges)), tuple(name.strip() for name in names)
        if len(ordered) < 2:
            raise InputError("Tiers take two or more cutoffs.")
        return cls(ordered[0], ordered[-1], False, True, tuple(ordered[1:-1]), given if any(given) else None)

    @property
    def is_tiered(self) -> bool:
        return self.inner is not None

    @property
    def every_edge(self) -> tuple[float, ...]:
        """Ascending."""
        return (self.low, *(self.inner or ()), self.high) if self.is_band else (self.low,)

    @property
    def tier_names(self) -> tuple[str, ...]:
        """From the lowest risk. A usual name that was given to another tier gives way to a number."""
        usual = TIER_NAMES[len(self.every_edge) + 1] if self.is_tiered else ()
        given = self.names or ("",) * len(usual)
        return tuple(given[at] or (f"tier {at + 1}" if name in given else name) for at, name in enumerate(usual))

    @property
    def unnamed(self) -> Self:
        return replace(self, names=None)

    @property
    def is_band(self) -> bool:
        """Whether its matrix has a middle row, as that of tiers does too."""
        return self.low < self.high

    @property
    def middle(self) -> float:
        return float(f"{self.low / 2 + self.high / 2:.15g}") if self.is_band else self.low

    @property
    def plain(self) -> Self:
        """The single cutoff that a band is compared with."""
        return self.cutoff(self.middle, self.strict_positive)

    def edges(self, lower_is_event: bool) -> tuple[float, float]:
        """The negative call's edge, then the positive call's."""
        return (self.high, self.low) if lower_is_event else (self.low, self.high)

    def calls(self, scores: Floats, lower_is_event: bool) -> Ints:
        """0 for each score that is called negative, 1 for equivocal and 2 for positive."""
        sign = -1 if lower_is_event else 1
        oriented, (low, high) = sign * scores, (sign * edge for edge in self.edges(lower_is_event))
        positive = oriented > high if self.strict_positive else oriented >= high
        negative = (oriented < low if self.strict_negative else oriented <= low) if self.is_band else ~positive
        return np.ones(len(scores), np.int64) + positive - negative

    def is_rounding_of(self, other: "Rule") -> bool:
        """Whether each edge is the other's, or one of the two shorter numbers beside it that a person would write.

        >>> [Rule.cutoff(edge).is_rounding_of(Rule.cutoff(0.397)) for edge in (0.4, 0.39, 0.35, 0.37, 0.3)]
        [True, True, True, False, False]
        """
        alike = (self.is_tiered, len(self.every_edge)) == (other.is_tiered, len(other.every_edge))
        return alike and all(map(_rounds, other.every_edge, self.every_edge))

    def tiers_of(self, scores: Floats, lower_is_event: bool) -> Ints:
        """Each score's tier, from the lowest risk."""
        sign = -1 if lower_is_event else 1
        return np.sort(sign * np.array(self.every_edge)).searchsorted(sign * scores, "right")

    @property
    def call_names(self) -> tuple[str, ...]:
        return self.tier_names or ("negative", "equivocal", "positive")

    def apply(self, scores: ArrayLike, lower_is_event: bool = False) -> NDArray[np.object_]:
        """Each score's call or tier, by name. One that is missing or infinite gets None.

        >>> Rule(0.2, 0.4).apply([0.2, 0.3, 0.4, None]).tolist()
        ['negative', 'equivocal', 'positive', None]
        """
        values = as_scores(scores)
        places = self.tiers_of(values, lower_is_event) if self.is_tiered else self.calls(values, lower_is_event)
        return np.array([*self.call_names, None], object)[np.where(np.isfinite(values), places, -1)]


def _rounds(value: float, short: float) -> bool:
    long, (_, digits, power) = (Decimal(repr(float(each))).normalize().as_tuple() for each in (value, short))
    step = 10.0 ** int(power) * (5 if digits[-1] == 5 else 1)
    is_shorter = int(power) > int(long.exponent) or (power == long.exponent and digits[-1] == 5)
    return short == value or (is_shorter and abs(short - value) < min(step, 0.15 * abs(value)))
