"""The intervals that are worked out on request, at a fixed rule."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..calibration.net_benefit import cutoff_risk, net_benefit
from ..counts.cumulative import Counts
from ..counts.matrix import ALL_CASES, ANSWERED, EVENTS, NON_EVENTS, Cells, Matrix
from ..designs.resampling import Bootstrap, percentile_intervals
from ..rules.rule import Rule
from .areas import auc, pr_areas, reportable_auc
from .curve_bands import pointwise_bands
from .definitions import QUOTIENTS
from .estimate import Bounds, Estimate, difference, outer_bounds, wilson
from .resampled_areas import ResampledCurves, area_interval, relative_interval, resampled_areas


class _Prior(NamedTuple):
    """The cases that a beta prior adds to a share's part, and to the rest of its whole."""

    part: float
    rest: float


_UNIFORM = _Prior(1, 1)
# Jeffreys' half a case in a class's right and wrong cell, leant towards errors and then away from them.
_LEANING_PRIORS = (_Prior(0.25, 0.75), _Prior(0.75, 0.25))


@dataclass(frozen=True, eq=False)
class Intervals:
    """The `estimates` that have no closed-form interval, by their keys, and pointwise bands for two curves.

    `roc` holds the low and high sensitivity at each false-positive rate of GRID, and `pr` the precision at each recall.
    """

    estimates: dict[str, Estimate]
    roc: Floats
    pr: Floats


def without_closed_form(
    counts: Counts, rule: Rule, risk_scale: float | None, prevalence: float | None = None
) -> dict[str, Estimate]:
    """The bare values of what gets its interval on request. A stated prevalence applies to the net benefit alone."""
    matrix = counts.matrix(rule)
    estimates = pr_areas(counts) | {key: measure(matrix) for key, measure in QUOTIENTS.items()}
    if rule.columns:
        return estimates
    if rule.has_middle:
        estimates["auc"] = reportable_auc(counts, rule)
    elif risk_scale:
        estimates["net_benefit"] = net_benefit(counts, rule, risk_scale, prevalence)
    return estimates


def bootstrap_intervals(
    counts: Counts, rule: Rule, bootstrap: Bootstrap, risk_scale: float | None = None, prevalence: float | None = None
) -> Intervals:
    """The values of `without_closed_form` with their intervals, for cases of both classes."""
    estimates = without_closed_form(counts, rule, risk_scale, prevalence)
    precision = estimates["average_precision"].value or 0.0
    integral = estimates["pr_area"].value or 0.0
    precisions, integrals, relative_areas = resampled_areas(counts, bootstrap, ResampledCurves.pr_areas)
    estimates["average_precision"] = area_interval(counts, precision, precisions)
    estimates["pr_area"] = area_interval(counts, integral, integrals)
    estimates["relative_pr_area"] = relative_interval(counts, precision, relative_areas)
    estimates |= quotient_intervals(counts.matrix(rule), bootstrap)
    if "auc" in estimates:
        estimates["auc"] = _auc_without_equivocals(counts, rule)
    elif "net_benefit" in estimates and risk_scale:
        estimates["net_benefit"] = benefit_interval(counts, rule, risk_scale, prevalence)
    roc, pr = pointwise_bands(counts)
    return Intervals(estimates, roc, pr)


def quotient_intervals(matrix: Matrix, bootstrap: Bootstrap) -> dict[str, Estimate]:
    """Each of the QUOTIENTS, such as kappa, with the outer bounds of its posterior intervals under two priors.

    Unlike a resample, a draw from the posterior can fill an empty cell.
    """
    rng = np.random.default_rng(bootstrap.seed)
    posteriors = [_posterior_cells(matrix, prior, rng, bootstrap.resamples) for prior in _LEANING_PRIORS]
    estimates = {}
    for key, measure in QUOTIENTS.items():
        estimate = measure(matrix)
        if estimate.value is not None:
            intervals: list[Bounds] = []
            for cells in posteriors:
                numerators, denominators = measure.fraction(cells.tp, cells.fp, cells.fn, cells.tn)
                intervals += percentile_intervals(numerators / denominators)
            estimate = outer_bounds(estimate.value, *intervals)
        estimates[key] = estimate
    return estimates


def _posterior_cells(matrix: Matrix, prior: _Prior, rng: np.random.Generator, draws: int) -> Matrix:
    """Dirichlet draws of the four answered cells' shares, as a matrix whose cells are arrays.

    They are drawn as a prevalence, a sensitivity and a specificity, so that each has its own effective size.
    """

    def draw_share(part: Cells, whole: Cells, prior: _Prior) -> Floats:
        in_part, size = matrix.effective(part, whole)
        return rng.beta(in_part + prior.part, size - in_part + prior.rest, draws)

    prevalence = draw_share(("tp", "fn"), ANSWERED, _UNIFORM)
    sensitivity = draw_share(("tp",), ("tp", "fn"), prior)
    specificity = draw_share(("tn",), ("tn", "fp"), prior)
    return Matrix(
        tp=prevalence * sensitivity,
        fp=(1 - prevalence) * (1 - specificity),
        fn=prevalence * (1 - sensitivity),
        tn=(1 - prevalence) * specificity,
    )


def _auc_without_equivocals(counts: Counts, rule: Rule) -> Estimate:
    """The ROC area among the cases that get an answer, with its interval."""
    end, begin = counts.cuts(rule.thresholds)
    cells_by_class = counts.cells.reshape(2, -1)
    cells_by_class[:, end:begin] = 0
    return auc(counts.with_cells(cells_by_class.ravel(), counts.design.outside(end, begin)))


def benefit_interval(counts: Counts, rule: Rule, scale: float, prevalence: float | None) -> Estimate:
    """The net benefit, with an interval by MOVER on the Wilson intervals of its gain and its harm."""
    benefit = net_benefit(counts, rule, scale, prevalence)
    if benefit.value is None:
        return benefit
    matrix = counts.matrix(rule)
    risk = cutoff_risk(counts, rule, scale)
    odds = risk / (1 - risk)
    if prevalence is None:
        gain = _weighted_share(matrix, "tp", ALL_CASES, weight=1)
        harm = _weighted_share(matrix, "fp", ALL_CASES, weight=odds)
        # The two are cells of one multinomial.
        total = matrix.total()
        correlation = -math.sqrt(matrix.tp * matrix.fp / ((total - matrix.tp) * (total - matrix.fp)))
    else:
        gain = _weighted_share(matrix, "tp", EVENTS, weight=prevalence)
        harm = _weighted_share(matrix, "fp", NON_EVENTS, weight=(1 - prevalence) * odds)
        correlation = 0.0
    return replace(difference(gain, harm, correlation), value=benefit.value)


def _weighted_share(matrix: Matrix, cell: str, whole: Cells, weight: float) -> Estimate:
    """One cell's share of some cells, with Wilson's interval, all times a weight."""
    in_cell, size = matrix.effective((cell,), whole)
    low, high = wilson(in_cell, size)
    return Estimate(weight * in_cell / size, weight * low, weight * high)
