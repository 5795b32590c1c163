"""The quartiles of some values, each of which may stand for several cases."""

import numpy as np

from ..arrays import Floats, Ints


def quartiles(values: Floats, repeats: Ints | None = None) -> tuple[float, float, float]:
    """The lower quartile, the median and the upper quartile, interpolated as R and NumPy do by default.

    >>> quartiles(np.array([3.0, 1.0]), np.array([1, 3])), np.quantile([1, 1, 1, 3], [0.25, 0.5, 0.75]).tolist()
    ((1.0, 1.0, 1.5), [1.0, 1.0, 1.5])
    """
    shares = np.array([0.25, 0.5, 0.75])
    if repeats is None:
        lower, median, upper = np.quantile(values, shares).tolist()
        return lower, median, upper
    order = values.argsort()
    ends = repeats[order].cumsum()
    ranks = shares * (ends[-1] - 1)
    below, above = (values[order][ends.searchsorted(whole, "right")] for whole in (np.floor(ranks), np.ceil(ranks)))
    lower, median, upper = (below + ranks % 1 * (above - below)).tolist()
    return lower, median, upper
