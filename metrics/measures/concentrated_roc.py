"""The concentrated ROC curve (Swamidass et al. 2010), which magnifies the low false-positive rates."""

import math

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts

MAGNIFICATION = 7.0
CHANCE_CONCENTRATED_AUC = 1 / MAGNIFICATION - 1 / math.expm1(MAGNIFICATION)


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
