"""Rules on the score alone: a cutoff, an equivocal band, and tiers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from .readings import Readings
from .rule import CALL_ZONES, EQUIVOCAL, NEGATIVE, POSITIVE, Calls, Part, Rule, Zone

MOST_TIERS = 8
LONGEST_NAME = 30
TIER_NAMES = {
    3: ("low", "intermediate", "high"),
    4: ("low", "intermediate", "high", "very high"),
    5: ("very low", "low", "intermediate", "high", "very high"),
    6: ("very low", "low", "fairly low", "fairly high", "high", "very high"),
    7: ("lowest", "very low", "low", "intermediate", "high", "very high", "highest"),
    8: ("lowest", "very low", "low", "fairly low", "fairly high", "high", "very high", "highest"),
}


@dataclass(frozen=True)
class Thresholds(Rule):
    """Calls positive at or above `high`, negative at or below `low`, and equivocal strictly between.

    Equal edges are a cutoff, which calls negative whatever it does not call positive. Where a lower score means
    the event, the edges swap roles. A strict comparison leaves out the edge itself.

    >>> Thresholds(0.2, 0.4).apply([0.2, 0.3, 0.4, None]).tolist()
    ['negative', 'equivocal', 'positive', None]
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

    @staticmethod
    def cutoff(value: float, strict: bool = False) -> "Thresholds":
        """One cutoff. If it is `strict`, a score that equals it is negative."""
        return Thresholds(value, value, strict)

    @staticmethod
    def tiers(edges: Iterable[float], names: Sequence[str] = ()) -> "Tiers":
        """Tiers between these cutoffs, in any order. `names` run from the lowest risk.

        >>> [zone.name for zone in Thresholds.tiers([0.45, 0.1, 0.2]).zones]
        ['low', 'intermediate', 'high', 'very high']
        """
        ordered = sorted(map(float, edges))
        if len(ordered) < 2:
            raise InputError("Tiers take two or more cutoffs.")
        stripped = tuple(name.strip() for name in names)
        return Tiers(ordered[0], ordered[-1], inner=tuple(ordered[1:-1]), names=stripped if any(stripped) else ())

    @property
    def parts(self) -> tuple[Part, ...]:
        return (Part(self),)

    @property
    def has_middle(self) -> bool:
        return self.low < self.high

    @property
    def is_band(self) -> bool:
        """Whether the rule is one equivocal band, and so neither a cutoff nor tiers."""
        return self.has_middle

    @property
    def edges(self) -> tuple[float, ...]:
        """Each different edge, ascending."""
        if self.has_middle:
            return self.low, self.high
        return (self.low,)

    @property
    def middle(self) -> float:
        """The score halfway between the outer edges."""
        if self.has_middle:
            return float(f"{self.low / 2 + self.high / 2:.15g}")
        return self.low

    @property
    def middle_cutoff(self) -> "Thresholds":
        """The single cutoff that a band is compared with."""
        return self.cutoff(self.middle, self.strict_positive)

    def call_edges(self, lower_is_event: bool) -> tuple[float, float]:
        """The edge of the negative call, and the edge of the positive call."""
        if lower_is_event:
            return self.high, self.low
        return self.low, self.high

    def zones_of(self, scores: Floats, lower_is_event: bool) -> Ints:
        """The place of each score among `zones`."""
        sign = -1 if lower_is_event else 1
        oriented = sign * scores
        negative_edge, positive_edge = sign * np.array(self.call_edges(lower_is_event))
        is_positive = oriented > positive_edge if self.strict_positive else oriented >= positive_edge
        if not self.has_middle:
            is_negative = ~is_positive
        elif self.strict_negative:
            is_negative = oriented < negative_edge
        else:
            is_negative = oriented <= negative_edge
        zones: Ints = np.full(len(scores), EQUIVOCAL, np.int64) + is_positive - is_negative
        return zones

    def classify(self, readings: Readings) -> Calls:
        return Calls.complete(self.zones_of(readings.scores_to_call, readings.lower_is_event))


@dataclass(frozen=True)
class Tiers(Thresholds):
    """Three or more tiers of risk, with any `inner` edges between `low` and `high`.

    A score on an edge belongs to the tier of higher risk. In the confusion matrix, the lowest tier is negative and the
    highest is positive. `names` run from the lowest risk, and a blank one stands for the usual name.
    """

    strict_positive: bool = field(default=False, init=False)
    strict_negative: bool = field(default=True, init=False)
    inner: tuple[float, ...] = ()
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        edges = self.edges
        if len(edges) >= MOST_TIERS or not all(lower < upper for lower, upper in pairwise(edges)):
            raise InputError(f"Tiers take 2 to {MOST_TIERS - 1} cutoffs, each a different number.")
        if self.names and len(self.names) != len(edges) + 1:
            raise InputError(f"{len(edges)} cutoffs make {len(edges) + 1} tiers. Name each, from the lowest risk.")
        names = self._shown_names()
        if any(len(name) > LONGEST_NAME or not name.isprintable() for name in names):
            raise InputError(f"A tier's name must be plain text of at most {LONGEST_NAME} characters.")
        if len(set(names)) < len(names):
            raise InputError("Another tier has that name. Give each its own.")

    def _shown_names(self) -> list[str]:
        """Each tier's given name, or else its usual one. A usual name that another tier took gives way to a number."""
        names = []
        for place, usual in enumerate(TIER_NAMES[len(self.edges) + 1]):
            if self.names and self.names[place]:
                names.append(self.names[place])
            elif usual in self.names:
                names.append(f"tier {place + 1}")
            else:
                names.append(usual)
        return names

    @property
    def is_band(self) -> bool:
        return False

    @property
    def edges(self) -> tuple[float, ...]:
        return self.low, *self.inner, self.high

    @property
    def zones(self) -> tuple[Zone, ...]:
        calls = [NEGATIVE, *[EQUIVOCAL] * (len(self.edges) - 1), POSITIVE]
        middle_row = CALL_ZONES[EQUIVOCAL].cells
        return tuple(Zone(name, calls[tier], middle_row, tier) for tier, name in enumerate(self._shown_names()))

    @property
    def unnamed(self) -> Self:
        return replace(self, names=())

    def zones_of(self, scores: Floats, lower_is_event: bool) -> Ints:
        sign = -1 if lower_is_event else 1
        return np.sort(sign * np.array(self.edges)).searchsorted(sign * scores, "right")

    def three_way(self, calls: Calls) -> Ints:
        return np.array([zone.call for zone in self.zones])[calls.zones]
