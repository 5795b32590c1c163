"""Delimited text the fast way: Arrow parses it in blocks of whole rows, and keeps only the columns that are asked for.

A block that Arrow would read otherwise than `text_lines` does is tried again without its padding. If that does not
help, as with a footnote, it goes to `text_lines` alone.
"""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from cutline.files.body_rows import READING_THE_FILE
from cutline.metrics import InputError, in_parallel, report_progress
from cutline.tables.size_limits import MB, check_shape

from .block_checks import has_lone_carriage_return, is_read_rightly
from .padding import without_padding
from .text_file import CARRIAGE_RETURN, LINE_FEED, QUOTE, DelimitedText, TextBlock
from .text_lines import LINE, first_misquoted_row, read_row_by_row

BLOCK_BYTES = MB
_COLUMNS_FOR_A_LARGER_BLOCK = 250  # each column of each block has a cost, so a wide file gets larger blocks
_LARGEST_BLOCK = 16  # times the usual; Arrow takes several times a block's size to parse it
_LONGEST_QUOTATION = 20_000  # bytes by which a block may grow so as not to end inside one


def read_blocks(text: DelimitedText, above: str, header_row: int, places: Sequence[int]) -> list[TextBlock] | None:
    """The blocks that follow the text `above`, with at least the columns at these places.

    The result is None if the whole file must be read row by row. A file in which every line is a full row keeps the
    spaces that its cells begin with; any other loses them.
    """
    start = len(above.encode())
    if text.data.startswith(BOM_UTF8):
        start += len(BOM_UTF8)
    spans = list(_block_spans(text, start))
    has_quotes = text.data.find(QUOTE, start) >= 0
    arrow_blocks: Sequence[TextBlock | None] = [None] * len(spans)
    if text.delimiter != " ":  # Arrow would take each space of a run for the end of a cell
        arrow_blocks = in_parallel(partial(_read_with_arrow, text, places, has_quotes), spans, READING_THE_FILE)

    def trusted_block(place: int) -> TextBlock | None:
        if is_read_rightly(text, arrow_blocks[place]):
            return arrow_blocks[place]
        return _read_without_padding(text, places, has_quotes, spans[place])

    if _is_every_line_a_row(above, header_row, arrow_blocks):
        trusted_blocks = arrow_blocks
    elif has_quotes and first_misquoted_row(above, text.delimiter):
        return None
    else:
        trusted_blocks = in_parallel(trusted_block, range(len(spans)), READING_THE_FILE)

    blocks = []
    rows = 0
    for span, trusted in zip(spans, trusted_blocks, strict=True):
        block = trusted or _read_slowly(text, span)
        if block is None:
            return None
        blocks.append(block)
        rows += block.cells.num_rows
        check_shape(rows, text.width)
    return blocks


def _block_spans(text: DelimitedText, start: int) -> Iterator[slice]:
    """The span of each block from this offset on. Each ends at a line's end."""
    size = BLOCK_BYTES * min(1 + text.width // _COLUMNS_FOR_A_LARGER_BLOCK, _LARGEST_BLOCK)
    while start < len(text.data):
        stop = _end_outside_quotation(text, start, text.end_of_line(start + size))
        yield slice(start, stop)
        start = stop


def _end_outside_quotation(text: DelimitedText, start: int, earliest: int) -> int:
    """The first line's end from `earliest` on that follows an even number of marks; or `earliest`, if none is near.

    A stray quotation mark can mislead this, so whoever reads a block checks that it ends outside a quotation.
    """
    latest = min(earliest + _LONGEST_QUOTATION, len(text.data))
    stop = earliest
    quotes = text.count(QUOTE, slice(start, stop))
    while quotes % 2 and stop < latest:
        next_stop = text.end_of_line(stop)
        quotes += text.data.count(QUOTE, stop, next_stop)
        stop = next_stop
    return earliest if quotes % 2 else stop


def _read_with_arrow(text: DelimitedText, places: Sequence[int], has_quotes: bool, span: slice) -> TextBlock | None:
    """The block in this span as Arrow reads it, or None if its rows differ in length."""
    try:
        cells = text.parse(span, places)
    except pa.ArrowInvalid:
        return None
    # Only a quotation can make one row of several lines.
    has_one_row_a_line = not has_quotes or cells.num_rows == _count_lines_in(text, span)
    return TextBlock(span, cells, has_one_row_a_line=has_one_row_a_line)


def _read_without_padding(
    text: DelimitedText, places: Sequence[int], has_quotes: bool, span: slice
) -> TextBlock | None:
    """The block in this span as Arrow reads it once its padding is gone, or None if that cannot be trusted."""
    if has_lone_carriage_return(text, span):  # with the padding gone, it could meet a line feed
        return None
    unpadded = without_padding(text, span)
    block = _read_with_arrow(unpadded, places, has_quotes, unpadded.whole)
    if block is None or not is_read_rightly(unpadded, block):
        return None
    return replace(block, span=span, is_padded=True)


def _count_lines_in(text: DelimitedText, span: slice) -> int:
    line_ends = text.count(ord(text.newline), span)
    is_last_line_ended = text.data[span.stop - 1] in (CARRIAGE_RETURN, LINE_FEED)
    return line_ends if is_last_line_ended else line_ends + 1


def _is_every_line_a_row(above: str, header_row: int, blocks: Sequence[TextBlock | None]) -> bool:
    """Whether Arrow read every block, and no quotation in them or above them runs over a line's end."""
    if above.count('"') % 2 or len(LINE.findall(above)) != header_row:
        return False
    return all(block is not None and block.has_one_row_a_line for block in blocks)


def _read_slowly(text: DelimitedText, span: slice) -> TextBlock | None:
    """The block in this span as `text_lines` reads it, or None if it has a fault: only the whole file can tell what."""
    report_progress(span.start / len(text.data), READING_THE_FILE)
    data = text.data[span]
    try:
        if QUOTE in data and first_misquoted_row(data.decode(), text.delimiter):
            return None
        # The decoder drops one byte order mark, which must not be that of the first cell.
        cells, short_rows = read_row_by_row(BOM_UTF8 + data, text.delimiter, header_row=0, width=text.width)
    except (InputError, csv.Error):
        return None
    return TextBlock(span, cells, short_rows=short_rows)
