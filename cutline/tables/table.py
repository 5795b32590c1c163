"""A table as it was read, before any cell is interpreted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa

from cutline.metrics import Flags, InputError, in_steps
from cutline.words import quoted

from .cell_text import tidy
from .deferred_cells import Deferred

_UNITS_OF_TIME = ("hours", "days", "weeks", "months", "years")


@dataclass(frozen=True)
class Layout:
    """Where the table is in a file. `header_row` counts from 1; 0 means no header, and None that Cutline finds it."""

    sheet: str | None = None
    header_row: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Every row below the header, empty ones too, so that the row at place p is the file's row `first_row` + p.

    `set_aside` holds the places of units and totals rows. `labels` holds a column's value labels by code. `source`
    says what a lone point or comma before three digits can mean; see `numerals`. `doubts` are for the user to check.
    `hidden` holds the places of rows that a spreadsheet hides, and `weight` the column that SPSS weights cases by.
    `titles` and `units` come from variable labels; a column of durations holds days, and has that unit.
    `orders` holds the levels of ordered factors, lowest first.
    `originals` fetches the columns in which the file holds more than `cells` does.
    """

    cells: "pa.Table | Deferred"
    first_row: int = 1
    set_aside: Mapping[str, Sequence[int]] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    source: Literal["comma", "text", "typed"] = "typed"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    doubts: tuple[str, ...] = ()
    hidden: Sequence[int] = ()
    weight: str | None = None
    titles: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    name: str = "data"
    fingerprint: str = ""
    originals: Callable[[], Mapping[str, pa.ChunkedArray]] = field(default=dict, repr=False)

    def as_saved(self, rows: int) -> Iterator[pa.Table]:
        """For a download, so many rows at a time, with the declared missing codes that `cells` leaves empty."""
        originals = self.originals()
        for start in in_steps(range(0, self.rows, rows), "Writing the rows"):
            cells = zip(self.columns, self.cells.slice(start, rows).columns, strict=True)
            own = [originals[name].slice(start, rows) if name in originals else each for name, each in cells]
            yield pa.table(own, names=self.columns)

    @cached_property
    def empty_rows(self) -> Flags:
        if not isinstance(self.cells, Deferred):
            return _all_null(self.cells.columns, self.rows)
        empty = _all_null(list(self.cells.at_hand.values()), self.rows)
        if len(places := np.flatnonzero(empty)):
            empty[places] = _all_null(self.cells.take(places).columns, len(places))
        return empty

    @property
    def columns(self) -> list[str]:
        return list(self._places)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.cells.column_names)}

    @cached_property
    def _loose_names(self) -> frozenset[str]:
        return frozenset(map(loose_name, self._places))

    @property
    def title(self) -> str:
        return f"{self.name}, sheet “{self.sheet}”" if len(self.sheets) > 1 else self.name

    @property
    def rows(self) -> int:
        return int(self.cells.num_rows)

    def has(self, name: str) -> bool:
        return loose_name(name) in self._loose_names

    def if_present(self, name: str | None) -> str | None:
        """For an optional column that was named for another table."""
        return name if name and self.has(name) else None

    def find(self, name: str) -> str:
        """The column's own name. Letter case, spaces and underscores matter only where they tell columns apart."""
        name = str(name)  # a data frame's columns may be labelled with whole numbers
        if name in self._places:
            return name
        found = [column for column in self.columns if loose_name(column) == loose_name(name)]
        if len(found) == 1:
            return found[0]
        found = found or [
            column for column in self.columns if loose_name(re.sub(r" \(\d+\)$", "", column)) == loose_name(name)
        ]
        if found:
            raise InputError(f"More than one column is named “{name}”. Choose one of {quoted(found)}.")
        place = f"The sheet “{self.sheet}”" if self.sheet else "The file"
        others = f" The sheets are {quoted(self.sheets)}." if len(self.sheets) > 1 else ""
        raise InputError(
            f"{place} has no column “{name}”. Its columns are {quoted(self.columns, 20)}.{others}",
            "header_row",
            *["sheet"] * bool(others),
        )

    def column(self, name: str) -> pa.ChunkedArray:
        return self.cells.column(self.find(name))

    def unit_hint(self, time: str | None) -> str | None:
        """The unit of time that the file records for a column, as for a duration; or else the column's name."""
        if not time or not self.has(time):
            return time
        recorded = self.units.get(self.find(time), "").casefold()
        return recorded if recorded in _UNITS_OF_TIME else time

    def excerpt(self, names: Sequence[str], places: Sequence[int]) -> list[pa.ChunkedArray]:
        """A few rows of these columns, without reading the rest of them."""
        cells, names = self.cells, list(map(self.find, names))
        if isinstance(cells, Deferred) and not set(names) <= set(cells.at_hand):
            return list(map(cells.take(np.array(places, np.int64)).column, names))
        return [
            pa.chunked_array([chunk for at in places for chunk in column.slice(at, 1).chunks], column.type)
            for column in map(self.column, names)
        ]


def _all_null(columns: Sequence[pa.ChunkedArray], rows: int) -> Flags:
    if not all(column.null_count for column in columns):
        return np.zeros(rows, dtype=bool)
    empty = np.ones(rows, dtype=bool)
    for column in columns:
        empty &= np.from_dlpack(column.is_null().cast(pa.int8()).combine_chunks()) == 1
    return empty


def loose_name(name: str) -> str:
    """A key that is equal for names that differ only in letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", str(name)).casefold()


def own_names(header: Sequence[str], column: Callable[[int], pa.ChunkedArray]) -> dict[str, int]:
    """A name of its own for each column, with its place. Columns with no name and no cells go, as do exact copies."""
    kept: list[tuple[str, int]] = []
    namesakes: dict[str, list[int]] = {}
    for place, name in enumerate(map(tidy, header)):
        is_copy = any(column(place).equals(column(other)) for other in namesakes.get(name, ()))
        if (name or column(place).null_count < len(column(place))) and not is_copy:
            kept.append((name or f"Column {place + 1}", place))
            namesakes.setdefault(kept[-1][0], []).append(place)
    uses, places = Counter(name for name, _ in kept), dict[str, int]()
    for name, place in kept:
        numbered = (f"{name} ({number})" for number in range(1, 2 * len(kept) + 1))
        places[name if uses[name] == 1 else next(n for n in numbered if n not in places and n not in uses)] = place
    return places


def named(header: Sequence[str], columns: Sequence[pa.ChunkedArray]) -> pa.Table:
    places = own_names(header, columns.__getitem__)
    return pa.table([columns[place] for place in places.values()], names=list(places))
