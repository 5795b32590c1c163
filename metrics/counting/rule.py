"""A cutoff or an equivocal band, in the score's own units."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError


@dataclass(frozen=True)
class Rule:
    """Calls positive at or above `high`, negative at or below `low`, and equivocal strictly between.

    Equal edges are a cutoff, which calls negative whatever it does not call positive. Where a lower score means
    the event, the edges swap roles. A strict comparison leaves out the edge itself.
    """

    low: float
    high: float
    strict_positive: bool = False
    strict_negative: bool = False

    def __post_init__(self) -> None:
        if not (abs(self.low) <= 1e300 and abs(self.high) <= 1e300):
            raise InputError("A cutoff or a band's edge must be a finite number.")
        if self.low > self.high:
            raise InputError(f"The band's low edge ({self.low}) is above its high edge ({self.high}). Swap them.")

    @classmethod
    def cutoff(cls, value: float, strict: bool = False) -> Self:
        return cls(value, value, strict)

    @property
    def is_band(self) -> bool:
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
        return self.is_band == other.is_band and _rounds(other.low, self.low) and _rounds(other.high, self.high)


def _rounds(value: float, short: float) -> bool:
    long, (_, digits, power) = (Decimal(repr(float(each))).normalize().as_tuple() for each in (value, short))
    step = 10.0 ** int(power) * (5 if digits[-1] == 5 else 1)
    is_shorter = int(power) > int(long.exponent) or (power == long.exponent and digits[-1] == 5)
    return short == value or (is_shorter and abs(short - value) < min(step, 0.15 * abs(value)))
