"""A column as a few distinct values: an outcome, a filter, a group or a fold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.metrics import Flags, InputError
from cutline.tables.cell_text import MISSING, key, looks_numeric, missing_among, tidy
from cutline.tables.table import Table
from cutline.words import quoted

MOST_VALUES = 5000
BLANK = "(missing)"
_FRACTION = re.compile(r"\d+\.\d*[1-9]0+")
_REGIONS = frozenset(["EU", "EUR", "EMEA", "APAC", "LATAM", "ROW"])


@dataclass(frozen=True, eq=False, repr=False)
class Categories:
    """`codes` gives each row's place in `names`, where the last is BLANK. `places` finds one by label or by code."""

    column: str
    names: tuple[str, ...]
    codes: NDArray[np.int16]
    places: dict[str, int]
    occurring: frozenset[int]

    def rows_in(self, places: Iterable[int]) -> Flags:
        rows = np.zeros(len(self.codes), dtype=bool)
        for place in places:
            rows |= self.codes == place
        return rows

    def present(self, rows: Flags) -> list[int]:
        """The places that occur in these rows."""
        if rows.all():
            return sorted(self.occurring)
        return [int(place) for place in np.flatnonzero(np.bincount(self.codes[rows]))]

    def place(self, value: str) -> int:
        if tidy(value) in self.places:
            return self.places[tidy(value)]
        if key(value) not in self.places:
            raise InputError(f"“{self.column}” has no value “{value}”. Its values are {quoted(self.names[:-1], 12)}.")
        return self.places[key(value)]

    def rows_with(self, values: Iterable[str]) -> Flags:
        return self.rows_in(map(self.place, values))


def categories(table: Table, column: str, named: Iterable[str] = (), as_written: bool = True) -> Categories:
    """A word that the user has `named`, such as NA for North America, is a value and not a gap.

    Groups are taken `as_written`, so that sites 1.1 and 1.10 are two. Outcomes and scores are not.
    """
    column = table.find(column)
    cells = table.column(column)
    texts, indices = _encoded(cells, column)
    labels = table.labels.get(column, {})

    def identity(text: str) -> str:
        return text if as_written and _FRACTION.fullmatch(text) else key(text)

    shown = [tidy(labels.get(key(text), identity(text) if looks_numeric(text) else text)) for text in texts]
    missing = missing_among(map(key, shown)) - {key(word) for word in named if key(word)}
    if as_written and _na_is_a_place(table, column, shown):
        missing -= {"na"}
    spelling = {identity(name): name for name in reversed(shown) if key(name) not in missing}
    ranks = {identity(level): rank for rank, level in enumerate(table.orders.get(column, ()))}
    ordered = sorted(spelling, key=lambda name: (ranks.get(name, len(ranks)), _natural(name)))
    places = {name: place for place, name in enumerate(ordered)} | {BLANK: len(ordered)}
    recode = np.array([places.get(identity(name), len(ordered)) for name in shown], dtype=np.int16)
    by_code = {key(text): int(place) for text, place in zip(texts, recode, strict=True)}
    codes = np.concatenate([recode.take(chunk, mode="clip") for chunk in indices])
    return Categories(
        column, (*(spelling[name] for name in ordered), BLANK), codes, by_code | places, frozenset(recode.tolist())
    )


def _na_is_a_place(table: Table, column: str, names: list[str]) -> bool:
    """Beside EU it is. Beside other two-letter codes it is, unless the file writes NA for its gaps elsewhere."""
    others = {name for name in names if key(name) not in MISSING}
    if "NA" not in names or not others:
        return False
    if others & _REGIONS:
        return True
    return all(re.fullmatch("[A-Z]{2}", name) for name in others) and not any(
        pa.types.is_string(cells.type) and "NA" in cells.unique().to_pylist()
        for cells in table.cells.slice(0, 2 * MOST_VALUES).drop_columns(column).columns
    )


def _encoded(cells: pa.ChunkedArray, column: str) -> tuple[list[str], list[NDArray[np.int32]]]:
    """The distinct cells, and chunk by chunk each cell's place among them."""
    bytewise = pa.types.is_string(cells.type) and not cells.null_count
    bytewise = bytewise and set(pc.min_max(pc.binary_length(cells)).as_py().values()) == {1}
    if bytewise:  # the 0 and 1 of a large file: bytes are told apart several times as fast as text
        cells = pa.chunked_array([_bytes(chunk) for chunk in cells.chunks if len(chunk)])
    for part in (cells.slice(0, 2 * MOST_VALUES), cells):  # the first few refuse a column of identifiers quickly
        encoded = pc.dictionary_encode(part, null_encoding="encode")
        distinct = encoded.chunk(encoded.num_chunks - 1).dictionary
        if len(distinct) > MOST_VALUES:
            raise InputError(f"“{column}” has over {MOST_VALUES:,} different values. Choose a column with a few.")
    texts = (distinct.view(pa.binary(1)) if bytewise else distinct).cast(pa.string()).to_pylist()
    return [tidy(text or "") for text in texts], [np.from_dlpack(c.indices).view(np.int32) for c in encoded.chunks]


def _bytes(letters: pa.Array) -> pa.Array:
    """Cells of one byte each, without a copy."""
    _, starts, data = letters.buffers()
    first = int(np.frombuffer(starts, np.int32)[letters.offset])
    return pa.Array.from_buffers(pa.uint8(), len(letters), [None, data], offset=first)


def _natural(name: str) -> tuple[float, str]:
    return (float(name) if name.removeprefix("-").replace(".", "", 1).isdecimal() else np.inf), name
