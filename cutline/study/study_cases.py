"""What follows from a table and an analysis: the cases, their counts and the rule in hand, each computed once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeVar, TypeVarTuple, cast

from cutline import metrics as m
from cutline.cases.beside import Beside
from cutline.cases.case_selection import read_second_test, select_cases, select_stays
from cutline.cases.cases import Cases
from cutline.cases.counted_selection import as_counted
from cutline.cases.groups import VALUES, count_each_group, group_rows
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cases.stay_scores import StayScores, read_stay_scores
from cutline.cells.categories import BLANK
from cutline.cells.display_names import Naming
from cutline.cells.numerals import DecimalMark
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score, Scores
from cutline.metrics import cached_property
from cutline.tables.table import Table
from cutline.words import Names, Vocabulary, counted

from .analysis import Analysis
from .cohorts import select_validation_cases
from .new_scores import with_current_score
from .pairing import MOST_COMPARED, count_unpaired, pair_cases
from .score_rule import ScoreRule
from .scores.column_scores import column_definition
from .scores.definition import ColumnPairs, Fit, ScoreDefinition, ScoreFit
from .scores.derived_columns import with_derived_names
from .study_cache import StudyCache
from .trials import trials_here

Side = Literal["development", "validation"]
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
# How to read each second test, by its column and the order of its words; or why it cannot be read.
SecondReadings = dict[tuple[str, tuple[str, ...]], Score | m.InputError]


@dataclass(frozen=True, eq=False, repr=False)
class StudyCases:
    """A table and an analysis, with all that can be read from them. `Study` adds the ways to change them.

    Attributes:
        second: The validation file's table.
        resampled: Whether results have the intervals that take a bootstrap.
        withheld: Each category that a report must not name, after its side and its column.
        side: Whose cases the study shows. Scores are fitted, and standings judged, in the development cases either way.
        overlaid: Whether both sides are shown together, and so share their axes and their slider's stops.
    """

    table: Table
    analysis: Analysis
    second: Table | None = None
    resampled: bool = False
    cache: StudyCache = field(default_factory=StudyCache)
    withheld: frozenset[tuple[Side, str, str]] = frozenset()
    side: Side = "development"
    overlaid: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", with_derived_names(self.table, tuple(self.analysis.derived)))

    def __repr__(self) -> str:
        """A summary that holds no cell, since a notebook keeps what it prints."""
        rows = counted(self.table.rows_read, "row")
        pins = counted(len(self.analysis.pins), "pin")
        return f"<Study of {self.score.column!r} against {self.analysis.selection.outcome.column!r}: {rows}, {pins}>"

    # Computing once

    def cached(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function(*arguments)`, computed once."""
        return self.cache.results.get((function, *arguments), lambda: function(*arguments))

    def result_of(self, function: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """`function(self, *arguments)`, computed once for this analysis."""
        showing = (self.resampled, self.withheld, self.side, self.overlaid)
        key = (function, self.table, self.analysis, self.second, showing, *arguments)
        return self.cache.study_results.get(key, lambda: function(self, *arguments))

    # Either side

    @property
    def shows_validation(self) -> bool:
        """Whether the cases that the study shows are the validation cases."""
        return self.side == "validation"

    @cached_property
    def development(self) -> Self:
        """The study of the development cases alone."""
        if not (self.shows_validation or self.overlaid):
            return self
        return replace(self, side="development", overlaid=False)

    @property
    def is_locked(self) -> bool:
        """Whether some rule has been judged in the validation cases that are at hand, so that they may be shown."""
        if not self.can_validate:
            return False
        held_out = self.analysis.selection.held_out
        return any(trial.file or trial.scope.held_out == held_out for trial in trials_here(self.analysis))

    @cached_property
    def in_validation(self) -> Self:
        """The study of the validation cases alone. It is refused until a rule is locked."""
        if not self.is_locked:
            raise m.InputError("Lock the rule before you look at the validation cases.")
        return replace(self, side="validation", overlaid=False)

    @cached_property
    def in_both(self) -> Self:
        """The study of the validation cases, over a `backdrop` of the development cases."""
        return replace(self.in_validation, overlaid=True)

    @cached_property
    def backdrop(self) -> Self | None:
        """The development side of a study whose validation cases are drawn over it; else None."""
        return replace(self, side="development") if self.overlaid and self.shows_validation else None

    @property
    def whose_cases(self) -> str:
        """The name of the side that is shown, where the study has two; else empty."""
        return self.side if self.can_validate else ""

    def column_here(self, column: str) -> str:
        """What one of the first file's columns is called among the cases that are shown."""
        cohort = self.analysis.cohort
        return cohort.column_for(column) if cohort and self.shows_validation else column

    # Any score

    @cached_property
    def _fits(self) -> dict[ScoreDefinition[Any], ScoreFit]:
        return {} if self.development is self else self.development._fits

    @cached_property
    def _validation_cases(self) -> dict[str, Cases]:
        return {}

    def fitted(self, definition: ScoreDefinition[Fit]) -> Fit:
        """A score's fit to the development cases, made once for this study."""
        if definition not in self._fits:
            self._fits[definition] = definition.fit(self.development)
        return cast(Fit, self._fits[definition])

    def fit_of(self, score: str) -> ScoreFit:
        """The fit of the score that has this name, of whatever kind it is."""
        definition: ScoreDefinition[ScoreFit] | None = self.analysis.derived.get(score)
        return self.fitted(definition or column_definition(self.analysis, score))

    def columns_read(self, score: str) -> tuple[str, ...]:
        """The columns that a score takes in new patients. The best few of many markers take only their own."""
        return self.fit_of(score).columns

    def name_of(self, column: str) -> str:
        """What a score is called."""
        return self.analysis.naming.shown_score_name(self.table, column)

    def cases_of(self, column: str) -> Cases:
        """A score's cases, on the side that is shown."""
        if self.shows_validation:
            return self.validation_cases(column)
        return self.select(self.table, self.analysis.selection, self.analysis.score(column))

    def validation_cases(self, column: str = "") -> Cases:
        """The validation cases of the current score, or of another, whichever side is shown."""
        column = column or self.score.column
        if column not in self._validation_cases:
            self._validation_cases[column] = select_validation_cases(self.development.on_column(column))
        return self._validation_cases[column]

    def on_column(self, column: str) -> Self:
        """The study with another current score, to read from. Unlike `Study.on_score`, it is no change to keep."""
        if column == self.score.column:
            return self
        return replace(self, analysis=with_current_score(self.analysis, self.analysis.score(column)))

    def rule_in_hand(self, column: str) -> m.Rule | None:
        """The rule that was last set for a score in its present direction and order, if any was."""
        score = self.analysis.score(column)
        return next((held.rule for held in self.analysis.rules if held.shares_axis(score)), None)

    def rule_of(self, column: str) -> m.Rule:
        """A score's rule in hand, or else the best balance in its development cases."""
        return self.rule_in_hand(column) or self.cached(m.youden_cutoff, self.development.cases_of(column).counts)

    # From rows to cases

    def column_pairs(self, table: Table) -> ColumnPairs | None:
        """The columns that have other names in the second file, if `table` is that file's. None for the study's own."""
        if table is self.table or not self.analysis.cohort:
            return None
        return self.analysis.cohort.columns

    def roster(
        self, table: Table, selection: Selection, decimal: DecimalMark | None = None, validation: bool = False
    ) -> Roster:
        """A table's rows as a selection reads them. One roster serves every horizon, and any row of each patient."""
        selection = replace(as_counted(selection, table), horizon=None, per_patient=None)
        key = (table, selection, decimal, validation)
        return self.cache.rosters.get(key, lambda: Roster(table, selection, decimal, validation))

    def select(self, table: Table, selection: Selection, score: Score, validation: bool = False) -> Cases:
        """A score's cases: in the development rows, in the held-out ones with `validation`, or in the second file."""
        selection = as_counted(selection, table)
        pairs = self.column_pairs(table)
        reading = self.fit_of(score.column).reading(score, pairs)
        seconds = self._second_readings(score.column, pairs)
        naming = self.analysis.naming

        def select_anew() -> Cases:
            roster = self.roster(table, selection, reading.decimal, validation)
            if table.timed:
                cases = select_stays(roster, selection, reading, self._stay_scores(roster, reading, pairs))
            else:
                cases = select_cases(roster, selection, reading, self.fit_of(score.column).scores_in(roster, pairs))
            results = {test: self._second_results(roster, cases, second) for test, second in seconds.items()}
            if results or pairs:
                cases = replace(cases, beside=Beside(table, cases.conventions, results, dict(pairs or ())))
            return _with_naming(cases, naming)

        # An error is made anew each time, and so cannot be part of a key.
        seconds_key = frozenset(
            (test, second if isinstance(second, Score) else None) for test, second in seconds.items()
        )
        return self.cache.cases.get((table, selection, reading, validation, naming, seconds_key, pairs), select_anew)

    def _stay_scores(self, stays: Roster, reading: Score, pairs: ColumnPairs | None) -> StayScores:
        """A timed score in a roster's table. A formula is worked out in each of the user's own rows."""
        timed = stays.table.timed
        assert timed

        def read_anew() -> StayScores:
            own_rows = Roster(timed.table, Selection(stays.selection.outcome, hidden_rows="use"), reading.decimal)
            try:
                return read_stay_scores(stays.table, reading, self.fit_of(reading.column).scores_in(own_rows, pairs))
            except Question as question:
                question.table = stays.table
                raise

        return self.cache.stay_scores.get((timed, reading, pairs), read_anew)

    def _second_readings(self, column: str, pairs: ColumnPairs | None) -> SecondReadings:
        """How to read each second test that a rule or a pin puts after this column."""
        name_in_table = dict(pairs or ())
        readings: SecondReadings = {}
        for held in (*self.analysis.rules, *(pin.rule for pin in self.analysis.pins)):
            if not held.rule.then or name_in_table.get(held.column, held.column) != column:
                continue
            test = held.rule.then.test
            score = replace(
                self.analysis.score(test.column),
                column=name_in_table.get(test.column, test.column),
                order=test.order,
                lower_is_event=False,
            )
            try:
                readings[test.column, test.order] = self.fit_of(score.column).reading(score, pairs)
            except m.InputError as error:
                readings[test.column, test.order] = error.with_traceback(None)
        return readings

    def _second_results(self, first: Roster, cases: Cases, reading: Score | m.InputError) -> Scores | m.InputError:
        """A second test's results in the rows of the `first` test.

        What is wrong with them is returned and not raised, since it stands in the way only of the rules that need them.
        """
        if isinstance(reading, m.InputError):
            return reading
        if cases.stay_scores:
            return m.InputError(m.NO_SECOND_TEST)
        pairs = self.column_pairs(first.table)
        roster = self.roster(first.table, first.selection, reading.decimal, first.validation)
        is_development = pairs is None and not first.validation
        try:
            computed = self.fit_of(reading.column).scores_in(roster, pairs)
            return read_second_test(roster, cases, reading, computed, is_needed=is_development)
        except m.InputError as error:
            return error.with_traceback(None)

    # The current score and its rule

    @property
    def score(self) -> Score:
        """The current score, and how it is read."""
        return self.analysis.scores[0]

    @property
    def cases(self) -> Cases:
        """The current score's cases."""
        return self.cases_of(self.score.column)

    @property
    def counts(self) -> m.Counts:
        """The counts of the current score's cases."""
        return self.cases.counts

    @property
    def alerts(self) -> m.Alerts | None:
        """The alerts of the current score's cases, where those are stays with timed scores."""
        return self.counts.alerts

    @property
    def areas(self) -> m.Areas:
        """The areas under the current score's curves."""
        return self.cached(m.areas, self.counts)

    @property
    def area_p(self) -> float | None:
        """The p-value of the current score's ROC area, against chance. It allows for any picking or fitting."""
        p = self.cached(m.area_p, self.counts)
        if p is None or self.shows_validation:
            return p
        return self.fit_of(self.score.column).allowing_for_fit(self, p)

    @property
    def names(self) -> Names:
        """What the current score and the two classes are called."""
        return self.cases.names

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """What the measures, the cells and the goals are called under the current rule, and which are on offer."""
        held = self.rule_in_hand(self.score.column)
        return self.analysis.vocabulary.for_rules(held) if held else self.analysis.vocabulary

    @property
    def rule(self) -> m.Rule:
        """The current score's rule."""
        return self.rule_of(self.score.column)

    @property
    def starting_rule(self) -> m.Thresholds:
        """Youden's cutoff in the cases that are shown. In development, it is the rule until another is set."""
        return self.cached(m.youden_cutoff, self.counts)

    @property
    def score_rule(self) -> ScoreRule:
        """The current rule, with the axis that it lies on."""
        return ScoreRule.on(self.score, self.rule)

    @property
    def matrix(self) -> m.Matrix:
        """The current rule's confusion matrix."""
        return self.counts.matrix(self.rule)

    @property
    def can_calibrate(self) -> bool:
        """Whether the score is a predicted risk, and the outcome is one that it can be held to."""
        return bool(self.cases.risk_scale) and self.vocabulary.offers("calibration")

    @property
    def has_equivocal(self) -> bool:
        """Whether the rule's matrix is shown with a middle row."""
        return self.counts.has_middle_row(self.rule)

    @property
    def of_score_alone(self) -> str:
        """What follows the name of a curve or an area, which leaves out any other column that the rule reads."""
        return f" of {self.names.score} alone" if self.rule.columns else ""

    @property
    def zones(self) -> tuple[m.Zone, ...]:
        """The rule's zones that tables show, from least to most like the event."""
        return self.counts.zones_shown(self.rule)

    def choice(self, goal: str, counts: m.Counts | None = None) -> m.Choice:
        """What a goal comes to for the current score, in its own cases or in `counts`."""
        risk_scale = self.cases.risk_scale
        return self.cached(m.choose, counts or self.counts, m.Goal.parse(goal), risk_scale, self.analysis.prevalence)

    def second_cases(self, test: m.SecondTest) -> Cases:
        """The cases that have a result of the rule's second test, with that result as their score."""
        return self.cached(Cases.scored_by_second_test, self.cases, test)

    def column_for_role(self, name: str, role: str) -> str:
        """The column that a rule is to read as its "group" or its "second test". The score and the outcome are not."""
        column = self.table.find(name)
        taken = {"score": self.score.column, "outcome": self.cases.outcomes.assigned.column}
        for other_role, other in taken.items():
            if other == column:
                raise m.InputError(f"“{column}” cannot be both the {other_role} and the {role}. Choose another column.")
        return column

    # Subgroups and folds

    def _every_group(self) -> dict[str, m.Counts]:
        if not self.analysis.group:
            return {}
        return self.cached(count_each_group, self.cases, *self.grouped_by)

    @property
    def grouped_by(self) -> tuple[str, str]:
        """The subgroups' column among the cases, and how it is split. Validation has the bands of development."""
        column = self.analysis.group or ""
        way = self.analysis.group_by
        if self.shows_validation:
            edges = self.cached(group_rows, self.development.cases, column, way).edges
            way = "; ".join(edges) + ";" if edges else way
        return self.column_here(column), way

    def groups(self) -> dict[str, m.Counts]:
        """The counts of each subgroup that has figures and is not withheld, by its name."""
        hidden = self.groups_withheld()
        return {name: counts for name, counts in self._every_group().items() if counts.total and name not in hidden}

    def groups_withheld(self) -> set[str]:
        """The subgroups that a report must not name."""
        return {name for name in self._every_group() if (self.side, self.analysis.group, name) in self.withheld}

    def groups_not_followed(self) -> list[str]:
        """The subgroups in which nobody reached the horizon, and which so have no figures."""
        return [name for name, counts in self._every_group().items() if not counts.total]

    def folds(self) -> tuple[m.Counts, ...]:
        """The counts of each fold that the analysis's fold column names."""
        if not self.analysis.fold:
            return ()
        by_fold = self.cached(count_each_group, self.cases, self.analysis.fold, VALUES)
        return tuple(counts for name, counts in by_fold.items() if name != BLANK and counts.total)

    # Compared scores

    def _compared_cases(self) -> list[Cases]:
        columns = self.analysis.compared
        if len(set(columns)) < len(columns) or not 2 <= len(columns) <= MOST_COMPARED:
            raise m.InputError(f"Choose two to {MOST_COMPARED} different scores to compare.")
        return [self.cases_of(column) for column in columns]

    def paired(self) -> tuple[tuple[Cases, ...], m.PairedScores]:
        """The compared scores, each on the cases that have them all."""
        return self.cached(pair_cases, *self._compared_cases())

    def lost_to_pairing(self) -> int:
        """How many cases have some of the compared scores but not all."""
        return self.cached(count_unpaired, *self._compared_cases())

    # Validation data

    @property
    def can_validate(self) -> bool:
        """Whether validation cases are at hand: a second file that is loaded, or else held-out rows."""
        if self.analysis.cohort:
            return self.second is not None
        return self.analysis.selection.held_out is not None

    @property
    def awaited_cohort(self) -> str | None:
        """The name of a validation file that the analysis has, but that is not loaded."""
        if self.analysis.cohort and self.second is None:
            return self.analysis.cohort.source.name
        return None


def _with_naming(cases: Cases, naming: Naming) -> Cases:
    """The cases under the user's names. What they have already worked out, and no name affects, is kept."""
    named = replace(cases, naming=naming)
    for cached_name in ("counts", "used_sample", "unweighted"):
        if cached_name in vars(cases):
            vars(named)[cached_name] = vars(cases)[cached_name]
    return named
