"""What has happened to each rule. Facts are only ever added; `standing.py` works out what they come to."""

import datetime
from dataclasses import dataclass, replace
from typing import Literal, Self

from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.cases.patients import PerPatient
from cutline.words import counted, ordinal

from .score_rule import ScoreRule

TrialVerdict = Literal["met", "unclear", "missed", "no target"]


@dataclass(frozen=True)
class TableIdentity:
    """A table, as the record knows it. Two with one `key` are the very same, whatever their titles."""

    title: str
    key: str


@dataclass(frozen=True)
class Scope:
    """A set of cases: those of these data and this outcome column that are inside the subset and not held out.

    Another `horizon`, another `split` of the outcome or another row of each patient asks another question of them.
    So do other `alert_terms`, which are in words, and another number of `beds`.
    """

    data: TableIdentity
    outcome: str
    where: tuple[Filter, ...] = ()
    held_out: Filter | None = None
    horizon: float | None = None
    per_patient: PerPatient | None = None
    split: str = ""
    alert_terms: str = ""
    beds: int | None = None

    @property
    def ward_terms(self) -> str:
        """An alert's terms with its beds, in words; empty for any other study."""
        return f"{self.alert_terms}, {counted(self.beds, 'bed')}" if self.beds else ""


@dataclass(frozen=True)
class Origin:
    """The fact that a rule was looked at or chosen for a goal in some cases, or was said to be fixed before them.

    A band may have been worked out from an assay's `imprecision`. A rule that was moved while validation cases were
    shown has those data as `seen`.
    """

    rule: ScoreRule
    scope: Scope
    how: Literal["looked at", "chosen", "prespecified"] = "looked at"
    goal: str = ""
    imprecision: m.Imprecision | None = None
    seen: TableIdentity | None = None

    def __post_init__(self) -> None:
        _check_goal(self.goal)


@dataclass(frozen=True)
class Trial:
    """The fact that a rule was judged against a `goal` in validation cases.

    Attributes:
        rule: None for a trial that format 1 counted and did not keep.
        file: The second file that held the cases. Without one, they were the scope's held-out rows, or all its rows
            if it holds none out.
        column: The score's column among those cases.
        verdict: What came of it then, as does `finding`. Both speak only while those cases are not at hand.
        unverified: How partial verification was then allowed for.
        loss: How loss to follow-up was then allowed for.
        fit: The digest of the fit that was judged, for a score that is fitted to the development cases.
    """

    rule: ScoreRule | None
    scope: Scope
    file: TableIdentity | None = None
    column: str = ""
    goal: str = ""
    verdict: TrialVerdict | None = None
    finding: str = ""
    unverified: str | None = None
    loss: str | None = None
    fit: str = ""

    def __post_init__(self) -> None:
        _check_goal(self.goal)

    @property
    def title(self) -> str:
        """What the validation cases are called: their file's title, or the condition that held them out."""
        if self.is_in_own_cases:
            return self.scope.data.title
        return self.file.title if self.file else str(self.scope.held_out)

    @property
    def is_in_own_cases(self) -> bool:
        """Whether the rule came from elsewhere, so that the study had no development cases."""
        return self.file is None and self.scope.held_out is None


def _check_goal(goal: str) -> None:
    """Refuse a goal that cannot be parsed, as a damaged file may hold."""
    if goal:
        m.Goal.parse(goal)


@dataclass(frozen=True)
class Kinship:
    """The user's word on whether the tables with two keys hold the same patients."""

    first: str
    second: str
    same: bool


@dataclass(frozen=True)
class Picking:
    """The fact that a marker was taken from a ranking, in which it had this `place`, from 1, among those `tried`."""

    column: str
    scope: Scope
    place: int
    tried: int

    def __post_init__(self) -> None:
        if not 1 <= self.place <= self.tried:
            raise m.InputError("A marker's place must lie among those that were ranked.")

    def __str__(self) -> str:
        place = "best" if self.place == 1 else ordinal(self.place)
        return f"{place} of {self.tried:,}"


@dataclass(frozen=True)
class ShownRanking:
    """The fact that so many markers were `tried` in some cases, and that the user was shown which did best.

    `leaders` are the first of them, where every usable column was ranked. `chosen_before` has the columns behind each
    score that was in use by then.
    """

    scope: Scope
    tried: int
    leaders: tuple[str, ...] = ()
    chosen_before: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Fitting:
    """The fact that a score was recalibrated in a scope's cases, or else in these `validation` data."""

    column: str
    scope: Scope
    validation: TableIdentity | None = None


@dataclass(frozen=True)
class PeriodMark:
    """How to know a period's cases again: a `digest` of the scores in its file's `rows`, and any dates."""

    rows: int
    digest: str
    first_date: str = ""
    last_date: str = ""

    def __post_init__(self) -> None:
        try:
            for date in filter(None, (self.first_date, self.last_date)):
                datetime.date.fromisoformat(date)
        except ValueError:
            raise m.InputError("A period's dates cannot be read.") from None


@dataclass(frozen=True)
class Review:
    """The `totals` that a rule had in a scope's cases on some `day`. `fit` is as in a `Trial`."""

    name: str
    day: str
    scope: Scope
    rule: ScoreRule
    fit: str
    totals: m.PeriodTotals
    mark: PeriodMark


@dataclass(frozen=True)
class Record:
    """The facts about an analysis's rules and markers. Those of each kind are in the order in which they happened."""

    origins: tuple[Origin, ...] = ()
    trials: tuple[Trial, ...] = ()
    kinships: tuple[Kinship, ...] = ()
    pickings: tuple[Picking, ...] = ()
    rankings: tuple[ShownRanking, ...] = ()
    fittings: tuple[Fitting, ...] = ()
    reviews: tuple[Review, ...] = ()

    def origins_of(self, rule: ScoreRule) -> list[Origin]:
        """The origins of one rule, oldest first."""
        return [origin for origin in self.origins if origin.rule == rule]

    def with_origin(self, origin: Origin) -> Self:
        """The record with one more origin, unless that is already the rule's latest."""
        earlier = self.origins_of(origin.rule)
        if earlier and earlier[-1] == origin:
            return self
        return replace(self, origins=(*self.origins, origin))

    def with_trial(self, trial: Trial) -> Self:
        """The record with one more trial."""
        return replace(self, trials=(*self.trials, trial))

    def with_review(self, review: Review) -> Self:
        """The record with one more review, unless the last one says the same."""
        if self.reviews and replace(self.reviews[-1], day=review.day) == review:
            return self
        return replace(self, reviews=(*self.reviews, review))

    def fitting(self, column: str) -> Fitting | None:
        """Where a score was recalibrated, if it was."""
        return next((fitting for fitting in self.fittings if fitting.column == column), None)

    def picking(self, column: str, now: Scope) -> Picking | None:
        """The last time that a marker was picked for the scope's outcome, in the scope's patients."""
        for picking in reversed(self.pickings):
            is_same_question = picking.column == column and picking.scope.outcome == now.outcome
            if is_same_question and self.are_same_patients(picking.scope.data, now.data):
                return picking
        return None

    def with_picking(self, picking: Picking) -> Self:
        """The record with one more picking, unless that is already the marker's latest."""
        if self.picking(picking.column, picking.scope) == picking:
            return self
        return replace(self, pickings=(*self.pickings, picking))

    def has_ranking(self, ranking: ShownRanking) -> bool:
        """Whether this ranking was shown before, whatever scores were then in use."""
        return any(replace(known, chosen_before=ranking.chosen_before) == ranking for known in self.rankings)

    def kinship(self, first: TableIdentity, second: TableIdentity) -> bool | None:
        """Whether two tables hold the same patients, by the user's latest word; None until there is one."""
        if first.key == second.key:
            return True
        for kinship in reversed(self.kinships):
            if {kinship.first, kinship.second} == {first.key, second.key}:
                return kinship.same
        return None

    def are_same_patients(self, first: TableIdentity, second: TableIdentity) -> bool:
        """Whether two tables are taken to hold the same patients.

        They are until the user says otherwise, since a file that differs is most often the old one corrected.
        """
        return self.kinship(first, second) is not False

    def other_tables(self, table: TableIdentity) -> list[TableIdentity]:
        """The tables that rules were set on, and the one that was last reviewed, apart from this one."""
        reviewed = [review for review in self.reviews if review.scope.data.key != table.key]
        tables = [origin.scope.data for origin in self.origins] + [review.scope.data for review in reviewed[-1:]]
        by_key = {other.key: other for other in tables}
        return [other for other in by_key.values() if other.key != table.key]
