"""What has happened to each rule. Facts are only ever added; `standing.py` works out what they come to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.cases.patients import PerPatient
from cutline.words import ordinal

from .rules import ScoreRule

Verdict = Literal["met", "unclear", "missed", "no target"]


@dataclass(frozen=True)
class Data:
    """A table. Two with one `key` are the very same, whatever their titles."""

    title: str
    key: str


@dataclass(frozen=True)
class Scope:
    """Which cases: those of these data and this outcome column, inside the subset and not held out.

    Another `horizon`, or another row of each patient, asks another question of them.
    """

    data: Data
    outcome: str
    where: tuple[Filter, ...] = ()
    held_out: Filter | None = None
    horizon: float | None = None
    per_patient: PerPatient | None = None


@dataclass(frozen=True)
class Origin:
    """A rule was looked at, or chosen for a goal, on these cases; or the user says that it was fixed before them.
    A band may have been worked out from an assay's `imprecision`.
    """

    rule: ScoreRule
    scope: Scope
    how: Literal["looked at", "chosen", "prespecified"] = "looked at"
    goal: str = ""
    imprecision: m.Imprecision | None = None

    def __post_init__(self) -> None:
        if self.goal:
            m.Goal.parse(self.goal)


@dataclass(frozen=True)
class Trial:
    """A rule was judged against `goal`, on the `column` of a second `file` or else on the scope's held-out rows.

    `verdict` and `finding` are what came of it then; they speak only while those cases are not at hand. A trial with
    no rule is one that format 1 counted and did not keep. `unverified` and `loss` are how the cases were then weighed.
    """

    rule: ScoreRule | None
    scope: Scope
    file: Data | None = None
    column: str = ""
    goal: str = ""
    verdict: Verdict | None = None
    finding: str = ""
    unverified: str | None = None
    loss: str | None = None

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
class Picking:
    """A marker was taken from a ranking of these cases, in which it had this `place`, from 1, among those `tried`."""

    column: str
    scope: Scope
    place: int
    tried: int

    def __post_init__(self) -> None:
        if not 1 <= self.place <= self.tried:
            raise m.InputError("A marker's place must lie among those that were ranked.")

    def __str__(self) -> str:
        return f"{'best' if self.place == 1 else ordinal(self.place)} of {self.tried:,}"


@dataclass(frozen=True)
class ShownRanking:
    """So many markers were `tried` in these cases, and the user was shown which did best.

    `leaders` are the first of them, where every usable column was ranked. `chosen_before` has the columns behind each
    score that was in use by then.
    """

    scope: Scope
    tried: int
    leaders: tuple[str, ...] = ()
    chosen_before: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Record:
    origins: tuple[Origin, ...] = ()
    trials: tuple[Trial, ...] = ()
    kinships: tuple[Kinship, ...] = ()
    pickings: tuple[Picking, ...] = ()
    rankings: tuple[ShownRanking, ...] = ()

    def origins_of(self, rule: ScoreRule) -> list[Origin]:
        return [origin for origin in self.origins if origin.rule == rule]

    def with_origin(self, origin: Origin) -> Self:
        return self if self.origins_of(origin.rule)[-1:] == [origin] else replace(self, origins=(*self.origins, origin))

    def picking(self, column: str, now: Scope) -> Picking | None:
        """The last time that a marker was picked for this outcome, in these patients."""
        mine = (each for each in self.pickings[::-1] if (each.column, each.scope.outcome) == (column, now.outcome))
        return next((each for each in mine if self.are_same(each.scope.data, now.data)), None)

    def last_pickings(self, columns: Iterable[str], now: Scope) -> list[Picking]:
        """The `picking` of each of these columns that has one."""
        return list(filter(None, (self.picking(column, now) for column in columns))) if self.pickings else []

    def has_ranking(self, ranking: ShownRanking) -> bool:
        """Whether this ranking was shown before, whatever was then in use."""
        return any(replace(known, chosen_before=ranking.chosen_before) == ranking for known in self.rankings)

    def with_picking(self, picking: Picking) -> Self:
        known = self.picking(picking.column, picking.scope) == picking
        return self if known else replace(self, pickings=(*self.pickings, picking))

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
