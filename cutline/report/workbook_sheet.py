"""A sheet that takes its numbers a column at a time. XlsxWriter takes several times as long over each by itself."""

import math
from collections.abc import Mapping

from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet


class NumberSheet(Worksheet):  # type: ignore[misc]
    """A worksheet that writes the markup of its numbers itself. All else, and all text, is left to XlsxWriter."""

    def __init__(self) -> None:
        super().__init__()
        self._number_markup: list[dict[int, str]] = []  # for each column, by row

    def write_numbers(self, first_row: int, column: int, numbers: Mapping[int, float], number_format: Format) -> None:
        """Write some numbers in a column, with all their digits. Their keys count the rows from `first_row`."""
        self._check_dimensions(first_row + max(numbers), column)
        while len(self._number_markup) <= column:
            self._number_markup.append({})
        markup = self._number_markup[column]
        letters = xl_col_to_name(column)
        style = number_format._get_xf_index()
        for row, number in numbers.items():
            row += first_row
            if math.isfinite(number):
                markup[row] = f'<c r="{letters}{row + 1}" s="{style}"><v>{number!r}</v></c>'
            else:
                self.write_number(row, column, number, number_format)

    def _write_rows(self) -> None:
        """Write each row, with XlsxWriter's cells in their places among the numbers."""
        for row in range(self.dim_rowmin, self.dim_rowmax + 1):
            self._write_row(row, None, self.row_info.get(row))
            numbers = [markup.get(row, "") for markup in self._number_markup]
            written = 0
            for column, cell in sorted(self.table.get(row, {}).items()):
                self.fh.write("".join(numbers[written:column]))
                self._write_cell(row, column, cell)
                written = column
            self.fh.write("".join(numbers[written:]))
            self._xml_end_tag("row")
