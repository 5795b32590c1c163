"""The metadata of an .xlsb workbook's sheets. The records' types and layouts are from Microsoft's [MS-XLSB]."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .excel_package import ExcelPackage
from .sheet_metadata import SheetMetadata, shared_text_length

# The types of record.
_ROW = 0
_FILLED_CELLS = range(2, 12)
_SHARED_TEXT_CELL = 7
_SHARED_TEXT = 19
_SHEET = 0x9C

_ROW_FLAGS_OFFSET = 11
_HIDDEN_FLAG = 0x10
_TEXT_NUMBER_OFFSET = 8  # in a cell that holds a shared text
_TEXT_LENGTH_OFFSET = 1  # in a shared text
_LINK_LENGTH_OFFSET = 8  # in a sheet's record; the link's id follows, in UTF-16
_LINK_OFFSET = 12


def scan_xlsb(package: ExcelPackage) -> list[SheetMetadata]:
    """The metadata of each sheet, in the workbook's order."""
    links = _sheet_links(package.read_workbook_part())
    paths = package.linked_paths()
    text_lengths = xlsb_text_lengths(package.read_shared_texts())
    return [scan_xlsb_sheet(package.read_part(paths[link]), text_lengths) for link in links if link in paths]


def scan_xlsb_sheet(data: bytes, text_lengths: Sequence[int]) -> SheetMetadata:
    """One sheet's metadata, from its part. A row's record begins with its place, and a cell's with its column's."""
    sheet = SheetMetadata()
    text_uses = Counter[int]()
    row = 0
    for record_type, body in _records(data):
        if record_type == _ROW:
            row = _integer_at(body, 0)
            if body[_ROW_FLAGS_OFFSET] & _HIDDEN_FLAG:
                sheet.hide_row(row)
        elif record_type in _FILLED_CELLS:
            sheet.extend_to(row, _integer_at(body, 0))
        if record_type == _SHARED_TEXT_CELL:
            text_uses[_integer_at(body, _TEXT_NUMBER_OFFSET)] += 1
    sheet.text_length = shared_text_length(text_uses, text_lengths)
    return sheet


def xlsb_text_lengths(shared_texts: bytes) -> list[int]:
    """The length of each text in the part that holds those which cells share."""
    records = _records(shared_texts)
    return [_integer_at(body, _TEXT_LENGTH_OFFSET) for record_type, body in records if record_type == _SHARED_TEXT]


def _sheet_links(workbook: bytes) -> list[str]:
    """The id of the link to each sheet's part."""
    links = []
    for record_type, body in _records(workbook):
        if record_type == _SHEET:
            characters = body[_LINK_LENGTH_OFFSET]
            links.append(body[_LINK_OFFSET : _LINK_OFFSET + 2 * characters].decode("utf-16-le"))
    return links


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The type and the body of each record in a part."""
    offset = 0
    while offset < len(data):
        record_type, offset = _read_packed_integer(data, offset)
        length, offset = _read_packed_integer(data, offset)
        yield record_type, data[offset : offset + length]
        offset += length


def _read_packed_integer(data: bytes, offset: int) -> tuple[int, int]:
    """An integer of up to four bytes, and the offset after it. Each byte has seven bits of it, and one for "more"."""
    value = 0
    for shift in (0, 7, 14, 21):
        byte = data[offset]
        offset += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value, offset


def _integer_at(body: bytes, offset: int) -> int:
    return int.from_bytes(body[offset : offset + 4], "little")
