"""Which of a file's several tables to read: a workbook's sheets, or R's data frames."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from cutline.metrics import InputError
from cutline.tables.cell_text import as_text, key, looks_numeric
from cutline.tables.table import Table
from cutline.words import quoted

_ABOUT = re.compile(r"\bcover|code ?book|dictionary|read ?me|instruction|legend|^(notes?|info|about|key|variables)$")
_DESCRIBES = re.compile(r"(variable|field|column)([ _]name)?|variable / field name")


class SheetError(InputError):
    """One of several sheets cannot be used, though another may."""

    def __init__(self, cause: InputError, sheets: Sequence[str], sheet: str) -> None:
        message = f"Sheet “{sheet}”: {cause.message} The sheets are {quoted(sheets, 20)}."
        super().__init__(message, *cause.settings, "sheet")
        self.sheets = tuple(sheets)


@contextmanager
def on_sheet(sheets: Sequence[str], sheet: str | None) -> Iterator[None]:
    """Among several sheets, an error says which one it is about."""
    try:
        yield
    except InputError as error:
        if sheet is None or len(sheets) < 2:
            raise
        raise SheetError(error, sheets, sheet) from None


def choose(
    every: Sequence[str], offered: Sequence[str], read: Callable[[str], Table], sheet: str | None, wanted: Sequence[str]
) -> Table:
    """The named sheet; else the first that has the wanted columns and looks like data; else the nearest to that."""
    if sheet is not None:
        offered = [sheet] if sheet in every else [name for name in every if key(name) == key(sheet)][:1]
        if not offered:
            raise InputError(f"The file has no sheet “{sheet}”. Its sheets are {quoted(every, 20)}.")
    best, most, errors = None, (-1, 0), []
    for name in offered:
        try:
            with on_sheet(every, name):
                table = replace(read(name), sheets=tuple(every), sheet=name)
        except InputError as error:
            if "header_row" not in error.settings:  # only a sheet that is too short to be the one is passed over
                raise
            errors.append(error)
            continue
        fit = (sum(map(table.has, wanted)), _likeness(table))
        if fit > most:
            best, most = table, fit
        if fit == (len(wanted), 5):
            break
    if best is None:
        raise errors[0]
    return best


def _likeness(table: Table) -> int:
    """From 0 to 5: data have rows, a column of numbers and one with a few repeating values, and describe no others."""
    if table.rows < 2 or len(table.columns) < 2:
        return 0
    step = max(100, table.rows // 3)  # a sorted file has one class at each end
    columns = [
        [cell for at in range(0, table.rows, step) for cell in as_text(column.slice(at, 100)).to_pylist() if cell]
        for column in table.cells.columns[:200]
    ]
    numeric = {at for at, cells in enumerate(columns) if sum(map(looks_numeric, cells)) > max(3, len(cells) / 2)}
    classes = {at for at, cells in enumerate(columns) if 2 <= len(set(cells)) <= min(6, len(cells) / 2)}
    describes = _ABOUT.search(key(table.sheet or "")) or _DESCRIBES.fullmatch(key(table.columns[0]))
    return 1 + bool(numeric) + bool(classes and len(numeric | classes) > 1) + 2 * (not describes)
