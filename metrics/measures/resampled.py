"""The intervals that are worked out on request, at a fixed rule."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..calibration.benefit import cutoff_risk, net_benefit
from ..counting.counts import Counts
from ..counting.matrix import EVENTS, NON_EVENTS, Matrix
from ..counting.rule import Rule
from ..designs.resampling import Bootstrap, cell_sizes, from_cells, percentiles
from .areas import auc, pr_areas, reportable_auc
from .definitions import MEASURES, Formula
from .estimate import Estimate, difference, outer, wilson
from .pointwise import pointwise_bands
from .redrawn import Redrawn, area_interval, relative_interval

FORMULAS = {key: measure for key, measure in MEASURES.items() if isinstance(measure, Formula)}
# Jeffreys' half a case in each of TP, FP, FN and TN, leant towards errors and then away from them.
PRIORS = np.array([[0.25, 0.75, 0.75, 0.25], [0.75, 0.25, 0.25, 0.75]])


@dataclass(frozen=True, eq=False)
class Intervals:
    """`roc` holds the low and high sensitivity at each false-positive rate of GRID; `pr` the precision at each
    recall. Both are pointwise.
    """

    estimates: dict[str, Estimate]
    roc: Floats
    pr: Floats


def without_closed_form(
    counts: Counts, rule: Rule, risk_scale: float | None, prevalence: float | None = None
) -> dict[str, Estimate]:
    """A stated prevalence applies to the net benefit alone."""
    matrix = counts.matrix(rule)
    found = pr_areas(counts) | {key: measure(matrix) for key, measure in FORMULAS.items()}
    if rule.is_band:
        found["auc"] = reportable_auc(counts, rule)
    elif risk_scale:
        found["net_benefit"] = net_benefit(counts, rule, risk_scale, prevalence)
    return found


def bootstrap_intervals(
    counts: Counts, rule: Rule, bootstrap: Bootstrap, risk_scale: float | None = None, prevalence: float | None = None
) -> Intervals:
    """`without_closed_form` with its intervals, for cases of both classes."""
    found, matrix = without_closed_form(counts, rule, risk_scale, prevalence), counts.matrix(rule)
    draws = np.hstack([Redrawn(drawn).pr_areas() for drawn in bootstrap.batches(cell_sizes(counts))])
    precision, integral = (found[key].value or 0.0 for key in ("average_precision", "pr_area"))
    found["average_precision"] = area_interval(precision, draws[0], counts.events)
    found["pr_area"] = area_interval(integral, draws[1], counts.events)
    found["relative_pr_area"] = relative_interval(precision, counts.prevalence, draws[2], counts.events)
    found |= formula_intervals(matrix, bootstrap)
    if rule.is_band:
        found["auc"] = auc_among_answers(counts, rule)
    elif risk_scale:
        found["net_benefit"] = benefit_interval(counts, rule, risk_scale, prevalence)
    return Intervals(found, *pointwise_bands(counts))


def formula_intervals(matrix: Matrix, bootstrap: Bootstrap) -> dict[str, Estimate]:
    """From Dirichlet draws of the four cells' shares. Unlike a resample, a draw can fill an empty cell."""
    rng, cells = np.random.default_rng(bootstrap.seed), np.array([matrix.tp, matrix.fp, matrix.fn, matrix.tn])
    sides = [rng.dirichlet(cells + prior, bootstrap.resamples).T for prior in PRIORS]
    found = {key: measure(matrix) for key, measure in FORMULAS.items()}
    for key, seen in found.items():
        if seen.value is not None:
            each = [bounds for drawn in sides for bounds in percentiles(np.divide(*FORMULAS[key].quotient(*drawn)))]
            found[key] = outer(seen.value, *each)
    return found


def auc_among_answers(counts: Counts, rule: Rule) -> Estimate:
    sizes = cell_sizes(counts)
    sizes.reshape(2, -1)[:, slice(*counts.cuts(rule))] = 0
    return auc(from_cells(counts, sizes))


def benefit_interval(counts: Counts, rule: Rule, scale: float, prevalence: float | None) -> Estimate:
    """MOVER on the Wilson intervals of the gain and of the harm. At a stated prevalence they are independent."""

    def weighed(part: float, whole: float, weight: float) -> Estimate:
        low, high = wilson(part, whole)
        return Estimate(weight * part / whole, weight * low, weight * high)

    seen = net_benefit(counts, rule, scale, prevalence)
    if seen.value is None:
        return seen
    matrix, risk = counts.matrix(rule), cutoff_risk(counts, rule, scale)
    tp, fp, total, odds = matrix.tp, matrix.fp, matrix.total(), risk / (1 - risk)
    if prevalence is None:
        correlation = -math.sqrt(tp * fp / ((total - tp) * (total - fp)))
        gap = difference(weighed(tp, total, 1), weighed(fp, total, odds), correlation)
    else:
        gain = weighed(tp, matrix.total(EVENTS), prevalence)
        gap = difference(gain, weighed(fp, matrix.total(NON_EVENTS), (1 - prevalence) * odds), 0)
    return replace(gap, value=seen.value)
