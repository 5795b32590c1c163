"""The metadata of an .xlsx workbook's sheets. Their XML is searched with patterns, since parsing it is too slow."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from cutline.tables.size_limits import LIMITS, MB, SHEET_CELLS

from .excel_package import ExcelPackage
from .sheet_metadata import UNCALCULATED, CellPlace, SheetMetadata, shared_text_length

# Any tag may have a namespace's prefix, which (?:\w+:)? allows for.
_SHARED_TEXT_TAG = re.compile(rb"<(?:\w+:)?si\b[^>]*>")
_ANY_OTHER_TAG = re.compile(rb"<(?!(?:\w+:)?si\b)[^<>]*>")
# The number of the shared text that a cell holds.
_SHARED_TEXT_CELL = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v\b[^>]*>\s*(\d+)""")
# The column's letters and the row's number: of a cell that has content, and of the last cell by the sheet's own word.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_CLAIMED_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
# A row's attributes, and among them its number, and the two ways of hiding it: outright, or with no height.
_ROW_TAG = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_ROW_NUMBER = re.compile(rb"""\br=["'](\d+)""")
_HIDES_ROW = re.compile(rb"""\b(?:hidden=["'](?:1|true)|ht=["']0(?:\.0*)?)["']""")
# The letters, the number and the saved result, if any, of a cell whose formula does not give text.
_FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c (?![^>]*t="str")[^>]*?r="([A-Z]+)(\d+)"[^>]*>\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)

_BYTES_BEFORE_THE_CELLS = 5000
_BYTES_IN_A_SEARCH = 8 * MB
_LONGEST_TAG = 1000  # searches overlap by so many bytes


def scan_xlsx(package: ExcelPackage) -> list[SheetMetadata]:
    """The metadata of each sheet, in the workbook's order."""
    workbook = package.read_workbook_part()
    paths = package.linked_paths()
    text_lengths = _shared_text_lengths(package.read_shared_texts())
    awaits_calculation = b"fullCalcOnLoad" in workbook
    sheets = []
    for link in _sheet_links(workbook):
        if link in paths:
            sheets.append(scan_xlsx_sheet(package.read_part(paths[link]), text_lengths, awaits_calculation))
        else:
            sheets.append(SheetMetadata())
    return sheets


def scan_xlsx_sheet(xml: bytes, text_lengths: Sequence[int], awaits_calculation: bool) -> SheetMetadata:
    """One sheet's metadata. `awaits_calculation` is whether the workbook asks to be calculated when it is opened."""
    text_uses = Counter(int(cell[1]) for cell in _SHARED_TEXT_CELL.finditer(xml))
    sheet = SheetMetadata(
        text_length=shared_text_length(text_uses, text_lengths),
        failed_formulas=dict.fromkeys(_formulas_without_results(xml, awaits_calculation), UNCALCULATED),
    )
    if not is_surely_small(xml):
        for row, column in _column_ends(xml):
            sheet.extend_to(row, column)
    for row in _hidden_rows(xml):
        sheet.hide_row(row)
    return sheet


def is_surely_small(xml: bytes) -> bool:
    """Whether a sheet is well within the limit by its own word, and no cell belies that. This is quick to see.

    The last cell that it claims is rounded up, as from BC250 to BZ299, so that one pattern finds any cell beyond.
    """
    claim = _CLAIMED_LAST_CELL.search(xml, 0, _BYTES_BEFORE_THE_CELLS)
    if not claim:
        return False
    letters, digits = claim.groups()
    columns = _column_place(letters[:1].ljust(len(letters), b"Z")) + 1
    rows = int(digits[:1].ljust(len(digits), b"9"))
    if rows * columns > LIMITS[SHEET_CELLS]:
        return False
    # A later column has one more letter, or as many with a later first one; and likewise a later row.
    later_column = rb"[A-Z]{%d}|(?![A-%c])[A-Z][A-Z]{%d}" % (len(letters) + 1, letters[0], len(letters) - 1)
    later_row = rb"\d{%d}|(?![0-%c])\d\d{%d}" % (len(digits) + 1, digits[0], len(digits) - 1)
    cell_beyond = rb'r="(?:%b|[A-Z]+(?:%b))' % (later_column, later_row)
    return not re.search(cell_beyond, xml)


def _sheet_links(workbook: bytes) -> Iterator[str]:
    """The id of the link to each sheet's part, or an empty one for a sheet that has none."""
    for sheet in ElementTree.fromstring(workbook).iterfind("{*}sheets/{*}sheet"):
        ids = [value for attribute, value in sheet.items() if attribute.endswith("}id")]
        yield ids[0] if ids else ""


def _shared_text_lengths(xml: bytes) -> list[int]:
    _before_the_first, *texts = _SHARED_TEXT_TAG.split(_ANY_OTHER_TAG.sub(b"", xml))
    return list(map(len, texts))


def _column_place(letters: bytes) -> int:
    """A column's place from its letters: 0 for A, and 26 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def _cell_place(letters: bytes, row_number: bytes) -> CellPlace:
    return int(row_number) - 1, _column_place(letters)


def _column_ends(xml: bytes) -> Iterator[CellPlace]:
    """The last filled cell of each column in each stretch of the XML. Stretches bound the memory for the matches."""
    for start in range(0, len(xml), _BYTES_IN_A_SEARCH):
        last_rows = dict(_FILLED_CELL.findall(xml, start, start + _BYTES_IN_A_SEARCH + _LONGEST_TAG))
        for letters, row_number in last_rows.items():
            yield _cell_place(letters, row_number)


def _hidden_rows(xml: bytes) -> Iterator[int]:
    """The places of the hidden rows. A row that states no number follows the one before."""
    if b"hidden=" not in xml and b' ht="0' not in xml:
        return
    row = -1
    for tag in _ROW_TAG.finditer(xml):
        attributes = tag[1]
        number = _ROW_NUMBER.search(attributes)
        row = int(number[1]) - 1 if number else row + 1
        if _HIDES_ROW.search(attributes):
            yield row


def _formulas_without_results(xml: bytes, awaits_calculation: bool) -> list[CellPlace]:
    if b"</f>" not in xml and b":f>" not in xml:
        return []
    formulas = _FORMULA_CELL.findall(xml)
    # Some programs that write workbooks put a 0 in the place of every result.
    are_stand_ins = awaits_calculation and all(result == b"0" for _, _, result in formulas)
    return [_cell_place(letters, row_number) for letters, row_number, result in formulas if are_stand_ins or not result]
