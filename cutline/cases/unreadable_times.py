"""Cells in a column of events' times that hold no time, and yet do not say that there was no event."""

import re

import numpy as np

from cutline.cells.distinct_cells import DistinctCells
from cutline.cells.numerals import to_flags
from cutline.metrics import Flags, Floats
from cutline.tables.arrow_arrays import take_few
from cutline.tables.cell_text import MISSING, as_text, cell_key, looks_numeric
from cutline.tables.table import Table

_NO_EVENT = re.compile(r"no(ne|t applicable| event)?|nat|never|alive|living|censored|.*\b(0000|1899|1900|9999)\b.*")


def unreadable_times(table: Table, column: str, times: Floats, numbers_are_codes: bool = True) -> Flags:
    """The rows with a cell such as "unknown" or "Mar 2020", among those whose time could not be read."""
    is_unreadable = np.zeros(table.rows, bool)
    places = np.flatnonzero(np.isnan(times) & to_flags(table.column(column).is_valid()))
    if len(places):
        written = DistinctCells.of(as_text(take_few(table.column(column), places)))
        is_blank = np.array([_is_blank(cell_key(cell or ""), numbers_are_codes) for cell in written.cells.to_pylist()])
        is_unreadable[places] = written.for_each_row(~is_blank)
    return is_unreadable


def _is_blank(key: str, numbers_are_codes: bool) -> bool:
    """Whether a cell stands for no time. A number that was not read may be a code for none."""
    if key == "?":
        return False
    return key in MISSING or (numbers_are_codes and looks_numeric(key)) or bool(_NO_EVENT.fullmatch(key))
