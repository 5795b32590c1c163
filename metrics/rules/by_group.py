"""A rule with thresholds of its own for each group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..errors import InputError
from .readings import MOST_GROUPS, Groups, Readings
from .rule import EQUIVOCAL, Calls, Part, Rule
from .thresholds import Thresholds, Tiers


@dataclass(frozen=True)
class ByGroup(Rule):
    """A cutoff or a band for each of the `groups`, in their order. A row with no such group is called equivocal.

    >>> rule = ByGroup.of("sex", {"Female": Thresholds.cutoff(16), "Male": Thresholds.cutoff(34)})
    >>> rule.apply([20, 20, 20], beside=["female", "Male", None]).tolist()
    ['positive', 'negative', None]
    """

    groups: Groups
    rules: tuple[Thresholds, ...]

    def __post_init__(self) -> None:
        if len(self.rules) != len(self.groups.names):
            raise InputError(f"Give one cutoff for each group, and at most {MOST_GROUPS} groups.")
        if any(isinstance(rule, Tiers) or rule.columns for rule in self.rules):
            raise InputError("A group's own rule is a cutoff or a band.")

    @classmethod
    def of(cls, column: str, rules: Mapping[str, Thresholds], edges: Sequence[str] = ()) -> Self:
        """A rule from each group's name and thresholds. With `edges`, the groups are bands of a number."""
        return cls(Groups(column, tuple(rules), tuple(edges)), tuple(rules.values()))

    @property
    def named_rules(self) -> dict[str, Thresholds]:
        """Each group's thresholds, by the group's name."""
        return dict(zip(self.groups.names, self.rules, strict=True))

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(Part(rule, group=name) for name, rule in self.named_rules.items())

    @property
    def has_middle(self) -> bool:
        return any(rule.has_middle for rule in self.rules)

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.groups.column,)

    @property
    def by_group(self) -> Self:
        return self

    def classify(self, readings: Readings) -> Calls:
        scores = readings.scores_to_call
        places = readings.group_places(self.groups)
        zones = np.full(len(scores), EQUIVOCAL, np.int64)
        for place, rule in enumerate(self.rules):
            rows = np.flatnonzero(places == place)
            zones[rows] = rule.zones_of(scores[rows], readings.lower_is_event)
        return replace(Calls.complete(zones), lacks_group=np.isnan(places))


def rules_in_groups(rule: Rule) -> dict[str, Rule]:
    """The whole rule as it applies within each of its groups, by the group's name. Empty for a rule with no groups."""
    if not rule.by_group:
        return {}
    if not rule.then:
        return dict(rule.by_group.named_rules)
    return {name: rule.then.within(thresholds) for name, thresholds in rule.by_group.named_rules.items()}
