"""Every column that could be a marker, read against one outcome, and why each other column is left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from cutline import metrics as m
from cutline.cells.dates import holds_dates
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.numerals import DecimalMark
from cutline.cells.questions import Answer, Question
from cutline.cells.score_cells import NOT_A_NUMBER, OrderQuestion, Score, Scores, read_scores
from cutline.tables.arrow_arrays import number_array
from cutline.tables.table import Table

from .case_selection import select_without_asking
from .cases import REPEATED_HEADER, Cases
from .non_markers import (
    DATES,
    FOLLOW_UP_TIME,
    ROW_NUMBERS,
    are_row_numbers,
    are_times_to_another_event,
    is_settled_by,
    reasons_by_name,
)
from .patients import one_row_a_patient
from .roster import Roster
from .selection import Selection
from .signs.follow_up_intervals import find_intervals

IN_DOUBT = "a question to answer first"

_TASK = "Reading the markers"
_CELLS_AT_ONCE = 30_000_000
_LONG_TABLE = 100_000  # rows
_STAND_IN_COLUMN = "\0"  # a name that no file's column has
_DATES_AS_NUMBERS = (18_500_000, 22_000_000)  # the range of dates that are written as 20240131
# A copy of the outcome has few values, which its first rows show at little cost.
_ROWS_GLANCED_AT = 40
_MOST_OUTCOME_VALUES = 12


@dataclass(frozen=True)
class UnrankedColumn:
    """A column that is not ranked, with the `reason`. The `detail` may quote the column's cells.

    If the column `asks` a question, it is ranked once the user has given one of the `answers`.
    """

    column: str
    reason: str
    detail: str = ""
    asks: bool = False
    answers: tuple[Answer, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class MarkerColumns:
    """A table's markers as a `panel`, and the columns that are `left_out`. `rows` flags the table's rows in the panel.

    The other lists have an item for each of the panel's markers:

    scores: how it was read.
    cases: how many cases have it.
    missing: how many events, and how many non-events, lack it.
    unread: how many of its cells held text.
    in_percent: whether its cells had percent signs.
    """

    panel: m.MarkerPanel
    scores: list[Score]
    cases: list[int]
    missing: list[tuple[int, int]]
    unread: list[int]
    in_percent: list[bool]
    left_out: list[UnrankedColumn]
    rows: m.Flags


class _Marker(NamedTuple):
    """One marker's part of `MarkerColumns`."""

    score: Score
    values: m.Floats
    values_if_lower: m.Floats
    unread: int
    in_percent: bool


class _NoMarkerError(Exception):
    """A column is no marker, for the reason that is the message."""


def read_markers(table: Table, cases: Cases, readings: tuple[Score, ...], fold: str | None = None) -> MarkerColumns:
    """All of a table's markers, for the rows and the outcome of these cases, whatever their own score lacks.

    A column with no entry in `readings` is read plainly. One that would raise a question is left out with it, and so
    is never ranked on a guess.
    """
    selection = cases.selection
    reader = _MarkerReader(table, cases, fold)
    reading_by_column = {reading.column: reading for reading in readings}
    outcome_column = table.find(selection.outcome.column)
    columns = [column for column in table.columns if column != outcome_column]

    # These are filled from the top, so that no marker is held twice. Rows for columns that are left out stay unused.
    values = np.empty((len(columns), len(reader.sample.event)))
    lows = np.empty_like(values) if reader.rows_depend_on_direction else None
    scores: list[Score] = []
    unread = []
    in_percent = []
    left_out = []
    for marker in reader.read_all([reading_by_column.get(column) or Score(column) for column in columns]):
        if isinstance(marker, UnrankedColumn):
            left_out.append(marker)
            continue
        values[len(scores)] = marker.values
        if lows is not None:
            lows[len(scores)] = marker.values_if_lower
        scores.append(marker.score)
        unread.append(marker.unread)
        in_percent.append(marker.in_percent)

    values = values[: len(scores)]
    lows = None if lows is None else lows[: len(scores)]
    return MarkerColumns(
        panel=m.MarkerPanel(reader.sample, values, lows, selection.loss),
        scores=scores,
        cases=[reader.sample.cases_among(~np.isnan(marker)) for marker in values],
        missing=[reader.count_missing(marker) for marker in values],
        unread=unread,
        in_percent=in_percent,
        left_out=left_out,
        rows=reader.used,
    )


def _left_out_for(column: str, error: _NoMarkerError | m.InputError) -> UnrankedColumn:
    if isinstance(error, _NoMarkerError):
        return UnrankedColumn(column, reason=str(error))
    if isinstance(error, Question):
        reason = "words with no order yet" if isinstance(error, OrderQuestion) else IN_DOUBT
        return UnrankedColumn(column, reason, detail=error.message, asks=True, answers=error.answers)
    return UnrankedColumn(column, reason="not readable as numbers", detail=error.message)


def _cases_of_a_complete_score(
    table: Table, selection: Selection, headers: m.Flags, decimal: DecimalMark | None
) -> Cases:
    """The cases of a stand-in score that only repeated headers lack, with all of each patient's rows.

    No question is raised: what a score can ask about the rows, the study's own score has asked.
    """
    stand_in = number_array(np.where(headers, np.nan, 0.0))
    table = replace(table, cells=table.cells.append_column(_STAND_IN_COLUMN, stand_in))
    every_visit: Literal["each"] | None = "each" if selection.visits else None
    roster = Roster(table, replace(selection, per_patient=None, visits=every_visit), decimal)
    return select_without_asking(roster, Score(_STAND_IN_COLUMN))


class _MarkerReader:
    """Reads a table's columns as markers, one at a time, and refuses those that are none.

    `used` flags the table's rows that are cases for any marker that they have. `sample` holds just those rows.
    """

    def __init__(self, table: Table, cases: Cases, fold: str | None) -> None:
        selection = cases.selection
        roster = Roster(table, selection, cases.score.decimal)
        headers = np.zeros(table.rows, dtype=bool)
        headers[cases.left_out.get(REPEATED_HEADER, [])] = True
        everyone = _cases_of_a_complete_score(table, selection, headers, cases.score.decimal)
        self.used = everyone.used
        self.sample = everyone.used_sample
        self._table = table
        self._per_patient = selection.per_patient
        self._in_scope = roster.in_scope.kept & ~headers
        self._outcome_values = roster.outcomes.codes[self.used].astype(np.int64)
        self._intervals = find_intervals(cases) if selection.is_followed and not roster.visits else None
        self._earliness = None  # of each row, where a patient's first score is the one that is judged
        if roster.visits and roster.visits.takes_only_first:
            self._per_patient = "first"
            self._earliness = -roster.visits.begins[self.used]
        self._reasons_by_name = reasons_by_name(table, selection, fold)

    @property
    def rows_depend_on_direction(self) -> bool:
        """Whether the row that each patient keeps depends on which way a marker points."""
        return self._per_patient == "highest" and self.sample.patients is not None

    def read_all(self, scores: list[Score]) -> Iterator[_Marker | UnrankedColumn]:
        """Each of these columns as a marker, or why it is none, with progress reported.

        The reader's table holds only a batch of columns meanwhile, so that a large file's text is never all in memory.
        """
        whole_table = self._table
        batch_size = max(1, _CELLS_AT_ONCE // whole_table.rows)
        for start in range(0, len(scores), batch_size):
            batch = scores[start : start + batch_size]
            self._table = whole_table  # frees the last batch before the next is loaded
            self._table = _with_only(whole_table, [score.column for score in batch])
            if whole_table.rows >= _LONG_TABLE:
                yield from m.in_parallel(self._marker_or_reason, batch, _TASK)
            else:  # threads would only wait for each other
                yield from map(self._marker_or_reason, m.in_steps(batch, _TASK))

    def _marker_or_reason(self, score: Score) -> _Marker | UnrankedColumn:
        try:
            score, cells = self.read(score)
            values = self.panel_values(cells, lower_is_event=False)
            values_if_lower = self.panel_values(cells, lower_is_event=True) if self.rows_depend_on_direction else values
        except (_NoMarkerError, m.InputError) as error:
            return _left_out_for(score.column, error)
        return _Marker(score, values, values_if_lower, self.count_text_cells(cells), cells.percent)

    def read(self, score: Score) -> tuple[Score, Scores]:
        """How a column was read, and its scores in all the table's rows. One that is no marker raises an error."""
        if score.column in self._reasons_by_name:
            raise _NoMarkerError(self._reasons_by_name[score.column])
        score, scores = self._read_cells(score)
        values = scores.values[self.used]
        present = ~np.isnan(values)
        self._check_both_classes(present)
        values = values[present]
        self._check_pattern(score.column, values, present)
        if self._intervals and not self._intervals.stay_the_same(scores.values):
            raise _NoMarkerError("values that change during follow-up")
        self._ask_about_codes(score, scores, values, present)
        return score, scores

    def panel_values(self, scores: Scores, lower_is_event: bool) -> m.Floats:
        """A marker's value in each of the sample's rows. Where each patient keeps one row, the others have NaN."""
        values = scores.values[self.used]
        if not self._per_patient or self.sample.patients is None:
            return values
        if self._earliness is None:
            oriented = -values if lower_is_event else values
            kept = one_row_a_patient(self.sample.patients, ~np.isnan(values), self._per_patient, oriented)
        else:
            kept = one_row_a_patient(self.sample.patients, ~np.isnan(values), "highest", self._earliness)
        self._check_both_classes(kept)
        return np.where(kept, values, np.nan)

    def count_text_cells(self, scores: Scores) -> int:
        """How many of the sample's rows have text in place of this marker."""
        is_text = scores.unusable.get(NOT_A_NUMBER)
        return 0 if is_text is None else int(is_text[self.used].sum())

    def count_missing(self, panel_values: m.Floats) -> tuple[int, int]:
        """How many events and non-events lack a marker. Where each patient keeps one row, it counts those with none."""
        sample = self.sample
        lacking = np.isnan(panel_values)
        if self._per_patient and sample.patients is not None:
            patient_has_none = np.bincount(sample.patients, ~lacking) == 0
            lacking = one_row_a_patient(sample.patients, patient_has_none[sample.patients], "first", panel_values)
        return sample.cases_among(lacking & sample.event), sample.cases_among(lacking & ~sample.event)

    def _read_cells(self, score: Score) -> tuple[Score, Scores]:
        """A column's scores. Two words, such as yes and no, take any order, since the ranking picks the direction."""
        try:
            return score, read_scores(self._table, score, self._in_scope)
        except m.InputError as error:
            if holds_dates(self._table, score.column):
                raise _NoMarkerError(DATES) from None
            if not isinstance(error, OrderQuestion) or score.order or len(error.words) > 2:
                raise
            return self._read_cells(replace(score, order=tuple(sorted(error.words, key=str.casefold))))

    def _check_both_classes(self, rows: m.Flags) -> None:
        """Refuse a marker that only these rows have, unless they hold cases of both classes."""
        if not rows.any():
            raise _NoMarkerError("no values")
        event = self.sample.event[rows]
        if self.sample.follow_up:
            event = event[self.sample.take(rows).weights > 0]
        if event.all() or not event.any():
            raise _NoMarkerError("values in one class only")

    def _check_pattern(self, column: str, values: m.Floats, present: m.Flags) -> None:
        """Refuse a column whose values are plainly something else. `present` flags the sample's rows that have them."""
        event = self.sample.event[present]
        lowest = values.min()
        if lowest == values.max():
            raise _NoMarkerError("one value only")
        if lowest % 1 == 0 and m.are_whole(values):  # the first test spares most columns the second
            earliest_date, latest_date = _DATES_AS_NUMBERS
            if earliest_date < lowest < latest_date and holds_dates(self._table, column):
                raise _NoMarkerError(DATES)
            if are_row_numbers(values, event, has_gaps=not present.all()):
                raise _NoMarkerError(ROW_NUMBERS)
        has_few_values = len(set(values[:_ROWS_GLANCED_AT].tolist())) <= _MOST_OUTCOME_VALUES
        if has_few_values and (is_settled_by(values, event) or is_settled_by(values, self._outcome_values[present])):
            raise _NoMarkerError("a copy of the outcome")
        if self.sample.follow_up and are_times_to_another_event(values, self.sample.follow_up.time[present]):
            raise _NoMarkerError(FOLLOW_UP_TIME)

    def _ask_about_codes(self, score: Score, scores: Scores, values: m.Floats, present: m.Flags) -> None:
        """Raise any question about codes that this column would raise as the study's score."""
        labels = self._table.labels.get(score.column, {})
        if score.order or not (labels or _could_end_in_a_code(values)):
            return
        repeats = None if self.sample.repeats is None else self.sample.repeats[present]
        counts = m.Counts.of(self.sample.event[present], values, repeats)
        ask_about_alphabet(score, counts, labels)
        ask_about_codes(score, scores, counts, labels)


def _could_end_in_a_code(values: m.Floats) -> bool:
    """Whether either extreme could be a code for no value, such as -9 or 99. This spares most columns a sort."""
    lowest = float(values.min())
    highest = float(values.max())
    return lowest <= -9 or highest >= 99 or lowest.is_integer() or highest.is_integer()


def _with_only(table: Table, columns: list[str]) -> Table:
    """The table with only these columns, which are read into memory."""
    cells = table.cells.select(columns)
    if table.rows < _LONG_TABLE:  # a wide file comes in many short chunks, each of which has a cost
        cells = cells.combine_chunks()
    return replace(table, cells=cells)
