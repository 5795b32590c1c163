"""Filters as conditions for an engine.

Cutline's own code judges each distinct value of the column, and the engine is told the result. So case, spaces, gaps,
codes and dates mean what they do in any table. Only numbers with too many values for that are compared by the engine.
"""

import math
from dataclasses import replace
from itertools import groupby

import narwhals as nw
import numpy as np
import pyarrow as pa

from cutline.cases.filters import COMPARISONS, Filter
from cutline.cases.selection import Selection
from cutline.cells.categories import MOST_VALUES, TooManyValues
from cutline.cells.missing_codes import COMMONEST_CODES, is_usual_code
from cutline.cells.numerals import DecimalMark
from cutline.cells.quantities import Conventions, Quantity, code_question, codes_of_column, typed_number
from cutline.cells.score_cells import AS_GOOD_AS_INFINITE
from cutline.metrics import Flags, widened
from cutline.tables.counting import Counting
from cutline.tables.table import Table
from cutline.words import exact

from .frame import ROWS, EngineFrame, as_table, number, stored

# What a filter makes of a row.
FAILS = 0
MEETS = 1
HAS_NO_VALUE = 2

_MOST_DAYS = 100_000
_ROWS_FOR_A_FIRST_LOOK = 100_000  # which spare a tally of a continuous column
_FEWEST_IN_A_PILE = 5


class EngineFilters:
    """Some filters of a frame, as conditions for its engine.

    `verdicts` say for each filter whether a row `MEETS` it, `FAILS` it or `HAS_NO_VALUE`. `tallies` have the distinct
    values of each column that has few. A likely code, such as 999, raises a question unless a filter of the subset on
    its own column keeps it out.
    """

    def __init__(self, frame: EngineFrame, selection: Selection, decimal: DecimalMark | None) -> None:
        self._frame = frame
        self._subset = selection.where
        self._conventions = Conventions(selection.date_order, decimal, selection.no_value, selection.real_value)
        self.verdicts: dict[Filter, nw.Expr] = {}
        self.tallies: dict[str, Table] = {}

        by_column: dict[str, list[Filter]] = {}
        for condition in filter(None, (*selection.where, selection.held_out)):
            by_column.setdefault(frame.headings.find(condition.column), []).append(condition)
        for column, filters in by_column.items():
            self._judge_column(column, filters)

    @property
    def subset(self) -> list[nw.Expr]:
        """The conditions that the rows of the subset meet."""
        return [self.verdicts[condition] == MEETS for condition in self._subset]

    def _add_verdict(self, condition: Filter, meets: nw.Expr, has_no_value: nw.Expr) -> None:
        otherwise = nw.when(has_no_value).then(HAS_NO_VALUE).otherwise(FAILS)
        self.verdicts[condition] = nw.when(meets).then(MEETS).otherwise(otherwise)

    def _judge_column(self, column: str, filters: list[Filter]) -> None:
        frame = self._frame
        are_ranges = all(condition.sign != "=" for condition in filters)
        is_dated = are_ranges and frame.types[column] in (nw.Date, nw.Datetime)
        values = frame.days(column) if is_dated else frame.cells(column)
        most = _MOST_DAYS if is_dated else MOST_VALUES
        tally = None
        if frame.first(_ROWS_FOR_A_FIRST_LOOK).totals(distinct=values.n_unique())["distinct"] <= most:
            tally = frame.tally({"value": values}, most)

        if tally is not None:
            self._judge_each_value(column, filters, values, tally)
        elif are_ranges and frame.types[column].is_numeric():
            self._judge_as_numbers(column, filters)
        else:
            raise TooManyValues(
                f"“{column}” has over {most:,} different values. Filter the frame before you give it or, for a range, "
                "cast the column to numbers or dates."
            )

    def _judge_each_value(self, column: str, filters: list[Filter], values: nw.Expr, tally: pa.Table) -> None:
        distinct = tally["value"]
        table = replace(as_table({column: distinct}), counting=Counting(tally[ROWS].to_numpy()))
        self.tallies[column] = table
        if self._frame.has_fractions(column):
            values = self._frame.numbers(column)
            distinct = distinct.cast(pa.float64()) if pa.types.is_floating(distinct.type) else table.column(column)

        kept = np.ones(table.rows, bool)
        for condition in filters:
            meets, is_blank = condition.match_rows(table, self._conventions)
            self._add_verdict(condition, _is_among(values, distinct, meets), _is_among(values, distinct, is_blank))
            if condition in self._subset:
                kept &= meets
        for condition in filters:
            condition.ask_about_codes(table, self._conventions, kept)

    def _judge_as_numbers(self, column: str, filters: list[Filter]) -> None:
        frame = self._frame
        values = frame.numbers(column)
        is_single = frame.types[column] == nw.Float32
        has_value = values.abs() < number(AS_GOOD_AS_INFINITE)
        for code in _typed_codes(frame, column, self._conventions.no_value):
            has_value &= values != number(stored(code, is_single))
        has_value = has_value.fill_null(False)

        kept = has_value
        for condition in filters:
            edge = Quantity(column, np.empty(0)).read_edge(condition.values[0])
            meets = has_value & _compared(values, condition.sign, edge, is_single)
            self._add_verdict(condition, meets, ~has_value)
            if condition in self._subset:
                kept &= meets
        _ask_about_codes(frame.only(kept), column, self._conventions)


def _is_among(values: nw.Expr, distinct: pa.ChunkedArray, chosen: Flags) -> nw.Expr:
    """The condition that a row has one of the chosen among a column's distinct values."""
    cells = distinct.to_pylist()
    condition = nw.lit(False)
    is_chosen = {}
    for cell, flag in zip(cells, chosen.tolist(), strict=True):
        is_nan = isinstance(cell, float) and math.isnan(cell)
        if cell is None and flag:
            condition |= values.is_null()
        elif is_nan and flag:
            condition |= values.is_nan()
        elif cell is not None and not is_nan:
            is_chosen[cell] = flag

    if any(isinstance(cell, str | bool) for cell in is_chosen):
        listed = [cell for cell, flag in is_chosen.items() if flag]
        if not listed:
            return condition
        if isinstance(listed[0], str):  # which the engine may hold as a category
            values = values.cast(nw.String)
        return condition | values.is_in(listed)
    # Numbers and days go as runs, which an engine tests far faster than a list of thousands.
    for flag, run in groupby(sorted(is_chosen), key=is_chosen.get):
        if flag:
            constants = [number(cell) if isinstance(cell, float) else nw.lit(cell) for cell in run]
            condition |= values.is_between(constants[0], constants[-1])
    return condition


def _typed_codes(frame: EngineFrame, column: str, qualified_codes: tuple[str, ...]) -> list[float]:
    codes = map(typed_number, codes_of_column(frame.headings, column, qualified_codes))
    return [code for code in codes if code is not None]


def _compared(values: nw.Expr, sign: str, edge: float, is_single: bool) -> nw.Expr:
    """The condition that a number lies on one side of an edge. Single precision counts as its shortest decimal."""
    nearest = stored(edge, is_single)
    comparison = COMPARISONS[sign]
    beyond: nw.Expr = comparison(values, number(nearest)) & (values != number(nearest))
    if comparison(_as_written(nearest, is_single), edge):
        return beyond | (values == number(nearest))
    return beyond


def _as_written(value: float, is_single: bool) -> float:
    return float(widened(np.array([value], np.float32))[0]) if is_single else value


def _ask_about_codes(frame: EngineFrame, column: str, conventions: Conventions) -> None:
    """Ask about any usual code at either end of a continuous column, and any of the commonest that many rows have."""
    is_single = frame.types[column] == nw.Float32
    values = frame.numbers(column)
    for code in _typed_codes(frame, column, conventions.real_value):
        frame = frame.only(values != number(stored(code, is_single)))
    piles = {
        f"pile_{place}": (values == number(stored(code, is_single))).cast(nw.Int64).sum()
        for place, code in enumerate(COMMONEST_CODES)
    }
    totals = frame.totals(lowest=values.min(), highest=values.max(), **piles)
    if totals["lowest"] is None:
        return
    ends = [_as_written(totals[end], is_single) for end in ("lowest", "highest")]
    codes = {end for end in ends if is_usual_code(end)}
    codes.update(code for code, pile in zip(COMMONEST_CODES, piles, strict=True) if totals[pile] >= _FEWEST_IN_A_PILE)
    if codes:
        raise code_question(column, [exact(code) for code in sorted(codes)], conventions)
