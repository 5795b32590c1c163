"""A column that says how much each row counts: as a number of cases, or as a sampling weight."""

from dataclasses import dataclass

import numpy as np

from cutline.cells.numerals import DecimalMark
from cutline.cells.questions import Question
from cutline.cells.score_cells import NO_VALUE_REASONS, Score, read_scores
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.table import Table

from .row_ledger import RowLedger
from .signs.count_columns import weights_answer

MOST_CASES = 2_000_000_000  # products of two counts must fit in 64 bits
_LEAST_WEIGHT = 1e-15
_MOST_WEIGHT = 1e15


@dataclass(frozen=True, eq=False, repr=False)
class AmountColumn:
    """A column of counts or weights, not yet checked.

    `values` are NaN where a cell is empty. `wrong` flags the cells that are text, a limit such as "<5", or below zero.
    """

    name: str
    values: Floats
    wrong: Flags


def read_amounts(table: Table, column: str, decimal: DecimalMark | None, rows: Flags) -> AmountColumn:
    """A column of counts or weights. Only the cells in these rows decide how it is read."""
    name = table.find(column)
    numbers = read_scores(table, Score(name, decimal=decimal), rows, worded=False)
    wrong = numbers.values < 0
    for reason, unusable in numbers.unusable.items():
        if reason not in NO_VALUE_REASONS:
            wrong |= unusable
    for limit in numbers.limits:
        wrong |= limit.rows
    return AmountColumn(name=name, values=numbers.values, wrong=wrong)


def take_counts(table: Table, counts: AmountColumn, ledger: RowLedger) -> Ints:
    """Each row's number of cases. A kept row with none is dropped from the ledger, and a wrong count is refused."""
    values = np.nan_to_num(counts.values)
    wrong = counts.wrong & ledger.kept
    if wrong.any():
        raise InputError(f"A count must be a whole number of cases, but {_quote_first(table, counts.name, wrong)}.")
    fractional = (values % 1 != 0) & ledger.kept
    if fractional.any():
        raise Question(
            f"A count must be a whole number of cases, but {_quote_first(table, counts.name, fractional)}. "
            "Weights are not counts.",
            weights_answer(counts.name, count=None),
        )
    if values[ledger.kept].sum() > MOST_CASES:
        raise InputError(f"The counts in “{counts.name}” add up to more than the limit of {MOST_CASES:,} cases.")
    ledger.drop("count is missing", np.isnan(counts.values))
    ledger.drop("count is zero", values == 0)
    return np.clip(values, 0, MOST_CASES).astype(np.int64)


def take_weights(table: Table, weights: AmountColumn, ledger: RowLedger) -> Floats:
    """Each row's sampling weight. A kept row with none is dropped from the ledger, and a wrong weight is refused."""
    values = np.nan_to_num(weights.values)
    out_of_range = (values > _MOST_WEIGHT) | ((values > 0) & (values < _LEAST_WEIGHT))
    wrong = (weights.wrong | out_of_range) & ledger.kept
    if wrong.any():
        raise InputError(
            f"A weight must be 0, or a number from 1e-15 to 1e15, but {_quote_first(table, weights.name, wrong)}."
        )
    ledger.drop("weight is missing", np.isnan(weights.values))
    ledger.drop("weight is zero", values == 0)
    if not ledger.kept.any():
        raise InputError(f"“{weights.name}” has no weight above zero in any of these rows.")
    return np.where(ledger.kept, values, 0)


def _quote_first(table: Table, column: str, rows: Flags) -> str:
    """A clause that says what the first of these rows has in the column."""
    place = int(rows.argmax())
    return f"{table.row_name(place, column)} of “{column}” has “{table.column(column)[place]}”"
