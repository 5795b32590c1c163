"""Type names for the arrays that the statistics pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A number of cases, and an array of such numbers: integers for plain cases, and floats where the cases are weighted.
Amount = int | Any
Amounts = NDArray[Any]

# Whatever picks some rows of an array: a flag for each row, the rows' places, or a slice.
RowIndex = Flags | Ints | slice


def are_whole(values: Floats) -> bool:
    """Whether every one of some finite values is a whole number. A remainder would take twenty times as long.

    >>> are_whole(np.array([-2.0, 7.0])), are_whole(np.array([0.5]))
    (True, False)
    """
    return bool((np.floor(values) == values).all())


def divide_or_zero(numerators: Amounts | float, denominators: Amounts) -> Floats:
    """The quotients, with 0 wherever the denominator is not above 0.

    >>> divide_or_zero(1, np.array([4, 0])).tolist()
    [0.25, 0.0]
    """
    return np.asarray(np.divide(numerators, denominators, out=np.zeros(denominators.shape), where=denominators > 0))
