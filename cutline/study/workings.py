"""What follows from a table and an analysis: cases, counts and results, each computed once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar, TypeVarTuple

import numpy as np

from cutline import metrics as m
from cutline.reading.cases import Cases, Selection, select_cases
from cutline.reading.categories import BLANK
from cutline.reading.numerals import DecimalQuestion
from cutline.reading.scores import Score
from cutline.reading.table import Table
from cutline.words import Names

from .analysis import Analysis, Entry, Stated
from .cohorts import check_second
from .memo import Memo

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
MOST_COMPARED = 6


class Cache:
    """Results refer to the cases that they came from, so they go whenever any cases do."""

    def __init__(self) -> None:
        self.results, self.views = Memo(256), Memo(48)
        self.cases = Memo(MOST_COMPARED + 4, self.results.clear)


@dataclass(frozen=True, eq=False)
class Workings:
    """`second` is the validation file's table."""

    table: Table
    analysis: Analysis
    second: Table | None = None
    cache: Cache = field(default_factory=Cache, repr=False)

    def recall(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function(*arguments)`, computed once."""
        return self.cache.results.get((function, *arguments), lambda: function(*arguments))

    def has(self, function: Callable[..., object], *arguments: Hashable) -> bool:
        return (function, *arguments) in self.cache.results

    def view(self, function: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """`function(self, *arguments)`, computed once for this analysis."""
        key = (function, self.analysis, self.second, *arguments)
        return self.cache.views.get(key, lambda: function(self, *arguments))

    def entry(self, column: str | None = None) -> Entry:
        entries = self.analysis.entries
        if column is None:
            return entries[0]
        return next((entry for entry in entries if entry.score.column == column), Entry(Score(column)))

    def cases_of(self, score: Score) -> Cases:
        return self._select(self.table, self.analysis.selection, score, False)

    def _select(self, table: Table, selection: Selection, score: Score, validation: bool) -> Cases:
        arguments = (table, replace(selection, identifier=None), score, validation)
        return self.cache.cases.get(arguments, lambda: select_cases(*arguments))

    @property
    def score(self) -> Score:
        return self.entry().score

    @property
    def cases(self) -> Cases:
        return self.cases_of(self.score)

    @property
    def counts(self) -> m.Counts:
        return self.cases.counts

    @property
    def names(self) -> Names:
        return self.cases.names

    def stated_for(self, column: str | None = None) -> Stated:
        entry = self.entry(column)
        return entry.stated or Stated(self.cases_of(entry.score).counts.starting_rule, "starting")

    @property
    def stated(self) -> Stated:
        return self.stated_for()

    @property
    def rule(self) -> m.Rule:
        return self.stated.rule

    @property
    def matrix(self) -> m.Matrix:
        return self.counts.matrix(self.rule)

    @property
    def areas(self) -> m.Areas:
        return self.recall(m.areas, self.counts)

    def groups(self, column: str) -> dict[str, m.Counts]:
        return self.recall(Cases.split, self.cases, column)

    def folds(self) -> tuple[m.Counts, ...]:
        groups = self.groups(self.analysis.fold) if self.analysis.fold else {}
        return tuple(counts for name, counts in groups.items() if name != BLANK)

    def choice(self, goal: str) -> m.Choice:
        return self.recall(m.choose, self.counts, m.Goal.parse(goal), self.cases.risk_scale, self.analysis.prevalence)

    def paired(self) -> tuple[tuple[Cases, ...], m.Paired]:
        """The compared scores, each on the cases that have them all."""
        columns = self.analysis.compared
        if not 2 <= len(set(columns)) == len(columns) <= MOST_COMPARED:
            raise m.InputError(f"Choose two to {MOST_COMPARED} different scores to compare.")
        return self.recall(_pair, *(self.cases_of(self.entry(column).score) for column in columns))

    def lost_to_pairing(self) -> int:
        """The cases that have some of the compared scores but not all."""
        return self.recall(_lost, *(self.cases_of(self.entry(column).score) for column in self.analysis.compared))

    @property
    def can_validate(self) -> bool:
        return bool(self.second if self.analysis.cohort else self.analysis.selection.held_out)

    @property
    def has_validation(self) -> bool:
        """Whether the current rule is locked, and its validation cases are at hand."""
        return bool(self.stated.validated_on) and self.can_validate

    def validation_cases(self) -> tuple[str, Cases]:
        """What the validation data are called, and their cases."""
        selection, cohort = self.analysis.selection, self.analysis.cohort
        if cohort is None and selection.held_out:
            return str(selection.held_out), self._select(self.table, selection, self.score, True)
        if cohort is None or self.second is None:
            wanted = f"“{cohort.source.name}” again" if cohort else "a second file, or name a split column"
            raise m.InputError(f"To validate, give {wanted}.", "validate", "validate_where")
        score = replace(self.score, column=cohort.score or self.score.column)
        try:  # the first file's decimal mark is for where the second does not show its own
            cases = self._select(self.second, cohort.selection, replace(score, decimal=None), False)
        except DecimalQuestion:
            cases = self._select(self.second, cohort.selection, score, False)
        self.recall(check_second, self.cases, cases, self.analysis.earlier)
        return self.second.title, cases

    def validation_verdicts(self) -> list[m.Verdict]:
        """How the current rule stands against its goal's targets, in the validation cases."""
        goal = self.stated.goal or self.stated.unmet_goal
        return m.Goal.parse(goal).verdicts(self.validation_cases()[1].counts.matrix(self.rule)) if goal else []

    def reversed_in_validation(self) -> bool:
        return (self.recall(m.areas, self.validation_cases()[1].counts).auc.value or 0) < 0.5

    def shared_with_validation(self) -> int:
        """The validation rows whose identifier is in the development data too."""
        column = (self.analysis.cohort or self.analysis).selection.identifier
        return self.recall(Cases.shared_identifiers, self.validation_cases()[1], self.cases, column) if column else 0

    @property
    def awaited_cohort(self) -> str | None:
        """The name of a validation file that the analysis has, but that is not loaded."""
        return self.analysis.cohort.source.name if self.analysis.cohort and not self.second else None


def _lost(*each: Cases) -> int:
    used = [cases.used for cases in each]
    rows, repeats = np.logical_or.reduce(used) & ~np.logical_and.reduce(used), each[0].repeats
    return int(rows.sum() if repeats is None else repeats[rows].sum())


def _pair(*each: Cases) -> tuple[tuple[Cases, ...], m.Paired]:
    shared = np.logical_and.reduce([cases.used for cases in each])
    event, repeats = each[0].outcomes.event[shared], each[0].repeats
    if event.all() or not event.any():
        raise m.InputError("The cases that have all these scores do not cover both classes. Compare fewer scores.")
    paired = m.pair(
        event,
        [cases.scores.values[shared] for cases in each],
        [cases.score.lower_is_event for cases in each],
        None if repeats is None else repeats[shared],
    )
    return tuple(cases.within(shared) for cases in each), paired
