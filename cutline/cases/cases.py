"""The cases of one score in a table, and what is known of each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from cutline.cells.display_names import Naming
from cutline.cells.numerals import to_flags
from cutline.cells.outcome_cells import Outcomes
from cutline.cells.probabilities import possible_scale
from cutline.cells.quantities import Conventions
from cutline.cells.score_cells import Score, Scores
from cutline.metrics import (
    Calls,
    CountedRows,
    Counts,
    Flags,
    Ints,
    Readings,
    Rule,
    Sample,
    SecondTest,
    Strata,
    cached_property,
    loss_evidence,
    report_progress,
)
from cutline.tables.cell_text import FAILED_FORMULA
from cutline.tables.table import EMPTY_ROW, Table
from cutline.words import Names, after_number

from .beside import Beside
from .patients import identifiers
from .selection import Selection
from .stay_scores import StayScores
from .time_scale import TimeScale

# Reasons for leaving a row out, which are the keys of `Cases.left_out`.
OUTSIDE = "outside the subset"
HELD_OUT = "kept for validation"
DEVELOPMENT = "used for development"
REPEATED_HEADER = "a repeated header"
OTHER_IMPUTATION = "another imputation"
OUTCOME_IS_MISSING = "outcome is missing"
OUTCOME_IS_LEFT_OUT = "outcome is one to leave out"
OUTCOME_FORMULA_FAILED = f"outcome is {FAILED_FORMULA}"
TIME_IS_MISSING = "follow-up time is missing"
TIME_IS_NEGATIVE = "follow-up time is negative"
NO_CASE = (EMPTY_ROW, REPEATED_HEADER, OTHER_IMPUTATION)  # rows that stand for nobody
WITHOUT_OUTCOME = (OUTCOME_IS_MISSING, OUTCOME_IS_LEFT_OUT, OUTCOME_FORMULA_FAILED)
WITHOUT_TIME = (TIME_IS_MISSING, TIME_IS_NEGATIVE)


@dataclass(frozen=True, eq=False, repr=False)
class Cases:
    """The cases of one score in a table, with every other row accounted for.

    Every array, including those of `scores`, `outcomes` and `sample`, has a value for each of the table's rows.

    outcomes: with follow-up, its `event` is the event by the horizon.
    used: the rows that are cases.
    left_out: the places of all other rows, under one reason each.
    excluded: how many cases were meant to be in, but lack a usable score, outcome, weight or time.
    verified_by: the columns that the lack of an outcome depends on, or by which it is corrected for.
    unverified_rows: where there is such a column, the rows that lack an outcome.
    stay_scores: where the rows are stays, the timed scores of which `scores` are the peaks.
    """

    table: Table
    selection: Selection
    score: Score
    scores: Scores
    outcomes: Outcomes
    sample: Sample
    used: Flags
    left_out: Mapping[str, Ints]
    excluded: int
    conventions: Conventions
    beside: Beside
    naming: Naming = field(default_factory=Naming)
    verified_by: tuple[str, ...] = ()
    unverified_rows: Flags | None = None
    stay_scores: StayScores | None = None

    # How the cases arose

    @property
    def has_uncorrected_verification(self) -> bool:
        """Whether rows were left out for lack of an outcome, although that lack depends on a result."""
        return bool(self.verified_by) and not self.sample.verification

    @property
    def is_lost_by_score(self) -> bool:
        """Whether the losses to follow-up are estimated within ranges of the score."""
        return bool(self.sample.follow_up and self.sample.follow_up.strata is not None)

    @cached_property
    def loss_evidence(self) -> float:
        """How clearly loss to follow-up depends on the score. At 1 or more, it is beyond chance."""
        if not self.sample.follow_up:
            return 0.0
        return loss_evidence(self.used_sample, self.scores.values[self._used_rows])

    @property
    def repeats(self) -> Ints | None:
        """In a count table, how many cases each row stands for."""
        return self.sample.repeats

    @cached_property
    def used_sample(self) -> Sample:
        """The sample of the rows that are cases, with none of the others."""
        return self.sample.take(self._used_rows)

    @property
    def _used_rows(self) -> Flags | slice:
        """An index of the used rows. Where all are used it is a slice, which copies no array."""
        return slice(None) if self.used.all() else self.used

    # Counting

    @cached_property
    def counts(self) -> Counts:
        """The cumulative counts of all the cases."""
        report_progress(0.8, "Counting the cases")
        return self._count_sample(self.used_sample, self._used_rows)

    @cached_property
    def unweighted_counts(self) -> Counts:
        """The counts of the rows as plain cases, for judging what the file holds."""
        sample = self.used_sample
        if sample.sampling is None and not sample.is_reweighted:
            return self.counts
        return Counts.of(sample.event, self.scores.values[self._used_rows], sample.repeats, self.score.lower_is_event)

    def counts_in(self, rows: Flags | Ints | slice) -> Counts:
        """The counts of some rows as a study of their own. They have no weight if none was followed to the horizon."""
        sample = replace(self.sample, event=self.outcomes.event).take(rows)
        return self._count_sample(sample, rows)

    def _count_sample(self, sample: Sample, rows: Flags | Ints | slice) -> Counts:
        """The counts of a sample that holds these rows of the table."""
        return Counts.of_rows(CountedRows(sample, replace(self.readings, rows=rows)))

    def size(self, rows: Flags) -> int:
        """The number of cases among these rows."""
        return self.sample.cases_among(rows & self.used)

    # Under a rule

    @property
    def readings(self) -> Readings:
        """Every row of the table, as a rule reads it."""
        timed = self.stay_scores.timed if self.stay_scores else None
        return Readings(self.scores.values, self.score.lower_is_event, self.beside, timed=timed)

    def calls(self, rule: Rule) -> Calls:
        """What a rule makes of every row of the table."""
        return rule.classify(self.readings)

    def scored_by_calls(self, rule: Rule) -> "Cases":
        """A copy whose score is the rule's three-way calls, which `Thresholds(0, 2)` calls as the rule does."""
        sample = self.sample
        second_results = self.sample_under(rule).second_results
        if second_results:
            strata = np.zeros(len(self.used), np.int64)
            strata[self.used] = second_results.of_rows
            sample = replace(sample, second_results=Strata(strata, known=~self.without_second_result(rule)))
        scores = Scores(rule.three_way(self.calls(rule)).astype(float), unusable={})
        return replace(self, score=Score(self.score.column), scores=scores, sample=sample, stay_scores=None)

    def sample_under(self, rule: Rule) -> Sample:
        """The used rows' sample, with the weights that add up to this rule's matrix."""
        return self.counts.rows_behind(rule).sample_under(rule)

    def without_second_result(self, rule: Rule) -> Flags:
        """The table's rows that lack a second result which this rule needs, and that other cases stand for."""
        rows = np.zeros(len(self.used), bool)
        second_results = self.sample_under(rule).second_results
        if second_results:
            rows[self.used] = ~second_results.known
        return rows

    def scored_by_second_test(self, test: SecondTest) -> "Cases":
        """The cases that have this second test's result, with that result as their score."""
        scores = self.beside.second(test)
        score = Score(test.column, test.lower_is_event, order=test.order)
        return replace(self, score=score, scores=scores, used=self.used & ~np.isnan(scores.values))

    # Some of the cases

    def within(self, rows: Flags) -> "Cases":
        """The cases that lie in these rows."""
        if rows[self.used].all():
            return self
        return replace(self, used=self.used & rows)

    def shared_with(self, other: "Cases") -> "Cases":
        """The cases that are also cases of another score in the same table."""
        return self.within(other.used)

    def shared_identifiers(self, other: "Cases", column: str) -> int:
        """How many of the used rows have an identifier, in this column, that the other cases have too."""
        id_part = self.selection.id_part or other.selection.id_part
        here = identifiers(self.table, column, id_part).filter(self.used).drop_null()
        there = identifiers(other.table, column, id_part).filter(other.used).drop_null()
        return int(to_flags(pc.is_in(here, pc.unique(there))).sum())

    # The score's scale

    @cached_property
    def possible_scale(self) -> float | None:
        """1 or 100 where the score could be a probability on that scale, and otherwise None. A stay's peak is none."""
        if self.score.order or self.stay_scores:
            return None
        return possible_scale(self.scores, self.unweighted_counts)

    @property
    def risk_scale(self) -> float | None:
        """1 or 100 where the user says that the score is a probability, and otherwise None."""
        return self.possible_scale if self.score.probability else None

    # Words

    @property
    def time_scale(self) -> TimeScale:
        """What any follow-up is measured in."""
        return TimeScale.of(self.table, self.selection)

    @property
    def horizon_words(self) -> str:
        """The horizon as a phrase, such as "within 90 days"; empty without follow-up."""
        if not self.sample.follow_up:
            return ""
        return self.time_scale.within(self.sample.horizon)

    @property
    def row_noun(self) -> str:
        """What one of the table's rows is called."""
        return "stay" if self.table.timed else "row"

    @property
    def weighted_suffix(self) -> str:
        """The words that follow the title of a table of counts where the counts are weighted; otherwise empty."""
        return " (weighted)" if self.counts.is_weighted else ""

    @cached_property
    def class_names(self) -> tuple[str, str]:
        """The names of the event and of the non-event, without any horizon."""
        outcome = self.outcomes.assigned
        event = self.naming.shown_class_name(self.table, outcome.column, outcome.event)
        if self.sample.follow_up:
            return event, self.naming.user_class_name(outcome.column, outcome.non_event) or "No event"
        return event, self.naming.shown_class_name(self.table, outcome.column, outcome.non_event)

    @property
    def unit(self) -> str:
        """The score's unit; empty if it has none."""
        return self._unit_of(self.score, self.scores)

    def _unit_of(self, score: Score, scores: Scores) -> str:
        if scores.percent:
            return "%"
        if score.order:
            return ""
        return self.naming.shown_unit(self.table, score.column)

    @cached_property
    def names(self) -> Names:
        """The names of the score, the classes and any second tests, as every sentence and table shows them."""
        event, non_event = self.class_names
        return Names(
            score=self.naming.shown_score_name(self.table, self.score.column),
            event=f"{event} {self.horizon_words}".rstrip(),
            non_event=non_event,
            lower_is_event=self.score.lower_is_event,
            levels=self.score.order,
            unit=after_number(self.unit),
            seconds=self._second_test_names(),
            people="stays" if self.table.timed else "people",
        )

    def _second_test_names(self) -> tuple[tuple[str, str, str], ...]:
        """The column, the name and the unit of each second test that could be read."""
        names = []
        for (column, _), scores in self.beside.seconds.items():
            if isinstance(scores, Scores) and self.table.has(column):
                unit = after_number(self._unit_of(Score(column), scores))
                names.append((column, self.naming.shown_score_name(self.table, column), unit))
        return tuple(names)
