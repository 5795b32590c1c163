"""The metadata of an OpenDocument workbook's sheets."""

from xml.parsers import expat

from .sheet_metadata import UNCALCULATED, CellPlace, SheetMetadata

_CELL_TAGS = ("table:table-cell", "table:covered-table-cell")
_UNNAMED_ERROR = "#VALUE!"  # stands for LibreOffice's own errors, such as Err:502


def scan_ods(content_xml: bytes) -> list[SheetMetadata]:
    """The metadata of each sheet, in the workbook's order."""
    scanner = _OdsScanner()
    parser = expat.ParserCreate()
    parser.StartElementHandler = scanner.start_tag
    parser.CharacterDataHandler = scanner.read_text
    parser.Parse(content_xml, True)
    return scanner.sheets


class _OdsScanner:
    """The XML parser's handlers. One row or cell may stand for many, so places are counted as the tags go by."""

    def __init__(self) -> None:
        self.sheets: list[SheetMetadata] = []
        self._rows = range(0)  # that the current row stands for
        self._columns = range(0)  # that the current cell stands for
        self._filled_cells = 0  # that the current cell stands for: none, if it is empty
        self._error_cell: CellPlace | None = None  # the current cell, if it holds an error
        self._valueless_formula: CellPlace | None = None  # the cell that the last tag began, if it is one

    def start_tag(self, tag: str, attributes: dict[str, str]) -> None:
        """Take note of a sheet, a row, a cell, or markup in a cell's text."""
        if self._valueless_formula:
            # A result of no text has no value either, but it has its paragraph.
            if tag == "text:p":
                del self.sheets[-1].failed_formulas[self._valueless_formula]
            self._valueless_formula = None

        if tag == "table:table":
            self.sheets.append(SheetMetadata())
            self._rows = range(0)
        elif tag == "table:table-row":
            self._start_row(attributes)
        elif tag in _CELL_TAGS:
            self._start_cell(attributes)
        elif tag == "text:s":  # a run of spaces
            self._count_text(max(0, int(attributes.get("text:c", 1))))
        elif tag.startswith("text:"):
            self._count_text(1)

    def read_text(self, text: str) -> None:
        """Count a cell's text, and keep it if it names the cell's error."""
        self._count_text(len(text.encode()))
        if self._error_cell and text.startswith("#"):
            self.sheets[-1].failed_formulas[self._error_cell] = text

    def _start_row(self, attributes: dict[str, str]) -> None:
        repeats = int(attributes.get("table:number-rows-repeated", 1))
        self._rows = range(self._rows.stop, self._rows.stop + repeats)
        self._columns = range(0)
        self._filled_cells = 0
        if attributes.get("table:visibility", "visible") != "visible":
            self.sheets[-1].hidden_rows.append(self._rows)

    def _start_cell(self, attributes: dict[str, str]) -> None:
        sheet = self.sheets[-1]
        repeats = int(attributes.get("table:number-columns-repeated", 1))
        self._columns = range(self._columns.stop, self._columns.stop + repeats)
        row = self._rows.start
        column = self._columns.start

        has_value = any(name.startswith("office:") for name in attributes)
        has_formula = "table:formula" in attributes
        self._filled_cells = 0
        if has_value or has_formula:
            self._filled_cells = len(self._rows) * len(self._columns)
            sheet.extend_to(self._rows.stop - 1, self._columns.stop - 1)
            self._count_text(len(attributes.get("office:string-value", "")) + len(attributes.get("table:formula", "")))

        rows_spanned = int(attributes.get("table:number-rows-spanned", 1))
        if rows_spanned > 1:
            sheet.merged_ranges.append(((row, column), (row + rows_spanned - 1, column)))

        self._error_cell = None
        if attributes.get("calcext:value-type") == "error":
            sheet.failed_formulas[row, column] = _UNNAMED_ERROR
            self._error_cell = (row, column)
        elif has_formula and not has_value:
            sheet.failed_formulas[row, column] = UNCALCULATED
            self._valueless_formula = (row, column)

    def _count_text(self, length: int) -> None:
        """Add a text of this length once for each cell that the current one stands for."""
        if self._filled_cells:
            self.sheets[-1].text_length += length * self._filled_cells
