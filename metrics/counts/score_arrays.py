"""Scores as a program holds them, made into the numbers that a person would have written."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats
from ..errors import InputError

_BLOCK = 16_384  # stays in the processor's cache
_POWERS = np.array([float(10**power) for power in range(23)])  # all that a float holds exactly


def widened(narrow: NDArray[np.floating[Any]]) -> Floats:
    """Single or half precision as its shortest decimal, so that a stored 0.7 is not missed by a cutoff of 0.7.

    >>> widened(np.float32([0.7, 1e-30, 123456.79])).tolist()
    [0.7, 1e-30, 123456.79]
    """
    values = np.empty(len(narrow))
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(narrow), _BLOCK):
            values[start : start + _BLOCK] = _shortest(narrow[start : start + _BLOCK])
    return values


def _shortest(narrow: NDArray[np.floating[Any]]) -> Floats:
    exact, kind = narrow.astype(np.float64), np.finfo(narrow.dtype)
    size = np.abs(exact)
    usual = (size >= max(1e-13, float(kind.smallest_normal))) & (size < 10.0**kind.precision)
    places = kind.precision - 1 - np.floor(np.log10(np.where(usual, size, 1))).astype(np.intp)
    scale, values = _POWERS[places], exact
    for more in (1000, 100, 10, 1):  # three digits more than it is sure of tell any two apart
        short = np.rint(exact * (scale * more)) / (scale * more)
        values = np.where(short.astype(narrow.dtype) == narrow, short, values)
    rare = np.flatnonzero(~usual & (size > 0))
    values[rare] = narrow[rare].astype(str).astype(np.float64)
    return values


def as_scores(given: ArrayLike) -> Floats:
    """One number for each case, and NaN where it has none."""
    values = np.atleast_1d(np.asanyarray(given))
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim > 1:
        raise InputError("Give one score for each case. Of a matrix of probabilities, give the event's column.")
    if values.dtype == object:  # as where single precision stands beside None
        values = np.frompyfunc(lambda each: str(each) if isinstance(each, np.floating) else each, 1, 1)(values)
    try:
        numbers = widened(np.asarray(values)) if values.dtype.char in "ef" else np.array(values, np.float64)
    except (TypeError, ValueError):
        raise InputError("Scores must be numbers, with None or NaN for a missing one.") from None
    return np.where(np.ma.getmask(values), np.nan, numbers)
