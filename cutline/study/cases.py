"""What follows from a table and an analysis: the cases, their counts and the rule in hand, each computed once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar, TypeVarTuple

import numpy as np

from cutline import metrics as m
from cutline.reading.cases import Cases, Selection, select_cases
from cutline.reading.categories import BLANK
from cutline.reading.groups import VALUES, split
from cutline.reading.scores import Score
from cutline.reading.table import Table
from cutline.words import Names, counted

from .analysis import Analysis
from .memo import Memo
from .rules import ScoreRule

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
MOST_COMPARED = 6


class Cache:
    """Results refer to the cases that they came from, so they go whenever any cases do."""

    def __init__(self) -> None:
        self.results, self.views = Memo(256), Memo(96)
        self.cases = Memo(MOST_COMPARED + 6, self.results.clear)


@dataclass(frozen=True, eq=False, repr=False)
class StudyCases:
    """`second` is the validation file's table. With `resampled`, results have the intervals that take a bootstrap."""

    table: Table
    analysis: Analysis
    second: Table | None = None
    resampled: bool = False
    cache: Cache = field(default_factory=Cache)

    def __repr__(self) -> str:
        """No cell, since a notebook keeps what it prints."""
        rows, pins = counted(self.table.rows, "row"), counted(len(self.analysis.pins), "pin")
        return f"<Study of {self.score.column!r} against {self.analysis.selection.outcome.column!r}: {rows}, {pins}>"

    def recall(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function(*arguments)`, computed once."""
        return self.cache.results.get((function, *arguments), lambda: function(*arguments))

    def view(self, function: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """`function(self, *arguments)`, computed once for this analysis."""
        key = (function, self.table, self.analysis, self.second, self.resampled, *arguments)
        return self.cache.views.get(key, lambda: function(self, *arguments))

    def select(self, table: Table, selection: Selection, score: Score, validation: bool = False) -> Cases:
        arguments = (table, replace(selection, identifier=None), score, validation)
        return self.cache.cases.get(arguments, lambda: select_cases(*arguments))

    def cases_of(self, column: str) -> Cases:
        return self.select(self.table, self.analysis.selection, self.analysis.score(column))

    def rule_in_hand(self, column: str) -> m.Rule | None:
        score = self.analysis.score(column)
        return next((each.rule for each in self.analysis.rules if each.shares_axis(score)), None)

    def rule_of(self, column: str) -> m.Rule:
        return self.rule_in_hand(column) or self.cases_of(column).counts.starting_rule

    @property
    def score(self) -> Score:
        return self.analysis.scores[0]

    @property
    def cases(self) -> Cases:
        return self.cases_of(self.score.column)

    @property
    def counts(self) -> m.Counts:
        return self.cases.counts

    @property
    def names(self) -> Names:
        return self.cases.names

    @property
    def rule(self) -> m.Rule:
        return self.rule_of(self.score.column)

    @property
    def score_rule(self) -> ScoreRule:
        return ScoreRule.on(self.score, self.rule)

    @property
    def matrix(self) -> m.Matrix:
        return self.counts.matrix(self.rule)

    @property
    def areas(self) -> m.Areas:
        return self.recall(m.areas, self.counts)

    def groups(self) -> dict[str, m.Counts]:
        column = self.analysis.group
        return self.recall(split, self.cases, column, self.analysis.group_by) if column else {}

    def folds(self) -> tuple[m.Counts, ...]:
        groups = self.recall(split, self.cases, self.analysis.fold, VALUES) if self.analysis.fold else {}
        return tuple(counts for name, counts in groups.items() if name != BLANK)

    def choice(self, goal: str, counts: m.Counts | None = None) -> m.Choice:
        setting = (self.cases.risk_scale, self.analysis.prevalence)
        return self.recall(m.choose, counts or self.counts, m.Goal.parse(goal), *setting)

    def paired(self) -> tuple[tuple[Cases, ...], m.Paired]:
        """The compared scores, each on the cases that have them all."""
        columns = self.analysis.compared
        if not 2 <= len(set(columns)) == len(columns) <= MOST_COMPARED:
            raise m.InputError(f"Choose two to {MOST_COMPARED} different scores to compare.")
        return self.recall(_pair, *map(self.cases_of, columns))

    def lost_to_pairing(self) -> int:
        """The cases that have some of the compared scores but not all."""
        return self.recall(_lost, *map(self.cases_of, self.analysis.compared))

    @property
    def can_validate(self) -> bool:
        return bool(self.second if self.analysis.cohort else self.analysis.selection.held_out)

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
