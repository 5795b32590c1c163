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


def check(amount: float, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise InputError(
            f"The file has about {amount:,.0f} {unit}, and the limit is {LIMITS[unit]:,}. Keep only the rows and "
            "columns that you need, or save a count table with one row for each score and outcome."
        )


def check_shape(rows: int, columns: int) -> None:
    check(columns, "columns")
    check(rows, "rows")
    check(rows * columns, "cells")
