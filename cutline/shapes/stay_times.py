"""The times in a table of timed scores: of each score, and of what happened once in a stay."""

import numpy as np

from cutline.cases.unreadable_times import unreadable_times
from cutline.cells.moments import (
    DAY,
    Clock,
    Moments,
    holds_moments,
    read_dates_and_times,
    read_numbers_of,
    unit_of_column,
)
from cutline.cells.questions import Question
from cutline.metrics import Floats, InputError, Ints
from cutline.tables.arrow_arrays import take_few
from cutline.tables.reshaping import TimedRows
from cutline.tables.shape import Shape
from cutline.tables.table import Table
from cutline.words import counted, quoted

_MOST_ROWS_LISTED = 5
_BEYOND_CHANCE = 1e-4


def read_score_times(table: Table, shape: Shape) -> Moments:
    """Each row's time. A cell that is filled and holds none is refused."""
    assert shape.at
    event_column = table.if_present(shape.event_at)
    event_unit = unit_of_column(table, table.find(event_column)) if event_column else None
    moments = _read(table, table.find(shape.at), shape, unit=event_unit or "hour")
    if np.isnan(moments.values).all():
        raise InputError(f"“{moments.column}” has no time in any row. Name the column that says when each score was.")
    return moments


def _read(table: Table, column: str, shape: Shape, unit: str) -> Moments:
    """A column's moments. Plain numbers are in this unit, unless the shape or the column gives one."""
    stated_unit = shape.times_in.removesuffix("s") if shape.times_in else None
    try:
        if holds_moments(table, column):
            moments = read_dates_and_times(table, column, shape.date_order)
        else:
            moments = read_numbers_of(table, column, stated_unit or unit_of_column(table, column) or unit)
    except Question as question:
        for answer in question.answers:
            answer.settings["at"] = shape.at  # which makes the answer a part of the shape
        raise Question(question.message, *question.answers) from None
    _refuse_unreadable(table, moments)
    _refuse_mixed_zones(table, moments)
    return moments


def _refuse_unreadable(table: Table, moments: Moments) -> None:
    is_unreadable = unreadable_times(table, moments.column, moments.values, numbers_are_codes=False)
    for set_aside in table.set_aside.values():
        is_unreadable[list(set_aside)] = False
    places = np.flatnonzero(is_unreadable)
    if len(places):
        cells = take_few(table.column(moments.column), places[:1]).to_pylist()
        raise InputError(
            f"“{moments.column}” has {counted(len(places), 'cell that is', 'cells that are')} no time, such as "
            f"{quoted(map(str, cells))} (row {table.rows_listed(places, _MOST_ROWS_LISTED, moments.column)}). Write "
            "each as 2024-03-15 14:30, or all as hours. A blank cell means that there is none."
        )


def _refuse_mixed_zones(table: Table, moments: Moments) -> None:
    if isinstance(moments.has_zone, bool):
        return
    is_filled = ~np.isnan(moments.values)
    zoned = is_filled & moments.has_zone
    bare = is_filled & ~moments.has_zone
    if zoned.any() and bare.any():
        raise InputError(
            f"“{moments.column}” gives a time zone in {table.row_name(int(zoned.argmax()), moments.column)}, but none "
            f"in {table.row_name(int(bare.argmax()), moments.column)}. Give every time its zone, or none."
        )


def times_of_stays(stays: Table, timed: TimedRows, column: str, scores: Clock) -> Floats:
    """Each stay's one time in a column, or NaN. The column is beside the `scores`' times, or was joined."""
    assert stays.reshaping
    column = stays.find(column)
    table = stays if column in stays.reshaping.joined else timed.table
    moments = _read(table, column, stays.shape, unit=scores.unit or "hour")
    if np.isnan(moments.values).all():
        return np.full(stays.rows, np.nan)
    _check_same_clock(moments, scores)
    times = moments.values if table is stays else _one_for_each_stay(stays, timed, moments)
    if not scores.unit:
        _refuse_bare_dates(column, times, scores)
    return times


def _one_for_each_stay(stays: Table, timed: TimedRows, moments: Moments) -> Floats:
    table = timed.table
    column = moments.column
    filled = np.flatnonzero(~np.isnan(moments.values)[timed.rows])
    values = moments.values[timed.rows[filled]]
    stay_of_filled = timed.bounds.searchsorted(filled, "right") - 1
    differs = (np.diff(stay_of_filled) == 0) & (np.diff(values) != 0)
    if differs.any():
        rows = timed.rows[filled[differs.argmax() :][:2]]
        raise _two_times_error(stays, table, column, rows, np.unique(stay_of_filled[1:][differs]))
    first_rows = stays.origins().numbers - table.first_row  # which are all that a stay with no timed row has
    times = moments.values[first_rows]
    times[stay_of_filled] = values
    return times


def _two_times_error(stays: Table, table: Table, column: str, rows: Ints, affected: Ints) -> InputError:
    assert stays.shape.patients_in
    name = stays.column(stays.shape.patients_in)[int(affected[0])]
    first, second = map(str, take_few(table.column(column), rows).to_pylist())
    others = f", as {counted(len(affected) - 1, 'other stay has', 'other stays have')}" if len(affected) > 1 else ""
    return InputError(
        f"The stay {quoted([str(name)])} has two times in “{column}”{others}: {quoted([first])} in "
        f"{table.row_name(rows[0])}, and {quoted([second])} in {table.row_name(rows[1])}. A stay has at most one. Keep "
        "the first or, if these are two stays of a patient, name the column of the stay.",
        "identifier",
    )


def _check_same_clock(moments: Moments, scores: Clock) -> None:
    """Refuse times that cannot be set beside those of the scores."""
    both = f"“{scores.column}” and “{moments.column}”"
    if (moments.unit is None) != (scores.unit is None):
        raise InputError(f"Of {both}, one has dates and the other plain numbers. Write both alike.")
    if moments.unit:
        return
    if moments.clock.has_zone != scores.has_zone:
        raise InputError(f"Of {both}, only one gives its time zone, so they may be hours apart. Give it in both.")


def _refuse_bare_dates(column: str, times: Floats, scores: Clock) -> None:
    """Refuse dates with no time of day. They show as more times at midnight than chance would put there."""
    filled = int(np.count_nonzero(~np.isnan(times)))
    at_midnight = int(np.count_nonzero(times % DAY == 0))
    if at_midnight < 2 or scores.share_at_midnight == 1:
        return
    from scipy.special import bdtrc

    chance = max(1 / 24, scores.share_at_midnight)
    if at_midnight == filled or bdtrc(at_midnight - 1, filled, chance) < _BEYOND_CHANCE:
        raise InputError(
            f"In {counted(at_midnight, 'stay')}, “{column}” is a date with no time of day, or midnight. So it cannot "
            "say which of that day's scores came before. Add the time of day."
        )
