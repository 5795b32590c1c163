"""Which of a patient's several results comes first: by its date and time, or by its size."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cutline.cells.dates import holds_dates, read_days
from cutline.cells.distinct_cells import DistinctCells
from cutline.cells.headings import heading_words
from cutline.cells.quantities import Conventions, read_quantity
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score, read_scores
from cutline.cells.worded_results import word_meaning
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.arrow_arrays import spaced_sample, take
from cutline.tables.cell_text import as_text
from cutline.tables.shape import Shape
from cutline.tables.table import Table

_TIME_OF_DAY = re.compile(r"(?<![\d+-])(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([ap]m)?", re.IGNORECASE)
_DATE_OR_TIME = re.compile(r"date|time|datum|(uhr)?zeit|\b(dt|tm)\b| ")
_CELLS_SAMPLED = 50


class UnrankedError(InputError):
    """A test's results have no order, so that none is the highest or the lowest."""


def precedence(table: Table, column: str, rows: Ints, shape: Shape) -> Floats:
    """A number for each row, of which a patient's least is taken. A failed result, or an undated one, comes last."""
    if shape.which_result in ("highest", "lowest"):
        values = _results_as_numbers(table, column, rows)
        return -values if shape.which_result == "highest" else values
    places = np.arange(len(rows), dtype=float)
    if shape.dated_by:
        times = _moments(table, shape, rows)
        places[np.argsort(times, kind="stable")] = np.arange(len(rows))
        places[np.isnan(times)] = np.nan
    places[_failed_results(table, column, rows)] = np.nan
    return -places if shape.which_result == "last" else places


def _results_as_numbers(table: Table, column: str, rows: Ints) -> Floats:
    """The results in some rows, read as scores are."""
    results = Table(pa.table([take(table.column(column), rows)], names=[column]), source=table.source)
    try:
        return read_scores(results, Score(column), np.ones(len(rows), bool)).values
    except InputError:
        raise UnrankedError(
            "its results are words, or can be read in two ways, so the highest and the lowest are in doubt. Take the "
            "first or the last"
        ) from None


def _failed_results(table: Table, column: str, rows: Ints) -> Flags:
    """Which of some rows have a word such as "haemolysed", where the results are mostly numbers."""
    written = DistinctCells.of(as_text(take(table.column(column), rows)))
    cells = [cell or "" for cell in written.cells.to_pylist()]
    is_failed = np.array([not re.match(r"[^\w#]*\d", cell) and not word_meaning(cell) for cell in cells])
    has_more_numbers = 2 * is_failed.sum() <= len(cells)
    return written.for_each_row(is_failed & has_more_numbers)


def _moments(table: Table, shape: Shape, rows: Ints) -> Floats:
    """When the results in some rows were taken: a day with its time, or else a number such as that of a visit."""
    assert shape.dated_by
    column = table.find(shape.dated_by)
    try:
        if not holds_dates(table, column):
            return read_quantity(table, column, Conventions()).values[rows]
        days = read_days(table, column, shape.date_order)[rows]
    except Question as question:
        for answer in question.answers:
            if "date_order" not in answer.settings:
                raise InputError(f"“{column}” can be read in two ways, so the results' order is in doubt.") from None
            answer.settings["dated_by"] = column
        raise Question(question.message, *question.answers) from None
    written = DistinctCells.of(as_text(take(table.column(_clock_beside(table, column) or column), rows)))
    parts_of_day: Floats = written.for_each_row(
        np.array([_part_of_day(cell or "") for cell in written.cells.to_pylist()])
    )
    return np.add(days, parts_of_day, dtype=float)


def _sampled_cells(table: Table, column: str) -> list[str]:
    return list(filter(None, as_text(spaced_sample(table.column(column), _CELLS_SAMPLED)).to_pylist()))


def _clock_beside(table: Table, dates: str) -> str | None:
    """The column with the time of day for a column of bare dates: the one that is named alike, or the only one."""
    if not holds_dates(table, dates) or any(map(_part_of_day, _sampled_cells(table, dates))):
        return None
    clocks = []
    for column in table.columns:
        cells = _sampled_cells(table, column)
        if cells and all(_TIME_OF_DAY.fullmatch(cell.strip()) for cell in cells):
            clocks.append(column)
    subject = _DATE_OR_TIME.sub("", heading_words(dates))
    named_alike = [column for column in clocks if _DATE_OR_TIME.sub("", heading_words(column)) == subject]
    clocks = named_alike or clocks
    return clocks[0] if len(clocks) == 1 else None


def _part_of_day(cell: str) -> float:
    """The time of day in a date's cell, as a share of the day. It is 0 if there is none.

    >>> _part_of_day("2024-03-01T18:00:00+01:00"), _part_of_day("3/1/24 12:00 AM"), _part_of_day("45352.25")
    (0.75, 0.0, 0.25)
    """
    if re.fullmatch(r"\d{5}\.\d+", cell):  # a spreadsheet's serial number
        return float(cell) % 1
    time = _TIME_OF_DAY.search(re.sub(r"(?<=\d{4}):", " ", cell))  # SAS writes 01MAR2024:18:00
    if not time:
        return 0.0
    hours, minutes, seconds = (int(part or 0) for part in time.groups()[:3])
    if time[4]:
        hours = hours % 12 + (12 if time[4].lower() == "pm" else 0)
    return (3600 * hours + 60 * minutes + seconds) / 86_400


def choice_in_words(table: Table, shape: Shape, tests: Sequence[str]) -> tuple[str, ...]:
    """The sentence on which of several results was taken; or none, if no test had several."""
    if not tests:
        return ()
    which = str(shape.which_result)
    if which in ("first", "last") and shape.dated_by:
        clock = _clock_beside(table, table.find(shape.dated_by))
        which += f" by “{shape.dated_by}” and “{clock}”" if clock else f" by “{shape.dated_by}”"
    elif which in ("first", "last"):
        which += " in the file"
    return (f"Where a patient had several results for a test, the {which} was used.",)
