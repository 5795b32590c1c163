"""A table of thousands of rows, which is held by its columns. A cell is made only when it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cutline import metrics as m

from .blocks import Grid, Row
from .table_cells import Cell, Style, with_interval


@dataclass(frozen=True)
class NumberColumn:
    """A column of estimates in one style, each with any interval that it has."""

    estimates: m.Estimates
    style: Style

    def __getitem__(self, place: int) -> Cell:
        return with_interval(self.estimates[place], self.style)

    def __len__(self) -> int:
        return len(self.estimates.values)


Column = Sequence[Cell] | NumberColumn


@dataclass(frozen=True)
class RowsOfColumns(Sequence[Row]):
    """The rows that some columns of equal length make."""

    columns: Sequence[Column]

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[row] for row in range(len(self))[place]]
        return Row([column[place] for column in self.columns])

    def __len__(self) -> int:
        return len(self.columns[0])


def column_of(grid: Grid, place: int) -> Column:
    """The cells of a table's column at this place."""
    if isinstance(grid.rows, RowsOfColumns):
        return grid.rows.columns[place]
    return [row.cells[place] for row in grid.rows]
