"""Follow-up in which a patient's rows are start-stop intervals, and so not cases that each begin at time zero."""

import re
from dataclasses import dataclass, replace

import numpy as np

from cutline.cases.cases import Cases
from cutline.cases.visits import visit_answers
from cutline.cells.dates import read_days
from cutline.cells.headings import heading_words
from cutline.cells.questions import Question
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.table import Table

from .glances import columns_to_look_at, numbers_at
from .timelines import Timelines, times_and_events

_START_NAME = re.compile(r"start|begin|entry|\bfrom\b|^(t|time)$")
_FEWEST_JOINS = 3
_FEWEST_FINAL_EVENTS = 10


@dataclass(frozen=True, eq=False, repr=False)
class FollowUpIntervals(Timelines):
    """Rows that divide patients' follow-up. `start_column` says when each begins, if the file has such a column."""

    start_column: str | None = None


def find_intervals(cases: Cases) -> FollowUpIntervals | None:
    """The start-stop rows of a study with follow-up, or None if its rows are not such intervals."""
    patients = cases.sample.patients
    if not cases.selection.time:
        return None if patients is None else _intervals_between_dates(cases, patients)

    time_column = cases.table.find(cases.selection.time)
    if patients is None:
        times, _ = times_and_events(cases)
        return _intervals_without_identifier(cases.table, time_column, times)
    return _intervals_of_patients(cases, time_column, patients)


def _names_a_start(name: str) -> bool:
    return bool(_START_NAME.search(heading_words(name)))


def _intervals_between_dates(cases: Cases, patients: Ints) -> FollowUpIntervals | None:
    """Find intervals in a study whose follow-up runs from one column of dates to another."""
    selection = cases.selection
    assert selection.start and selection.end
    starts = read_days(cases.table, selection.start, selection.date_order)
    ends = read_days(cases.table, selection.end, selection.date_order)
    intervals = FollowUpIntervals.of(patients, ends)
    if _join_end_to_start(intervals, starts, ends):
        return replace(intervals, start_column=selection.start)
    return None


def _intervals_without_identifier(table: Table, time_column: str, ends: Floats) -> FollowUpIntervals | None:
    """Find intervals in the file's own order, where each row that starts at zero begins another patient."""
    places = np.flatnonzero(~np.isnan(ends))
    for column in table.columns:
        if column == time_column or not _names_a_start(column):
            continue
        starts = numbers_at(table, column, np.arange(table.rows))
        is_first = ~(starts[places] > 0)
        is_first[0] = True
        intervals = FollowUpIntervals(places, is_first, start_column=column)
        if _join_end_to_start(intervals, starts, ends):
            return intervals
    return None


def _intervals_of_patients(cases: Cases, time_column: str, patients: Ints) -> FollowUpIntervals | None:
    """Find intervals by a column of starts that join the ends, or else by events that only ever come last."""
    table = cases.table
    ends, event = times_and_events(cases)
    intervals = FollowUpIntervals.of(patients, ends)
    if not (intervals.steps(ends) > 0).any():
        return None

    start_column = _start_column(table, time_column, intervals, ends)
    if start_column:
        return replace(intervals, start_column=start_column)
    return intervals if _events_only_come_last(intervals, event, ends) else None


def _start_column(table: Table, time_column: str, timelines: Timelines, ends: Floats) -> str | None:
    for column in columns_to_look_at(table, [time_column], _names_a_start):
        if _join_end_to_start(timelines, numbers_at(table, column, np.arange(table.rows)), ends):
            return column
    return None


def start_of_intervals(cases: Cases, time_column: str) -> str | None:
    """The column in which patients' intervals begin, if a column that is not yet in use holds their ends."""
    patients = cases.sample.patients
    if patients is None:
        return None
    ends = numbers_at(cases.table, time_column, np.arange(cases.table.rows))
    return _start_column(cases.table, time_column, Timelines.of(patients, ends), ends)


def _join_end_to_start(timelines: Timelines, starts: Floats, ends: Floats) -> bool:
    """Whether most of the patients' later rows start where the row before ended, or on the day after."""
    gaps = starts[timelines.later_rows] - ends[timelines.earlier_rows]
    moves_on = (timelines.steps(starts) > 0) & (timelines.steps(ends) > 0)
    joins = np.count_nonzero(((gaps == 0) | (gaps == 1)) & moves_on)
    return bool(joins >= _FEWEST_JOINS and joins > len(gaps) / 2)


def _events_only_come_last(timelines: Timelines, event: Flags, ends: Floats) -> bool:
    """Whether each event ends its patient's rows. With two eyes or lesions, the event is as often the earlier."""
    if event[timelines.earlier_rows].any():
        return False
    is_final_event = event[timelines.later_rows] & (timelines.steps(ends) > 0)
    return bool(np.count_nonzero(is_final_event) >= _FEWEST_FINAL_EVENTS)


def refuse_intervals(cases: Cases, intervals: FollowUpIntervals) -> None:
    """Refuse to take intervals for cases. Each patient's last row alone is accepted, where it will do."""
    selection = cases.selection
    if _last_row_tells_all(cases, intervals) and not cases.used[intervals.earlier_rows].any():
        return

    end_column = selection.time or selection.end
    if intervals.start_column:
        extent = f"from “{intervals.start_column}” to “{end_column}”"
    else:
        extent = f"that end at “{end_column}”"
    cause = (
        f"A patient's rows are intervals {extent}. If each row were a case, the end of each interval would count as a "
        "loss to follow-up."
    )

    if cases.sample.patients is None:
        raise InputError(f"{cause} Name the column that says which patient each row is.", "identifier")
    begins = {"visit_at": intervals.start_column} if selection.time and intervals.start_column else {}
    raise Question(f"{cause} Which scores should be judged?", *visit_answers(**begins))


def _last_row_tells_all(cases: Cases, intervals: FollowUpIntervals) -> bool:
    """Whether each patient's last row has their whole time, their only event and the score that they began with."""
    assert cases.sample.follow_up
    has_whole_time = bool(cases.selection.time)  # between two dates, a row has only its own interval's length
    ended_sooner = cases.sample.follow_up.ended[intervals.earlier_rows].any()
    return has_whole_time and not ended_sooner and intervals.stay_the_same(cases.scores.values)
