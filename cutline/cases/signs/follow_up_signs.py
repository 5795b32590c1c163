"""The signs that a file has follow-up which the study does not yet allow for."""

from collections.abc import Collection

import numpy as np

from cutline.cases.cases import Cases
from cutline.cases.follow_up_times import date_columns, follow_up_in_two_columns, is_fate, lost_among, read_dates
from cutline.cases.visits import visit_answers
from cutline.cells.headings import (
    names_a_time,
    names_any_outcome,
    names_censoring,
    names_follow_up,
    names_other_measure,
    time_unit,
)
from cutline.cells.outcome_cells import Outcome
from cutline.cells.quantities import Conventions
from cutline.cells.questions import Answer, Question
from cutline.metrics import InputError, Ints
from cutline.tables.cell_text import IDENTIFIER_HEADING
from cutline.tables.table import Table
from cutline.words import quoted

from .follow_up_intervals import start_of_intervals
from .glances import columns_to_look_at, numbers_at, some_rows
from .time_patterns import PossibleTimes

_MOST_TIMES_OFFERED = 3
_MOST_UNNAMED_COLUMNS = 20  # among more markers, one may have the shape of follow-up by chance
_TOLERATED_SHARE_OF_NEGATIVES = 0.05


def ask_about_follow_up(cases: Cases, columns_in_use: Collection[str]) -> None:
    """Ask whether a study with no follow-up should have it, if a column or a value of the outcome suggests so."""
    outcome = cases.outcomes.assigned
    lost_value = _value_for_the_lost(outcome)
    time_columns = _likely_time_columns(cases, columns_in_use)[:_MOST_TIMES_OFFERED]
    dates = None if time_columns else _likely_start_and_end(cases)

    in_two_columns = follow_up_in_two_columns(cases.table)
    _ask_about_intervals(cases, time_columns)

    if in_two_columns:
        answers = in_two_columns
        opening = "The time of the event seems to be in one column, and that of last contact in another."
        opening += " Were patients followed up?"
    elif time_columns:
        answers = [Answer(f"Use “{column}” as the follow-up time", time=column) for column in time_columns]
        subject = f"“{time_columns[0]}”" if len(time_columns) == 1 else f"one of {quoted(time_columns)}"
        opening = f"Is {subject} how long each patient was followed?"
    elif dates:
        start, end = dates
        answers = [Answer(f"Follow-up runs from “{start}” to “{end}”", start=start, end=end)]
        opening = f"Were patients followed from “{start}” to “{end}”?"
    elif lost_value in outcome.non_event:
        answers = []
    else:
        return  # with no times, leaving out the lost is all there is to do

    if lost_value:
        opening = f"“{outcome.column}” has the value “{lost_value}”. Is this a follow-up study?"
    raise Question(
        f"{opening} If so, Cutline must allow for patients whose follow-up ended early. Counting them as non-events "
        "understates the risk, and leaving them out overstates it.",
        *answers,
        Answer("No: take each outcome as final", no_follow_up=True),
        settings=() if time_columns or in_two_columns else ("time",),
    )


def _ask_about_intervals(cases: Cases, time_columns: list[str]) -> None:
    """Ask at once which scores to judge, if a likely time ends the intervals of start-stop rows."""
    for end in time_columns:
        start = start_of_intervals(cases, end)
        if start:
            raise Question(
                f"A patient's rows seem to be intervals of follow-up, from “{start}” to “{end}”. Which scores should "
                "be judged?",
                *visit_answers(time=end, visit_at=start),
                Answer("This is no follow-up: take each outcome as final", no_follow_up=True),
            )


def _value_for_the_lost(outcome: Outcome) -> str | None:
    """The outcome's value, such as "censored", that says that a patient was lost to follow-up."""
    return lost_among(outcome.non_event + outcome.leave_out)


def _mentions_loss(outcome: Outcome) -> bool:
    return bool(_value_for_the_lost(outcome)) or names_censoring(outcome.column)


def _is_named_as_time(table: Table, column: str) -> bool:
    """Whether a column's name, or the unit that the file gives it, is that of a length of time."""
    if names_a_time(column):
        return True
    has_unit_of_time = time_unit(table.units.get(column, "")) is not None
    return has_unit_of_time and not names_other_measure(column)


def _likely_time_columns(cases: Cases, columns_in_use: Collection[str]) -> list[str]:
    """The columns that may hold follow-up times, by their names and their values, likeliest first."""
    table = cases.table
    columns = columns_to_look_at(table, columns_in_use, lambda column: _is_named_as_time(table, column))
    if not columns:
        return []

    event = cases.outcomes.event
    places = np.union1d(some_rows(cases.used & event), some_rows(cases.used & ~event))
    likely = [column for column in columns if _could_be_follow_up(cases, column, places)]
    named = [column for column in likely if _is_named_as_time(table, column)]
    if named:
        return sorted(named, key=names_follow_up, reverse=True)
    return likely if len(columns) <= _MOST_UNNAMED_COLUMNS else []


def _could_be_follow_up(cases: Cases, column: str, places: Ints) -> bool:
    """Whether a column's cells at these places could be follow-up times. The less its name says, the more they must."""
    outcome = cases.outcomes.assigned
    values = numbers_at(cases.table, column, places)
    sample = PossibleTimes.among(values, cases.outcomes.event[places])
    negatives = np.count_nonzero(values < 0)
    if len(sample.times) <= negatives:
        return False
    if names_follow_up(column) and _mentions_loss(outcome):
        return True
    if not sample.are_cut_short() or _is_clock_or_calendar(column, sample):
        return False
    if names_follow_up(column):
        return True

    has_many_negatives = negatives > _TOLERATED_SHARE_OF_NEGATIVES * len(sample.times)
    if has_many_negatives or len(np.unique(sample.times)) < 3 or names_other_measure(column):
        return False
    if _is_named_as_time(cases.table, column):
        return _named_time_is_follow_up(sample, outcome)
    return _unnamed_column_is_follow_up(column, sample, outcome)


def _is_clock_or_calendar(column: str, sample: PossibleTimes) -> bool:
    if sample.are_calendar_years():
        return True
    return time_unit(column) in (None, "hour") and sample.are_times_of_day()


def _is_followed_for(outcome: Outcome) -> bool:
    """Whether the outcome is of a kind that patients are followed for, by its name or its values."""
    return is_fate(outcome) or _mentions_loss(outcome)


def _named_time_is_follow_up(sample: PossibleTimes, outcome: Outcome) -> bool:
    """Whether a length of time, of what is not said, seems to be follow-up. One sign of that is enough."""
    spreads_towards_zero = len(sample.times) < 30 or sample.times.min() <= sample.times.max() / 2
    if not spreads_towards_zero:
        return False
    return _is_followed_for(outcome) or sample.end_together() or sample.events_come_sooner(least_share=0.6, least_z=3)


def _unnamed_column_is_follow_up(column: str, sample: PossibleTimes, outcome: Outcome) -> bool:
    """Whether a column whose name says nothing of time seems to be follow-up. Both it and the outcome must fit."""
    if not _is_followed_for(outcome) and not names_any_outcome(outcome.column):
        return False
    numbers_the_rows = IDENTIFIER_HEADING.search(column.casefold()) or (np.diff(sample.of_events) > 0).all()
    return not numbers_the_rows and sample.have_the_shape_of_follow_up()


def _likely_start_and_end(cases: Cases) -> tuple[str, str] | None:
    """The two columns of dates between which patients seem to have been followed, if there are such."""
    outcome = cases.outcomes.assigned
    if not _is_followed_for(outcome):
        return None
    dates = date_columns(cases.table)
    if not dates or _mentions_loss(outcome):
        return dates

    try:
        # Either order of day and month shows unequal follow-up, so the user need not be asked for it.
        begins, ends = (read_dates(cases.table, column, Conventions(date_order="day-first")) for column in dates)
    except InputError:
        return None
    follow_up = PossibleTimes.among((ends - begins)[cases.used], cases.outcomes.event[cases.used])
    return dates if follow_up.are_cut_short() else None
