"""What the workbook library does not tell: how far each sheet reaches before it is loaded, and what lies hidden."""

import io
import posixpath
import re
import struct
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from cutline.tables.limits import LIMITS, MB, Unpacked, check

from .excel_records import xls_records, xls_text_lengths, xlsb_records, xlsb_text_lengths, xlsx_text_lengths

Cell = tuple[int, int]
UNCALCULATED = "#CALC!"  # a formula that was saved without its result
UNPACKED_SHEETS = "MB of unpacked sheets"

_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v\b[^>]*>\s*(\d+)""")
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_HIDES = re.compile(rb"""\b(?:hidden=["'](?:1|true)|ht=["']0(?:\.0*)?)["']""")
_FORMULA = re.compile(
    rb'<(?:\w+:)?c (?![^>]*t="str")[^>]*?r="([A-Z]+)(\d+)"[^>]*>\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)


@dataclass
class Outline:
    """One sheet, counting from 0. `failed` has the text of formulas without a result; `merged` is for ODS only.

    `rows` and `columns` may be left at 0 for a sheet that is known to be within the limit.
    `text` is the length of the text in its cells, where the file may store it once and repeat or share it.
    """

    text: int = 0
    rows: int = 0
    columns: int = 0
    hidden: list[range] = field(default_factory=list)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)
    failed: dict[Cell, str] = field(default_factory=dict)

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row + 1), max(self.columns, column + 1)


def outlines(data: bytes) -> list[Outline]:
    """In the workbook's order. A sheet is loaded as a full rectangle, so one stray cell far away can ask for more
    memory than there is; in .xls and ODS, all sheets are loaded at once.
    """
    if not data.startswith(b"PK"):
        sheets, at_once = _xls(data), True
    else:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            Unpacked(UNPACKED_SHEETS).add(sum(member.file_size for member in archive.infolist()))
            at_once = "content.xml" in archive.namelist()
            sheets = _OpenDocument(archive.read("content.xml")).sheets if at_once else _excel(archive)
    sizes = [sheet.rows * sheet.columns for sheet in sheets]
    check(sum(sizes) if at_once else max(sizes, default=0), "cells in a sheet")
    Unpacked(UNPACKED_SHEETS).add(sum(sheet.text for sheet in sheets))
    return sheets


def _excel(archive: zipfile.ZipFile) -> list[Outline]:
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def part(path: str) -> bytes:
        return archive.read(members[posixpath.normpath(posixpath.join("/xl", path))[1:].lower()])

    binary = "xl/workbook.bin" in members
    name = "workbook.bin" if binary else "workbook.xml"
    book = part(name)
    paths = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(part(f"_rels/{name}.rels"))}
    texts = next((archive.read(own) for path, own in members.items() if "/sharedstrings." in path), b"")
    lengths = xlsb_text_lengths(texts) if binary else xlsx_text_lengths(texts)
    if binary:
        links = [body[12 : 12 + 2 * body[8]].decode("utf-16-le") for kind, body in xlsb_records(book) if kind == 0x9C]
        return [_xlsb(part(paths[link]), lengths) for link in links if link in paths]
    sheets = ElementTree.fromstring(book).iterfind("{*}sheets/{*}sheet")
    links = [next((link for name, link in sheet.items() if name.endswith("}id")), "") for sheet in sheets]
    awaits_calculation = b"fullCalcOnLoad" in book
    return [_xlsx(part(paths[link]), lengths, awaits_calculation) if link in paths else Outline() for link in links]


def _shared_text(uses: Counter[int], lengths: Sequence[int]) -> int:
    return sum(lengths[number] * cells for number, cells in uses.items() if number < len(lengths))


def _column(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))) - 1


def _is_small(xml: bytes) -> bool:
    """Whether the sheet is well within the limit by its own word, and no cell belies that. This is quick to see."""
    if not (claim := _DIMENSION.search(xml, 0, 5000)):
        return False
    letters, digits = claim.groups()
    columns, rows = _column(letters[:1].ljust(len(letters), b"Z")) + 1, int(digits[:1].ljust(len(digits), b"9"))
    wider = rb"[A-Z]{%d}|(?![A-%c])[A-Z][A-Z]{%d}" % (len(letters) + 1, letters[0], len(letters) - 1)
    longer = rb"\d{%d}|(?![0-%c])\d\d{%d}" % (len(digits) + 1, digits[0], len(digits) - 1)
    beyond = rb'r="(?:%b|[A-Z]+(?:%b))' % (wider, longer)
    return rows * columns <= LIMITS["cells in a sheet"] and not re.search(beyond, xml)


def _xlsx(xml: bytes, lengths: Sequence[int], awaits_calculation: bool) -> Outline:
    sheet, row = Outline(), -1
    sheet.text = _shared_text(Counter(int(cell[1]) for cell in _SHARED.finditer(xml)), lengths)
    for start in range(0, 0 if _is_small(xml) else len(xml), 8 * MB):
        for letters, number in dict(_FILLED.findall(xml, start, start + 8 * MB + 1000)).items():
            sheet.reach(int(number) - 1, _column(letters))
    if b"hidden=" in xml or b' ht="0' in xml:
        for tag in _ROW.finditer(xml):
            row = int(given[1]) - 1 if (given := re.search(rb"""\br=["'](\d+)""", tag[1])) else row + 1
            if _HIDES.search(tag[1]):
                sheet.hidden.append(range(row, row + 1))
    if b"</f>" in xml or b":f>" in xml:
        formulas = _FORMULA.findall(xml)
        # Some programs that write workbooks put a 0 in the place of every result.
        stand_ins = awaits_calculation and all(result == b"0" for *_, result in formulas)
        sheet.failed = {
            (int(number) - 1, _column(letters)): UNCALCULATED
            for letters, number, result in formulas
            if stand_ins or not result
        }
    return sheet


def _xlsb(data: bytes, lengths: Sequence[int]) -> Outline:
    """Record types are from Microsoft's [MS-XLSB]: 0 begins a row, 2 to 11 are filled cells, 7 with shared text."""
    sheet, row = Outline(), 0
    uses = Counter[int]()
    for kind, body in xlsb_records(data):
        if kind == 0:
            row = int.from_bytes(body[:4], "little")
            sheet.hidden += [range(row, row + 1)] * bool(body[11] & 0x10)
        elif 2 <= kind <= 11:
            sheet.reach(row, int.from_bytes(body[:4], "little"))
        if kind == 7:
            uses[int.from_bytes(body[8:12], "little")] += 1
    sheet.text = _shared_text(uses, lengths)
    return sheet


def _xls(data: bytes) -> list[Outline]:
    """Record types are from Microsoft's [MS-XLS]: 0x85 points to a sheet, 0x208 is a row, 0xBD a run of numbers."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as file:
        book = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    if any(kind == 0x2F for kind, _ in xls_records(book, 0)):
        raise ValueError("protected by a password")
    starts = [int.from_bytes(body[:4], "little") for kind, body in xls_records(book, 0) if kind == 0x85]
    sheets = [Outline() for _ in starts]
    lengths = xls_text_lengths(book)
    for sheet, start in zip(sheets, starts, strict=True):
        uses = Counter[int]()
        for kind, body in xls_records(book, start):
            if kind == 0x208 and body[12] & 0x20:
                row = int.from_bytes(body[:2], "little")
                sheet.hidden.append(range(row, row + 1))
            elif kind in (0x06, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E):
                sheet.reach(*struct.unpack("<HH", body[:2] + (body[-2:] if kind == 0xBD else body[2:4])))
            if kind == 0xFD:  # a cell with shared text
                uses[int.from_bytes(body[6:10], "little")] += 1
        sheet.text = _shared_text(uses, lengths)
    return sheets


class _OpenDocument:
    """Rows and cells may each stand for many, so their places are counted as the tags go by."""

    def __init__(self, xml: bytes) -> None:
        self.sheets: list[Outline] = []
        self.rows = self.columns = range(0)
        self.parser = expat.ParserCreate()
        self.copies = 0  # how many cells the one that is being read stands for
        self.error_at: Cell | None = None
        self.parser.StartElementHandler = self.start
        self.parser.CharacterDataHandler = self.characters
        self.parser.Parse(xml, True)

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheets.append(Outline())
            self.rows = range(0)
        elif tag == "table:table-row":
            self.rows = range(self.rows.stop, self.rows.stop + int(given.get("table:number-rows-repeated", 1)))
            self.columns = range(0)
            self.copies = 0
            self.sheets[-1].hidden += [self.rows] * (given.get("table:visibility", "visible") != "visible")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = int(given.get("table:number-columns-repeated", 1))
            self.columns = range(self.columns.stop, self.columns.stop + repeats)
            is_filled = "table:formula" in given or any(name.startswith("office:") for name in given)
            self.copies = len(self.rows) * len(self.columns) if is_filled else 0
            self.error_at = None
            self.count(len(given.get("office:string-value", "")) + len(given.get("table:formula", "")))
            self.cell(self.sheets[-1], (self.rows.start, self.columns.start), given)
        elif tag == "text:s":  # a run of spaces
            self.count(max(0, int(given.get("text:c", 1))))
        elif tag.startswith("text:"):
            self.count(1)

    def count(self, length: int) -> None:
        if self.copies:
            self.sheets[-1].text += length * self.copies

    def characters(self, text: str) -> None:
        self.count(len(text.encode()))
        if self.error_at and text.startswith("#"):
            self.sheets[-1].failed[self.error_at] = text

    def cell(self, sheet: Outline, at: Cell, given: dict[str, str]) -> None:
        has_value = any(name.startswith("office:") for name in given)
        if has_value or "table:formula" in given:
            sheet.reach(self.rows.stop - 1, self.columns.stop - 1)
        if (span := int(given.get("table:number-rows-spanned", 1))) > 1:
            sheet.merged.append((at, (at[0] + span - 1, at[1])))

        if given.get("calcext:value-type") == "error":
            sheet.failed[at] = "#VALUE!"  # for LibreOffice's own, such as Err:502
            self.error_at = at
        elif "table:formula" in given and not has_value:
            sheet.failed[at] = UNCALCULATED
            # A result of no text has no value either, but it has its paragraph.
            self.parser.StartElementHandler = lambda tag, given: self.after_formula(at, tag, given)

    def after_formula(self, at: Cell, tag: str, given: dict[str, str]) -> None:
        if tag == "text:p":
            del self.sheets[-1].failed[at]
        self.parser.StartElementHandler = self.start
        self.start(tag, given)
