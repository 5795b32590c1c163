"""What every kind of rule can say of itself: its zones, its parts, its columns and each row's call."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Flags, Ints
from ..counts.score_arrays import as_scores
from ..errors import InputError
from .readings import PlainColumns, Readings, SecondTest

if TYPE_CHECKING:
    from .by_group import ByGroup
    from .then import Then
    from .thresholds import Thresholds

NEGATIVE = 0
EQUIVOCAL = 1
POSITIVE = 2


@dataclass(frozen=True)
class Zone:
    """One of the results that a rule can give. `call` is the row of the confusion matrix that its cases count in.

    `cells` names its events and its non-events in `Counts.zone_matrix`. That is the confusion matrix itself, unless
    the zone is a `tier`: each of those is the middle row of a matrix of its own.
    """

    name: str
    call: int
    cells: tuple[str, str]
    tier: int | None = None


CALL_ZONES = (
    Zone("negative", NEGATIVE, ("fn", "tn")),
    Zone("equivocal", EQUIVOCAL, ("equivocal_events", "equivocal_non_events")),
    Zone("positive", POSITIVE, ("tp", "fp")),
)


@dataclass(frozen=True)
class Part:
    """One set of thresholds within a rule: on the score, for everyone or for one `group`, or on a second `test`."""

    thresholds: "Thresholds"
    group: str | None = None
    test: SecondTest | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Calls:
    """What a rule makes of each row. `zones` are places among the rule's zones.

    The flags mark the rows with no group that has thresholds, those whose call is the second test's to make, and those
    of the latter that have no result of it. A row that lacks a group or a result is in the equivocal zone.
    """

    zones: Ints
    lacks_group: Flags
    needs_second: Flags
    lacks_second: Flags

    @classmethod
    def complete(cls, zones: Ints) -> Self:
        """The calls of a rule that needs nothing but the score."""
        nobody = np.zeros(len(zones), bool)
        return cls(zones, lacks_group=nobody, needs_second=nobody, lacks_second=nobody)


class Rule(ABC):
    """A way to call each row. `Thresholds` are one; `ByGroup` and `Then` are made of others."""

    _runs_downward = False

    @abstractmethod
    def classify(self, readings: Readings) -> Calls:
        """Call each row. Counts, listings, downloads and `apply` all rest on this."""

    @property
    @abstractmethod
    def parts(self) -> tuple[Part, ...]:
        """Each set of thresholds in the rule: those on the score first, and then any second test's."""

    @property
    @abstractmethod
    def has_middle(self) -> bool:
        """Whether the rule means to call some scores neither negative nor positive in the end."""

    @property
    def zones(self) -> tuple[Zone, ...]:
        """The results that the rule can give, from least to most like the event."""
        return CALL_ZONES

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that the rule reads beside its score."""
        return ()

    @property
    def first(self) -> "Rule":
        """The rule without any second test."""
        return self

    @property
    def by_group(self) -> "ByGroup | None":
        """The step of the rule that has thresholds for each group, if there is one."""
        return None

    @property
    def then(self) -> "Then | None":
        """The step of the rule that adds a second test, if there is one."""
        return None

    @property
    def thresholds(self) -> "Thresholds":
        """The thresholds on the score. Where each group has its own, these are the first group's."""
        return self.parts[0].thresholds

    @property
    def unnamed(self) -> Self:
        """The rule without the names that a user gave its zones."""
        return self

    def three_way(self, calls: Calls) -> Ints:
        """Each row's call as the confusion matrix counts it: NEGATIVE, EQUIVOCAL or POSITIVE."""
        return calls.zones

    def named_calls(self, readings: Readings) -> NDArray[np.object_]:
        """The name of each row's zone. A row with no score, or with no group that has thresholds, gets None."""
        calls = self.classify(readings)
        names = np.array([zone.name for zone in self.zones], object)[calls.zones]
        names[~np.isfinite(readings.scores) | calls.lacks_group] = None
        return names

    def columns_given(self, beside: Any) -> dict[str, Any]:
        """The values that a program gave for `columns`: by name, or bare where the rule reads only one."""
        if beside is None or not self.columns:
            return {}
        if isinstance(beside, Mapping) or hasattr(beside, "columns"):
            names = list(getattr(beside, "column_names", getattr(beside, "columns", beside)))
            return {column: beside[column] for column in self.columns if column in names}
        if len(self.columns) > 1:
            example = ", ".join(f"{column!r}: …" for column in self.columns)
            raise InputError(f"This rule reads two more columns. Give them by name, as in beside={{{example}}}.")
        return {self.columns[0]: beside}

    def apply(self, scores: ArrayLike, lower_is_event: bool | None = None, beside: Any = None) -> NDArray[np.object_]:
        """Name the zone of each score, or None for a missing one. `beside` has each case's group or second score."""
        if lower_is_event is None:
            lower_is_event = self._runs_downward
        return self.named_calls(Readings(as_scores(scores), lower_is_event, PlainColumns(self.columns_given(beside))))

    def applying(self, lower_is_event: bool) -> Self:
        """An equal rule whose `apply` takes this direction unless it is told another."""
        rule = copy.copy(self)
        object.__setattr__(rule, "_runs_downward", lower_is_event)
        return rule
