"""What follows from a table and an analysis: the cases, their counts and the rule in hand, each computed once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar, TypeVarTuple

import numpy as np

from cutline import metrics as m
from cutline.cases.beside import Beside
from cutline.cases.case_selection import read_second_test, select_cases
from cutline.cases.cases import Cases, Selection
from cutline.cases.groups import VALUES, count_each_group
from cutline.cases.roster import Roster
from cutline.cells.categories import BLANK
from cutline.cells.display_names import Naming
from cutline.cells.numerals import DecimalMark
from cutline.cells.score_cells import Score, Scores
from cutline.tables.table import Table
from cutline.words import Names, counted

from . import panel
from .analysis import Analysis
from .deriving import as_derived, inputs_of
from .memo import Memo
from .record import ShownRanking
from .rules import ScoreRule
from .scores.combination import Combination, Fitted
from .scores.derived_columns import Inputs, extended

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
MOST_COMPARED = 6


class Cache:
    """Results refer to the cases that they came from, so they go whenever any cases do.

    `shown` are the rankings that were shown. Showing one changes no study, so each later change puts them on record.
    """

    def __init__(self) -> None:
        self.results, self.views, self.rosters = Memo(256), Memo(96), Memo(3)
        self.markers = Memo(1, lambda: self.rankings.clear())
        self.rankings = Memo(1)
        self.cases = Memo(MOST_COMPARED + 6, self.results.clear)
        self.fits = Memo(MOST_COMPARED + 6)
        self.shown: tuple[ShownRanking, ...] = ()

    def note(self, ranking: ShownRanking) -> None:
        if ranking not in self.shown:
            self.shown = (*self.shown, ranking)


@dataclass(frozen=True, eq=False, repr=False)
class StudyCases:
    """`second` is the validation file's table. With `resampled`, results have the intervals that take a bootstrap.

    `withheld` pairs a column with each of its categories that a report must not name.
    """

    table: Table
    analysis: Analysis
    second: Table | None = None
    resampled: bool = False
    cache: Cache = field(default_factory=Cache)
    withheld: frozenset[tuple[str, str]] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", extended(self.table, tuple(self.analysis.derived)))

    def __repr__(self) -> str:
        """No cell, since a notebook keeps what it prints."""
        rows, pins = counted(self.table.rows, "row"), counted(len(self.analysis.pins), "pin")
        return f"<Study of {self.score.column!r} against {self.analysis.selection.outcome.column!r}: {rows}, {pins}>"

    def recall(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function(*arguments)`, computed once."""
        return self.cache.results.get((function, *arguments), lambda: function(*arguments))

    def view(self, function: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """`function(self, *arguments)`, computed once for this analysis."""
        key = (function, self.table, self.analysis, self.second, self.resampled, self.withheld, *arguments)
        return self.cache.views.get(key, lambda: function(self, *arguments))

    def roster(
        self, table: Table, selection: Selection, decimal: DecimalMark | None = None, validation: bool = False
    ) -> Roster:
        rows = (table, replace(selection, horizon=None, per_patient=None), decimal, validation)
        return self.cache.rosters.get(rows, lambda: Roster(*rows))

    @cached_property
    def _fits(self) -> dict[Combination, Fitted]:
        return {}

    def fitted(self, combination: Combination) -> Fitted:
        """To the development cases."""
        if combination not in self._fits:
            self._fits[combination] = panel.fitted(self, combination)
        return self._fits[combination]

    def inputs(self, name: str, second: bool = False) -> Inputs:
        """How to read what a derived score is computed from, here or in the `second` file."""
        derived = self.analysis.derived[name]
        markers = self.fitted(derived).markers if isinstance(derived, Combination) else ()
        return inputs_of(self.analysis, name, second, markers)

    def columns_read(self, score: str) -> tuple[str, ...]:
        """The columns that a score takes in new patients. The best few of many markers take only their own."""
        if score not in self.analysis.derived:
            return (score,)
        return tuple(reading.column for reading in self.inputs(score).readings)

    def select(self, table: Table, selection: Selection, score: Score, validation: bool = False) -> Cases:
        """A derived score is computed here, for the development rows, the held-out ones and a second file alike."""
        cohort = self.analysis.cohort if table is not self.table else None
        columns, own = dict(cohort.columns) if cohort else {}, self._as_read(table, score)
        seconds = self._seconds(table, score.column, columns)

        def rows(reading: Score) -> Roster:
            return self.roster(table, selection, reading.decimal, validation)

        def second(cases: Cases, reading: Score | m.InputError) -> Scores | m.InputError:
            """What is wrong with a second score stands in the way of its own rules only."""
            if isinstance(reading, m.InputError):
                return reading
            try:
                derived = self._computed(rows(reading), reading.column, bool(cohort), validation)
                return read_second_test(rows(reading), cases, reading, derived, is_needed=not (cohort or validation))
            except m.InputError as error:
                return error.with_traceback(None)

        def selected() -> Cases:
            derived = self._computed(rows(own), own.column, table is not self.table, validation)
            cases = select_cases(rows(own), selection, own, derived)
            found = {name: second(cases, reading) for name, reading in seconds.items()}
            return (
                replace(cases, beside=Beside(table, cases.conventions, found, columns)) if found or columns else cases
            )

        naming = self.analysis.naming
        others = frozenset((name, each if isinstance(each, Score) else None) for name, each in seconds.items())
        key = (table, selection, own, validation, naming, others, *columns.items())
        return self.cache.cases.get(key, lambda: _named(selected(), naming))

    def _seconds(
        self, table: Table, column: str, columns: dict[str, str]
    ) -> dict[tuple[str, tuple[str, ...]], Score | m.InputError]:
        """How to read each second test that a rule or a pin puts after this column."""
        found: dict[tuple[str, tuple[str, ...]], Score | m.InputError] = {}
        for held in (*self.analysis.rules, *(pin.rule for pin in self.analysis.pins)):
            if held.rule.then and columns.get(held.column, held.column) == column:
                test = held.rule.then.test
                named, reading = (test.column, test.order), self.analysis.score(test.column)
                there = columns.get(test.column, test.column)
                try:
                    found[named] = self._as_read(
                        table, replace(reading, column=there, order=test.order, lower_is_event=False)
                    )
                except m.InputError as error:
                    found[named] = error.with_traceback(None)
        return found

    def _as_read(self, table: Table, score: Score) -> Score:
        """A derived score comes with all that its values depend on."""
        if not (derived := self.analysis.derived.get(score.column)):
            return score
        fitted = self.fitted(derived) if isinstance(derived, Combination) else None
        return as_derived(self.inputs(score.column, table is not self.table), fitted)

    def _computed(self, roster: Roster, column: str, second: bool, validation: bool) -> Scores | None:
        if not (derived := self.analysis.derived.get(column)):
            return None
        inputs = self.inputs(column, second)
        if not isinstance(derived, Combination):
            return inputs.numbers(roster, column)
        return self.fitted(derived).applied(inputs, roster) if second or validation else self.fitted(derived).scores

    def cases_of(self, column: str) -> Cases:
        return self.select(self.table, self.analysis.selection, self.analysis.score(column))

    def name_of(self, column: str) -> str:
        """What a score is called."""
        return self.analysis.naming.shown_score_name(self.table, column)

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
    def has_equivocal(self) -> bool:
        """Whether the rule's matrix is shown with a middle row."""
        return self.counts.has_middle_row(self.rule)

    @property
    def zones(self) -> tuple[m.Zone, ...]:
        """The rule's zones that tables show, from least to most like the event."""
        return self.counts.zones_shown(self.rule)

    def second_cases(self, test: m.SecondTest) -> Cases:
        """The cases that have a result of the rule's second test, with that result as their score."""
        return self.recall(Cases.scored_by_second_test, self.cases, test)

    def column_for_role(self, name: str, role: str) -> str:
        """The column that a rule is to read as its "group" or its "second test". The score and the outcome are not."""
        column = self.table.find(name)
        taken = {"score": self.score.column, "outcome": self.cases.outcomes.assigned.column}
        for other_role, other in taken.items():
            if other == column:
                raise m.InputError(f"“{column}” cannot be both the {other_role} and the {role}. Choose another column.")
        return column

    @property
    def areas(self) -> m.Areas:
        return self.recall(m.areas, self.counts)

    def _groups(self) -> dict[str, m.Counts]:
        column = self.analysis.group
        return self.recall(count_each_group, self.cases, column, self.analysis.group_by) if column else {}

    def groups(self) -> dict[str, m.Counts]:
        hidden = self.groups_withheld()
        return {name: counts for name, counts in self._groups().items() if counts.total and name not in hidden}

    def groups_withheld(self) -> set[str]:
        return {name for column, name in self.withheld if column == self.analysis.group}

    def groups_not_followed(self) -> list[str]:
        """Those in which nobody reached the horizon, and which so have no figures."""
        return [name for name, counts in self._groups().items() if not counts.total]

    def folds(self) -> tuple[m.Counts, ...]:
        groups = self.recall(count_each_group, self.cases, self.analysis.fold, VALUES) if self.analysis.fold else {}
        return tuple(counts for name, counts in groups.items() if name != BLANK and counts.total)

    def choice(self, goal: str, counts: m.Counts | None = None) -> m.Choice:
        setting = (self.cases.risk_scale, self.analysis.prevalence)
        return self.recall(m.choose, counts or self.counts, m.Goal.parse(goal), *setting)

    def _compared(self) -> list[Cases]:
        columns = self.analysis.compared
        if not 2 <= len(set(columns)) == len(columns) <= MOST_COMPARED:
            raise m.InputError(f"Choose two to {MOST_COMPARED} different scores to compare.")
        return list(map(self.cases_of, columns))

    def paired(self) -> tuple[tuple[Cases, ...], m.PairedScores]:
        """The compared scores, each on the cases that have them all."""
        return self.recall(_pair, *self._compared())

    def lost_to_pairing(self) -> int:
        """The cases that have some of the compared scores but not all."""
        return self.recall(_lost, *self._compared())

    @property
    def can_validate(self) -> bool:
        return bool(self.second if self.analysis.cohort else self.analysis.selection.held_out)

    @property
    def awaited_cohort(self) -> str | None:
        """The name of a validation file that the analysis has, but that is not loaded."""
        return self.analysis.cohort.source.name if self.analysis.cohort and not self.second else None


def _named(cases: Cases, naming: Naming) -> Cases:
    named = replace(cases, naming=naming)
    vars(named).update({key: vars(cases)[key] for key in ("counts", "used_sample", "unweighted") if key in vars(cases)})
    return named


def _shared_rows(*each: Cases) -> list[m.Ints]:
    """Each score's rows for the cases that have them all. They differ where each keeps a patient's highest."""
    patients = each[0].sample.patients
    if patients is None or each[0].selection.per_patient != "highest":
        return [np.flatnonzero(np.logical_and.reduce([cases.used for cases in each]))] * len(each)
    row_of = np.full((len(each), patients.max() + 1), -1)
    for row, cases in zip(row_of, each, strict=True):
        row[patients[cases.used]] = np.flatnonzero(cases.used)
    return list(row_of[:, row_of.min(axis=0) >= 0])


def _lost(*each: Cases) -> int:
    some, sample = np.logical_or.reduce([cases.used for cases in each]), each[0].sample
    shared = _shared_rows(*each)[0]
    if sample.patients is not None and each[0].selection.per_patient:
        return len(np.unique(sample.patients[some])) - len(shared)
    return int(sample.cases[some].sum() - sample.cases[shared].sum())


def _pair(*each: Cases) -> tuple[tuple[Cases, ...], m.PairedScores]:
    """All the scores share one set of weights: for losses, those by the score that the losses depend on most."""
    shared = _shared_rows(*each)
    weighing = max(each, key=lambda cases: cases.loss_evidence).sample
    sample = weighing.take(shared[0])
    if not (sample.weights[sample.event].any() and sample.weights[~sample.event].any()):
        raise m.InputError("The cases that have all these scores do not cover both classes. Compare fewer scores.")
    for other in (weighing.take(rows) for rows in shared if rows is not shared[0]):
        if not np.array_equal([other.event, other.weights], [sample.event, sample.weights]):
            raise m.InputError(
                "These scores are highest in different rows of a patient, whose outcomes, weights or times differ. "
                "To compare them, keep each patient's first or last row, or all rows.",
                "per_patient",
            )
    scores = [cases.scores.values[rows] for cases, rows in zip(each, shared, strict=True)]
    marked = (np.bincount(rows, minlength=len(each[0].used)) > 0 for rows in shared)
    return tuple(map(Cases.within, each, marked)), m.pair_scores(
        sample, scores, [cases.score.lower_is_event for cases in each]
    )
