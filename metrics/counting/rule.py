"""A cutoff or an equivocal band, in the score's own units."""

from dataclasses import dataclass
from typing import Self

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
