"""The bytes of a delimited file, and Arrow's parsing of a part of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from cutline.tables.arrow_arrays import copy_for_arrow

Bytes = NDArray[np.uint8]

QUOTE = ord('"')
SPACE = ord(" ")
CARRIAGE_RETURN = ord("\r")
LINE_FEED = ord("\n")


@dataclass(frozen=True, eq=False, repr=False)
class TextBlock:
    """A run of whole rows of a text file, with the cells that have been read from it."""

    span: slice  # of the file's bytes
    cells: pa.Table  # its columns are named by their places: "0", "1" and so on
    has_one_row_a_line: bool = False
    is_padded: bool = False  # Arrow reads it rightly only `without_padding`
    short_rows: Sequence[int] = ()  # the rows with too few cells, counting from 1 within the block


@dataclass(frozen=True, eq=False, repr=False)
class DelimitedText:
    """A file in UTF-8, whose rows have `width` cells and whose lines end in the one byte `newline`."""

    data: bytes
    delimiter: str
    width: int
    newline: bytes

    @property
    def whole(self) -> slice:
        """The span of all the bytes."""
        return slice(0, len(self.data))

    def end_of_line(self, offset: int) -> int:
        """The offset just past the line that holds this one."""
        newline_offset = self.data.find(self.newline, offset)
        return len(self.data) if newline_offset < 0 else newline_offset + 1

    def count(self, byte: int, span: slice) -> int:
        """How often a byte occurs in a span. NumPy counts faster than `bytes` does, and lets other threads run."""
        if self.data.find(byte, span.start, span.stop) < 0:
            return 0
        return int(np.count_nonzero(np.frombuffer(self.data, np.uint8)[span] == byte))

    def parse(self, span: slice, places: Iterable[int]) -> pa.Table:
        """The span's cells in the columns at these places. Raises ArrowInvalid if a row has another width.

        Arrow is given an empty row on each side, and both are dropped again. The one before keeps it from taking a byte
        order mark out of the first cell. The one after is swallowed if the span ends inside a quotation, which then
        shows as a row too few.
        """
        row_after = self.newline if span.stop < len(self.data) else b""
        padded = copy_for_arrow(self.newline, memoryview(self.data)[span], row_after)
        all_names = [str(place) for place in range(self.width)]
        names = [str(place) for place in places]
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(padded),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=padded.size + 1, column_names=all_names),
            pyarrow.csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=names,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
        added_rows = 2 if row_after else 1
        return cells.slice(1, max(0, cells.num_rows - added_rows))
