"""Headers that stand among a table's rows, where several exports were joined."""

from collections.abc import Sequence

import numpy as np

from cutline.metrics import Flags, InputError
from cutline.tables.cell_text import cell_key
from cutline.tables.table import Table
from cutline.words import capitalised

_MOST_ROWS_READ = 2000


def find_repeated_headers(table: Table, suspects: Flags, used_columns: Sequence[str]) -> Flags:
    """The suspect rows that hold the names of two or more columns.

    A header that has another name in one of the `used_columns` is refused: under it, every value would come from the
    wrong column.
    """
    names = {cell_key(name) for name in table.columns}
    is_header = np.zeros(table.rows, dtype=bool)
    places = np.flatnonzero(suspects)[:_MOST_ROWS_READ]
    for place, row in zip(places, table.cells.take(places).to_pylist(), strict=True):
        cells = {column: cell_key(str(cell)) for column, cell in row.items()}
        if len(names & set(cells.values())) < 2:
            continue
        is_header[place] = True
        for column in map(table.find, used_columns):
            if cells[column] in names and cells[column] != cell_key(column):
                raise InputError(
                    f"{capitalised(table.row_name(place))} is another header, with the columns in another order. "
                    "Line them up."
                )
    return is_header
