"""Stata's long texts (strL), which a file stores once however many cells hold them.

The layout is that of Stata's manual page `dta`, for formats 117 to 121.
"""

import struct
from typing import Literal

import numpy as np

_RELEASE_BYTES = slice(28, 31)
_BYTE_ORDER_BYTES = slice(52, 55)
# The file's map has the offset of each of its sections, which begins with its tag.
_MAP_TAG = b"</header><map>"
_SECTIONS_IN_THE_MAP = 14
_PLACE_IN_THE_MAP = {b"<variable_types>": 2, b"<data>": 9, b"<strls>": 10}

_LONG_TEXT_TYPE = 32768
# The bytes of a cell, by the number of its type. A short text's type is its width.
_CELL_BYTES = {_LONG_TEXT_TYPE: 8, 65525: 0, 65526: 8, 65527: 4, 65528: 4, 65529: 2, 65530: 1}
# A cell points to its text by a column and a row. The release says how many of the bytes are the column's.
_POINTER_BYTES = 8
_COLUMN_BYTES_BY_RELEASE = {117: 4, 118: 2, 119: 3, 120: 2, 121: 3}


def long_text_bytes(data: bytes, rows: int, columns: int) -> int:
    """The bytes of long text in a file's cells, counting a text once for each cell that points to it."""
    if not data.startswith(b"<stata_dta>"):
        return 0
    byte_order = "<" if data[_BYTE_ORDER_BYTES] == b"LSF" else ">"
    types_start = _section_start(data, b"<variable_types>", byte_order)
    column_types = struct.unpack_from(f"{byte_order}{columns}H", data, types_start)
    if _LONG_TEXT_TYPE not in column_types or not rows:
        return 0

    lengths = _text_lengths(data, byte_order)
    widths = [_CELL_BYTES.get(column_type, column_type) for column_type in column_types]
    row_bytes = sum(widths)
    offset = _section_start(data, b"<data>", byte_order)
    total = 0
    for column_type, width in zip(column_types, widths, strict=True):
        if column_type == _LONG_TEXT_TYPE:
            cells = np.ndarray(rows, f"{byte_order}u8", buffer=data, offset=offset, strides=row_bytes)
            pointers, counts = np.unique(cells, return_counts=True)
            for pointer, count in zip(pointers.tolist(), counts.tolist(), strict=True):
                total += lengths.get(pointer, 0) * count
        offset += width
    return total


def _section_start(data: bytes, tag: bytes, byte_order: str) -> int:
    """The offset just past a section's opening tag."""
    map_start = data.index(_MAP_TAG) + len(_MAP_TAG)
    offsets = struct.unpack_from(f"{byte_order}{_SECTIONS_IN_THE_MAP}Q", data, map_start)
    return int(offsets[_PLACE_IN_THE_MAP[tag]]) + len(tag)


def _text_lengths(data: bytes, byte_order: str) -> dict[int, int]:
    """The length of each long text, by the pointer to it."""
    release = int(data[_RELEASE_BYTES])
    row_format = "I" if release == 117 else "Q"
    text_head = struct.Struct(f"{byte_order}3sI{row_format}BI")  # "GSO", column, row, type and length
    endian: Literal["little", "big"] = "little" if byte_order == "<" else "big"
    column_bytes = _COLUMN_BYTES_BY_RELEASE[release]
    lengths = {}
    offset = _section_start(data, b"<strls>", byte_order)
    while data.startswith(b"GSO", offset):
        _, column, row, _, length = text_head.unpack_from(data, offset)
        pointer = column.to_bytes(column_bytes, endian) + row.to_bytes(_POINTER_BYTES - column_bytes, endian)
        lengths[int.from_bytes(pointer, endian)] = length
        offset += text_head.size + length
    return lengths
