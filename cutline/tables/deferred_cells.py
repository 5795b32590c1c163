"""The cells of a large file, read as they are asked for."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import pyarrow as pa

from cutline.files.text.text_blocks import READING, Block, Text
from cutline.metrics import Ints, in_parallel

from .arrow_arrays import take
from .limits import MB

LARGE = 20 * MB  # a smaller file is read whole
_MOST_PASSES = 4  # over the file, of which the last reads every column that is left


class Body(ABC):
    """The rows below a header. `at_hand` has the columns that have been read, by place."""

    def __init__(self, at_hand: Mapping[int, pa.ChunkedArray], width: int) -> None:
        self.at_hand, self.width, self.passes = dict(at_hand), width, 1
        self.rows = len(next(iter(at_hand.values())))

    @abstractmethod
    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]: ...

    def fetch(self, places: Sequence[int]) -> None:
        if places := [place for place in places if place not in self.at_hand]:
            self.at_hand = self.at_hand | dict(zip(places, self.read(places), strict=True))

    def column(self, place: int) -> pa.ChunkedArray:
        if place not in self.at_hand:
            self.passes += 1
            self.fetch([place] if self.passes < _MOST_PASSES else range(self.width))
        return self.at_hand[place]

    def take(self, rows: Ints) -> Sequence[pa.ChunkedArray]:
        """Every column, in these rows."""
        self.fetch(range(self.width))
        return [take(self.at_hand[place], rows) for place in range(self.width)]

    def slice(self, start: int, length: int) -> Sequence[pa.ChunkedArray]:
        self.fetch(range(self.width))
        return [self.at_hand[place].slice(start, length) for place in range(self.width)]


class TextBody(Body):
    """`starts` has the place of each block's first row."""

    def __init__(self, text: Text, blocks: Sequence[Block]) -> None:
        self.text, self.blocks = text, blocks
        self.starts = list(accumulate((block.cells.num_rows for block in blocks[:-1]), initial=0))
        read = min((block.cells for block in blocks), key=lambda cells: cells.num_columns).column_names
        cells = pa.concat_tables(block.cells.select(read) for block in blocks)
        super().__init__(dict(zip(map(int, read), cells.columns, strict=True)), text.width)

    def _cells(self, block: Block, places: Sequence[int]) -> pa.Table:
        names = list(map(str, places))
        is_read = set(names) <= set(block.cells.column_names)
        return block.cells.select(names) if is_read else self.text.parse(block.span, places)

    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]:
        return list(
            pa.concat_tables(in_parallel(lambda block: self._cells(block, places), self.blocks, READING)).columns
        )

    def slice(self, start: int, length: int) -> Sequence[pa.ChunkedArray]:
        first, last = (bisect_right(self.starts, row) - 1 for row in (start, start + max(length - 1, 0)))
        parts = in_parallel(lambda block: self._cells(block, range(self.width)), self.blocks[first : last + 1], "")
        return list(pa.concat_tables(parts).slice(start - self.starts[first], length).columns)

    def take(self, rows: Ints) -> Sequence[pa.ChunkedArray]:
        """From only the blocks that hold them."""
        holders = np.searchsorted(self.starts, rows, "right") - 1

        def excerpt(at: int) -> pa.Table:
            return take(self._cells(self.blocks[at], range(self.width)), rows[holders == at] - self.starts[at])

        parts = in_parallel(excerpt, np.unique(holders).tolist() or [0], READING)
        return list(take(pa.concat_tables(parts), np.argsort(np.argsort(holders, kind="stable"))).columns)


class NamedBody(Body):
    """Of a format whose library reads columns by their `names`."""

    def __init__(self, names: Sequence[str], read: Callable[[list[str]], pa.Table], at_hand: pa.Table) -> None:
        self.places, self._names, self._read = {name: place for place, name in enumerate(names)}, names, read
        super().__init__({self.places[name]: at_hand[name] for name in at_hand.column_names}, len(names))

    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]:
        names = [self._names[place] for place in places]
        return list(self._read(names).select(names).columns)


@dataclass(frozen=True, eq=False, repr=False)
class Deferred:
    """As much of an Arrow table as Cutline uses. A column is a place in the body, or one that was added."""

    body: Body
    sources: Mapping[str, "int | pa.ChunkedArray"]

    @property
    def column_names(self) -> list[str]:
        return list(self.sources)

    @property
    def num_rows(self) -> int:
        return self.body.rows

    @property
    def at_hand(self) -> dict[str, pa.ChunkedArray]:
        sources = self.sources.items()
        return {name: self.column(name) for name, at in sources if not isinstance(at, int) or at in self.body.at_hand}

    @property
    def columns(self) -> list[pa.ChunkedArray]:
        self.body.fetch([source for source in self.sources.values() if isinstance(source, int)])
        return list(map(self.column, self.sources))

    def column(self, name: str) -> pa.ChunkedArray:
        source = self.sources[name]
        return self.body.column(source) if isinstance(source, int) else source

    def whole(self) -> pa.Table:
        return pa.table(self.columns, names=self.column_names)

    def lent(self, names: Sequence[str]) -> pa.Table:
        """These columns, of which the body keeps none that it did not have."""
        found = self.at_hand
        if unread := {name: at for name in names if name not in found and isinstance(at := self.sources[name], int)}:
            found |= dict(zip(unread, self.body.read(list(unread.values())), strict=True))
        return pa.table([found[name] for name in names], names=list(names))

    def take(self, rows: Ints) -> pa.Table:
        cells = self.body.take(rows)
        columns = [cells[at] if isinstance(at, int) else take(at, rows) for at in self.sources.values()]
        return pa.table(columns, names=self.column_names)

    def slice(self, start: int, length: int | None = None) -> pa.Table:
        length = self.num_rows - start if length is None else min(length, self.num_rows - start)
        cells = self.body.slice(start, length)
        columns = [cells[at] if isinstance(at, int) else at.slice(start, length) for at in self.sources.values()]
        return pa.table(columns, names=self.column_names)

    def append_column(self, name: str, column: pa.Array) -> "Deferred":
        return replace(self, sources={**self.sources, name: pa.chunked_array([column])})

    def drop_columns(self, names: Sequence[str]) -> "Deferred":
        return replace(self, sources={name: source for name, source in self.sources.items() if name not in names})
