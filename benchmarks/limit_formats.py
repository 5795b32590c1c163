"""SPSS, SAS, .xls and ODS files at Cutline's stated limits. `excess` is 0 for one at its limit, and 1 for one past it.

Their libraries would take many minutes to write so many cells, so a block of rows is written once and then repeated.
"""

import struct
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from cutline.tables.size_limits import CELL_BYTES, LIMITS, MB, OBJECT_BYTES

from .limit_files import LimitFile, graded_columns
from .synthetic_data import SCRATCH

_BLOCK_ROWS = 1000
_END_OF_SPSS_DICTIONARY = struct.pack("<ii", 999, 0)
_SECTOR_BYTES = 4096
_END_OF_CHAIN = -2


def _block(columns: int) -> pd.DataFrame:
    return pd.DataFrame(graded_columns(_BLOCK_ROWS, columns)).astype(float)


def _repeated_spss(block: pd.DataFrame, repeats: int) -> LimitFile:
    """A compressed SPSS file of a block's rows, so many times over."""
    path = SCRATCH / "limit.sav"
    pyreadstat.write_sav(block, path, row_compress=True)
    dictionary, _, data = path.read_bytes().partition(_END_OF_SPSS_DICTIONARY)
    rows = len(block) * repeats
    dictionary = dictionary.replace(struct.pack("<i", len(block)), struct.pack("<i", rows))
    # The last row is written as any other once a further one follows, so that is how the block is found.
    pyreadstat.write_sav(pd.concat([block, block]), path, row_compress=True)
    twice = path.read_bytes().partition(_END_OF_SPSS_DICTIONARY)[2]
    open_ended = twice[: len(twice) - len(data)]
    path.write_bytes(dictionary + _END_OF_SPSS_DICTIONARY + open_ended * (repeats - 1) + data)
    return LimitFile(path, cases=rows)


def fullest_spss(excess: int) -> LimitFile:
    """An SPSS file with the most cells, in 50 columns."""
    return _repeated_spss(_block(50), LIMITS["cells"] // 50 // _BLOCK_ROWS + excess)


def spss_of_most_text(excess: int) -> LimitFile:
    """An SPSS file that unpacks to the most bytes, by ten columns of eight letters."""
    codes = [f"code{number:04}" for number in range(_BLOCK_ROWS)]
    block = _block(2).assign(**{f"text{place}": codes for place in range(10)})
    row_bytes = 12 * CELL_BYTES + 10 * (OBJECT_BYTES + 8)
    return _repeated_spss(block, LIMITS["MB unpacked"] * MB // row_bytes // _BLOCK_ROWS + excess)


def largest_sas_transport(excess: int) -> LimitFile:
    """A SAS transport file of 50 columns. It cannot be compressed, so the limit that it meets is that on its size."""
    path = SCRATCH / "limit.xpt"
    pyreadstat.write_xport(_block(50), path, file_format_version=5)  # which does not state its rows
    written = path.read_bytes()
    block_bytes = _BLOCK_ROWS * 50 * CELL_BYTES
    repeats = (LIMITS["MB"] * MB - len(written)) // block_bytes + excess
    path.write_bytes(written + written[-block_bytes:] * repeats)
    return LimitFile(path, cases=(repeats + 1) * _BLOCK_ROWS)


def _write_ods(row_markup: Iterable[str]) -> Path:
    path = SCRATCH / "limit.ods"
    namespaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    before = f'<office:document-content {namespaces}><office:body><office:spreadsheet><table:table table:name="A">'
    after = "</table:table></office:spreadsheet></office:body></office:document-content>"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", "".join([before, *row_markup, after]))
    return path


def _ods_row(values: Iterable[object], rows: int = 1, further_columns: int = 0) -> str:
    """The XML that stands for so many equal rows. The last value is repeated in any further columns."""
    cells = []
    for value in values:
        if isinstance(value, str):
            kind = 'office:value-type="string"'
        else:
            kind = f'office:value-type="float" office:value="{value}"'
        cells.append(f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>")
    if further_columns:
        cells[-1] = cells[-1].replace(" ", f' table:number-columns-repeated="{further_columns + 1}" ', 1)
    return f'<table:table-row table:number-rows-repeated="{rows}">{"".join(cells)}</table:table-row>'


def ods_of_repeats(excess: int) -> LimitFile:
    """An ODS file of under a kilobyte, whose repeated rows and cells come to the most cells."""
    width = 20
    rows = LIMITS["cells in a sheet"] // width - 1 + excess
    events = rows // 5
    markup = [
        _ods_row(["outcome", "score", "grade"], further_columns=width - 3),
        _ods_row([1, 0.75, 1234.5], events, further_columns=width - 3),
        _ods_row([0, 0.25, 1234.5], rows - events, further_columns=width - 3),
    ]
    return LimitFile(_write_ods(markup), cases=rows)


def fullest_ods(excess: int) -> LimitFile:
    """An ODS file that unpacks to about the most bytes, in 20 columns."""
    block = _block(20)
    block_markup = "".join(map(_ods_row, block.to_numpy().tolist()))
    repeats = LIMITS["MB of unpacked sheets"] * MB // len(block_markup) + excess
    return LimitFile(_write_ods([_ods_row(block.columns), block_markup * repeats]), cases=repeats * _BLOCK_ROWS)


def _xls_record(record_type: int, body: bytes) -> bytes:
    """A record of an .xls workbook. The types and layouts are from Microsoft's [MS-XLS]."""
    return struct.pack("<HH", record_type, len(body)) + body


def _xls_part(part_type: int, records: bytes) -> bytes:
    """The workbook's own records or a sheet's, between those that begin and end them."""
    return _xls_record(0x809, struct.pack("<HH12x", 0x600, part_type)) + records + _xls_record(0x0A, b"")


def _xls_sheet(rows: int, width: int) -> bytes:
    """A sheet of so many rows, with its heading. Each number has a record of its own, which is the longest way."""
    columns = graded_columns(rows - 1, width)
    headings = [
        _xls_record(0x204, struct.pack("<HHHHB", 0, place, 0, len(name), 0) + name.encode())
        for place, name in enumerate(columns)
    ]
    layout = [("type", "<u2"), ("size", "<u2"), ("row", "<u2"), ("column", "<u2"), ("style", "<u2"), ("value", "<f8")]
    numbers = np.zeros((rows - 1, width), layout)
    numbers["type"] = 0x203
    numbers["size"] = 14
    numbers["row"] = np.arange(1, rows)[:, None]
    numbers["column"] = np.arange(width)
    numbers["value"] = np.column_stack(list(columns.values()))
    return _xls_part(0x10, b"".join(headings) + numbers.tobytes())


def _xls_globals(sheet_starts: Iterable[int]) -> bytes:
    names = [
        _xls_record(0x85, struct.pack("<IHBBB", start, 0, 1, 0, ord("A") + place))
        for place, start in enumerate(sheet_starts)
    ]
    return _xls_part(0x05, b"".join(names))


def _directory_entry(name: str, kind: int, child: int, first_sector: int, size: int) -> bytes:
    encoded = f"{name}\0".encode("utf-16-le")
    return struct.pack("<64sHBBiii36xiQ", encoded, len(encoded), kind, 1, -1, -1, child, first_sector, size)


def _compound_file(book: bytes) -> bytes:
    """The container of an .xls, by Microsoft's [MS-CFB]: a header, the workbook, a directory and a table of sectors."""
    book_sectors = -(-len(book) // _SECTOR_BYTES)
    table_sectors = book_sectors // 1000 + 1
    next_sectors = [*range(1, book_sectors), _END_OF_CHAIN, _END_OF_CHAIN, *[-3] * table_sectors]
    table = np.array(next_sectors, "<i4").tobytes().ljust(table_sectors * _SECTOR_BYTES, b"\xff")
    table_places = np.arange(table_sectors, dtype="<i4") + book_sectors + 1
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 0x3E, 4, 0xFFFE, 12, 6)
    header += struct.pack("<9i", 1, table_sectors, book_sectors, 0, 4096, _END_OF_CHAIN, 0, _END_OF_CHAIN, 0)
    header = (header + table_places.tobytes()).ljust(512, b"\xff")
    directory = _directory_entry("Root Entry", 5, 1, _END_OF_CHAIN, 0)
    directory += _directory_entry("Workbook", 2, -1, 0, len(book))
    parts = [
        header.ljust(_SECTOR_BYTES, b"\0"),
        book.ljust(book_sectors * _SECTOR_BYTES, b"\0"),
        directory.ljust(_SECTOR_BYTES, b"\0"),
        table,
    ]
    return b"".join(parts)


def fullest_xls(excess: int) -> LimitFile:
    """An .xls workbook with the most cells, in two sheets of 200 columns: one sheet cannot hold so many."""
    rows = LIMITS["cells in a sheet"] // 400 + excess
    sheet = _xls_sheet(rows, 200)
    first_start = len(_xls_globals([0, 0]))
    path = SCRATCH / "limit.xls"
    path.write_bytes(_compound_file(_xls_globals([first_start, first_start + len(sheet)]) + sheet * 2))
    return LimitFile(path, cases=rows - 1)
