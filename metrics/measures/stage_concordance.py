"""Obuchowski's index: how well a score orders cases whose outcome is one of several ordered stages."""

import numpy as np

from ..arrays import Floats, Ints
from ..designs.sample import Sample
from .estimate import Estimate, logit_bounds, undefined


def stage_concordance(sample: Sample, stages: Ints, oriented: Floats) -> Estimate:
    """The share of the pairs of cases in different stages whose scores are in the same order. A tie counts half.

    This is Obuchowski's index with equal penalties, and each pair of stages weighted by its number of pairs. Of two
    stages it is the ROC area. `stages` count from 0, and `oriented` scores should rise with them. The interval is
    Wald's on the logit scale, with the variance of a U-statistic in which the patient is the unit.

    >>> stage_concordance(Sample.of([0, 0, 1, 1]), np.array([0, 1, 1, 2]), np.array([1.0, 3, 2, 2.5])).value
    0.8
    """
    weights = np.asarray(sample.weights, float)
    in_order = _weight_in_order(stages, oriented, weights)
    stage_weights = np.bincount(stages, weights)
    in_other_stages = stage_weights.sum() - stage_weights[stages]
    pairs = weights @ in_other_stages
    if pairs <= 0:
        return undefined("only one stage")
    index = float(weights @ in_order / pairs)
    if not 0 < index < 1:
        return Estimate(index, note="every pair is in one order, so there is no interval")

    influence = 2 * weights * (in_order - index * in_other_stages) / pairs
    return Estimate(index, *logit_bounds(index, _variance(sample, stages, influence)))


def _weight_in_order(stages: Ints, oriented: Floats, weights: Floats) -> Floats:
    """For each row, the weight of the rows in other stages with which it makes a pair that is in order."""
    _, places = np.unique(oriented, return_inverse=True)
    in_order = np.zeros(len(stages))
    for stage in range(stages.max() + 1):
        at_score = np.bincount(places, weights * (stages == stage))
        below = (at_score.cumsum() - at_score / 2)[places]
        in_order += np.where(stages > stage, below, 0) + np.where(stages < stage, at_score.sum() - below, 0)
    return in_order


def _variance(sample: Sample, stages: Ints, influence: Floats) -> float:
    """The variance that the rows' influences add up to. Each stage's mean is estimated, which costs it one unit."""
    if sample.patients is None:
        squares = float((influence**2 / np.maximum(sample.cases, 1)).sum())
        units = int(sample.cases.sum())
    else:
        squares = float((np.bincount(sample.patients, influence) ** 2).sum())
        units = len(np.unique(sample.patients))
    return squares * units / max(1, units - len(np.unique(stages)))
