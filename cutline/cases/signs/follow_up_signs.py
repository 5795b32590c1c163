"""The signs that a file has follow-up which the study does not yet allow for."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

import numpy as np

from cutline.cases.follow_up_times import date_columns, days_between, is_fate, lost_among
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
from cutline.metrics import Counts, Flags, Floats, InputError, Ints
from cutline.tables.cell_text import IDENTIFIER
from cutline.tables.table import Table
from cutline.words import quoted

from .glances import columns_to_look_at, numbers_at, some_rows

_MOST_OFFERED = 3
_MOST_UNNAMED = 20  # columns, beyond which the values alone are no evidence


def _cut_short(times: Floats, event: Flags) -> bool:
    """Whether someone without the event was followed for less time than another took to have it."""
    with_event = times[event & (times >= 0)]
    without = times[~event & (times >= 0)]
    return bool(len(with_event) and len(without) and without.min() < with_event.max())


def _events_come_sooner(times: Floats, event: Flags, least_share: float, least_z: float) -> bool:
    """Whether the event has the lower value in this share of pairs, with so large a z in the Mann-Whitney test."""
    events, non_events = Counts.of(event, times).cells.reshape(2, -1)
    pairs = float(events.sum()) * float(non_events.sum())
    share = float(non_events @ (events.cumsum() - events / 2)) / pairs
    standard_error = np.sqrt((len(times) + 1) / (12 * pairs))
    return bool(share >= least_share and share - 0.5 >= least_z * standard_error)


def _end_together(times: Floats, event: Flags) -> bool:
    """Whether many without the event share the longest time, and next to none with it, as when a study closes."""
    is_longest = times == times.max()
    return bool(np.count_nonzero(is_longest & ~event) >= max(5, 0.05 * len(times)) and is_longest[event].mean() < 0.02)


def _is_clock_or_calendar(column: str, times: Floats, event: Flags) -> bool:
    """Whether these are calendar years, or times of day such as 14, 14.5 or 1430."""
    if times.min() >= 1900 and times.max() <= 2100:
        return True
    if len(times) < 50 or time_unit(column) not in (None, "hour") or _events_come_sooner(times, event, 0.5, 2.5):
        return False
    if times.max() < 24:
        return bool(times.mean() >= 10)
    return bool(times.max() < 2400 and times.mean() >= 1000 and (times % 100 < 60).all())


def _has_the_shape_of_follow_up(times: Floats, event: Flags) -> bool:
    """Whether events start near zero and come sooner, while the others run to an end rather than into a long tail.

    A marker that is low in disease seldom does all of that.
    """
    longest = np.quantile(times, 0.99)
    if longest <= 2 or len(np.unique(times)) < 12:
        return False
    starts_at_zero = np.quantile(times[event], 0.05) <= 0.06 * longest
    has_an_end = longest <= 2.5 * np.median(times[~event])
    return bool(starts_at_zero and has_an_end and _events_come_sooner(times, event, 0.65, 4))


def _is_timed(table: Table, column: str) -> bool:
    """Whether a column's name, or the unit that the file gives it, is that of a length of time."""
    return names_a_time(column) or (bool(time_unit(table.units.get(column, ""))) and not names_other_measure(column))


def _could_be_follow_up(table: Table, column: str, places: Ints, event: Flags, outcome: Outcome) -> bool:
    """Whether a column's cells at these places could be follow-up times. The less its name says, the more they must."""
    times = numbers_at(table, column, places)
    known = times >= 0
    if 2 * known.sum() <= np.count_nonzero(~np.isnan(times)):
        return False
    if names_follow_up(column) and _mentions_loss(outcome):
        return True
    if not _cut_short(times, event):
        return False
    has_negatives = 20 * np.count_nonzero(times < 0) > known.sum()
    times = times[known]
    event = event[known]
    if _is_clock_or_calendar(column, times, event):
        return False
    if names_follow_up(column):
        return True
    if has_negatives or len(np.unique(times)) < 3 or names_other_measure(column):
        return False
    has_a_fate = is_fate(outcome) or _mentions_loss(outcome)
    if _is_timed(table, column):
        spreads_from_zero = len(times) < 30 or times.min() <= times.max() / 2
        has_signs = has_a_fate or _end_together(times, event) or _events_come_sooner(times, event, 0.6, 3)
        return spreads_from_zero and has_signs
    if not (has_a_fate or names_any_outcome(outcome.column)):
        return False
    numbers_the_rows = IDENTIFIER.search(column.casefold()) or (np.diff(times[event]) > 0).all()
    return not numbers_the_rows and _has_the_shape_of_follow_up(times, event)


def _mentions_loss(outcome: Outcome) -> bool:
    return bool(lost_among(outcome.non_event + outcome.leave_out)) or names_censoring(outcome.column)


def likely_times(table: Table, outcome: Outcome, rows: Flags, event: Flags, taken: Collection[str]) -> list[str]:
    """The columns that may hold follow-up times, by their names and their values, likeliest first."""
    columns = columns_to_look_at(table, taken, partial(_is_timed, table))
    if not columns:
        return []
    places = np.union1d(some_rows(rows & event), some_rows(rows & ~event))
    likely = [column for column in columns if _could_be_follow_up(table, column, places, event[places], outcome)]
    named = sorted(filter(partial(_is_timed, table), likely), key=names_follow_up, reverse=True)
    if named:
        return named
    return likely if len(columns) <= _MOST_UNNAMED else []  # among many markers, one may have that shape by chance


def _likely_dates(table: Table, outcome: Outcome, rows: Flags, event: Flags) -> tuple[str, str] | None:
    dates = date_columns(table) if _mentions_loss(outcome) or is_fate(outcome) else None
    if not dates or _mentions_loss(outcome):
        return dates
    with suppress(InputError):  # either order of day and month shows unequal follow-up
        days = days_between(table, *dates, Conventions("day-first"))
        if _cut_short(days[rows], event[rows]):
            return dates
    return None


def ask_about_follow_up(table: Table, outcome: Outcome, rows: Flags, event: Flags, taken: Collection[str]) -> None:
    """Ask whether a study with no follow-up should have it. `outcome` has every value assigned."""
    lost = lost_among(outcome.non_event + outcome.leave_out)
    times = likely_times(table, outcome, rows, event, taken)[:_MOST_OFFERED]
    dates = None if times else _likely_dates(table, outcome, rows, event)
    if not (times or dates) and lost not in outcome.non_event:  # with no times, leaving them out is all there is to do
        return

    answers = [Answer(f"Use “{name}” as the follow-up time", time=name) for name in times]
    if dates:
        answers.append(Answer(f"Follow-up runs from “{dates[0]}” to “{dates[1]}”", start=dates[0], end=dates[1]))
    if lost:
        opening = f"“{outcome.column}” has the value “{lost}”. Is this a follow-up study?"
    elif dates:
        opening = f"Were patients followed from “{dates[0]}” to “{dates[1]}”?"
    elif len(times) == 1:
        opening = f"Is “{times[0]}” how long each patient was followed?"
    else:
        opening = f"Is one of {quoted(times)} how long each patient was followed?"
    question = Question(
        f"{opening} If so, counting those whose follow-up ended early as non-events understates the risk, and leaving "
        "them out overstates it.",
        *answers,
        Answer("No: take each outcome as final", no_follow_up=True),
    )
    question.settings = () if times else ("time",)
    raise question
