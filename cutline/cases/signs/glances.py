"""A cheap look at columns that the study does not use, for evidence of what the file holds."""

from collections.abc import Callable, Collection

import numpy as np
import pyarrow as pa

from cutline.cells.numerals import plain_numbers
from cutline.metrics import Flags, Floats, Ints
from cutline.tables.arrow_arrays import take
from cutline.tables.cell_text import MISSING, as_text, key
from cutline.tables.deferred_cells import Deferred
from cutline.tables.table import Table

MOST_COLUMNS = 60  # of a wider table, only those with a telling name are looked at
SAMPLE_ROWS = 2000


def columns_to_look_at(table: Table, taken: Collection[str], is_telling: Callable[[str], object]) -> list[str]:
    """The columns not `taken`, those with a telling name first. In a wide or large file, only those."""
    free = [name for name in table.columns if name not in taken]
    telling = [name for name in free if is_telling(name)][:MOST_COLUMNS]
    if len(free) > MOST_COLUMNS or isinstance(table.cells, Deferred):
        return telling
    return telling + [name for name in free if name not in telling]


def some_rows(rows: Flags) -> Ints:
    """The places of a few thousand of these rows at most. They are drawn at random, since a file may have a period."""
    places = np.flatnonzero(rows)
    if len(places) <= SAMPLE_ROWS:
        return places
    return places[np.unique(np.random.default_rng(0).integers(len(places), size=SAMPLE_ROWS))]


def some_patients(patients: Ints, rows: Flags) -> Ints:
    """The places of all these rows of a few thousand patients at most."""
    is_drawn = np.zeros(patients.max() + 1, dtype=bool)
    is_drawn[patients[some_rows(rows)]] = True
    return np.flatnonzero(rows & is_drawn[patients])


def cells_at(table: Table, column: str, places: Ints) -> pa.ChunkedArray:
    """A column's cells at these ascending places. Arrow's own `take` would first join all the column's chunks."""
    cells = table.column(column)
    parts = []
    start = 0
    for chunk in cells.chunks:
        first, last = np.searchsorted(places, [start, start + len(chunk)])
        if first < last:
            parts.append(take(chunk, places[first:last] - start))
        start += len(chunk)
    return pa.chunked_array(parts, cells.type)


def keys_at(table: Table, column: str, places: Ints) -> list[str]:
    """The cells at these places as their keys, and empty where they are missing."""
    texts = as_text(cells_at(table, column, places)).to_pylist()
    keys = {text: key(text or "") for text in set(texts)}
    return ["" if keys[text] in MISSING else keys[text] for text in texts]


def numbers_at(table: Table, column: str, places: Ints) -> Floats:
    """The numbers at these places, and NaN for any other cell. It raises no question."""
    cells = cells_at(table, column, places)
    values = plain_numbers(cells, table.source, "point")
    if values is None:
        values = np.array([_number(text) for text in as_text(cells).to_pylist()])
    return np.where(np.isfinite(values), values, np.nan)


def _number(text: str | None) -> float:
    try:
        return float((text or "").replace(",", "."))
    except ValueError:
        return np.nan
