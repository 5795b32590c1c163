"""Which of a file's several tables to read: a workbook's sheets, or R's data frames."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import pyarrow as pa

from cutline.metrics import InputError
from cutline.tables.cell_text import as_text, cell_key, looks_numeric
from cutline.tables.table import Table
from cutline.words import quoted

# The name of a sheet that describes the data, and the name of such a sheet's first column.
_CODEBOOK_SHEET = re.compile(
    r"\bcover|code ?book|dictionary|read ?me|instruction|legend|^(notes?|info|about|key|variables)$"
)
_CODEBOOK_COLUMN = re.compile(r"(variable|field|column)([ _]name)?|variable / field name")
_MOST_SHEETS_LISTED = 20
_SAMPLED_COLUMNS = 200
_ROWS_IN_A_SAMPLED_RUN = 100
_FEWEST_NUMBERS = 4  # in a column of scores
_MOST_CLASSES = 6  # in a column of outcomes
_FULL_LIKENESS = 5


class SheetError(InputError):
    """One of several sheets cannot be used, though another may."""

    def __init__(self, cause: InputError, sheets: Sequence[str], sheet: str) -> None:
        message = f"Sheet “{sheet}”: {cause.message} The sheets are {quoted(sheets, _MOST_SHEETS_LISTED)}."
        super().__init__(message, *cause.settings, "sheet")
        self.sheets = tuple(sheets)
        self._arguments = (cause, sheets, sheet)

    def __reduce__(self) -> tuple[object, ...]:
        """How pickle is to make it again, when it comes from a reader's process."""
        return SheetError, self._arguments


@contextmanager
def errors_name_the_sheet(sheets: Sequence[str], sheet: str | None) -> Iterator[None]:
    """Make an InputError within this block say which sheet it is about, if there are several."""
    try:
        yield
    except InputError as error:
        if sheet is None or len(sheets) < 2:
            raise
        raise SheetError(error, sheets, sheet) from None


@dataclass(frozen=True, order=True)
class _SheetFit:
    """How well a sheet suits the job. Fits compare by their fields, in turn."""

    wanted_columns: int
    likeness_to_data: int


def pick_sheet(
    read: Callable[[str], Table],
    *,
    sheets: Sequence[str],
    visible: Sequence[str],
    named: str | None,
    wanted: Sequence[str],
) -> Table:
    """The table on the `named` sheet, or else on the first visible one that best has the wanted columns and data.

    `read` gives a sheet's table from its name. Once a sheet fits fully, those after it are not read.
    """
    candidates = visible if named is None else [_find_sheet(named, sheets)]
    full_fit = _SheetFit(wanted_columns=len(wanted), likeness_to_data=_FULL_LIKENESS)
    best_table = None
    best_fit = None
    errors = []
    for sheet in candidates:
        try:
            with errors_name_the_sheet(sheets, sheet):
                table = replace(read(sheet), sheets=tuple(sheets), sheet=sheet)
        except InputError as error:
            if "header_row" not in error.settings:  # only a sheet that is too short to be the one is passed over
                raise
            errors.append(error)
            continue
        fit = _SheetFit(wanted_columns=sum(map(table.has, wanted)), likeness_to_data=_likeness_to_data(table))
        if fit == full_fit:
            return table
        if best_fit is None or fit > best_fit:
            best_table = table
            best_fit = fit
    if best_table is None:
        raise errors[0]
    return best_table


def _find_sheet(name: str, sheets: Sequence[str]) -> str:
    """The sheet with exactly this name, or else the first that differs only in letter case and spacing."""
    if name in sheets:
        return name
    for sheet in sheets:
        if cell_key(sheet) == cell_key(name):
            return sheet
    raise InputError(f"The file has no sheet “{name}”. Its sheets are {quoted(sheets, _MOST_SHEETS_LISTED)}.")


def _likeness_to_data(table: Table) -> int:
    """Points up to `_FULL_LIKENESS`: data have rows, a column of numbers and one of classes, and are no codebook."""
    if table.rows < 2 or len(table.columns) < 2:
        return 0
    samples = [_sample_filled_cells(column) for column in table.cells.columns[:_SAMPLED_COLUMNS]]
    numeric_columns = {place for place, cells in enumerate(samples) if _are_mostly_numbers(cells)}
    class_columns = {place for place, cells in enumerate(samples) if _are_few_classes(cells)}
    points = 1
    if numeric_columns:
        points += 1
    if class_columns and len(numeric_columns | class_columns) > 1:
        points += 1
    if not _is_codebook(table):
        points += 2
    return points


def _sample_filled_cells(column: pa.ChunkedArray) -> list[str]:
    """The filled cells in runs of rows from all along a column, since a sorted file has one class at each end."""
    step = max(_ROWS_IN_A_SAMPLED_RUN, len(column) // 3)
    cells = []
    for start in range(0, len(column), step):
        cells += as_text(column.slice(start, _ROWS_IN_A_SAMPLED_RUN)).to_pylist()
    return [cell for cell in cells if cell]


def _are_mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(map(looks_numeric, cells))
    return numbers >= _FEWEST_NUMBERS and numbers > len(cells) / 2


def _are_few_classes(cells: Sequence[str]) -> bool:
    return 2 <= len(set(cells)) <= min(_MOST_CLASSES, len(cells) / 2)


def _is_codebook(table: Table) -> bool:
    return bool(
        _CODEBOOK_SHEET.search(cell_key(table.sheet or "")) or _CODEBOOK_COLUMN.fullmatch(cell_key(table.columns[0]))
    )
