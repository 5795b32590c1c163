"""Whether Arrow's reading of a block can be trusted, told from its bytes with no loop over the rows."""

import csv

import numpy as np

from cutline.metrics import Flags, Ints

from .text_file import CARRIAGE_RETURN, LINE_FEED, QUOTE, SPACE, Bytes, DelimitedText, TextBlock

# The rest of what `str.strip` drops. U+3000 is the last.
_OTHER_WHITE_SPACE = set(filter(str.isspace, map(chr, range(0x3001)))) - set(" \r\n")


def is_read_rightly(text: DelimitedText, block: TextBlock | None) -> bool:
    """Whether Arrow read the block, and `text_lines` would give the same cells and find nothing wrong."""
    if block is None:
        return False
    data = np.frombuffer(text.data, np.uint8)[block.span]
    quotes = np.flatnonzero(data == QUOTE)
    if not _quotations_are_whole_cells(data, quotes, ord(text.delimiter)):
        return False

    row_ends = _outside_quotations(np.flatnonzero(data[:-1] == ord(text.newline)), quotes)
    row_starts = np.r_[0, row_ends + 1]
    is_delimiter = data == ord(text.delimiter)
    if len(row_starts) != block.cells.num_rows or _has_overlong_cell(row_starts, is_delimiter, quotes):
        return False
    if _has_cell_with_leading_space(data, row_starts, is_delimiter, quotes):
        return False
    if has_lone_carriage_return(text, block.span):
        return False
    if text.delimiter == " ":  # `text_lines` then strips each line, even inside a quotation
        return block.has_one_row_a_line and not _has_other_white_space(text.data[block.span].decode())
    return block.has_one_row_a_line or not _may_have_swallowed_a_row(row_starts, is_delimiter, text.width)


def has_lone_carriage_return(text: DelimitedText, span: slice) -> bool:
    """Whether a carriage return in the span has no line feed after it, in a file whose lines end in those."""
    if text.newline != b"\n":
        return False
    data = np.frombuffer(text.data, np.uint8)[span]
    returns = np.flatnonzero(data[:-1] == CARRIAGE_RETURN)
    return bool((data[returns + 1] != LINE_FEED).any())


def _has_overlong_cell(row_starts: Ints, is_delimiter: Flags, quotes: Ints) -> bool:
    """Whether a cell is longer than `text_lines` takes. Only in a very wide table need the cells be measured."""
    limit = csv.field_size_limit()
    if np.diff(row_starts, append=len(is_delimiter)).max() <= limit:
        return False
    cell_ends = _outside_quotations(np.flatnonzero(is_delimiter), quotes)
    return bool(np.diff(cell_ends, prepend=0, append=len(is_delimiter)).max() > limit)


def _outside_quotations(offsets: Ints, quotes: Ints) -> Ints:
    """The offsets that come after an even number of quotation marks."""
    return offsets.compress(quotes.searchsorted(offsets) % 2 == 0)


def _quotations_are_whole_cells(data: Bytes, quotes: Ints, delimiter: int) -> bool:
    """Whether the marks pair up, and each pair has only a cell's edge or a doubled mark on either side."""
    if len(quotes) % 2:
        return False
    before_opening = quotes[::2] - 1
    after_closing = quotes[1::2] + 1
    neighbours = data[np.r_[before_opening, after_closing].clip(0, len(data) - 1)]
    return bool(np.isin(neighbours, [delimiter, QUOTE, CARRIAGE_RETURN, LINE_FEED]).all())


def _has_cell_with_leading_space(data: Bytes, row_starts: Ints, is_delimiter: Flags, quotes: Ints) -> bool:
    """Whether an unquoted cell begins with a space, which Arrow keeps and `text_lines` drops."""
    if (data[row_starts] == SPACE).any():
        return True
    delimiters_before_a_space = np.flatnonzero(is_delimiter[:-1] & (data[1:] == SPACE))
    return len(_outside_quotations(delimiters_before_a_space, quotes)) > 0


def _has_other_white_space(lines: str) -> bool:
    return any(character in lines for character in _OTHER_WHITE_SPACE)


def _may_have_swallowed_a_row(row_starts: Ints, is_delimiter: Flags, width: int) -> bool:
    """Whether a row has a whole further row's delimiters inside its quotations."""
    row_edges = np.r_[row_starts, len(is_delimiter)]
    delimiters_by_row = np.diff(np.flatnonzero(is_delimiter).searchsorted(row_edges))
    between_cells = width - 1
    most_quoted = delimiters_by_row.max() - between_cells
    return bool(most_quoted >= between_cells)
