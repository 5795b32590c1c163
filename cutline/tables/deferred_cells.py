"""The cells of a large file, read as they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from cutline.metrics import Ints

from .arrow_arrays import take
from .size_limits import MB

LARGE_FILE = 20 * MB  # a smaller file is read whole
_MOST_PASSES = 4  # over the file, of which the last reads every column that is left


class ColumnStore(ABC):
    """A file's columns by their places, of which some are `loaded` and the others are read when they are needed."""

    def __init__(self, loaded: Mapping[int, pa.ChunkedArray], width: int) -> None:
        self.loaded = dict(loaded)
        self.width = width
        self.rows = len(next(iter(loaded.values())))
        self._passes = 1

    @abstractmethod
    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]:
        """The columns at these places, from one pass over the file. The store does not keep them."""

    def load(self, places: Sequence[int]) -> None:
        """Read and keep those of the columns at these places that are not loaded yet."""
        unread = [place for place in places if place not in self.loaded]
        if unread:
            self.loaded = self.loaded | dict(zip(unread, self.read(unread), strict=True))

    def column(self, place: int) -> pa.ChunkedArray:
        """The column at this place, which is loaded if need be."""
        if place not in self.loaded:
            self._passes += 1
            self.load([place] if self._passes < _MOST_PASSES else range(self.width))
        return self.loaded[place]

    def take(self, rows: Ints) -> Sequence[pa.ChunkedArray]:
        """Every column's cells in the rows at these places."""
        self.load(range(self.width))
        return [take(self.loaded[place], rows) for place in range(self.width)]

    def slice(self, start: int, length: int) -> Sequence[pa.ChunkedArray]:
        """Every column's cells in a run of rows."""
        self.load(range(self.width))
        return [self.loaded[place].slice(start, length) for place in range(self.width)]


class NamedColumnStore(ColumnStore):
    """The columns of a format whose library reads them by name, as those of Parquet, SPSS and Stata do."""

    def __init__(self, names: Sequence[str], read_named: Callable[[list[str]], pa.Table], loaded: pa.Table) -> None:
        self._names = names
        self._read_named = read_named
        self.places = {name: place for place, name in enumerate(names)}
        super().__init__({self.places[name]: loaded[name] for name in loaded.column_names}, len(names))

    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]:
        """The columns at these places, in this order, whichever order the library gives them in."""
        names = [self._names[place] for place in places]
        return list(self._read_named(names).select(names).columns)


@dataclass(frozen=True, eq=False, repr=False)
class DeferredCells:
    """A stand-in for an Arrow table whose columns are read on demand. It has those methods that Cutline uses.

    `sources` has for each column's name either its place in the store, or the cells of a column that was added.
    """

    store: ColumnStore
    sources: Mapping[str, "int | pa.ChunkedArray"]

    @property
    def column_names(self) -> list[str]:
        """The names of all columns, read or not."""
        return list(self.sources)

    @property
    def num_rows(self) -> int:
        """The number of rows."""
        return self.store.rows

    @property
    def loaded(self) -> dict[str, pa.ChunkedArray]:
        """The columns that cost no pass over the file, by name."""
        unread = self._unread_places()
        return {name: self.column(name) for name in self.sources if name not in unread}

    @property
    def columns(self) -> list[pa.ChunkedArray]:
        """Every column. The unread ones are loaded in one pass."""
        self.store.load(list(self._unread_places().values()))
        return [self.column(name) for name in self.sources]

    def _unread_places(self) -> dict[str, int]:
        return {
            name: source
            for name, source in self.sources.items()
            if isinstance(source, int) and source not in self.store.loaded
        }

    def column(self, name: str) -> pa.ChunkedArray:
        """The named column, which stays loaded."""
        source = self.sources[name]
        return self.store.column(source) if isinstance(source, int) else source

    def to_arrow(self) -> pa.Table:
        """A real Arrow table with every column."""
        return pa.table(self.columns, names=self.column_names)

    def select(self, names: Sequence[str]) -> pa.Table:
        """A table of the named columns. Those that have to be read for it do not stay loaded."""
        places = self._unread_places()
        unread = {name: places[name] for name in names if name in places}
        columns = self.loaded
        if unread:
            columns.update(zip(unread, self.store.read(list(unread.values())), strict=True))
        return pa.table([columns[name] for name in names], names=list(names))

    def take(self, rows: Ints) -> pa.Table:
        """A table of the rows at these places."""
        return self._some_rows(self.store.take(rows), lambda added: take(added, rows))

    def slice(self, start: int, length: int | None = None) -> pa.Table:
        """A table of `length` rows from `start`, or of all the rest."""
        rows_left = self.num_rows - start
        rows = rows_left if length is None else min(length, rows_left)
        return self._some_rows(self.store.slice(start, rows), lambda added: added.slice(start, rows))

    def _some_rows(
        self, stored: Sequence[pa.ChunkedArray], same_rows_of: Callable[[pa.ChunkedArray], pa.ChunkedArray]
    ) -> pa.Table:
        """A table from some rows of the store's columns, and the same rows of the added ones."""
        columns = [
            stored[source] if isinstance(source, int) else same_rows_of(source) for source in self.sources.values()
        ]
        return pa.table(columns, names=self.column_names)

    def append_column(self, name: str, column: pa.Array) -> "DeferredCells":
        """A copy with one more column."""
        return replace(self, sources={**self.sources, name: pa.chunked_array([column])})

    def drop_columns(self, names: Sequence[str]) -> "DeferredCells":
        """A copy without the named columns."""
        return replace(self, sources={name: source for name, source in self.sources.items() if name not in names})
