"""Helpers that make and pick from Arrow's arrays by way of their buffers.

Arrow's own conversions from Python and NumPy import pandas, which doubles a short command's time.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, Ints


def text_array(cells: Sequence[str], empty_is_null: bool = True) -> pa.Array:
    """The texts as an Arrow array of strings."""
    data = "".join(cells).encode()
    # In ASCII a character is one byte, so the cells need not be encoded one by one to be measured.
    encoded_cells = cells if data.isascii() else map(str.encode, cells)
    sizes = np.fromiter(map(len, encoded_cells), np.int32, len(cells))
    offsets = np.zeros(len(cells) + 1, np.int32)
    sizes.cumsum(out=offsets[1:])
    validity = pa.py_buffer(np.packbits(sizes > 0, bitorder="little")) if empty_is_null else None
    return pa.Array.from_buffers(pa.string(), len(cells), [validity, pa.py_buffer(offsets), pa.py_buffer(data)])


def number_array(values: Floats) -> pa.Array:
    """The numbers as an Arrow array, with null for NaN."""
    validity = pa.py_buffer(np.packbits(~np.isnan(values), bitorder="little"))
    return pa.Array.from_buffers(pa.float64(), len(values), [validity, pa.py_buffer(np.array(values, np.float64))])


def flag_array(flags: Flags) -> pa.Array:
    """The flags as an Arrow array, for a filter or a choice."""
    return pa.Array.from_buffers(pa.bool_(), len(flags), [None, pa.py_buffer(np.packbits(flags, bitorder="little"))])


def take(cells: "pa.Table | pa.ChunkedArray", rows: Ints) -> "pa.Table | pa.ChunkedArray":
    """The rows of a table or column at these places, in this order."""
    places = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, places]))


def take_few(cells: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
    """A few of a long column's cells, in this order. Arrow's own `take` would first join all the column's chunks."""
    order = np.argsort(rows)
    ascending = rows[order]
    parts = []
    start = 0
    for chunk in cells.chunks:
        first, end = ascending.searchsorted([start, start + len(chunk)])
        if first < end:
            parts.append(take(chunk, ascending[first:end] - start))
        start += len(chunk)
    return take(pa.chunked_array(parts, cells.type), np.argsort(order))


def take_or_null(cells: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
    """A column's cells at these places, in this order, with null for a negative place."""
    validity = pa.py_buffer(np.packbits(rows >= 0, bitorder="little"))
    places = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [validity, places]))


def places_or_no_row(places: pa.ChunkedArray) -> Ints:
    """The places that Arrow has found as NumPy's, with -1 for null."""
    minus_one = pa.Array.from_buffers(places.type, 1, [None, pa.py_buffer(np.full(1, -1, np.int32))])[0]
    return np.from_dlpack(pc.coalesce(places, minus_one).combine_chunks()).astype(np.int64)


def spaced_sample(cells: pa.ChunkedArray, about: int) -> pa.ChunkedArray:
    """An evenly spaced sample of `about` so many cells, or all of them if there are too few."""
    step = max(1, len(cells) // about)
    parts = []
    start = 0
    for chunk in cells.chunks:  # Arrow would first copy them all into one
        parts.append(take(chunk, np.arange(-start % step, len(chunk), step)))
        start += len(chunk)
    return pa.chunked_array(parts, cells.type)


def null_where_among(cells: pa.ChunkedArray, keys: pa.ChunkedArray, words: frozenset[str]) -> pa.ChunkedArray:
    """The cells, with null in place of each one whose key is among the words. `keys` has a key for each cell."""
    is_among_words = pc.is_in(keys, text_array(sorted(words), empty_is_null=False))
    null = pa.nulls(1, cells.type)[0]
    return pc.if_else(is_among_words, null, cells)


def copy_for_arrow(*parts: bytes | memoryview) -> pa.Buffer:
    """The parts, one after another, in memory that Arrow owns.

    Arrow's threads can outlive a refusal. If they still hold Python's bytes as Python exits, the process aborts.
    """
    copy = pa.allocate_buffer(sum(map(len, parts)))
    pa.FixedSizeBufferWriter(copy).writelines(parts)
    return copy
