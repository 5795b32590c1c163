"""Delimited text the fast way: Arrow parses it in blocks of whole rows, and keeps only the columns that are asked for.

A block that Arrow would read otherwise than `lines` does, such as one with a footnote, goes to `lines` by itself.
"""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from cutline.metrics import InputError, Ints, in_parallel, report_progress
from cutline.tables.limits import MB, check_shape

from .text_lines import LINE, misquoted, read_lines

BLOCK = MB
_QUOTE, _SPACE, _RETURN, _FEED = b'" \r\n'
_LONGEST_NOTE = 20_000
READING = "Reading the file"


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    """`cells` names its columns by their places. `short` numbers the rows with too few cells, from 1."""

    span: slice
    cells: pa.Table
    is_even: bool = False
    short: Sequence[int] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """A file in UTF-8, whose rows have `width` cells."""

    data: bytes
    delimiter: str
    width: int
    newline: bytes

    def spans(self, start: int) -> Iterator[slice]:
        """Blocks end at a line's end, and if possible after an even number of quotation marks. A stray mark can
        mislead this, so whoever reads a block checks that it ends outside a quotation.
        """
        data = self.data

        def line_end(at: int) -> int:
            return data.find(self.newline, at) + 1 or len(data)

        while start < len(data):
            first = stop = line_end(start + BLOCK * (1 + self.width // 250))
            marks = self._count(slice(start, stop), _QUOTE)
            while marks % 2 and stop < min(first + _LONGEST_NOTE, len(data)):
                marks += data.count(b'"', stop, line_end(stop))
                stop = line_end(stop)
            stop = first if marks % 2 else stop
            yield slice(start, stop)
            start = stop

    def _count(self, span: slice, byte: int) -> int:
        if self.data.find(byte, span.start, span.stop) < 0:
            return 0
        return int(np.count_nonzero(np.frombuffer(self.data, np.uint8)[span] == byte))

    def parse(self, span: slice, places: Iterable[int]) -> pa.Table:
        """An empty row before the block keeps a byte order mark in its cell. One after it is lost to an open quotation.

        The copy is Arrow's own: if its threads still hold Python's bytes as that exits, the process aborts.
        """
        after = self.newline * (span.stop < len(self.data))
        copy = pa.allocate_buffer(span.stop - span.start + 1 + len(after))
        pa.FixedSizeBufferWriter(copy).writelines([self.newline, memoryview(self.data)[span], after])
        names, every = list(map(str, places)), list(map(str, range(self.width)))
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(copy),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=copy.size + 1, column_names=every),
            pyarrow.csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=names,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
        return cells.slice(1, max(0, cells.num_rows - 1 - len(after)))

    def quickly(self, places: Sequence[int], quoted: bool, span: slice) -> Block | None:
        """It is even if it has one row to a line. None if the rows differ in length."""
        try:
            cells = self.parse(span, places)
        except pa.ArrowInvalid:
            return None
        unended = self.data[span.stop - 1] not in (_RETURN, _FEED)
        return Block(span, cells, not quoted or cells.num_rows == self._count(span, self.newline[0]) + unended)

    def slowly(self, span: slice) -> Block | None:
        """None if something is wrong with it, which only the whole file can tell."""
        data = self.data[span]
        with suppress(InputError, csv.Error):
            if b'"' not in data or not misquoted(data.decode(), self.delimiter):
                cells, short = read_lines(BOM_UTF8 + data, self.delimiter, 0, self.width)
                return Block(span, cells, short=short)
        return None

    def is_plain(self, block: Block | None) -> bool:
        """Whether `lines` would give the same cells, and find nothing wrong."""
        if block is None:
            return False
        text, delimiter = np.frombuffer(self.data, np.uint8)[block.span], ord(self.delimiter)
        marks = np.flatnonzero(text == _QUOTE)

        def unquoted(places: Ints) -> Ints:
            return places.compress(marks.searchsorted(places) % 2 == 0)

        beside = np.r_[marks[::2] - 1, marks[1::2] + 1].clip(0, len(text) - 1)
        if len(marks) % 2 or not np.isin(text[beside], [delimiter, _QUOTE, _RETURN, _FEED]).all():
            return False
        ends = unquoted(np.flatnonzero(text[:-1] == self.newline[0]))
        starts, divides = np.r_[0, ends + 1], text == delimiter
        lengths = np.diff(starts, append=len(text))
        if len(starts) != block.cells.num_rows or lengths.max() > csv.field_size_limit():
            return False
        if (text[starts] == _SPACE).any() or len(unquoted(np.flatnonzero(divides[:-1] & (text[1:] == _SPACE)))):
            return False
        if self.newline == b"\n" and (text[np.flatnonzero(text[:-1] == _RETURN) + 1] != _FEED).any():
            return False
        if block.is_even:
            return True
        # A quotation with a whole row's delimiters in it may have swallowed a row.
        quoted = np.diff(np.flatnonzero(divides).searchsorted(np.r_[starts, len(text)])) - (self.width - 1)
        return bool(quoted.max() < self.width - 1)


def read_blocks(text: Text, above: str, header_row: int, places: Sequence[int]) -> list[Block] | None:
    """The rows after the text `above`, with at least the columns at these places. None if `lines` must read it all.

    A file in which every line is a full row keeps the spaces that its cells begin with; any other loses them.
    """
    start = len(BOM_UTF8) * text.data.startswith(BOM_UTF8) + len(above.encode())
    spans = list(text.spans(start))
    quoted = text.data.find(b'"', start) >= 0
    found = in_parallel(partial(text.quickly, places, quoted), spans, READING)
    is_even = not above.count('"') % 2 and len(LINE.findall(above)) == header_row
    is_even = is_even and all(block and block.is_even for block in found)
    if quoted and not is_even and misquoted(above, text.delimiter):
        return None
    plain = [True] * len(found) if is_even else in_parallel(text.is_plain, found, READING)
    blocks, rows = list[Block](), 0
    for span, block, is_plain in zip(spans, found, plain, strict=True):
        if not (block and is_plain):
            report_progress(span.start / len(text.data), READING)
            if not (block := text.slowly(span)):
                return None
        blocks.append(block)
        check_shape(rows := rows + block.cells.num_rows, text.width)
    return blocks
