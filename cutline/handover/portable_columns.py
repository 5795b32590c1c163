"""The ways in which a rule that was handed over reads a column.

A study reads a column by all its cells, and asks where they leave doubt. Here the answers are fixed, so that a cell
means the same in a table of one row as in one of a million. A cell that cannot be read has no value.
"""

from collections.abc import Callable

import msgspec
import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cells.assay_limits import clear_of_limits, rank_numeric_limits
from cutline.cells.categories import key_as_written
from cutline.cells.dates import DateOrder, read_days
from cutline.cells.distinct_cells import DistinctCells
from cutline.cells.numerals import DecimalMark, plain_numbers, read_numerals
from cutline.cells.score_cells import ROUNDING
from cutline.cells.worded_results import word_meaning
from cutline.study.scores.arithmetic import AS_GOOD_AS_INFINITE
from cutline.tables.cell_text import as_text, cell_key
from cutline.tables.table import Table


class PlainData(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A frozen type that is written to JSON, and checked when it is read back."""


class Meaning(PlainData, frozen=True):
    """The `value` that a cell stands for if it is one of some `spellings`, of which the first is its name."""

    spellings: tuple[str, ...]
    value: float | None

    @property
    def name(self) -> str:
        """What the cell is called."""
        return self.spellings[0]


class NumberColumn(PlainData, frozen=True, tag="numbers"):
    """A column of numbers.

    Attributes:
        missing: The numbers that are codes for no result.
        lowest, highest: The words for a result beyond the assay's range, and what such a result counts as.
        risk_scale: 1 or 100 for a risk, which has no value outside its scale.
        has_text: Whether the study's own cells were more than plain numbers and gaps.
        percent: Whether those had a percent sign.
        marked_negatives: Whether (0.5) and 0.5- are negative numbers.
    """

    column: str
    unit: str = ""
    missing: tuple[float, ...] = ()
    lowest: Meaning | None = None
    highest: Meaning | None = None
    decimal: DecimalMark | None = None
    risk_scale: float | None = None
    has_text: bool = False
    percent: bool = False
    marked_negatives: bool = False

    @property
    def worded_limits(self) -> list[Meaning]:
        """The words for results beyond the range, at each end that has any."""
        return [limit for limit in (self.lowest, self.highest) if limit]

    @property
    def takes_percent_sign(self) -> bool:
        """Whether 12% is read as 12."""
        return self.percent or self.risk_scale == 100

    def values(self, table: Table) -> m.Floats:
        """Each row's number, or NaN."""
        values = plain_numbers(table.column(self.column), table.source, self.decimal)
        if values is None:
            values = self._values_of_text(table)
        values[np.isin(values, self.missing) | (np.abs(values) >= AS_GOOD_AS_INFINITE)] = np.nan
        if self.risk_scale is None:
            return values
        is_on_scale = (values >= -ROUNDING) & (values <= self.risk_scale * (1 + ROUNDING))
        return np.where(is_on_scale, values.clip(0, self.risk_scale), np.nan)

    def _values_of_text(self, table: Table) -> m.Floats:
        cells = table.column(self.column)
        numerals = read_numerals(table, self.column, cells, self.decimal)
        values = numerals.values
        if not self.takes_percent_sign:
            values[numerals.has_percent_sign] = np.nan
        if not self.marked_negatives:
            values[numerals.is_marked_negative] = np.nan
        is_number = ~np.isnan(values)
        values = clear_of_limits(values, rank_numeric_limits(values, numerals, is_number, self.column))
        if self.worded_limits and not is_number.all():
            values[~is_number] = _each_cell(cells.filter(~is_number), self._value_of_word)
        return values

    def _value_of_word(self, word: str) -> float | None:
        """The value of a word that was listed, or of any that Cutline knows to mean the same."""
        for limit in self.worded_limits:
            if cell_key(word) in map(cell_key, limit.spellings):
                return limit.value
        limits = {"lowest": self.lowest, "highest": self.highest}
        alike = limits.get(word_meaning(word, self.column) or "")
        return alike.value if alike else None


class WordColumn(PlainData, frozen=True, tag="words"):
    """A column of categories, each of which stands for a number: its rank, its group's place, or its weight in a model.

    Any other cell stands for `otherwise`, unless it is `missing`. `as_written` tells 1.1 from 1.10.
    """

    column: str
    meanings: tuple[Meaning, ...]
    otherwise: float | None = None
    missing: tuple[str, ...] = ()
    as_written: bool = False

    def values(self, table: Table) -> m.Floats:
        """The number that each row's cell stands for, or NaN."""
        key_of = key_as_written if self.as_written else cell_key
        value_by_key: dict[str, float | None] = dict.fromkeys(map(key_of, self.missing))
        for meaning in self.meanings:
            value_by_key |= dict.fromkeys(map(key_of, meaning.spellings), meaning.value)
        return _each_cell(table.column(self.column), lambda cell: value_by_key.get(key_of(cell), self.otherwise))


class DateColumn(PlainData, frozen=True, tag="dates"):
    """A column of dates. `order` is for one such as 03/04/2024."""

    column: str
    order: DateOrder | None = None

    def values(self, table: Table) -> m.Floats:
        """Each row's day, counted from 1 January 1970, or NaN."""
        return read_days(table, self.column, self.order)


PortableColumn = NumberColumn | WordColumn | DateColumn


def _each_cell(cells: pa.ChunkedArray, value_of: Callable[[str], float | None]) -> m.Floats:
    """The value of each cell's text, which is looked up once however many rows have it."""
    distinct = DistinctCells.of(as_text(cells))
    return distinct.for_each_row(np.array([value_of(cell or "") for cell in distinct.cells.to_pylist()], float))
