"""The cost curve (Drummond and Holte 2006): the least expected cost at each mix of prevalence and costs."""

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts

_COST_POINTS = 201


def cost_curve(counts: Counts) -> tuple[Floats, Floats]:
    """Values of x from 0 to 1, and at each the least of FNR * x + FPR * (1 - x) over every cutoff."""
    miss_rates = counts.events_below / counts.events
    false_alarm_rates = counts.fp / counts.non_events
    xs = np.linspace(0, 1, _COST_POINTS)
    costs = np.zeros(len(xs))

    def fill(first_point: int, last_point: int, low_cut: int, high_cut: int) -> None:
        """Work out the costs at a run of points, whose best cuts are known to lie in a range.

        The best cut falls as x rises, so the middle point's best cut splits the range for the points on either side.
        """
        if first_point > last_point:
            return
        middle = (first_point + last_point) // 2
        cuts = slice(low_cut, high_cut + 1)
        cost_by_cut = miss_rates[cuts] * xs[middle] + false_alarm_rates[cuts] * (1 - xs[middle])
        costs[middle] = cost_by_cut.min()
        best_cut = low_cut + int(cost_by_cut.argmin())
        fill(first_point, middle - 1, best_cut, high_cut)
        fill(middle + 1, last_point, low_cut, best_cut)

    fill(0, len(xs) - 1, 0, len(counts.scores))
    return xs, costs
