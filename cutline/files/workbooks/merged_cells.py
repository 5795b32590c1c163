"""Cells that are merged over several rows. A label holds for all of its rows, but a measurement was made only once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.tables.cell_text import looks_numeric
from cutline.tables.size_limits import UNPACKED_SHEET_MB, UnpackedSize

from .sheet_cells import Grid, cell_texts
from .sheet_metadata import MergedRange


@dataclass(frozen=True)
class _TallCell:
    """A filled cell that is merged from its `top` row to its `bottom` row, both included and counting from 0."""

    column: int
    top: int
    bottom: int

    @property
    def span(self) -> tuple[int, int]:
        return self.top, self.bottom


def fill_merged_cells(rows: Grid, merged_ranges: Sequence[MergedRange], header_row: int) -> list[int]:
    """Copy each merged label down its rows, in place, and return the columns whose merged cells count only once."""
    body_cells = []
    for cell in _find_tall_cells(rows, merged_ranges):
        if cell.top >= header_row:
            body_cells.append(cell)
        elif cell.bottom >= header_row - 1:  # a name that is as tall as a header of two rows
            rows[header_row - 1][cell.column] = rows[cell.top][cell.column]
    if not body_cells:
        return []
    return _fill_body(rows, body_cells, header_row)


def _find_tall_cells(rows: Grid, merged_ranges: Sequence[MergedRange]) -> list[_TallCell]:
    cells = []
    for (top, column), (bottom, _) in merged_ranges:
        is_in_grid = top < len(rows) and column < len(rows[top])
        if top < bottom and is_in_grid and rows[top][column] != "":
            cells.append(_TallCell(column=column, top=top, bottom=bottom))
    return cells


def _fill_body(rows: Grid, cells: Sequence[_TallCell], header_row: int) -> list[int]:
    """Copy the labels among these cells down, and return the columns in which a filled row was left without a copy.

    A row with fewer cells of its own than are merged over it is no case, but goes on with the case above it.
    """
    cells_by_span = Counter(cell.span for cell in cells)
    cells_by_column = defaultdict(list)
    for cell in cells:
        cells_by_column[cell.column].append(cell)
    own_cells = [len(row) - row.count("") for row in rows]

    counted_once = set()
    copied_text = UnpackedSize(UNPACKED_SHEET_MB)
    for column, column_cells in cells_by_column.items():
        values = cell_texts([row[column] for row in rows[header_row:] if row[column] != ""])
        holds_labels = _are_mostly_words(values) or _are_group_codes(values, column_cells, cells_by_span)
        for cell in column_cells:
            value = rows[cell.top][column]
            if holds_labels:
                copied_text.add(len(str(value)) * (min(cell.bottom, len(rows)) - cell.top))
            for row in range(cell.top + 1, min(cell.bottom + 1, len(rows))):
                if holds_labels and own_cells[row] >= cells_by_span[cell.span]:
                    rows[row][column] = value
                elif own_cells[row]:
                    counted_once.add(column)
    return sorted(counted_once)


def _are_mostly_words(values: Sequence[str]) -> bool:
    return sum(map(looks_numeric, values)) < len(values) / 2


def _are_group_codes(
    values: Sequence[str], cells: Sequence[_TallCell], cells_by_span: Counter[tuple[int, int]]
) -> bool:
    """Whether a column's numbers are labels: all are whole and merged, and no other column is merged alike."""
    are_all_merged = len(values) == len(cells)
    are_whole = all(value.isdecimal() for value in values)
    return are_all_merged and are_whole and all(cells_by_span[cell.span] == 1 for cell in cells)
