"""Rows become cases, and every row that does not is accounted for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Counts, Flags, InputError, Ints, report_progress
from cutline.words import Names, quoted

from .categories import Categories, categories
from .cells import FAILED_FORMULA, FORMULA_ERROR, PADDING, as_text, key
from .codes import ask_about_alphabet, ask_about_codes
from .dates import DateOrder
from .filters import Filter
from .numerals import Mark, flags
from .outcomes import Outcome, Outcomes, one_class, read_outcomes
from .probabilities import ask_about_scale, possible_scale
from .quantities import Conventions
from .questions import Question
from .scores import NOT_A_NUMBER, Score, Scores, read_scores
from .stacked import hidden_rows, imputation_column, other_imputations, refuse_split_records
from .table import Table
from .tallies import ask_about_count, ask_about_weights

EMPTY, OUTSIDE, HELD_OUT, DEVELOPMENT = (
    "an empty row",
    "outside the subset",
    "kept for validation",
    "used for development",
)
WITHOUT_OUTCOME = ("outcome is missing", "outcome is one to leave out", f"outcome is {FAILED_FORMULA}")
MOST_CASES = 2_000_000_000  # products of two counts must fit in 64 bits


@dataclass(frozen=True)
class Selection:
    """Which rows are cases. `count` says how many cases a row stands for; `held_out` rows are for validation.

    The rest answer questions: `not_count` are columns that only look like counts, `real_counts` says that the count is
    no survey weight, and `imputation` is the number of the one to use, or "all". For `date_order`, `no_value` and
    `real_value`, see `Conventions`.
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

    def __post_init__(self) -> None:
        if self.hidden_rows not in (None, "use", "leave-out"):
            raise InputError(f"For hidden rows, say “use” or “leave-out”, not “{self.hidden_rows}”.")
        if self.date_order not in (None, "day-first", "month-first"):
            raise InputError(f"For dates, say “day-first” or “month-first”, not “{self.date_order}”.")


@dataclass(frozen=True, eq=False, repr=False)
class Cases:
    """The arrays run over all the table's rows; `used` marks the cases. `left_out` gives each other row one reason.

    `excluded` counts the cases that were meant to be in but lack a usable score or outcome.
    """

    table: Table
    score: Score
    scores: Scores
    outcomes: Outcomes
    repeats: Ints | None
    used: Flags
    left_out: Mapping[str, Ints]
    excluded: int
    conventions: Conventions = field(default_factory=Conventions, kw_only=True)

    @cached_property
    def counts(self) -> Counts:
        report_progress(0.8, "Counting the cases")
        return self.count(slice(None) if self.used.all() else self.used)

    def count(self, rows: Flags | Ints | slice) -> Counts:
        repeats = None if self.repeats is None else self.repeats[rows]
        return Counts.of(self.outcomes.event[rows], self.scores.values[rows], repeats, self.score.lower_is_event)

    @property
    def names(self) -> Names:
        score, classes = self.score, (self.outcomes.event_name, self.outcomes.non_event_name)
        return Names(score.column, *classes, score.lower_is_event, score.order, "%" if self.scores.percent else "")

    @cached_property
    def possible_scale(self) -> float | None:
        return None if self.score.order else possible_scale(self.scores, self.counts)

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

    def _identifiers(self, column: str) -> pa.ChunkedArray:
        return pc.utf8_trim(as_text(self.table.column(column)), PADDING).filter(self.used).drop_null()

    def repeated_identifiers(self, column: str) -> int:
        """How many rows repeat an identifier that an earlier row has."""
        cells = self._identifiers(column)
        return len(cells) - int(pc.count_distinct(cells).as_py())

    def shared_identifiers(self, other: "Cases", column: str) -> int:
        """How many of these rows have an identifier that the other cases have too."""
        return int(flags(pc.is_in(self._identifiers(column), pc.unique(other._identifiers(column)))).sum())


class _Ledger:
    """Takes rows out one reason at a time, so that no row is counted twice."""

    def __init__(self, rows: int) -> None:
        self.kept = np.ones(rows, dtype=bool)
        self.left_out: dict[str, Ints] = {}

    def drop(self, reason: str, rows: Flags) -> None:
        places = np.flatnonzero(rows & self.kept)
        if len(places):
            self.left_out[reason] = np.union1d(self.left_out[reason], places) if reason in self.left_out else places
            self.kept[places] = False


def select_cases(table: Table, selection: Selection, score: Score, validation: bool = False) -> Cases:
    """The development cases or, with `validation`, the held-out ones."""
    try:
        cases = _select(table, selection, replace(score, column=table.find(score.column)), validation)
        _ask(cases, selection)
    except Question as question:
        question.table = table
        raise
    return cases


def _select(table: Table, selection: Selection, score: Score, validation: bool) -> Cases:
    if score.column == table.find(selection.outcome.column):
        raise InputError(f"“{score.column}” cannot be both the outcome and the score. Choose another column.")
    how = Conventions(selection.date_order, score.decimal, selection.no_value, selection.real_value)
    ledger = _in_scope(table, selection, how, validation)
    in_scope = ledger.kept.copy()
    report_progress(0.5, "Reading the scores")
    scores = read_scores(table, score, in_scope)
    if NOT_A_NUMBER in scores.unusable:
        ledger.drop(
            "a repeated header",
            _repeated_headers(table, scores.unusable[NOT_A_NUMBER], score.column, selection.outcome.column),
        )
    in_scope &= ledger.kept
    for reason, rows in scores.unusable.items():
        ledger.drop(reason, rows)
    if not ledger.kept.any():
        raise InputError(f"“{score.column}” has no number in any row. Choose a numeric column as the score.")
    repeats = _repeats(table, selection.count, score.decimal, ledger) if selection.count else None
    values = categories(table, selection.outcome.column, selection.outcome.named, as_written=False)
    if failed := [place for place, name in enumerate(values.names) if re.match(FORMULA_ERROR, key(name))]:
        ledger.drop(WITHOUT_OUTCOME[2], values.rows_in(failed))
    _check_overlap(table, values, score, ledger.kept)
    outcomes = read_outcomes(values, selection.outcome, ledger.kept)
    for reason, rows in zip(WITHOUT_OUTCOME, (outcomes.missing, outcomes.left_out), strict=False):
        ledger.drop(reason, rows)
    lost = in_scope & ~ledger.kept
    excluded = int(np.count_nonzero(lost) if repeats is None else repeats[lost].sum())
    if np.count_nonzero(outcomes.event & ledger.kept) in (0, np.count_nonzero(ledger.kept)):
        raise one_class(outcomes.assigned.column, "has only one class")
    return Cases(table, score, scores, outcomes, repeats, ledger.kept, ledger.left_out, excluded, conventions=how)


def _check_overlap(table: Table, outcomes: Categories, score: Score, scored: Flags) -> None:
    blank = len(outcomes.names) - 1
    if blank and blank in outcomes.occurring and outcomes.present(scored) == [blank]:
        refuse_split_records(table, outcomes.column, score.column)


def _ask(cases: Cases, selection: Selection) -> None:
    """The questions that arise only from the cases as a whole."""
    table, score, counts = cases.table, cases.score, cases.counts
    if not score.order:
        labels = table.labels.get(score.column, {})
        ask_about_alphabet(score, counts, labels)
        ask_about_codes(score, cases.scores, counts, labels)
    if score.probability:
        ask_about_scale(score, cases.scores, counts, cases.used, table.first_row)
    if not selection.count:
        ask_about_count(table, cases.used, counts, (score.column, cases.outcomes.assigned.column), selection.not_count)
    elif cases.repeats is not None and not selection.real_counts:
        ask_about_weights(table, table.find(selection.count), cases.used, counts, cases.repeats, selection.not_count)


def _in_scope(table: Table, selection: Selection, how: Conventions, validation: bool) -> _Ledger:
    ledger = _Ledger(table.rows)
    if all(column.null_count for column in table.cells.columns):
        ledger.drop(EMPTY, np.logical_and.reduce([flags(column.is_null()) for column in table.cells.columns]))
    for reason, places in table.set_aside.items():
        if places:
            ledger.drop(reason, np.isin(np.arange(table.rows), places))
    for rule in selection.where:
        rows, unknown = rule.sort(table, how)
        ledger.drop(f"“{rule.column}” has no value to filter by", unknown & (rule.sign != "="))
        ledger.drop(OUTSIDE, ~rows)
    for rule in filter(None, (*selection.where, selection.held_out)):
        rule.ask_about_codes(table, how, ledger.kept)
    if table.hidden:
        ledger.drop("hidden in the sheet", hidden_rows(table, selection.hidden_rows, ledger.kept))
    if column := imputation_column(table):
        ledger.drop("another imputation", other_imputations(table, column, selection.imputation, ledger.kept))
    if held_out := selection.held_out:
        rows, unknown = held_out.sort(table, how)
        ledger.drop("split is missing", ~rows & unknown)
        ledger.drop(DEVELOPMENT if validation else HELD_OUT, rows ^ validation)
    if not ledger.kept.any():
        filters = [str(rule) for rule in (*selection.where, selection.held_out) if rule]
        raise InputError(
            f"No row is left{' after ' + quoted(filters) if filters else ''}. Check the file and any filter."
        )
    return ledger


def _repeated_headers(table: Table, text: Flags, *used: str) -> Flags:
    """Where exports were joined. Under a header in another order, every number would come from the wrong column."""
    names, headers = {key(name) for name in table.columns}, np.zeros(table.rows, dtype=bool)
    places = np.flatnonzero(text)[:2000]
    for place, row in zip(places, table.cells.take(places).to_pylist(), strict=True):
        cells = {name: key(str(cell)) for name, cell in row.items()}
        headers[place] = len(names & set(cells.values())) > 1
        if headers[place] and any(cells[name] in names - {key(name)} for name in map(table.find, used)):
            raise InputError(
                f"Row {table.first_row + place:,} is another header, with the columns in another order. Line them up."
            )
    return headers


def _repeats(table: Table, column: str, decimal: Mark | None, ledger: _Ledger) -> Ints:
    read = read_scores(table, Score(table.find(column), decimal=decimal), ledger.kept, worded=False)
    values = np.nan_to_num(read.values)
    wrong = (values < 0) | (values % 1 != 0)
    for reason, rows in read.unusable.items():
        wrong |= rows & ("missing" not in reason)
    for limit in read.limits:
        wrong |= limit.rows
    if (wrong := wrong & ledger.kept).any():
        place = int(wrong.argmax())
        raise InputError(
            f"A count must be a whole number of cases, but row {table.first_row + place:,} of “{column}” has "
            f"“{table.column(column)[place]}”. Weights are not counts: they would make the intervals wrong."
        )
    if values[ledger.kept].sum() > MOST_CASES:
        raise InputError(f"The counts in “{column}” add up to more than the limit of {MOST_CASES:,} cases.")
    ledger.drop("count is missing", np.isnan(read.values))
    ledger.drop("count is zero", values == 0)
    return np.clip(values, 0, MOST_CASES).astype(np.int64)
