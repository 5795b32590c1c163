"""Stata's long texts (strL), which a file stores once however many cells hold them.

The layout is that of Stata's manual page `dta`, for formats 117 to 121.
"""

import struct
from typing import Literal

import numpy as np

_LONG_TEXT = 32768
_WIDTHS = {_LONG_TEXT: 8, 65525: 0, 65526: 8, 65527: 4, 65528: 4, 65529: 2, 65530: 1}  # other types are their width
_COLUMN_BYTES = {117: 4, 118: 2, 119: 3, 120: 2, 121: 3}  # of the 8 by which a cell points to its text


def long_text_size(data: bytes, rows: int, columns: int) -> int:
    """The bytes of long text in a file's cells, counting a text once for each cell that points to it."""
    if not data.startswith(b"<stata_dta>"):
        return 0
    release = int(data[28:31])
    order = "<" if data[52:55] == b"LSF" else ">"
    sections = struct.unpack_from(f"{order}14Q", data, data.index(b"</header><map>") + len(b"</header><map>"))
    types = struct.unpack_from(f"{order}{columns}H", data, sections[2] + len(b"<variable_types>"))
    if _LONG_TEXT not in types or not rows:
        return 0
    lengths = _lengths(data, sections[10] + len(b"<strls>"), release, order)
    starts = np.cumsum([0, *(_WIDTHS.get(kind, kind) for kind in types)])
    size = 0
    for kind, start in zip(types, starts, strict=False):
        if kind == _LONG_TEXT:
            cells = np.ndarray(rows, f"{order}u8", data, sections[9] + len(b"<data>") + start, starts[-1])
            pointers, uses = np.unique(cells, return_counts=True)
            size += sum(
                lengths.get(pointer, 0) * n for pointer, n in zip(pointers.tolist(), uses.tolist(), strict=True)
            )
    return size


def _lengths(data: bytes, at: int, release: int, order: str) -> dict[int, int]:
    """The length of each text, by the pointer to it."""
    head = struct.Struct(f"{order}3sI{'I' if release == 117 else 'Q'}BI")
    endian: Literal["little", "big"] = "little" if order == "<" else "big"
    column_bytes = _COLUMN_BYTES[release]
    lengths = {}
    while data.startswith(b"GSO", at):
        _, column, row, _, length = head.unpack_from(data, at)
        pointer = column.to_bytes(column_bytes, endian) + row.to_bytes(8 - column_bytes, endian)
        lengths[int.from_bytes(pointer, endian)] = length
        at += head.size + length
    return lengths
