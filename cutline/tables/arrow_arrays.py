"""Arrow's arrays from Python's and NumPy's. Its own conversions import pandas, which doubles a short command's time."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Ints


def text_array(cells: Sequence[str], empty_is_null: bool = True) -> pa.Array:
    data = "".join(cells).encode()
    sizes = np.fromiter(map(len, cells if data.isascii() else map(str.encode, cells)), np.int32, len(cells))
    filled = pa.py_buffer(np.packbits(sizes > 0, bitorder="little")) if empty_is_null else None
    ends = np.r_[0, sizes.cumsum()].astype(np.int32)
    return pa.Array.from_buffers(pa.string(), len(cells), [filled, pa.py_buffer(ends), pa.py_buffer(data)])


def take(cells: "pa.Table | pa.ChunkedArray", rows: Ints) -> "pa.Table | pa.ChunkedArray":
    places = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, places]))


def spaced(cells: pa.ChunkedArray, about: int) -> pa.ChunkedArray:
    """A sample of the cells, evenly spaced."""
    return take(cells, np.arange(0, len(cells), max(1, len(cells) // about)))


def without(cells: pa.ChunkedArray, keys: pa.ChunkedArray, words: frozenset[str]) -> pa.ChunkedArray:
    """Null for each cell whose key is one of the words."""
    return pc.if_else(pc.is_in(keys, text_array(sorted(words), empty_is_null=False)), pa.nulls(1, cells.type)[0], cells)
