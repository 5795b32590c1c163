"""The rows of a table that is about to be reshaped, and what the new table takes over from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from cutline.cells.display_names import unit_in_file
from cutline.metrics import Flags, Ints
from cutline.tables.deferred_cells import DeferredCells
from cutline.tables.reshaping import NO_ROW, READ, FileRows, Reshaping
from cutline.tables.table import EMPTY_ROW, Table, TableLayout
from cutline.words import counted

T = TypeVar("T")
# Reads one of a file's tables. The names are those of columns that help to find it.
Opener = Callable[[TableLayout, Sequence[str]], Table]


def data_rows(table: Table) -> Flags:
    """The rows that hold data: all but the empty ones, and those of units, totals and notes."""
    rows = ~table.empty_rows
    for places in table.set_aside.values():
        rows[list(places)] = False
    return rows


def hidden_flags(table: Table) -> Flags:
    """For each row, whether its sheet hides it."""
    is_hidden = np.zeros(table.rows, bool)
    is_hidden[list(table.hidden)] = True
    return is_hidden


def file_rows(table: Table, what: str, places: Ints, identifiers: Sequence[str] = ()) -> tuple[FileRows, ...]:
    """The entry in the account for the rows at these places; or none, if there are no such rows."""
    if not len(places):
        return ()
    return (FileRows(table.title, what, table.row_numbers(places), tuple(identifiers)),)


def rows_read(table: Table) -> tuple[FileRows, ...]:
    """The entries for all the rows that a table was read from."""
    if table.reshaping:
        return table.reshaping.read
    return (FileRows(table.title, READ, table.origins().numbers),) if table.rows else ()


def rows_without_data(table: Table) -> tuple[FileRows, ...]:
    """The entries for a table's empty rows, and for those that its reader set aside."""
    entries = file_rows(table, EMPTY_ROW, np.flatnonzero(table.empty_rows))
    for reason, places in table.set_aside.items():
        entries += file_rows(table, reason, np.array(places, np.int64))
    return entries


def hidden_rows_doubt(table: Table, used: Flags) -> tuple[str, ...]:
    """A caution if some of the `used` rows are hidden. Once they are merged with others, none can be left out alone."""
    hidden = int(np.count_nonzero(hidden_flags(table) & used)) if table.hidden else 0
    if not hidden:
        return ()
    return (f"{table.title} hides {counted(hidden, 'row')}, which were used. To leave them out, delete them there.",)


def described_like(table: Table, source: Table, names: Mapping[str, str]) -> Table:
    """The table with all that another says of some columns. `names` has each one's new name by its old."""

    def renamed(facts: Mapping[str, T]) -> dict[str, T]:
        return {names[column]: fact for column, fact in facts.items() if column in names}

    units = {column: unit_in_file(source, column) for column in names}
    return replace(
        table,
        labels={**table.labels, **renamed(source.labels)},
        titles={**table.titles, **renamed(source.titles)},
        orders={**table.orders, **renamed(source.orders)},
        units={**table.units, **renamed({column: unit for column, unit in units.items() if unit})},
    )


def made_of(source: Table, cells: "pa.Table | DeferredCells", reshaping: Reshaping) -> Table:
    """A table with new cells, which has a source's name and comes from the same kind of file."""
    return Table(
        cells,
        source=source.source,
        sheets=source.sheets,
        sheet=source.sheet,
        doubts=source.doubts,
        name=source.name,
        fingerprint=source.fingerprint,
        reshaping=reshaping,
    )


def places_among(rows: Ints, size: int, start: int = 0) -> Ints:
    """For each of `size` rows, its place among these `rows`, counting from `start`; or else `NO_ROW`."""
    places = np.full(size, NO_ROW)
    places[rows] = start + np.arange(len(rows))
    return places
