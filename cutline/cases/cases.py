"""Which rows are cases, and what is known of each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from cutline.cells.dates import DateOrder
from cutline.cells.display_names import Naming
from cutline.cells.numerals import flags
from cutline.cells.outcome_cells import Outcome, Outcomes
from cutline.cells.probabilities import possible_scale
from cutline.cells.quantities import Conventions
from cutline.cells.score_cells import Score, Scores
from cutline.metrics import (
    Counts,
    Flags,
    InputError,
    Ints,
    Loss,
    Rule,
    Sample,
    SecondTest,
    Source,
    Strata,
    loss_evidence,
    report_progress,
)
from cutline.tables.cell_text import FAILED_FORMULA
from cutline.tables.table import Table
from cutline.words import Names, after_number

from .beside import Beside
from .filters import Filter
from .follow_up_times import span
from .patients import KEPT_ROW, IdPart, PerPatient, identifiers

OUTSIDE, HELD_OUT, DEVELOPMENT = "outside the subset", "kept for validation", "used for development"
NO_CASE = ("an empty row", "a repeated header", "another imputation")  # rows that stand for nobody
WITHOUT_OUTCOME = ("outcome is missing", "outcome is one to leave out", f"outcome is {FAILED_FORMULA}")
WITHOUT_TIME = ("follow-up time is missing", "follow-up time is negative")

Unverified = Literal["correct", "ignore"]


@dataclass(frozen=True)
class Selection:
    """Which rows are cases. `count` says how many cases a row stands for; `held_out` rows are for validation.

    Rows with one `identifier` are one patient's, of which `per_patient` keeps one. `weight` holds sampling weights.
    Follow-up lasts for `time`, or from `start` to `end`. The outcomes in `competing` end it without the event, and the
    other non-events are those who were still followed, or lost. `loss` overrides what the data say of whether loss
    depends on the score. With `unverified` set to "correct", rows with no outcome stay cases, and others with a like
    value of `verified_by` stand for them. By default that is the column which the lack depends on most.

    The rest answer questions: `not_count` are columns that only look like counts, `real_counts` says that the count is
    no survey weight, and `imputation` is the number of the one to use, or "all". For `date_order`, `no_value` and
    `real_value`, see `Conventions`. With an `id_part` of "stem", 309_1 and 309_2 are one patient. `one_test` says that
    the score is a single test's in all rows, and `at_baseline` that every row was measured when follow-up began.
    While the outcome is only a guess, `other_outcomes` are the columns that could as well be it.
    """

    outcome: Outcome
    count: str | None = None
    identifier: str | None = None
    where: tuple[Filter, ...] = ()
    held_out: Filter | None = None
    not_count: tuple[str, ...] = ()
    real_counts: bool = False
    hidden_rows: Literal["use", "leave-out"] | None = None
    imputation: str | None = None
    date_order: DateOrder | None = None
    no_value: tuple[str, ...] = ()
    real_value: tuple[str, ...] = ()
    weight: str | None = None
    per_patient: PerPatient | None = None
    time: str | None = None
    start: str | None = None
    end: str | None = None
    horizon: float | None = None
    competing: tuple[str, ...] = ()
    no_follow_up: bool = False
    loss: Loss | None = None
    unverified: Unverified | None = None
    verified_by: str | None = None
    id_part: IdPart | None = None
    one_test: bool = False
    at_baseline: bool = False
    other_outcomes: tuple[str, ...] = ()

    @property
    def is_followed(self) -> bool:
        return bool(self.time or self.start or self.end)

    def __post_init__(self) -> None:
        if self.per_patient not in (None, *KEPT_ROW):
            raise InputError(f"For each patient, keep the “first”, “last” or “highest”, not “{self.per_patient}”.")
        if self.horizon is not None and not 0 < self.horizon < 1e300:
            raise InputError("The horizon must be a time above 0.", "horizon")
        if self.loss not in (None, "unrelated", "by-score"):
            raise InputError(f"For loss to follow-up, say “unrelated” or “by-score”, not “{self.loss}”.")
        if self.unverified not in (None, "correct", "ignore"):
            raise InputError(f"For rows with no outcome, say “correct” or “ignore”, not “{self.unverified}”.")
        if self.id_part not in (None, "stem", "whole"):
            raise InputError(f"For the identifier's part, say “stem” or “whole”, not “{self.id_part}”.")
        if self.hidden_rows not in (None, "use", "leave-out"):
            raise InputError(f"For hidden rows, say “use” or “leave-out”, not “{self.hidden_rows}”.")
        if self.date_order not in (None, "day-first", "month-first"):
            raise InputError(f"For dates, say “day-first” or “month-first”, not “{self.date_order}”.")


@dataclass(frozen=True, eq=False, repr=False)
class Cases:
    """The arrays run over all the table's rows; `used` marks the cases. `left_out` gives each other row one reason.

    `excluded` counts the cases that were meant to be in but lack a usable score, outcome, weight or time. With
    follow-up, `outcomes.event` is the event by the horizon. Where the lack of an outcome depends on a result, or
    is corrected for, `verified_by` has the columns that it goes by, and `unverified_rows` the rows that lack one.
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
        return loss_evidence(self.used_sample, self.scores.values[self._rows])

    @property
    def repeats(self) -> Ints | None:
        return self.sample.repeats

    @property
    def _rows(self) -> Flags | slice:
        return slice(None) if self.used.all() else self.used

    @cached_property
    def used_sample(self) -> Sample:
        return self.sample.take(self._rows)

    @cached_property
    def counts(self) -> Counts:
        report_progress(0.8, "Counting the cases")
        return self._counted(self.used_sample, self._rows)

    def _counted(self, sample: Sample, rows: Flags | Ints | slice) -> Counts:
        counts = Counts.in_sample(sample, self.scores.values[rows], self.score.lower_is_event)
        return replace(counts, source=Source(sample, rows, self.scores.values, self.beside))

    def calls(self, rule: Rule) -> Ints:
        """As `Rule.calls`, for every row of the table."""
        return rule.calls(self.scores.values, self.score.lower_is_event, self.beside(rule) if rule.beside else None)

    def by_call(self, rule: Rule) -> "Cases":
        """With the rule's calls as their score, which `Rule(0, 2)` calls alike."""
        sample = self.sample
        second_results = self.sample_under(rule).second_results
        if second_results:
            strata = np.zeros(len(self.used), np.int64)
            strata[self.used] = second_results.of_rows
            sample = replace(sample, second_results=Strata(strata, ~self.without_second_result(rule)))
        scores = Scores(self.calls(rule).astype(float), {})
        return replace(self, score=Score(self.score.column), scores=scores, sample=sample)

    def sample_under(self, rule: Rule) -> Sample:
        """The cases with the weights that add up to this rule's matrix."""
        assert self.counts.source
        return self.counts.source.sample_under(rule, self.score.lower_is_event)

    def without_second_result(self, rule: Rule) -> Flags:
        """The table's rows that lack a second result which this rule needs, and that other cases stand for."""
        rows = np.zeros(len(self.used), bool)
        second_results = self.sample_under(rule).second_results
        if second_results:
            rows[self.used] = ~second_results.known
        return rows

    def by_second(self, test: SecondTest) -> "Cases":
        """Those that have this second test's result, with that as their score."""
        scores, score = self.beside.second(test), Score(test.column, test.lower_is_event, order=test.order)
        return replace(self, score=score, scores=scores, used=self.used & ~np.isnan(scores.values))

    @cached_property
    def unweighted(self) -> Counts:
        """The rows as plain cases, for judging what the file holds."""
        sample = self.used_sample
        if sample.sampling is None and not sample.is_reweighted:
            return self.counts
        return Counts.of(sample.event, self.scores.values[self._rows], sample.repeats, self.score.lower_is_event)

    def count(self, rows: Flags | Ints | slice) -> Counts:
        """These rows as a study of their own. It has no weight at all if none was followed to the horizon."""
        return self._counted(replace(self.sample, event=self.outcomes.event).take(rows), rows)

    @property
    def horizon_words(self) -> str:
        """Such as "within 90 days"; empty without follow-up."""
        time = self.table.unit_hint(self.selection.time)
        return f"within {span(self.sample.horizon, time)}" if self.sample.follow_up else ""

    @property
    def weighted(self) -> str:
        """What follows the title of a table of counts."""
        return " (weighted)" * self.counts.is_weighted

    @cached_property
    def class_names(self) -> tuple[str, str]:
        """The event's and the non-event's, without any horizon."""
        outcome = self.outcomes.assigned
        event, other = (
            self.naming.of_class(self.table, outcome.column, each) for each in (outcome.event, outcome.non_event)
        )
        if self.sample.follow_up:
            other = self.naming.given_class(outcome.column, outcome.non_event) or "No event"
        return event, other

    @property
    def unit(self) -> str:
        return (
            "%" if self.scores.percent else "" if self.score.order else self.naming.unit(self.table, self.score.column)
        )

    @cached_property
    def names(self) -> Names:
        score, (event, other) = self.score, self.class_names
        name, event = self.naming.score(self.table, score.column), f"{event} {self.horizon_words}".rstrip()
        seconds = (
            (
                column,
                self.naming.score(self.table, column),
                after_number(replace(self, score=Score(column), scores=read).unit),
            )
            for (column, _), read in self.beside.seconds.items()
            if isinstance(read, Scores) and self.table.has(column)
        )
        return Names(name, event, other, score.lower_is_event, score.order, after_number(self.unit), tuple(seconds))

    @cached_property
    def possible_scale(self) -> float | None:
        return None if self.score.order else possible_scale(self.scores, self.unweighted)

    @property
    def risk_scale(self) -> float | None:
        """1 or 100 where the user says that the score is a probability."""
        return self.possible_scale if self.score.probability else None

    def size(self, rows: Flags) -> int:
        """The number of cases among these rows."""
        rows = rows & self.used
        return int(rows.sum() if self.repeats is None else self.repeats[rows].sum())

    def within(self, rows: Flags) -> "Cases":
        return self if rows[self.used].all() else replace(self, used=self.used & rows)

    def shared_with(self, other: "Cases") -> "Cases":
        return self.within(other.used)

    def shared_identifiers(self, other: "Cases", column: str) -> int:
        """How many of these rows have an identifier that the other cases have too."""
        part = self.selection.id_part or other.selection.id_part
        mine = identifiers(self.table, column, part).filter(self.used).drop_null()
        theirs = identifiers(other.table, column, part).filter(other.used).drop_null()
        return int(flags(pc.is_in(mine, pc.unique(theirs))).sum())
