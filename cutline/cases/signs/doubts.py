"""What about the cases deserves a second look, though it does not stop the analysis."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.cases.cases import OUTCOME_FORMULA_FAILED, TIME_IS_MISSING, TIME_IS_NEGATIVE, Cases
from cutline.cases.stay_scores import AFTER_THE_EVENT, NO_SCORE_BEFORE_EVENT
from cutline.cells.score_cells import NO_VALUE_REASONS, NOT_A_NUMBER, SCORE_FORMULA_FAILED
from cutline.metrics import Flags, Ints
from cutline.tables.table import EMPTY_ROW
from cutline.words import counted, exact, listed, percent

_LOOKS_LIKE_A_RESULT = re.compile(r"[\d<>≤≥]|detect|\b(l?lo[dq]|pos|positive|trace|below|above)\b")
_MOST_ROWS_LISTED = 5
_MOST_TEXT_CELLS_READ = 1000
_FEWEST_GAPS = 5
_CHI_SQUARED_AT_ONE_PERCENT = 6.63  # with one degree of freedom
_TOLERATED_SHARE_WITHOUT_TIME = 0.05


def find_doubts(cases: Cases) -> list[str]:
    """A caution, in words, for each thing about the table or its cases that may bias the figures."""
    return [
        *cases.table.doubts,
        *_outcome_picked_from_several(cases),
        *_timed_rows_left_out(cases),
        *_failed_formulas(cases),
        *_results_lost_as_text(cases),
        *_limits_that_most_results_pass(cases),
        *_scores_missing_in_one_class(cases),
        *_rows_without_follow_up(cases),
    ]


def _outcome_picked_from_several(cases: Cases) -> Iterator[str]:
    reshaping = cases.table.reshaping
    column = cases.outcomes.assigned.column
    if reshaping and column in reshaping.picked:
        yield (
            f"Some patients have several values of the outcome, “{column}”, and the {reshaping.shape.which_result} was "
            "taken. Check that this is the one that says who had the event."
        )


def _timed_rows_left_out(cases: Cases) -> Iterator[str]:
    """Caution of timed rows that were left out for a fault, and of events that went with their stays."""
    if not (cases.stay_scores and cases.table.reshaping):
        return
    usual = (AFTER_THE_EVENT, EMPTY_ROW, *NO_VALUE_REASONS, *cases.table.reshaping.as_read.set_aside)
    for rows in (*cases.table.reshaping.unused, *cases.stay_scores.left_out):
        if rows.what not in usual:
            numbers = listed(rows.numbers[:_MOST_ROWS_LISTED], _MOST_ROWS_LISTED, len(rows.numbers))
            yield f"Left out of {rows.part}: {counted(len(rows.numbers), 'row')} (row {numbers}), where {rows.what}."
    unscored = _rows_left_out(cases, NO_SCORE_BEFORE_EVENT)
    if len(unscored):
        yield (
            f"{counted(len(unscored), 'event came', 'events came')} before the stay's first score (row "
            f"{cases.table.rows_listed(unscored, _MOST_ROWS_LISTED)}). "
            "No alert could catch them, so they are left out."
        )


def _rows_left_out(cases: Cases, reason: str) -> Ints:
    return cases.left_out.get(reason, np.empty(0, dtype=np.int64))


def _failed_formulas(cases: Cases) -> Iterator[str]:
    column_by_reason = {
        SCORE_FORMULA_FAILED: cases.score.column,
        OUTCOME_FORMULA_FAILED: cases.outcomes.assigned.column,
    }
    for reason, column in column_by_reason.items():
        places = _rows_left_out(cases, reason)
        if len(places):
            row_numbers = cases.table.rows_listed(places, _MOST_ROWS_LISTED, column)
            cells = counted(cases.table.rows_behind(places), "cell")
            yield (
                f"A formula failed in {cells} of “{column}” (row {row_numbers}). Formulas often "
                "fail for a reason, such as a result of zero, so leaving those rows out may bias every figure. "
                "Correct them in the sheet."
            )


def _results_lost_as_text(cases: Cases) -> Iterator[str]:
    """Caution if text that was left out looks like a result, as "trace" does. A failed sample is missing by chance."""
    places = _rows_left_out(cases, NOT_A_NUMBER)
    if not len(places):
        return
    cells = cases.table.column(cases.score.column).take(places[:_MOST_TEXT_CELLS_READ]).to_pylist()
    if any(_LOOKS_LIKE_A_RESULT.search(cell.casefold()) for cell in cells):
        texts = counted(cases.table.rows_behind(places), "cell")
        yield (
            f"{texts} of “{cases.score.column}” held text instead of a number. Some look "
            "like results, and leaving those out biases every figure. Write them as numbers, or as <0.01."
        )


def _limits_that_most_results_pass(cases: Cases) -> Iterator[str]:
    """Caution if most results lie beyond a limit, as they do when ">35.000" is misread as 35."""
    for limit in cases.scores.limits:
        other_scores = cases.scores.values[cases.used & ~limit.rows]
        most_are_beyond = limit.has_beyond_it(other_scores).sum() > len(other_scores) / 2
        if most_are_beyond and cases.size(limit.rows):
            yield (
                f"Most other results lie beyond “{limit.sign}{exact(limit.value)}” too, so where that result belongs "
                "is a guess. Check its units and its decimal mark."
            )


@dataclass(frozen=True)
class _ClassGaps:
    """How many cases of one class lack a score, and how many have one."""

    unscored: int
    scored: int

    @property
    def total(self) -> int:
        return self.unscored + self.scored

    @property
    def share(self) -> float:
        return self.unscored / self.total

    def __str__(self) -> str:
        return f"{self.unscored:,} of {self.total:,} ({percent(self.share)})"


def _scores_missing_in_one_class(cases: Cases) -> Iterator[str]:
    """Caution if one class lacks scores at least twice as often as the other, and chance is unlikely (p < 0.01)."""
    places_by_reason = [places for reason, places in cases.left_out.items() if reason in cases.scores.unusable]
    if not places_by_reason:
        return
    unscored = np.concatenate(places_by_reason)
    outcome = cases.outcomes.assigned
    outcome_values = cases.outcomes.values
    events = _gaps_in_class(cases, outcome_values.rows_with(outcome.event), unscored)
    non_events = _gaps_in_class(cases, outcome_values.rows_with(outcome.non_event), unscored)

    if events.unscored + non_events.unscored < _FEWEST_GAPS:
        return
    lower_share, higher_share = sorted([events.share, non_events.share])
    if higher_share >= 2 * lower_share and _yates_chi_squared(events, non_events) > _CHI_SQUARED_AT_ONE_PERCENT:
        event_name, non_event_name = cases.class_names
        yield (
            f"“{cases.score.column}” is missing far more often in one class: for {events} with {event_name}, and "
            f"{non_events} with {non_event_name}. The cases that remain may not be typical, and their share of "
            "events is distorted."
        )


def _gaps_in_class(cases: Cases, in_class: Flags, unscored: Ints) -> _ClassGaps:
    """Count a class's cases without a score and with one. `unscored` has the places of all the rows without."""
    places = unscored[in_class[unscored]]
    unscored_cases = len(places) if cases.repeats is None else int(cases.repeats[places].sum())
    return _ClassGaps(unscored=unscored_cases, scored=cases.size(in_class))


def _yates_chi_squared(first: _ClassGaps, second: _ClassGaps) -> float:
    """The chi-squared statistic, with Yates's correction, for whether the two classes lack scores equally often."""
    unscored = first.unscored + second.unscored
    scored = first.scored + second.scored
    total = unscored + scored
    cross_difference = abs(first.unscored * second.scored - second.unscored * first.scored)
    corrected_difference = max(0, cross_difference - total / 2)
    return total * corrected_difference**2 / (unscored * scored * first.total * second.total)


def _rows_without_follow_up(cases: Cases) -> Iterator[str]:
    negative = len(_rows_left_out(cases, TIME_IS_NEGATIVE))
    if negative:
        were_left_out = counted(negative, "row was left out", "rows were left out")
        yield f"{were_left_out} because follow-up ends before it starts. Check the times or dates."
    missing = len(_rows_left_out(cases, TIME_IS_MISSING))
    if missing > _TOLERATED_SHARE_WITHOUT_TIME * cases.used.sum():
        yield (
            f"{counted(missing, 'row has', 'rows have')} no follow-up time, and leaving them out may bias every "
            "figure. A patient without the event needs a time too: the time until they were last seen."
        )
