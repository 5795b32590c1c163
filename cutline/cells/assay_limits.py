"""Results that lie beyond an assay's range, such as "<0.01" or "not detected", and the values that they rank by."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, InputError
from cutline.words import exact

from .numerals import Numerals, to_flags

_MOST_LIMITS = 30  # with one sign, in one column
_SIGN_BY_SPELLING = {"<=": "≤", ">=": "≥"}
CLEARANCE = 1e-10  # as a share of the limit


@dataclass(frozen=True, eq=False, repr=False)
class AssayLimit:
    """A limit of an assay, and the rows that are reported as beyond it.

    `sign` is one of < ≤ > ≥. `word` is what those rows say, such as "not detected", if they give no number.
    """

    sign: str
    value: float
    rows: Flags
    word: str = ""

    def __str__(self) -> str:
        return self.word or f"{self.sign}{exact(self.value)}"

    def has_beyond_it(self, values: Floats | float) -> Flags | np.bool_:
        """Whether each value lies beyond this limit: below a lower limit, or above an upper one."""
        if self.sign in ("<", "≤"):
            return np.less(values, self.value)
        return np.greater(values, self.value)


def rank_numeric_limits(values: Floats, numerals: Numerals, is_number: Flags, column: str) -> list[AssayLimit]:
    """Return the limits that are written as numbers, and move their rows in `values` to where they rank.

    A result of "<0.01" becomes the float just under 0.01. One of "≤0.01" stays at 0.01.
    """
    limits = []
    for spelling in pc.unique(numerals.limit_signs).to_pylist():
        if not spelling:
            continue
        sign = _SIGN_BY_SPELLING.get(spelling, spelling)
        rows = to_flags(pc.equal(numerals.limit_signs, spelling)) & is_number
        limit_values = np.unique(values[rows])
        if len(limit_values) > _MOST_LIMITS:
            raise InputError(f"“{column}” has over {_MOST_LIMITS} different limits after “{sign}”. Check the column.")
        limits += [AssayLimit(sign, float(value), rows & (values == value)) for value in limit_values]
        if sign == "<":
            values[rows] = np.nextafter(values[rows], -np.inf)
        elif sign == ">":
            values[rows] = np.nextafter(values[rows], np.inf)
    return limits


def clear_of_limits(values: Floats, limits: Iterable[AssayLimit]) -> Floats:
    """The values with each result such as ">60" far enough past its limit to stay there when a formula is rounded."""
    for limit in limits:
        if limit.sign in ("<", ">"):
            outward = 1 if limit.sign == ">" else -1
            values = np.where(limit.rows, values + outward * CLEARANCE * abs(limit.value), values)
    return values


def rank_worded_limits(values: Floats, limits: tuple[AssayLimit, ...]) -> tuple[AssayLimit, ...]:
    """Return the limits with a value for each that is only a word, and write its rows' rank into `values`.

    Such a result lies just past every number. The lowest is 0 where it can be, and so below any cutoff in any file.
    In a column with no usable number, the limits in words are dropped.
    """
    if not any(limit.word for limit in limits):
        return limits
    if np.isnan(values).all():
        return tuple(limit for limit in limits if not limit.word)

    lowest = float(np.nanmin(values))
    highest = float(np.nanmax(values))
    ranked = []
    for limit in limits:
        if not limit.word:
            ranked.append(limit)
        elif limit.sign == ">":
            values[limit.rows] = np.nextafter(highest, np.inf)
            ranked.append(replace(limit, value=highest))
        elif lowest >= 0:
            values[limit.rows] = 0
            ranked.append(replace(limit, sign="≤", value=0.0))
        else:
            values[limit.rows] = np.nextafter(lowest, -np.inf)
            ranked.append(replace(limit, value=lowest))
    return tuple(ranked)
