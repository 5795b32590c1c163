"""The metadata of an .xls workbook's sheets. The records' types and layouts are from Microsoft's [MS-XLS]."""

import io
import struct
from collections import Counter
from collections.abc import Iterator, Sequence

from .sheet_metadata import SheetMetadata, shared_text_length

# The types of record.
_END = 0x0A
_PASSWORD = 0x2F
_CONTINUATION = 0x3C
_SHEET = 0x85  # it begins with the offset of the sheet's own records
_RUN_OF_NUMBERS = 0xBD  # it ends with its last column
_SHARED_TEXTS = 0xFC
_SHARED_TEXT_CELL = 0xFD
_ROW = 0x208
_FILLED_CELLS = frozenset([0x06, _RUN_OF_NUMBERS, 0xD6, _SHARED_TEXT_CELL, 0x203, 0x204, 0x205, 0x27E])

_RECORD_HEAD = struct.Struct("<HH")  # its type and its length
_ROW_FLAGS_OFFSET = 12
_HIDDEN_FLAG = 0x20
_TEXT_NUMBER_BYTES = slice(6, 10)  # in a cell that holds a shared text

_FIRST_TEXT_OFFSET = 8  # two counts come before the shared texts
_TEXT_HEAD = struct.Struct("<HB")  # its length in characters, and the flags that follow
_WIDE_CHARACTERS_FLAG = 1
_PHONETIC_FLAG = 4
_FORMATTED_FLAG = 8
_FORMATTING_RUN_BYTES = 4


def scan_xls(data: bytes) -> list[SheetMetadata]:
    """The metadata of each sheet, in the workbook's order."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as container:
        book = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    sheet_starts = []
    for record_type, body in _records(book):
        if record_type == _PASSWORD:
            raise ValueError("protected by a password")
        if record_type == _SHEET:
            sheet_starts.append(int.from_bytes(body[:4], "little"))
    text_lengths = xls_text_lengths(book)
    return [_scan_sheet(book, start, text_lengths) for start in sheet_starts]


def _scan_sheet(book: bytes, start: int, text_lengths: Sequence[int]) -> SheetMetadata:
    """The metadata of the sheet at this offset. A row's record, and a cell's, begins with the row's place."""
    sheet = SheetMetadata()
    text_uses = Counter[int]()
    for record_type, body in _records(book, start):
        if record_type == _ROW and body[_ROW_FLAGS_OFFSET] & _HIDDEN_FLAG:
            sheet.hide_row(int.from_bytes(body[:2], "little"))
        elif record_type in _FILLED_CELLS:
            row, column = struct.unpack_from("<HH", body)
            if record_type == _RUN_OF_NUMBERS:
                column = int.from_bytes(body[-2:], "little")
            sheet.extend_to(row, column)
        if record_type == _SHARED_TEXT_CELL:
            text_uses[int.from_bytes(body[_TEXT_NUMBER_BYTES], "little")] += 1
    sheet.text_length = shared_text_length(text_uses, text_lengths)
    return sheet


def _records(book: bytes, offset: int = 0) -> Iterator[tuple[int, bytes]]:
    """The type and the body of each record from this offset to the end of its sheet, or of the workbook's own."""
    last_offset = len(book) - _RECORD_HEAD.size
    while offset <= last_offset:
        record_type, length = _RECORD_HEAD.unpack_from(book, offset)
        if record_type == _END:
            return
        offset += _RECORD_HEAD.size
        yield record_type, book[offset : offset + length]
        offset += length


def xls_text_lengths(book: bytes) -> list[int]:
    """The length of each text that the workbook's cells share."""
    texts = _SharedTextReader(_shared_text_records(book))
    lengths = []
    while texts.has_more():
        lengths.append(texts.skip_text())
    return lengths


def _shared_text_records(book: bytes) -> Iterator[bytes]:
    """The texts in the record of shared texts, and then the body of each record that continues it."""
    records = _records(book)
    for record_type, body in records:
        if record_type == _SHARED_TEXTS:
            yield body[_FIRST_TEXT_OFFSET:]
            break
    for record_type, body in records:
        if record_type != _CONTINUATION:
            break
        yield body


class _SharedTextReader:
    """A position among the shared texts, which run on from one record's body into the next."""

    def __init__(self, bodies: Iterator[bytes]) -> None:
        self._bodies = bodies
        self._body = next(bodies, b"")
        self._offset = 0

    def has_more(self) -> bool:
        """Move on to the record in which the next text begins, and say whether there is one."""
        while self._offset >= len(self._body):
            self._offset -= len(self._body)
            self._body = next(self._bodies, b"")
            if not self._body:
                return False
        return True

    def skip_text(self) -> int:
        """Move past one text, and return its length in characters."""
        length, flags = _TEXT_HEAD.unpack_from(self._body, self._offset)
        self._offset += _TEXT_HEAD.size
        trailing_bytes = 0
        if flags & _FORMATTED_FLAG:
            trailing_bytes += _FORMATTING_RUN_BYTES * self._read_integer("<H")
        if flags & _PHONETIC_FLAG:
            trailing_bytes += self._read_integer("<I")
        self._skip_characters(length, _character_bytes(flags))
        self._offset += trailing_bytes
        return int(length)

    def _read_integer(self, layout: str) -> int:
        (value,) = struct.unpack_from(layout, self._body, self._offset)
        self._offset += struct.calcsize(layout)
        return int(value)

    def _skip_characters(self, count: int, width: int) -> None:
        """Move past characters. A record that they run on into begins by saying anew how wide they are."""
        while self._offset + count * width > len(self._body):
            count -= (len(self._body) - self._offset) // width
            self._body = next(self._bodies)
            width = _character_bytes(self._body[0])
            self._offset = 1
        self._offset += count * width


def _character_bytes(flags: int) -> int:
    return 2 if flags & _WIDE_CHARACTERS_FLAG else 1
