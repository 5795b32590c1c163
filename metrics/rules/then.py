"""A rule in which a second test follows the first, or is joined to it."""

from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

import numpy as np

from ..arrays import Flags, Ints
from ..errors import InputError
from .by_group import ByGroup
from .readings import Readings, SecondTest
from .rule import EQUIVOCAL, NEGATIVE, POSITIVE, Calls, Part, Rule
from .thresholds import Thresholds, Tiers

Joined = Literal["in turn", "both", "either"]


@dataclass(frozen=True)
class Way:
    """The first test's calls after which a case is `tested` again, and those after which that result `decides`."""

    tested: tuple[int, ...]
    decides: tuple[int, ...]


WAYS = {
    "equivocals": Way(tested=(EQUIVOCAL,), decides=(EQUIVOCAL,)),
    "positives": Way(tested=(POSITIVE,), decides=(POSITIVE,)),
    "both": Way(tested=(NEGATIVE, POSITIVE), decides=(POSITIVE,)),
    "either": Way(tested=(NEGATIVE, POSITIVE), decides=(NEGATIVE,)),
}


@dataclass(frozen=True)
class Then(Rule):
    """A rule on the score, which comes `before` a `cutoff` on a second `test`.

    In turn, the second test follows a band's equivocals or a cutoff's positives. Otherwise everyone has it, and both
    tests or either must be positive. A row that lacks a second result which it needs is called equivocal.

    >>> rule = Then(Thresholds(5, 16), SecondTest("ct"), Thresholds.cutoff(1))
    >>> rule.apply([2, 9, 9, 9], beside=[None, 0, 3, None]).tolist()
    ['negative', 'negative', 'positive', 'equivocal']
    """

    before: Rule
    test: SecondTest
    cutoff: Thresholds
    joined: Joined = "in turn"

    def __post_init__(self) -> None:
        if self.joined not in get_args(Joined):
            raise InputError(f"Two tests are joined “in turn”, as “both” or as “either”, not as “{self.joined}”.")
        if isinstance(self.before, Tiers | Then):
            raise InputError("A second test follows a cutoff or a band, for everyone or for each group.")
        if self.cutoff.has_middle or self.cutoff.columns:
            raise InputError("A second test has one cutoff.")
        if self.joined != "in turn" and self.before.has_middle:
            raise InputError("“Both positive” and “either positive” join two cutoffs, not a band.")

    @property
    def way(self) -> str:
        """The key in WAYS of how the second test is used."""
        if self.joined != "in turn":
            return self.joined
        return "equivocals" if self.before.has_middle else "positives"

    @property
    def parts(self) -> tuple[Part, ...]:
        return *self.before.parts, Part(self.cutoff, test=self.test)

    @property
    def has_middle(self) -> bool:
        return False

    @property
    def columns(self) -> tuple[str, ...]:
        return *self.before.columns, self.test.column

    @property
    def first(self) -> Rule:
        return self.before

    @property
    def by_group(self) -> ByGroup | None:
        return self.before.by_group

    @property
    def then(self) -> Self:
        return self

    def within(self, thresholds: Thresholds) -> Rule:
        """The whole rule in a group with these thresholds. Where others have a band, a cutoff leaves nobody to test."""
        if self.way == "equivocals" and not thresholds.has_middle:
            return thresholds
        return replace(self, before=thresholds)

    def second_calls(self, readings: Readings) -> Ints:
        """Each row's call by the second test alone. A row with no result is EQUIVOCAL."""
        results = readings.second_scores(self.test)
        return np.where(np.isfinite(results), self.cutoff.zones_of(results, self.test.lower_is_event), EQUIVOCAL)

    def is_tested(self, readings: Readings) -> Flags:
        """The rows that are to have the second test."""
        first = self.before.classify(readings)
        return np.asarray(np.isin(first.zones, WAYS[self.way].tested) & ~first.lacks_group)

    def classify(self, readings: Readings) -> Calls:
        first = self.before.classify(readings)
        second = self.second_calls(readings)
        needs_second = np.isin(first.zones, WAYS[self.way].decides) & ~first.lacks_group
        return Calls(
            zones=np.where(needs_second, second, first.zones),
            lacks_group=first.lacks_group,
            needs_second=needs_second,
            lacks_second=needs_second & (second == EQUIVOCAL),
        )
