"""A cutoff, an equivocal band or tiers, in the score's own units: for everyone, by group, or before a second test."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Flags, Floats, Ints
from ..errors import InputError
from .score_arrays import as_scores

MOST_TIERS, MOST_GROUPS, LONGEST_NAME = 8, 8, 30
TIER_NAMES = {
    3: ("low", "intermediate", "high"),
    4: ("low", "intermediate", "high", "very high"),
    5: ("very low", "low", "intermediate", "high", "very high"),
    6: ("very low", "low", "fairly low", "fairly high", "high", "very high"),
    7: ("lowest", "very low", "low", "intermediate", "high", "very high", "highest"),
    8: ("lowest", "very low", "low", "fairly low", "fairly high", "high", "very high", "highest"),
}


Joined = Literal["in turn", "both", "either"]


@dataclass(frozen=True)
class Way:
    """The first test's calls after which a case is `tested` again, and those after which that result `decides`."""

    tested: tuple[int, ...]
    decides: tuple[int, ...]


WAYS = {
    "equivocals": Way((1,), (1,)),
    "positives": Way((2,), (2,)),
    "both": Way((0, 2), (2,)),
    "either": Way((0, 2), (0,)),
}


@dataclass(frozen=True)
class PerGroup:
    """A rule for each of the `names` in a column. With `edges`, those are its bands, lowest first."""

    column: str
    names: tuple[str, ...]
    rules: tuple["Rule", ...]
    edges: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(set(self.names)) == len(self.names) == len(self.rules) <= MOST_GROUPS:
            raise InputError(f"Give one cutoff for each group, and at most {MOST_GROUPS} groups.")
        if self.edges and len(self.edges) + 1 != len(self.names):
            raise InputError(f"Give a cutoff for each band of “{self.column}”.")
        if any(rule.is_tiered or rule.is_compound for rule in self.rules):
            raise InputError("A group's own rule is a cutoff or a band.")

    def places(self, given: ArrayLike) -> Floats:
        """Of each case's group, by its name or, for bands, by its number. NaN stands for none."""
        if self.edges:
            values = as_scores(given)
            return np.where(np.isnan(values), np.nan, np.searchsorted(as_scores(self.edges), values, "right"))
        known = {name: place for place, name in enumerate(self.names)}
        names = (str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in np.ravel(given))
        return np.array([known.get(name, np.nan) for name in names], float)

    @property
    def has_band(self) -> bool:
        return any(rule.is_band for rule in self.rules)


@dataclass(frozen=True)
class SecondTest:
    """A cutoff on another column, whose direction and `order` of words are part of what it means. In turn, it follows
    a band's equivocals or a cutoff's positives. Otherwise everyone has it, and both or either must be positive.
    """

    column: str
    rule: "Rule"
    lower_is_event: bool = False
    order: tuple[str, ...] = ()
    joined: Joined = "in turn"

    def __post_init__(self) -> None:
        if self.rule.is_band or self.rule.is_compound:
            raise InputError("A second test has one cutoff.")
        if self.joined not in ("in turn", "both", "either"):
            raise InputError(f"Two tests are joined “in turn”, as “both” or as “either”, not as “{self.joined}”.")

    @property
    def in_turn(self) -> Self:
        return replace(self, joined="in turn")

    def calls(self, scores: Floats) -> Ints:
        """A score of NaN is equivocal."""
        return np.where(~np.isfinite(scores), 1, self.rule.calls(scores, self.lower_is_event))


@dataclass(frozen=True)
class Rule:
    """Calls positive at or above `high`, negative at or below `low`, and equivocal strictly between.

    Equal edges are a cutoff, which calls negative whatever it does not call positive. Where a lower score means
    the event, the edges swap roles. A strict comparison leaves out the edge itself.

    Tiers have `inner` edges between those two, or an empty tuple of them for three tiers. A score on an edge belongs to
    the tier of higher risk. In their matrix, the lowest tier is negative and the highest positive. `names` run from the
    lowest risk, and a blank one stands for the usual name.

    A *compound* rule reads a second column. It has a rule `per_group`, and its own edges are then the first group's; or
    a `second_test`. A case with no group, or without a second result that it needs, is called equivocal.
    """

    low: float
    high: float
    strict_positive: bool = False
    strict_negative: bool = False
    inner: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None
    per_group: PerGroup | None = None
    second_test: SecondTest | None = None

    def __post_init__(self) -> None:
        if self.is_tiered + bool(self.per_group) + bool(self.second_test) > 1:
            raise InputError("A rule has tiers, a cutoff for each group or a second test, but only one of these.")
        if self.second_test and self.second_test.joined != "in turn" and self.is_band:
            raise InputError("“Both positive” and “either positive” join two cutoffs, not a band.")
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

    @classmethod
    def for_groups(cls, column: str, rules: Mapping[str, "Rule"], edges: Sequence[str] = ()) -> "Rule":
        groups = PerGroup(column, tuple(rules), tuple(rules.values()), tuple(edges))
        return replace(groups.rules[0], per_group=groups)

    def followed_by(self, test: SecondTest) -> Self:
        return replace(self, second_test=test)

    @property
    def is_compound(self) -> bool:
        return bool(self.per_group or self.second_test)

    @property
    def beside(self) -> str:
        """The second column that it reads, if any."""
        return part.column if (part := self.per_group or self.second_test) else ""

    @property
    def first(self) -> Self:
        """Its own edges alone."""
        return replace(self, per_group=None, second_test=None) if self.is_compound else self

    @property
    def way(self) -> str:
        """Which of WAYS its second test is used in."""
        assert self.second_test
        return (
            self.second_test.joined
            if self.second_test.joined != "in turn"
            else "equivocals"
            if self.is_band
            else "positives"
        )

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
    def is_lone_band(self) -> bool:
        """Whether it is a band and no more."""
        return self.is_band and not (self.is_tiered or self.is_compound)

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

    def calls(self, scores: Floats, lower_is_event: bool, beside: Floats | None = None) -> Ints:
        """0 for each score that is called negative, 1 for equivocal and 2 for positive. For a compound rule, `beside`
        has each case's second score or the place of its group, and NaN for none.
        """
        if self.is_compound and beside is None:
            raise InputError(f"This rule needs each case's “{self.beside}” too.")
        if self.second_test and beside is not None:
            first = self.first.calls(scores, lower_is_event)
            return np.where(np.isin(first, WAYS[self.way].decides), self.second_test.calls(beside), first)
        if self.per_group and beside is not None:
            calls = np.ones(len(scores), np.int64)
            for place, rule in enumerate(self.per_group.rules):
                rows = np.flatnonzero(beside == place)
                calls[rows] = rule.calls(scores[rows], lower_is_event)
            return calls
        sign = -1 if lower_is_event else 1
        oriented, (low, high) = sign * scores, (sign * edge for edge in self.edges(lower_is_event))
        positive = oriented > high if self.strict_positive else oriented >= high
        negative = (oriented < low if self.strict_negative else oriented <= low) if self.is_band else ~positive
        return np.ones(len(scores), np.int64) + positive - negative

    def lacking(self, scores: Floats, lower_is_event: bool, beside: Floats) -> Flags:
        """The cases that are equivocal only for want of a group or a second result."""
        return np.asarray(np.isnan(beside) & (self.calls(scores, lower_is_event, beside) == 1))

    def is_rounding_of(self, other: "Rule") -> bool:
        """Whether each edge is the other's, or one of the two shorter numbers beside it that a person would write.

        >>> [Rule.cutoff(edge).is_rounding_of(Rule.cutoff(0.397)) for edge in (0.4, 0.39, 0.35, 0.37, 0.3)]
        [True, True, True, False, False]
        """
        alike = (self.is_tiered, len(self.every_edge)) == (other.is_tiered, len(other.every_edge))
        alike &= (self.per_group, self.second_test) == (other.per_group, other.second_test)
        return alike and all(map(_rounds, other.every_edge, self.every_edge))

    def tiers_of(self, scores: Floats, lower_is_event: bool) -> Ints:
        """Each score's tier, from the lowest risk."""
        sign = -1 if lower_is_event else 1
        return np.sort(sign * np.array(self.every_edge)).searchsorted(sign * scores, "right")

    @property
    def call_names(self) -> tuple[str, ...]:
        return self.tier_names or ("negative", "equivocal", "positive")

    def apply(
        self, scores: ArrayLike, lower_is_event: bool = False, beside: ArrayLike | None = None
    ) -> NDArray[np.object_]:
        """Each score's call or tier, by name. One that is missing or infinite gets None. For a compound rule,
        `beside` has each case's second score or its group, and a case with no group gets None too.

        >>> Rule(0.2, 0.4).apply([0.2, 0.3, 0.4, None]).tolist()
        ['negative', 'equivocal', 'positive', None]
        """
        values = as_scores(scores)
        other = None if beside is None else self.per_group.places(beside) if self.per_group else as_scores(beside)
        if other is not None and len(other) != len(values):
            raise InputError("Give one second score or group for each score.")
        if self.per_group and other is not None:
            values = np.where(np.isnan(other), np.nan, values)
        places = self.tiers_of(values, lower_is_event) if self.is_tiered else self.calls(values, lower_is_event, other)
        return np.array([*self.call_names, None], object)[np.where(np.isfinite(values), places, -1)]


def _rounds(value: float, short: float) -> bool:
    long, (_, digits, power) = (Decimal(repr(float(each))).normalize().as_tuple() for each in (value, short))
    step = 10.0 ** int(power) * (5 if digits[-1] == 5 else 1)
    is_shorter = int(power) > int(long.exponent) or (power == long.exponent and digits[-1] == 5)
    return short == value or (is_shorter and abs(short - value) < min(step, 0.15 * abs(value)))
