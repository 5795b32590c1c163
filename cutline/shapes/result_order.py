"""Which of a patient's several results comes first: by its date and time, or by its size."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cutline.cells.dates import holds_dates
from cutline.cells.distinct_cells import DistinctCells
from cutline.cells.moments import clock_beside, read_dates_and_times
from cutline.cells.quantities import Conventions, read_quantity
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score, read_scores
from cutline.cells.worded_results import word_meaning
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.arrow_arrays import take
from cutline.tables.cell_text import as_text
from cutline.tables.shape import Shape
from cutline.tables.table import Table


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
        return read_dates_and_times(table, column, shape.date_order).values[rows]
    except Question as question:
        for answer in question.answers:
            if "date_order" not in answer.settings:
                raise InputError(f"“{column}” can be read in two ways, so the results' order is in doubt.") from None
            answer.settings["dated_by"] = column
        raise Question(question.message, *question.answers) from None


def choice_in_words(table: Table, shape: Shape, tests: Sequence[str]) -> tuple[str, ...]:
    """The sentence on which of several results was taken; or none, if no test had several."""
    if not tests:
        return ()
    which = str(shape.which_result)
    if which in ("first", "last") and shape.dated_by:
        dates = table.find(shape.dated_by)
        clock = clock_beside(table, dates) if holds_dates(table, dates) else None
        which += f" by “{shape.dated_by}” and “{clock}”" if clock else f" by “{shape.dated_by}”"
    elif which in ("first", "last"):
        which += " in the file"
    return (f"Where a patient had several results for a test, the {which} was used.",)
