"""What has happened to each rule. Facts are only ever added; `standing.py` works out what they come to."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from cutline import metrics as m
from cutline.reading.filters import Filter

from .rules import ScoreRule

Verdict = Literal["met", "unclear", "missed", "no target"]


@dataclass(frozen=True)
class Data:
    """A table. Two with one `key` are the very same, whatever their titles."""

    title: str
    key: str


@dataclass(frozen=True)
class Scope:
    """Which cases: those of these data and this outcome column, inside the subset and not held out."""

    data: Data
    outcome: str
    where: tuple[Filter, ...] = ()
    held_out: Filter | None = None


@dataclass(frozen=True)
class Origin:
    """A rule was looked at, or chosen for a goal, on these cases; or the user says that it was fixed before them."""

    rule: ScoreRule
    scope: Scope
    how: Literal["looked at", "chosen", "prespecified"] = "looked at"
    goal: str = ""

    def __post_init__(self) -> None:
        if self.goal:
            m.Goal.parse(self.goal)


@dataclass(frozen=True)
class Trial:
    """A rule was judged against `goal`, on the `column` of a second `file` or else on the scope's held-out rows.

    `verdict` and `finding` are what came of it then; they speak only while those cases are not at hand. A trial with
    no rule is one that format 1 counted and did not keep.
    """

    rule: ScoreRule | None
    scope: Scope
    file: Data | None = None
    column: str = ""
    goal: str = ""
    verdict: Verdict | None = None
    finding: str = ""

    def __post_init__(self) -> None:
        if self.goal:
            m.Goal.parse(self.goal)

    @property
    def title(self) -> str:
        return self.file.title if self.file else str(self.scope.held_out)


@dataclass(frozen=True)
class Kinship:
    """The user's word on whether two tables hold the same patients."""

    first: str
    second: str
    same: bool


@dataclass(frozen=True)
class Record:
    origins: tuple[Origin, ...] = ()
    trials: tuple[Trial, ...] = ()
    kinships: tuple[Kinship, ...] = ()

    def origins_of(self, rule: ScoreRule) -> list[Origin]:
        return [origin for origin in self.origins if origin.rule == rule]

    def with_origin(self, origin: Origin) -> Self:
        return self if self.origins_of(origin.rule)[-1:] == [origin] else replace(self, origins=(*self.origins, origin))

    def kinship(self, first: Data, second: Data) -> bool | None:
        """Whether two tables hold the same patients; None until the user has said."""
        if first.key == second.key:
            return True
        said = (each.same for each in self.kinships[::-1] if {each.first, each.second} == {first.key, second.key})
        return next(said, None)

    def are_same(self, first: Data, second: Data) -> bool:
        """A file that differs is most often the old one corrected, so it holds the same patients until told."""
        return self.kinship(first, second) is not False

    def other_than(self, data: Data) -> list[Data]:
        """The other tables that rules were set on."""
        return list(
            {each.scope.data.key: each.scope.data for each in self.origins if each.scope.data.key != data.key}.values()
        )
