"""Scores as a program holds them, made into the numbers that a person would have written."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats
from ..errors import InputError

_POWERS = np.array([float(10**power) for power in range(23)])  # all that a float holds exactly


def widened(narrow: NDArray[np.floating[Any]]) -> Floats:
    """Single or half precision as its shortest decimal, so that a stored 0.7 is not missed by a cutoff of 0.7.

    >>> widened(np.float32([0.7, 1e-30, 123456.79])).tolist()
    [0.7, 1e-30, 123456.79]
    """
    values, least = narrow.astype(np.float64), np.finfo(narrow.dtype).precision
    size = np.abs(values)
    usual = (size >= 1e-13) & (size < 10.0**least) & (size >= np.finfo(narrow.dtype).smallest_normal)
    rare = ~usual & (size > 0) & (size < np.inf)
    values[rare] = narrow[rare].astype(str).astype(np.float64)
    left = np.flatnonzero(usual)
    places = least - 1 - np.floor(np.log10(size[left])).astype(np.int8)
    for more in range(4):  # three digits more than it is sure of tell any two apart
        scale = _POWERS[places + more]
        short = np.rint(values[left] * scale) / scale
        with np.errstate(over="ignore"):
            fits = short.astype(narrow.dtype) == narrow[left]
        values[left[fits]] = short[fits]
        left, places = left[~fits], places[~fits]
    return values


def as_scores(given: ArrayLike) -> Floats:
    """One number for each case, and NaN where it has none."""
    values = np.atleast_1d(np.asanyarray(given))
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim > 1:
        raise InputError("Give one score for each case. Of a matrix of probabilities, give the event's column.")
    try:
        numbers = widened(np.asarray(values)) if values.dtype.char in "ef" else np.array(values, np.float64)
    except (TypeError, ValueError):
        raise InputError("Scores must be numbers, with None or NaN for a missing one.") from None
    return np.where(np.ma.getmask(values), np.nan, numbers)
