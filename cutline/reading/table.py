"""A table as it was read, before any cell is interpreted."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pyarrow as pa

from cutline.metrics import InputError
from cutline.words import quoted

from .cells import tidy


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
    `titles` and `units` come from variable labels.
    `originals` fetches the columns in which the file holds more than `cells` does.
    """

    cells: pa.Table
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
    name: str = "data"
    fingerprint: str = ""
    originals: Callable[[], Mapping[str, pa.ChunkedArray]] = field(default=dict, repr=False)

    @property
    def as_saved(self) -> pa.Table:
        """The cells for a download, with the declared missing codes that `cells` leaves empty."""
        originals = self.originals()
        return pa.table([originals.get(name, self.cells.column(name)) for name in self.columns], names=self.columns)

    @property
    def columns(self) -> list[str]:
        return list(self._places)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.cells.column_names)}

    @cached_property
    def _loose_names(self) -> frozenset[str]:
        return frozenset(map(_loose, self._places))

    @property
    def title(self) -> str:
        return f"{self.name}, sheet “{self.sheet}”" if len(self.sheets) > 1 else self.name

    @property
    def rows(self) -> int:
        return int(self.cells.num_rows)

    def has(self, name: str) -> bool:
        return _loose(name) in self._loose_names

    def if_present(self, name: str | None) -> str | None:
        """For an optional column that was named for another table."""
        return name if name and self.has(name) else None

    def find(self, name: str) -> str:
        """The column's own name. Letter case, spaces and underscores matter only where they tell columns apart."""
        if name in self._places:
            return name
        found = [column for column in self.columns if _loose(column) == _loose(name)]
        if len(found) == 1:
            return found[0]
        found = found or [column for column in self.columns if _loose(re.sub(r" \(\d+\)$", "", column)) == _loose(name)]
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
        return self.cells.column(self._places[self.find(name)])


def _loose(name: str) -> str:
    return re.sub(r"[\s_]+", "", name).casefold()


def named(header: Sequence[str], columns: Sequence[pa.ChunkedArray]) -> pa.Table:
    """Give each column a name of its own. Columns with no name and no cells go, as do exact copies."""
    kept: list[tuple[str, pa.ChunkedArray]] = []
    namesakes: dict[str, list[pa.ChunkedArray]] = {}
    for place, (text, column) in enumerate(zip(header, columns, strict=True), 1):
        name = tidy(text)
        if (name or column.null_count < len(column)) and not any(map(column.equals, namesakes.get(name, ()))):
            kept.append((name or f"Column {place}", column))
            namesakes.setdefault(kept[-1][0], []).append(column)
    uses, names = Counter(name for name, _ in kept), list[str]()
    for name, _ in kept:
        numbered = (f"{name} ({number})" for number in range(1, 2 * len(kept) + 1))
        names.append(name if uses[name] == 1 else next(n for n in numbered if n not in names and n not in uses))
    return pa.table([column for _, column in kept], names=names)
