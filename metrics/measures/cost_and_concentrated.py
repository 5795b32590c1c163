"""The cost curve (Drummond and Holte 2006), the concentrated ROC (Swamidass et al. 2010), and measures by cutoff."""

import math

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.curve_points import spread_cuts
from .definitions import value_of

MAGNIFICATION = 7.0
CHANCE_CONCENTRATED_AUC = 1 / MAGNIFICATION - 1 / math.expm1(MAGNIFICATION)

_COST_POINTS = 201
_MOST_CUTOFFS = 400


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


def concentrate(fpr: Floats) -> Floats:
    """False-positive rates with the low ones magnified: (1 - exp(-a FPR)) / (1 - exp(-a)), for a = MAGNIFICATION."""
    return np.expm1(-MAGNIFICATION * fpr) / math.expm1(-MAGNIFICATION)


def concentrated_auc(counts: Counts) -> float:
    """The exact area under the concentrated ROC curve: the mean, over events, of 1 less their concentrated FPR.

    Tied scores are a straight piece of the plain ROC curve, so their events take the mean of exp(-a FPR) along it.
    """
    fpr = counts.fp / counts.non_events
    spans = MAGNIFICATION * (fpr[:-1] - fpr[1:])
    mean_decay = np.divide(-np.expm1(-spans), spans, out=np.ones(len(spans)), where=spans > 0)
    mean_exponentials = np.exp(-MAGNIFICATION * fpr[1:]) * mean_decay
    total = float(np.diff(counts.events_below) @ (mean_exponentials - math.exp(-MAGNIFICATION)))
    return total / counts.events / -math.expm1(-MAGNIFICATION)


def along_cutoff(counts: Counts, keys: tuple[str, ...]) -> tuple[Floats, dict[str, list[float | None]]]:
    """Cutoffs in the score's own units that are spread over its range, and each of these measures' values at them."""
    cuts = spread_cuts(counts, _MOST_CUTOFFS)[:-1]
    matrices = [counts.matrix_at(cut, cut) for cut in cuts]
    values = {key: [value_of(key, matrix) for matrix in matrices] for key in keys}
    return counts.sign * counts.scores[cuts], values
