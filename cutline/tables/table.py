"""A table as it was read, before any cell is interpreted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa

from cutline.metrics import Flags, InputError, Ints, cached_property, in_steps
from cutline.words import listed, quoted

from .column_names import loose_name, without_number
from .counting import Counting
from .deferred_cells import DeferredCells
from .reshaping import FileRows, Reshaping, RowOrigins, TimedRows
from .shape import AS_IT_IS, Shape

# The reasons for which a row is set aside, as the user reads them.
EMPTY_ROW = "an empty row"
UNITS_ROW = "a units row"
TOTALS_ROW = "a totals row"
NOTE_ROW = "a note under the table"

_UNITS_OF_TIME = ("hours", "days", "weeks", "months", "years")
_MOST_COLUMNS_LISTED = 20


@dataclass(frozen=True)
class TableLayout:
    """Where the table is in a file. `header_row` counts from 1; 0 means no header, and None that Cutline finds it."""

    sheet: str | None = None
    header_row: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The cells below a file's header, with all that the file says about them.

    Empty rows are kept, so that the row at place p, counting from 0, is the file's row `first_row` + p. A table
    that was reshaped has other rows than its file, so ask `row_numbers` or `row_name`.

    Attributes:
        set_aside: The places of rows that are no cases, by reason: `UNITS_ROW`, `TOTALS_ROW` or `NOTE_ROW`.
        labels: For each column that has value labels, the label by the key of its code.
        source: Whether the cells came from text between commas, from other text, or from typed columns. That decides
            what a lone point or comma before three digits can mean; see `numerals`.
        sheets: The names of all the file's sheets or data frames, of which this table is `sheet`.
        doubts: Sentences on what the reader had to assume, for the user to check.
        hidden: The places of rows that a spreadsheet hides.
        weight: The column that SPSS weights cases by.
        titles: Columns' titles, from variable labels.
        units: Columns' units, from variable labels. A column of durations holds days, and has that unit.
        orders: The levels of ordered factors, lowest first.
        originals: Fetches the columns in which the file holds more than `cells` does, such as declared missing codes.
        excluded: By column, the cells that the file's own program leaves out. They are empty here.
        key: A column that is known to give each row another identifier, which spares a search for repeats.
        reshaping: How the table was made of the user's, if it was not read as it is.
        counting: How it was made of a lazy frame. It then `has` each of the frame's columns, fetched or not.
    """

    cells: "pa.Table | DeferredCells"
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
    excluded: Mapping[str, FileRows] = field(default_factory=dict)
    key: str | None = None
    reshaping: Reshaping | None = None
    counting: Counting | None = None

    @property
    def shape(self) -> Shape:
        """The shape that the user's data were taken to have."""
        return self.reshaping.shape if self.reshaping else AS_IT_IS

    @property
    def timed(self) -> TimedRows | None:
        """Where the rows are stays, the user's rows with their timed scores."""
        return self.reshaping.timed if self.reshaping else None

    @property
    def columns_of_stays(self) -> tuple[str, ...]:
        """Where the rows are stays, the columns that say which each is, when things happened, and who had the event."""
        return (*self.shape.timing_columns, *self.timed.outcome_copies) if self.timed else ()

    @property
    def steps(self) -> tuple[str, ...]:
        """A sentence for each step by which the table was made of the user's data."""
        made = self.reshaping or self.counting
        return made.steps if made else ()

    def rows_behind(self, places: Ints) -> int:
        """The number of rows at these places; or of a lazy frame's rows that they stand for."""
        if self.counting:
            return int(self.counting.rows[places].sum())
        return len(places)

    def origins(self, column: str = "") -> RowOrigins:
        """Where each row stands in the user's data or, if a `column` is named, each of that column's cells."""
        if not self.reshaping:
            return RowOrigins(np.arange(self.first_row, self.first_row + self.rows, dtype=np.int32))
        return self.reshaping.origins_of(column) or self.reshaping.origins

    def row_numbers(self, places: Ints, column: str = "") -> Ints:
        """The numbers, in the user's own file, of the rows at these places."""
        if not self.reshaping:
            return self.first_row + places
        return self.origins(column).numbers[places]

    def row_name(self, place: int, column: str = "") -> str:
        """Where the user finds a row, as in "row 12", or "row 12 (Controls)" if that needs saying."""
        if self.counting:
            return "a row"
        origins = self.origins(column)
        return f"{origins.noun} {origins.label_at(place, ',')}"

    def rows_listed(self, places: Ints, most: int = 8, column: str = "") -> str:
        """The numbers of the first few of some rows, each with its sheet or column if that needs saying."""
        if self.counting:
            return "not numbered"
        origins = self.origins(column)
        return listed((origins.label_at(place) for place in places[:most]), most, len(places))

    @property
    def title(self) -> str:
        """The file's name, with the sheet's if there are several."""
        return f"{self.name}, sheet “{self.sheet}”" if self.sheet and len(self.sheets) > 1 else self.name

    @property
    def rows(self) -> int:
        """The number of rows, empty ones included."""
        return int(self.cells.num_rows)

    @property
    def rows_read(self) -> int:
        """The number of rows; or of a lazy frame's rows that they stand for."""
        return int(self.counting.rows.sum()) if self.counting else self.rows

    @cached_property
    def columns(self) -> list[str]:
        """The columns' names, in order. Every caller gets the same list, so none may change it."""
        return list(self._places)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.cells.column_names)}

    @property
    def _known_names(self) -> list[str]:
        return [*self._places, *self.counting.unfetched] if self.counting else self.columns

    @cached_property
    def _loose_names(self) -> frozenset[str]:
        return frozenset(map(loose_name, self._known_names))

    def has(self, name: str) -> bool:
        """Whether a column has this name, apart from letter case, spaces and underscores."""
        return loose_name(name) in self._loose_names

    def is_unfetched(self, name: str) -> bool:
        """Whether this is a lazy frame's column that its engine was not asked for."""
        return bool(self.counting and self.has(name) and self.find(name) in self.counting.unfetched)

    def if_present(self, name: str | None) -> str | None:
        """The name if this table has such a column, or else None. For an optional column named for another table."""
        return name if name and self.has(name) else None

    def find(self, name: str) -> str:
        """The exact name of the column that the user means, or an InputError if there is none or more than one.

        Letter case, spaces and underscores matter only where they tell columns apart.
        """
        name = str(name)  # a data frame's columns may be labelled with whole numbers
        if name in self._places:
            return name
        if self.counting and name in self.counting.unfetched:
            return name
        wanted = loose_name(name)
        matches = [column for column in self._known_names if loose_name(column) == wanted]
        if len(matches) == 1:
            return matches[0]
        if not matches:
            matches = [column for column in self.columns if loose_name(without_number(column)) == wanted]
        if matches:
            raise InputError(f"More than one column is named “{name}”. Choose one of {quoted(matches)}.")
        raise self._no_such_column(name)

    def _no_such_column(self, name: str) -> InputError:
        for column, reason in self.reshaping.absent.items() if self.reshaping else ():
            if loose_name(column) == loose_name(name):
                return InputError(reason)
        if self.reshaping:
            columns = quoted(self.columns, _MOST_COLUMNS_LISTED)
            return InputError(f"Once reshaped, the table has no column “{name}”. Its columns are {columns}.")
        holder = f"The sheet “{self.sheet}”" if self.sheet else "The table"
        message = f"{holder} has no column “{name}”. Its columns are {quoted(self._known_names, _MOST_COLUMNS_LISTED)}."
        if len(self.sheets) > 1:
            return InputError(f"{message} The sheets are {quoted(self.sheets)}.", "header_row", "sheet")
        return InputError(message, "header_row")

    def column(self, name: str) -> pa.ChunkedArray:
        """The cells of the named column. In a large file this may cost a pass over it, the first time."""
        name = self.find(name)
        if self.is_unfetched(name):
            raise InputError(
                f"“{name}” was not fetched from the lazy frame. Load the frame again, and name that column: as a "
                "group, in a filter, or with also= for a second test."
            )
        return self.cells.column(name)

    def unit_hint(self, time: str | None) -> str | None:
        """The unit of time that the file records for a column, or else the column's name, which may hold a unit."""
        if not time or not self.has(time):
            return time
        recorded = self.units.get(self.find(time), "").casefold()
        return recorded if recorded in _UNITS_OF_TIME else time

    @cached_property
    def empty_rows(self) -> Flags:
        """For each row, whether all its cells are empty."""
        if not isinstance(self.cells, DeferredCells):
            return _is_null_in_all(self.cells.columns, self.rows)
        # Only the rows that are empty in the loaded columns are read in full.
        is_empty = _is_null_in_all(list(self.cells.loaded.values()), self.rows)
        suspects = np.flatnonzero(is_empty)
        if len(suspects):
            is_empty[suspects] = _is_null_in_all(self.cells.take(suspects).columns, len(suspects))
        return is_empty

    def excerpt(self, names: Sequence[str], places: Sequence[int]) -> list[pa.ChunkedArray]:
        """The named columns' cells in a few rows, without reading the other rows of a large file."""
        names = [self.find(name) for name in names]
        if isinstance(self.cells, DeferredCells) and not set(names).issubset(self.cells.loaded):
            rows = self.cells.take(np.array(places, np.int64))
            return [rows.column(name) for name in names]
        return [_few_cells(self.column(name), places) for name in names]

    def download_parts(self, rows: int) -> Iterator[pa.Table]:
        """The table for a download, so many rows at a time, with the missing codes that `cells` leaves empty."""
        originals = self.originals()
        for start in in_steps(range(0, self.rows, rows), "Writing the rows"):
            columns = dict(zip(self.columns, self.cells.slice(start, rows).columns, strict=True))
            for name in columns.keys() & originals.keys():
                columns[name] = originals[name].slice(start, rows)
            yield pa.table(list(columns.values()), names=self.columns)


def _few_cells(column: pa.ChunkedArray, places: Sequence[int]) -> pa.ChunkedArray:
    """The cells at these places. They are sliced out, since Arrow's `take` would first join the column's chunks."""
    chunks = []
    for place in places:
        chunks += column.slice(place, 1).chunks
    return pa.chunked_array(chunks, column.type)


def _is_null_in_all(columns: Sequence[pa.ChunkedArray], rows: int) -> Flags:
    if any(column.null_count == 0 for column in columns):
        return np.zeros(rows, dtype=bool)
    is_null = np.ones(rows, dtype=bool)
    for column in columns:
        is_null &= np.from_dlpack(column.is_null().cast(pa.int8()).combine_chunks()) == 1
    return is_null
