"""A block of rows without the spaces that `text_lines` drops, so that Arrow can read it."""

from dataclasses import replace

import numpy as np

from cutline.metrics import Flags, Ints

from .text_file import CARRIAGE_RETURN, LINE_FEED, QUOTE, SPACE, Bytes, DelimitedText


def without_padding(text: DelimitedText, span: slice) -> DelimitedText:
    """The span as a text of its own, in which no cell begins with an unquoted space.

    Where spaces separate the cells, one stays between two cells, and none at a line's end. Quotations are found by
    counting their marks, so the result holds only if `block_checks` finds them to be whole cells.
    """
    rows = text.data[span]
    if not rows.endswith(text.newline):
        rows += text.newline
    # With a line's end on each side, every run of spaces has a byte before it and a byte after it.
    data = np.frombuffer(text.newline + rows, np.uint8)
    starts, stops = _unquoted_runs_of_spaces(data)

    before = data[starts - 1]
    if text.delimiter == " ":
        is_between_cells = ~_is_line_end(before) & ~_is_line_end(data[stops])
        starts = starts + is_between_cells
        is_padding = starts < stops
    else:
        is_padding = _is_line_end(before) | (before == ord(text.delimiter))
    kept = _without_runs(data, starts[is_padding], stops[is_padding])
    return replace(text, data=kept[1:].tobytes())


def _is_line_end(data: Bytes) -> Flags:
    is_line_end: Flags = (data == LINE_FEED) | (data == CARRIAGE_RETURN)
    return is_line_end


def _unquoted_runs_of_spaces(data: Bytes) -> tuple[Ints, Ints]:
    """The offsets at which each run of spaces outside quotations starts, and those at which each stops."""
    is_space = data == SPACE
    is_quote = data == QUOTE
    if is_quote.any():
        is_space &= ~np.logical_xor.accumulate(is_quote)
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
    return edges[::2], edges[1::2]


def _without_runs(data: Bytes, starts: Ints, stops: Ints) -> Bytes:
    """The bytes outside these runs, none of which is empty or touches another."""
    if not len(starts):
        return data
    is_edge = np.zeros(len(data), bool)
    is_edge[starts] = True
    is_edge[stops] = True
    return data[~np.logical_xor.accumulate(is_edge)]
