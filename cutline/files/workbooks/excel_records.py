"""The records of Excel's binary formats, and the lengths of the texts that a workbook's cells share.

Record types are from Microsoft's [MS-XLS] and [MS-XLSB].
"""

import re
import struct
from collections.abc import Iterator
from itertools import dropwhile, takewhile

_ITEM = re.compile(rb"<(?:\w+:)?si\b[^>]*>")
_OTHER_TAG = re.compile(rb"<(?!(?:\w+:)?si\b)[^<>]*>")
_XLSB_TEXT = 19
_XLS_TEXTS = 0xFC
_XLS_CONTINUED = 0x3C


def xlsb_records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        fields = [0, 0]  # the type and the length, each in groups of seven bits
        for place in (0, 1):
            for shift in range(0, 28, 7):
                fields[place] |= (data[at] & 0x7F) << shift
                at += 1
                if data[at - 1] < 0x80:
                    break
        yield fields[0], data[at : at + fields[1]]
        at += fields[1]


def xls_records(data: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    while at + 4 <= len(data):
        kind, length = struct.unpack_from("<HH", data, at)
        if kind == 0x0A:
            return
        yield kind, data[at + 4 : at + 4 + length]
        at += 4 + length


def xlsx_text_lengths(xml: bytes) -> list[int]:
    return list(map(len, _ITEM.split(_OTHER_TAG.sub(b"", xml))[1:]))


def xlsb_text_lengths(data: bytes) -> list[int]:
    return [int.from_bytes(body[1:5], "little") for kind, body in xlsb_records(data) if kind == _XLSB_TEXT]


def xls_text_lengths(book: bytes) -> list[int]:
    """A text may run on into the next record, which then begins by saying how wide its characters are."""
    records = dropwhile(lambda record: record[0] != _XLS_TEXTS, xls_records(book, 0))
    body = next(records, (0, b""))[1][8:]
    continued = (body for _, body in takewhile(lambda record: record[0] == _XLS_CONTINUED, records))
    lengths: list[int] = []
    at = 0
    while True:
        while at >= len(body):
            at -= len(body)
            body = next(continued, b"")
            if not body:
                return lengths
        length, flags = struct.unpack_from("<HB", body, at)
        at += 3
        trailing = 0
        if flags & 8:  # runs of formatting
            trailing += 4 * struct.unpack_from("<H", body, at)[0]
            at += 2
        if flags & 4:  # phonetic text
            trailing += struct.unpack_from("<I", body, at)[0]
            at += 4
        width = 2 if flags & 1 else 1
        left = length
        while at + left * width > len(body):
            left -= (len(body) - at) // width
            body = next(continued)
            width = 2 if body[0] & 1 else 1
            at = 1
        at += left * width + trailing
        lengths.append(length)
