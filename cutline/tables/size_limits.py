"""The most that Cutline reads, and the checks that refuse a larger file."""

from cutline.metrics import InputError

MB = 1024 * 1024
UNPACKED_MB = "MB unpacked"
UNPACKED_SHEET_MB = "MB of unpacked sheets"
PRISM_MB = "MB of Prism's tables"
SHEET_CELLS = "cells in a sheet"
# Each limit, by the unit in which a refusal states it.
LIMITS = {
    "MB": 1000,
    UNPACKED_MB: 2000,
    UNPACKED_SHEET_MB: 400,
    PRISM_MB: 50,
    "rows": 20_000_000,
    "columns": 25_000,
    "cells": 200_000_000,
    SHEET_CELLS: 20_000_000,
}

CELL_BYTES = 8  # bytes that a cell takes, apart from its text
OBJECT_BYTES = 56  # what a cell takes besides, while a library holds it as a Python object
DATE_BYTES = 24  # the text of a date with its time


def check_limit(amount: float, unit: str, qualifier: str = "about") -> None:
    """Refuse a file that has more of this unit than its limit. The message puts `qualifier` before the amount."""
    if amount > LIMITS[unit]:
        raise InputError(
            f"The file has {qualifier} {amount:,.0f} {unit}, and the limit is {LIMITS[unit]:,}. Keep only the rows and "
            "columns that you need, or save a count table with one row for each score and outcome."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that has too many columns, rows or cells."""
    check_limit(columns, "columns")
    check_limit(rows, "rows")
    check_limit(rows * columns, "cells")


class UnpackedSize:
    """A running count of the bytes that a file comes to once every repeated or shared value is written out.

    Each format's reader adds what a step will make before it takes that step, so that a refusal costs no memory.
    """

    def __init__(self, unit: str = UNPACKED_MB) -> None:
        self._unit = unit
        self._bytes = 0.0

    def add(self, size: float) -> None:
        """Count so many more bytes, and refuse the file if the total is past the limit."""
        self._bytes += size
        check_limit(self._bytes / MB, self._unit, "at least")
