"""A cheap look at columns that the study does not use, for evidence of what the file holds."""

from collections.abc import Callable, Collection

import numpy as np
import pyarrow as pa

from cutline.cells.numerals import plain_numbers
from cutline.metrics import Flags, Floats, Ints
from cutline.tables.arrow_arrays import take_few
from cutline.tables.cell_text import MISSING, as_text, cell_key
from cutline.tables.deferred_cells import DeferredCells
from cutline.tables.table import Table

_MOST_COLUMNS = 60
_MOST_ROWS = 2000


def columns_to_look_at(
    table: Table, columns_in_use: Collection[str], has_telling_name: Callable[[str], object]
) -> list[str]:
    """The columns that are not in use, those with a telling name first. In a wide or large file, only those."""
    unused = [name for name in table.columns if name not in columns_in_use]
    telling = [name for name in unused if has_telling_name(name)][:_MOST_COLUMNS]
    if len(unused) > _MOST_COLUMNS or isinstance(table.cells, DeferredCells):
        return telling
    return telling + [name for name in unused if name not in telling]


def some_rows(rows: Flags) -> Ints:
    """The places of at most a few thousand of these rows, in order.

    They are drawn at random, with a fixed seed, since evenly spaced rows could fall in step with a file's pattern.
    """
    places = np.flatnonzero(rows)
    if len(places) <= _MOST_ROWS:
        return places
    draws = np.random.default_rng(0).integers(len(places), size=_MOST_ROWS)
    return places[np.unique(draws)]


def rows_of_some_patients(patients: Ints, rows: Flags) -> Ints:
    """The places of all these rows that belong to a sample of at most a few thousand patients."""
    is_drawn = np.zeros(patients.max() + 1, dtype=bool)
    is_drawn[patients[some_rows(rows)]] = True
    return np.flatnonzero(rows & is_drawn[patients])


def cells_at(table: Table, column: str, places: Ints) -> pa.ChunkedArray:
    """A column's cells at these places."""
    return take_few(table.column(column), places)


def texts_at(table: Table, column: str, places: Ints) -> list[str]:
    """A column's cells at these ascending places as text, which is empty for null."""
    return [text or "" for text in as_text(cells_at(table, column, places)).to_pylist()]


def keys_at(table: Table, column: str, places: Ints) -> list[str]:
    """The keys of a column's cells at these ascending places. That of a missing value is empty."""
    texts = texts_at(table, column, places)
    key_by_text = {text: cell_key(text) for text in set(texts)}
    return ["" if key_by_text[text] in MISSING else key_by_text[text] for text in texts]


def numbers_at(table: Table, column: str, places: Ints) -> Floats:
    """A column's numbers at these ascending places, with NaN for any other cell. No question is ever raised."""
    values = plain_numbers(cells_at(table, column, places), table.source, mark="point")
    if values is None:
        values = np.array([_number_or_nan(text) for text in texts_at(table, column, places)])
    return np.where(np.isfinite(values), values, np.nan)


def _number_or_nan(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan
