"""A table with a row for each timed score, as one with a row for each stay. The scores stay in their own rows."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from cutline.cells.headings import heading_words
from cutline.cells.moments import DAY, Clock, Moments, unit_of_column
from cutline.cells.numerals import to_flags
from cutline.cells.questions import Answer, Question
from cutline.metrics import HOUR, MOST_SCORES_IN_A_STAY, Amounts, Flags, Floats, InputError, Ints, report_progress
from cutline.tables.arrow_arrays import take_few
from cutline.tables.cell_text import PATIENT_HEADING
from cutline.tables.reshaping import NO_ROW, Reshaping, RowOrigins, TimedRows
from cutline.tables.shape import Shape
from cutline.tables.table import Table

from .patient_rows import PatientRows
from .source_rows import data_rows, described_like, file_rows, made_of, rows_read, rows_without_data
from .stay_times import read_score_times

_LONGEST_STAY = 5 * 365.25 * 24 * HOUR
_LONGEST_USUAL_STAY = 21 * DAY
_ROWS_AT_ONCE = 100_000


def row_for_each_stay(table: Table, shape: Shape) -> tuple[Table, Clock]:
    """A row for each stay, with its first value of each column; and how the scores' times are written.

    The stays have no events yet, since those may be in a table that is still to be joined.
    """
    assert shape.at and shape.patients_in
    report_progress(0.2, "Putting each stay's scores in order")
    stays = PatientRows.of(table, shape.patients_in)
    moments = read_score_times(table, shape)
    has_stay = stays.of_row != NO_ROW
    is_timed = has_stay & ~np.isnan(moments.values)
    rows, bounds = _in_order(stays, moments.values, is_timed)
    if moments.unit and not shape.times_in:
        _ask_about_unit(table, moments, rows, bounds)
    _check_lengths(stays, moments, rows, bounds)

    first_rows = stays.first_rows.astype(np.int64)
    has_rows = np.diff(bounds) > 0
    first_rows[has_rows] = rows[bounds[:-1][has_rows]]
    columns = [_first_values(table.column(column), rows, bounds, first_rows) for column in table.columns]
    cells = pa.table(columns, names=table.columns)

    unused = rows_without_data(table)
    unused += file_rows(table, f"“{stays.column}” is missing", np.flatnonzero(data_rows(table) & ~has_stay))
    unused += file_rows(table, f"“{moments.column}” is missing", np.flatnonzero(has_stay & ~is_timed))
    reshaping = Reshaping(
        shape=replace(shape, patients_in=stays.column, at=moments.column),
        as_read=table,
        origins=RowOrigins(table.row_numbers(first_rows)),
        read=rows_read(table),
        unused=unused,
        steps=(_step_in_words(stays, moments),),
        timed=TimedRows(table, rows, bounds, moments.values[rows]),
    )
    result = described_like(made_of(table, cells, reshaping), table, {column: column for column in table.columns})
    return stays.as_rows_of(result), moments.clock


def patient_of_stays(stays: Table) -> str | None:
    """The column that says whose each stay is: one that is named for the patient, or else the stay's own."""
    named = [
        column
        for column in stays.columns
        if PATIENT_HEADING.search(column.casefold()) or "mrn" in heading_words(column).split()
    ]
    return named[0] if named else stays.shape.patients_in


def _in_order(stays: PatientRows, times: Floats, is_timed: Flags) -> tuple[Amounts, Ints]:
    """The places of the timed rows by stay and then by time, and where each stay's begin among them."""
    stay_of_row = stays.of_row
    if not is_timed.all():  # the other rows make one more stay, which is cut off at the end
        stay_of_row = np.where(is_timed, stay_of_row, stays.size)
        times = np.where(is_timed, times, 0)
    bounds = np.r_[0, np.bincount(stay_of_row, minlength=stays.size)[: stays.size].cumsum()]
    is_new_stay = stay_of_row[1:] > stay_of_row[:-1]
    if (is_new_stay | ((stay_of_row[1:] == stay_of_row[:-1]) & (times[1:] >= times[:-1]))).all():
        return np.arange(bounds[-1], dtype=np.int32), bounds

    # One clock that runs through all the stays in turn sorts several times as fast as two keys do.
    earliest = np.full(stays.size + 1, np.inf)
    np.minimum.at(earliest, stay_of_row, times)
    clock = np.empty(len(times), np.int64)
    for start in range(0, len(times), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        clock[rows] = np.minimum(times[rows] - earliest[stay_of_row[rows]], 2 * _LONGEST_STAY)
        clock[rows] += stay_of_row[rows] * np.int64(2 * _LONGEST_STAY + 1)
    order = clock.argsort().astype(np.int32)
    clock.sort()
    ties = np.flatnonzero(clock[1:] == clock[:-1])
    tied = np.union1d(ties, ties + 1)
    order[tied] = order[tied][np.lexsort((order[tied], clock[tied]))]  # rows with one time keep the file's order
    return order[: bounds[-1]], bounds


def _ask_about_unit(table: Table, moments: Moments, rows: Ints, bounds: Ints) -> None:
    """Ask what plain numbers count, if they were only taken for hours and make most stays last for weeks."""
    lengths = np.diff(bounds)
    has_several = lengths > 1
    if moments.unit != "hour" or unit_of_column(table, moments.column) or not has_several.any():
        return
    spans = moments.values[rows[bounds[1:][has_several] - 1]] - moments.values[rows[bounds[:-1][has_several]]]
    if np.median(spans) > _LONGEST_USUAL_STAY:
        raise Question(
            f"What do the numbers in “{moments.column}” count? If they are hours, the usual stay lasts "
            f"{np.median(spans) / DAY:,.0f} days.",
            *(Answer(unit.capitalize(), times_in=unit) for unit in ("minutes", "seconds", "hours")),
        )


def _check_lengths(stays: PatientRows, moments: Moments, rows: Ints, bounds: Ints) -> None:
    """Refuse a stay that is too long to be one, in scores or in time."""
    sizes = np.diff(bounds)
    if sizes.max() > MOST_SCORES_IN_A_STAY:
        name = stays.name_at(stays.first_rows[sizes.argmax()])
        raise InputError(
            f"“{name}” has {sizes.max():,} rows, and a stay may have {MOST_SCORES_IN_A_STAY:,}. Check that "
            f"“{stays.column}” says which stay a row is.",
            "identifier",
        )
    firsts = rows[bounds[:-1][sizes > 0]]
    lasts = rows[bounds[1:][sizes > 0] - 1]
    is_too_long = moments.values[lasts] - moments.values[firsts] > _LONGEST_STAY
    if is_too_long.any():
        ends = np.array([firsts[is_too_long][0], lasts[is_too_long][0]])
        unit = f" Its numbers were taken for {moments.unit}s, unless its name gives a unit." if moments.unit else ""
        raise InputError(
            f"By “{moments.column}”, the stay “{stays.name_at(ends[0])}” lasts over five years (rows "
            f"{stays.table.rows_listed(ends)}).{unit}"
        )


def _first_values(cells: pa.ChunkedArray, rows: Ints, bounds: Ints, first_rows: Ints) -> pa.ChunkedArray:
    """Each stay's earliest cell that is not empty."""
    if not cells.null_count:
        return take_few(cells, first_rows)
    filled = np.r_[np.flatnonzero(to_flags(cells.is_valid())[rows]), len(rows)]
    earliest = filled[filled.searchsorted(bounds[:-1])]
    has_one = earliest < bounds[1:]
    places = first_rows.copy()
    places[has_one] = rows[earliest[has_one]]
    return take_few(cells, places)


def _step_in_words(stays: PatientRows, moments: Moments) -> str:
    columns = f"“{moments.column}” and “{moments.clock_column}”" if moments.clock_column else f"“{moments.column}”"
    unit = f", in {moments.unit}s" if moments.unit else ""
    return (
        f"Scores were recorded repeatedly in each stay (“{stays.column}”), at the times in {columns}{unit}. Any other "
        "characteristic was taken from the stay's first record of it."
    )
