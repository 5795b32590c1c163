"""How much Cutline reads."""

from cutline.metrics import InputError

MB = 1024 * 1024
LIMITS = {
    "MB": 1000,
    "MB unpacked": 2000,
    "MB of unpacked sheets": 400,
    "rows": 20_000_000,
    "columns": 2500,
    "cells": 200_000_000,
    "cells in a sheet": 20_000_000,
}


CELL = 8  # bytes that a cell takes, apart from its text
OBJECT = 56  # what it takes besides while a library holds it as an object of Python's
DATE = 24  # the text of a date with its time


def check(amount: float, unit: str, roughly: str = "about") -> None:
    if amount > LIMITS[unit]:
        raise InputError(
            f"The file has {roughly} {amount:,.0f} {unit}, and the limit is {LIMITS[unit]:,}. Keep only the rows and "
            "columns that you need, or save a count table with one row for each score and outcome."
        )


def check_shape(rows: int, columns: int) -> None:
    check(columns, "columns")
    check(rows, "rows")
    check(rows * columns, "cells")


class Unpacked:
    """A running count of the bytes that a file comes to once every repeated or shared value is written out.

    Each format's reader adds what a step will make before it takes that step, so that a refusal costs no memory.
    """

    def __init__(self, unit: str = "MB unpacked") -> None:
        self.unit = unit
        self.size = 0.0

    def add(self, size: float) -> None:
        self.size += size
        check(self.size / MB, self.unit, "at least")
