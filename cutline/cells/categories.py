"""A column as a few distinct values: an outcome, a filter, a group or a fold."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.metrics import Flags, InputError
from cutline.tables.cell_text import MISSING, cell_key, looks_numeric, missing_keys_for, tidy
from cutline.tables.table import Table
from cutline.words import quoted

from .distinct_cells import DistinctCells
from .numerals import is_plain_number

BLANK = "(missing)"
MOST_VALUES = 5000
_FIRST_ROWS = 2 * MOST_VALUES  # enough to judge a column by
_FRACTION_ENDING_IN_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
_WORLD_REGIONS = frozenset(["EU", "EUR", "EMEA", "APAC", "LATAM", "ROW"])


class TooManyValues(InputError):
    """A column has too many different values to be read as categories."""


@dataclass(frozen=True, eq=False, repr=False)
class Categories:
    """A column's distinct values, and which of them each row has.

    A value is known by its place in `names`, where the last is always BLANK. `codes` has each row's place. `places`
    finds a place by the key of a value's label or of its code in the file. `occurring` are the places that any row has.
    """

    column: str
    names: tuple[str, ...]
    codes: NDArray[np.int16]
    places: dict[str, int]
    occurring: frozenset[int]

    @property
    def blank_place(self) -> int:
        """The place that stands for a missing value."""
        return len(self.names) - 1

    def place(self, value: str) -> int:
        """The place of a value that the user has typed. One that the column lacks is an error."""
        if tidy(value) in self.places:
            return self.places[tidy(value)]
        if cell_key(value) in self.places:
            return self.places[cell_key(value)]
        raise InputError(f"“{self.column}” has no value “{value}”. Its values are {quoted(self.names[:-1], 12)}.")

    def names_at(self, places: Iterable[int]) -> list[str]:
        """The names of the values at these places."""
        return [self.names[place] for place in places]

    def present(self, rows: Flags) -> list[int]:
        """The places that occur in these rows, in order."""
        if rows.all():
            return sorted(self.occurring)
        return [int(place) for place in np.flatnonzero(np.bincount(self.codes[rows]))]

    def present_without_blank(self, rows: Flags) -> list[int]:
        """The places that occur in these rows, in order, but for that of a missing value."""
        return [place for place in self.present(rows) if place != self.blank_place]

    def rows_in(self, places: Iterable[int]) -> Flags:
        """The rows whose value is at one of these places."""
        rows = np.zeros(len(self.codes), dtype=bool)
        for place in places:
            rows |= self.codes == place
        return rows

    def rows_with(self, values: Iterable[str]) -> Flags:
        """The rows that have one of these values, as the user has typed them."""
        return self.rows_in(map(self.place, values))


def read_categories(table: Table, column: str, named: Iterable[str] = (), as_written: bool = True) -> Categories:
    """Read a column as a few distinct values, under their value labels if the file has any.

    A word that the user has `named`, such as NA for North America, is a value and not a gap.
    Groups are taken `as_written`, so that sites 1.1 and 1.10 are two. Outcomes and scores are not.
    """
    column = table.find(column)
    key_of = key_as_written if as_written else cell_key
    distinct = _few_distinct_cells(table.column(column), column)
    texts = [tidy(text or "") for text in distinct.cells.cast(pa.string()).to_pylist()]
    labels = table.labels.get(column, {})
    cell_names = [_name_of_cell(text, labels, key_of) for text in texts]

    missing_keys = missing_keys_for(map(cell_key, cell_names)) - {cell_key(word) for word in named if cell_key(word)}
    if as_written and _na_is_a_region(table, column, cell_names):
        missing_keys -= {"na"}

    name_by_key: dict[str, str] = {}
    for name in cell_names:
        if cell_key(name) not in missing_keys:
            name_by_key.setdefault(key_of(name), name)
    ordered_keys = _in_order(name_by_key, levels=map(key_of, table.orders.get(column, ())))

    blank_place = len(ordered_keys)
    place_by_name = {name_key: place for place, name_key in enumerate(ordered_keys)} | {BLANK: blank_place}
    cell_places = [place_by_name.get(key_of(name), blank_place) for name in cell_names]
    place_by_code = dict(zip(map(cell_key, texts), cell_places, strict=True))
    return Categories(
        column=column,
        names=(*(name_by_key[name_key] for name_key in ordered_keys), BLANK),
        codes=distinct.for_each_row(np.array(cell_places, dtype=np.int16)),
        places=place_by_code | place_by_name,
        occurring=frozenset(cell_places),
    )


def key_as_written(text: str) -> str:
    """A cell's key, except that 1.10 keeps its zero and so differs from 1.1."""
    return text if _FRACTION_ENDING_IN_ZERO.fullmatch(text) else cell_key(text)


def _name_of_cell(text: str, labels: Mapping[str, str], key_of: Callable[[str], str]) -> str:
    """What a cell's value is called: its value label, or a number's key (1 for 1.0), or else its text."""
    unlabelled = key_of(text) if looks_numeric(text) else text
    return tidy(labels.get(cell_key(text), unlabelled))


def _in_order(keys: Iterable[str], levels: Iterable[str]) -> list[str]:
    """The keys sorted: an ordered factor's levels first, then numbers by size, then words by the alphabet."""
    ranks = {level: rank for rank, level in enumerate(levels)}

    def position(value_key: str) -> tuple[int, float, str]:
        size = float(value_key) if is_plain_number(value_key) else np.inf
        return ranks.get(value_key, len(ranks)), size, value_key

    return sorted(keys, key=position)


def _na_is_a_region(table: Table, column: str, names: list[str]) -> bool:
    """Whether NA in this column is a place, such as North America or Naples, and not a gap.

    Beside EU it is a place. Beside other two-letter codes it is too, unless the file writes NA for its gaps elsewhere.
    """
    other_names = {name for name in names if cell_key(name) not in MISSING}
    if "NA" not in names or not other_names:
        return False
    if other_names & _WORLD_REGIONS:
        return True
    if not all(re.fullmatch("[A-Z]{2}", name) for name in other_names):
        return False
    if table.counting:
        raise InputError(
            f"“NA” in “{column}” could be a place or a gap, and a lazy frame's counts cannot show which. In the frame, "
            "make it null or spell it out."
        )
    other_columns = table.cells.slice(0, _FIRST_ROWS).drop_columns(column).columns
    return not any(pa.types.is_string(cells.type) and "NA" in cells.unique().to_pylist() for cells in other_columns)


def _few_distinct_cells(cells: pa.ChunkedArray, column: str) -> DistinctCells:
    """The column's distinct cells. Too many are an error."""
    if _has_one_byte_in_each(cells):
        # For the 0 and 1 of a large file: bytes are told apart several times as fast as text.
        distinct = DistinctCells.of(pa.chunked_array([_as_bytes(chunk) for chunk in cells.chunks if len(chunk)]))
        return replace(distinct, cells=distinct.cells.view(pa.binary(1)))

    for part in (cells.slice(0, _FIRST_ROWS), cells):  # the first rows refuse a column of identifiers quickly
        distinct = DistinctCells.of(part)
        if len(distinct.cells) > MOST_VALUES:
            raise TooManyValues(f"“{column}” has over {MOST_VALUES:,} different values. Choose a column with a few.")
    return distinct


def _has_one_byte_in_each(cells: pa.ChunkedArray) -> bool:
    if not pa.types.is_string(cells.type) or cells.null_count:
        return False
    lengths = pc.min_max(pc.binary_length(cells)).as_py()
    return bool(lengths["min"] == lengths["max"] == 1)


def _as_bytes(letters: pa.Array) -> pa.Array:
    """Text cells of one byte each as an array of those bytes, without a copy."""
    _, starts, data = letters.buffers()
    first_byte = int(np.frombuffer(starts, np.int32)[letters.offset])
    return pa.Array.from_buffers(pa.uint8(), len(letters), [None, data], offset=first_byte)
