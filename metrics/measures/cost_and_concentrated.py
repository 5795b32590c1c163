"""The cost curve, the concentrated ROC, and measures along the cutoff."""

import math

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.curve_points import spread_cuts
from .definitions import value_of

MAGNIFICATION = 7.0


def cost_curve(counts: Counts) -> tuple[Floats, Floats]:
    """The lower envelope of FNR * x + FPR * (1 - x) over every cutoff, exact at each x from 0 to 1."""
    fnr, fpr = counts.events_below / counts.events, counts.fp / counts.non_events
    xs = np.linspace(0, 1, 201)
    costs = np.zeros(len(xs))

    def solve(first: int, last: int, low: int, high: int) -> None:
        """The best cut falls as x rises, so each x splits the cuts that are left to search."""
        if first <= last:
            at = (first + last) // 2
            line = fnr[low : high + 1] * xs[at] + fpr[low : high + 1] * (1 - xs[at])
            costs[at], best = line.min(), low + int(line.argmin())
            solve(first, at - 1, best, high)
            solve(at + 1, last, low, best)

    solve(0, len(xs) - 1, 0, len(fnr) - 1)
    return xs, costs


def concentrate(fpr: Floats) -> Floats:
    """Magnify the low false-positive rates: (1 - exp(-a FPR)) / (1 - exp(-a))."""
    return np.expm1(-MAGNIFICATION * fpr) / math.expm1(-MAGNIFICATION)


def concentrated_auc(counts: Counts) -> float:
    """The exact area under the concentrated ROC curve. Tied scores are a straight piece of the plain ROC curve."""
    a, fpr = MAGNIFICATION, counts.fp / counts.non_events
    width = a * (fpr[:-1] - fpr[1:])
    mean = np.exp(-a * fpr[1:]) * np.divide(-np.expm1(-width), width, out=np.ones(len(width)), where=width > 0)
    return float(np.diff(counts.events_below) @ (mean - math.exp(-a))) / counts.events / -math.expm1(-a)


CHANCE_CONCENTRATED_AUC = 1 / MAGNIFICATION - 1 / math.expm1(MAGNIFICATION)


def along_cutoff(counts: Counts, keys: tuple[str, ...]) -> tuple[Floats, dict[str, list[float | None]]]:
    """Cutoffs in the score's own units, and each measure at them."""
    cuts = spread_cuts(counts, 400)[:-1]
    matrices = [counts.matrix_at(cut, cut) for cut in cuts]
    return counts.sign * counts.scores[cuts], {key: [value_of(key, at) for at in matrices] for key in keys}
