"""Scores as a program holds them, made into the numbers that a person would have written."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats
from ..errors import InputError

NarrowFloats = NDArray[np.floating[Any]]

_BLOCK = 16_384  # so many scores stay in the processor's cache
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all that a float holds exactly
_LEAST_SCALED = 1e-13  # a smaller number would need a greater power of ten


def as_scores(scores: ArrayLike) -> Floats:
    """A program's scores as one float for each case, with NaN where a case has none."""
    values = np.atleast_1d(np.asanyarray(scores))
    if values.shape[1:] == (1,):
        values = values[:, 0]
    if values.ndim > 1:
        raise InputError("Give one score for each case. Of a matrix of probabilities, give the event's column.")
    if values.dtype == object:  # as where single precision stands beside None
        values = np.frompyfunc(_float_as_text, 1, 1)(values)
    is_narrow = values.dtype.type in (np.float16, np.float32)
    try:
        numbers = widened(np.asarray(values)) if is_narrow else np.array(values, np.float64)
    except (TypeError, ValueError):
        raise InputError("Scores must be numbers, with None or NaN for a missing one.") from None
    return np.where(np.ma.getmask(values), np.nan, numbers)


def _float_as_text(value: object) -> object:
    """A NumPy float as its shortest decimal, and anything else as it is."""
    return str(value) if isinstance(value, np.floating) else value


def widened(narrow: NarrowFloats) -> Floats:
    """Single or half precision as its shortest decimal, so that a stored 0.7 is not missed by a cutoff of 0.7.

    >>> widened(np.float32([0.7, 1e-30, 123456.79])).tolist()
    [0.7, 1e-30, 123456.79]
    """
    values = np.empty(len(narrow))
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(narrow), _BLOCK):
            block = slice(start, start + _BLOCK)
            values[block] = _shortest_decimals(narrow[block])
    return values


def _shortest_decimals(narrow: NarrowFloats) -> Floats:
    """Each value at the fewest digits that still give it back. Text is slow, and so serves only for extreme sizes."""
    limits = np.finfo(narrow.dtype)
    exact = narrow.astype(np.float64)
    sizes = np.abs(exact)
    is_usual = (sizes >= max(_LEAST_SCALED, float(limits.smallest_normal))) & (sizes < 10.0**limits.precision)
    exponents = np.floor(np.log10(np.where(is_usual, sizes, 1))).astype(np.intp)
    sure_scales = _POWERS_OF_TEN[limits.precision - 1 - exponents]  # these make whole numbers of the sure digits

    values = exact
    for extra_digits in (3, 2, 1, 0):  # three digits more than the type is sure of tell any two values apart
        scales = sure_scales * 10**extra_digits
        rounded = np.rint(exact * scales) / scales
        values = np.where(rounded.astype(narrow.dtype) == narrow, rounded, values)
    extreme = np.flatnonzero(~is_usual & (sizes > 0))
    values[extreme] = narrow[extreme].astype(str).astype(np.float64)
    return values
