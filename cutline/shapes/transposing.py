"""A table with markers in rows and samples in columns, turned round."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cutline.cells.numerals import to_flags
from cutline.files.text.text_head import ROW_NAMES
from cutline.metrics import InputError
from cutline.tables.arrow_arrays import take, text_array
from cutline.tables.cell_text import as_text, looks_numeric
from cutline.tables.column_names import name_columns, stand_in_name
from cutline.tables.reshaping import READ, FileRows, Reshaping, RowOrigins
from cutline.tables.shape import Shape
from cutline.tables.size_limits import check_shape
from cutline.tables.table import Table, TableLayout

from .source_rows import Opener, made_of

_SAMPLE = "sample id"  # heads the samples' names, where the corner is empty


def turned_round(open_table: Opener, layout: TableLayout, shape: Shape) -> Table:
    """A row for each column of a table but the first, which names the new columns."""
    as_read = open_table(layout, ())
    source = _with_header_as_a_row(open_table, layout, as_read)
    first_number = source.first_row
    columns = [as_text(column) for column in source.cells.columns]
    filled_cells = np.sum([to_flags(column.is_valid()) for column in columns[1:]], axis=0)
    is_variable = (filled_cells > 0) & (first_number + np.arange(source.rows) >= (layout.header_row or 0))
    variables = np.flatnonzero(is_variable)
    samples = len(columns) - 1
    check_shape(samples, len(variables))

    names = [name or "" for name in take(columns[0], variables).to_pylist()]
    if not names or all(map(looks_numeric, names[1:])):
        raise InputError("To be turned round, a table needs the name of each row in its first column.")
    names[0] = _SAMPLE if names[0] in ("", ROW_NAMES, stand_in_name(0)) else names[0]

    by_sample = pa.chunked_array([chunk for column in columns[1:] for chunk in column.chunks], pa.string())
    by_variable = take(by_sample, np.add.outer(variables, source.rows * np.arange(samples)).ravel())
    new_columns = [by_variable.slice(place * samples, samples) for place in range(len(variables))]
    places = name_columns(names, new_columns.__getitem__)

    skipped = first_number + np.flatnonzero(~is_variable)
    reshaping = Reshaping(
        shape=shape,
        as_read=as_read,
        origins=RowOrigins(_column_numbers(source)[1:], noun="column"),
        read=(FileRows(as_read.title, READ, first_number + np.arange(source.rows)),),
        unused=(FileRows(as_read.title, "a title or an empty row", skipped),) if len(skipped) else (),
        steps=("The table had a column for each sample, and was transposed.",),
    )
    cells = pa.table([new_columns[place] for place in places.values()], names=list(places))
    return replace(made_of(as_read, cells, reshaping), doubts=())


def _with_header_as_a_row(open_table: Opener, layout: TableLayout, table: Table) -> Table:
    """The table with no header. Repeated headings, as in "Case, Case, Control", are then cells like any others."""
    if table.source != "typed" and table.columns[0] != ROW_NAMES:
        table = open_table(TableLayout(table.sheet, header_row=0), ())
        if table.first_row == 1:
            return _with_top_row_in_line(table)
    columns = [
        pa.chunked_array([text_array([name]), *as_text(cells).chunks], pa.string())
        for name, cells in zip(table.columns, table.cells.columns, strict=True)
    ]
    return replace(table, cells=pa.table(columns, names=table.columns), first_row=table.first_row - 1)


def _with_top_row_in_line(table: Table) -> Table:
    """The table with its samples' names moved one cell along, if they start in the corner, as R writes them."""
    top = [as_text(column)[0].as_py() for column in table.cells.columns]
    if len(top) < 3 or top[-1] or not all(top[:-1]):
        return table
    corner, neighbour = (re.sub(r"\d+", "", cell) for cell in top[:2])
    if corner != neighbour:
        return table
    columns = [
        pa.chunked_array([text_array([name]), *as_text(cells).slice(1).chunks], pa.string())
        for name, cells in zip(["", *top[:-1]], table.cells.columns, strict=True)
    ]
    return replace(table, cells=pa.table(columns, names=table.columns))


def _column_numbers(table: Table) -> np.ndarray:
    """Each column's number in its file. A table with no header has that in its names, and lacks any empty column."""
    numbers = [name.removeprefix(stand_in_name(0)[:-1]) for name in table.columns]
    if all(number.isdecimal() for number in numbers) and table.first_row == 1:
        return np.array(numbers, np.int64)
    return np.arange(1, len(numbers) + 1)
