"""The column that an SPSS file is weighted by, which pyreadstat does not tell.

The layout is that of "System File Format" in the manual for developers of GNU PSPP. A row is made of slots of 8 bytes,
of which a text takes several. Each slot has a variable record, and the header gives the weight's slot.
"""

import math
import struct

_LAYOUT_CODE_OFFSET = 64  # a small number, whose first byte is 0 only in a big-endian file
_WEIGHT_SLOT_OFFSET = 76  # counting from 1, or 0 for no weight
_HEADER_BYTES = 176

_VARIABLE_RECORD = "iiii8x8s"  # its type, the text's width, whether a label follows, how many missing codes, its name
_CONTINUED_TEXT = -1  # the width of a slot that goes on with the text before it
_MISSING_CODE_BYTES = 8

_LONG_TEXTS_RECORD = (7, 14, 1)  # how that record begins: its type, its subtype and the size of its items
_END_OF_DICTIONARY = (999, 0)
_BYTES_IN_A_SEGMENT = 252


def weight_column_place(data: bytes) -> int | None:
    """The place, from 0, of the column that WEIGHT BY names in a .sav file, or None if there is none."""
    byte_order = "<" if data[_LAYOUT_CODE_OFFSET] else ">"
    weight_slot = _integer_at(data, _WEIGHT_SLOT_OFFSET, byte_order)
    names, offset = _variables_in_first_slots(data, weight_slot, byte_order)
    if not names:
        return None
    # A text of over 255 bytes is stored as several variables, one for each segment, but is read as one column.
    widths = _long_text_widths(data, offset, byte_order)
    extra_segments = sum((int(widths[name]) - 1) // _BYTES_IN_A_SEGMENT for name in names if name in widths)
    return len(names) - 1 - extra_segments


def _integer_at(data: bytes, offset: int, byte_order: str) -> int:
    return int(struct.unpack_from(f"{byte_order}i", data, offset)[0])


def _variables_in_first_slots(data: bytes, slots: int, byte_order: str) -> tuple[list[bytes], int]:
    """The short names of the variables that begin in so many slots, and the offset after those slots' records."""
    record = struct.Struct(byte_order + _VARIABLE_RECORD)
    names = []
    offset = _HEADER_BYTES
    for _ in range(slots):
        _, width, has_label, missing_codes, name = record.unpack_from(data, offset)
        offset += record.size
        if width > _CONTINUED_TEXT:
            names.append(name.rstrip())
        if has_label:  # its length, and then its text, padded to a multiple of 4 bytes
            label_length = _integer_at(data, offset, byte_order)
            offset += 4 + 4 * math.ceil(label_length / 4)
        offset += _MISSING_CODE_BYTES * abs(missing_codes)  # the number is negative where they are a range
    return names, offset


def _long_text_widths(data: bytes, start: int, byte_order: str) -> dict[bytes, bytes]:
    """The width, in digits, of each text of over 255 bytes, by its short name. Their record lies after `start`."""
    dictionary_end = data.find(struct.pack(f"{byte_order}2i", *_END_OF_DICTIONARY), start)
    opening = struct.pack(f"{byte_order}3i", *_LONG_TEXTS_RECORD)
    record_start = data.find(opening, start, dictionary_end)
    if record_start < 0:
        return {}
    length_offset = record_start + len(opening)
    entries_start = length_offset + 4
    entries = data[entries_start : entries_start + _integer_at(data, length_offset, byte_order)]
    widths = {}
    for entry in entries.split(b"\t"):  # each is NAME=00900, and a zero byte
        if b"=" in entry:
            name, width = entry.strip(b"\0").split(b"=")
            widths[name] = width
    return widths
