"""The columns of a text file, parsed again from its blocks when they are asked for."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numpy as np
import pyarrow as pa

from cutline.files.body_rows import READING_THE_FILE
from cutline.metrics import Ints, in_parallel
from cutline.tables.arrow_arrays import take
from cutline.tables.deferred_cells import ColumnStore

from .padding import without_padding
from .text_file import DelimitedText, TextBlock


class TextColumnStore(ColumnStore):
    """A text file's columns. A few rows of all of them cost only the blocks that hold those rows."""

    def __init__(self, text: DelimitedText, blocks: Sequence[TextBlock]) -> None:
        self.blocks = blocks
        self._text = text
        self._first_rows = list(accumulate((block.cells.num_rows for block in blocks[:-1]), initial=0))

        # A block that was read row by row has every column, and the others only those that were asked for.
        narrowest = min(blocks, key=lambda block: block.cells.num_columns)
        names = narrowest.cells.column_names
        cells = pa.concat_tables(block.cells.select(names) for block in blocks)
        super().__init__(dict(zip(map(int, names), cells.columns, strict=True)), text.width)

    def short_rows(self) -> list[int]:
        """The rows with too few cells, counting from 1 below the header."""
        numbers = []
        for first_row, block in zip(self._first_rows, self.blocks, strict=True):
            numbers += [first_row + number for number in block.short_rows]
        return numbers

    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]:
        """The columns at these places, from every block."""
        parts = in_parallel(partial(self._block_cells, places), self.blocks, READING_THE_FILE)
        return list(pa.concat_tables(parts).columns)

    def slice(self, start: int, length: int) -> Sequence[pa.ChunkedArray]:
        """Every column's cells in a run of rows, from only the blocks that hold it."""
        last_row = start + max(length - 1, 0)
        first_block = bisect_right(self._first_rows, start) - 1
        last_block = bisect_right(self._first_rows, last_row) - 1
        blocks = self.blocks[first_block : last_block + 1]
        cells = pa.concat_tables(in_parallel(partial(self._block_cells, range(self.width)), blocks, ""))
        return list(cells.slice(start - self._first_rows[first_block], length).columns)

    def take(self, rows: Ints) -> Sequence[pa.ChunkedArray]:
        """Every column's cells in the rows at these places, from only the blocks that hold them."""
        block_of_row = np.searchsorted(self._first_rows, rows, "right") - 1

        def take_from_block(block: int) -> pa.Table:
            cells = self._block_cells(range(self.width), self.blocks[block])
            return take(cells, rows[block_of_row == block] - self._first_rows[block])

        blocks = np.unique(block_of_row).tolist() or [0]  # even for no rows, one block gives the columns
        in_block_order = pa.concat_tables(in_parallel(take_from_block, blocks, READING_THE_FILE))
        place_in_block_order = np.argsort(np.argsort(block_of_row, kind="stable"))
        return list(take(in_block_order, place_in_block_order).columns)

    def _block_cells(self, places: Sequence[int], block: TextBlock) -> pa.Table:
        """A block's columns at these places, which are parsed unless it has them."""
        names = [str(place) for place in places]
        if set(names).issubset(block.cells.column_names):
            return block.cells.select(names)
        if block.is_padded:
            unpadded = without_padding(self._text, block.span)
            return unpadded.parse(unpadded.whole, places)
        return self._text.parse(block.span, places)
