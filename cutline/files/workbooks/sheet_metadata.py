"""What Cutline learns of one sheet from the file itself, beside the cells that the workbook library gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

CellPlace = tuple[int, int]  # a row and a column, each counting from 0
MergedRange = tuple[CellPlace, CellPlace]  # its first and last cells

UNCALCULATED = "#CALC!"  # the text for a formula that was saved without its result


@dataclass
class SheetMetadata:
    """A sheet's size, hidden rows, merged cells and failed formulas. A format's scanner fills it in as it goes.

    Attributes:
        text_length: The length of the text in its cells, where the file may store a text once and repeat or share it.
        rows, columns: How far its filled cells reach. They may be left at 0 for a sheet known to be within the limit.
        hidden_rows: Runs of rows, counting from 0.
        merged_ranges: Filled in for ODS only, since the library gives those of Excel.
        failed_formulas: The text to show for each formula that has no result.
    """

    text_length: int = 0
    rows: int = 0
    columns: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    merged_ranges: list[MergedRange] = field(default_factory=list)
    failed_formulas: dict[CellPlace, str] = field(default_factory=dict)

    @property
    def cells(self) -> int:
        """The number of cells in the rectangle that the library would load."""
        return self.rows * self.columns

    def extend_to(self, row: int, column: int) -> None:
        """Make the sheet reach at least to this cell."""
        if row >= self.rows:  # `max` would double the time of a scan, which calls this for every cell
            self.rows = row + 1
        if column >= self.columns:
            self.columns = column + 1

    def hide_row(self, row: int) -> None:
        """Note that this row is hidden."""
        self.hidden_rows.append(range(row, row + 1))


def shared_text_length(uses: Counter[int], lengths: Sequence[int]) -> int:
    """The length of the text in cells that refer to Excel's shared texts, from each text's uses and length."""
    return sum(lengths[number] * cells for number, cells in uses.items() if number < len(lengths))
