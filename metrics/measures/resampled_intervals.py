"""The intervals that are worked out on request, at a fixed rule."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..calibration.net_benefit import cutoff_risk, net_benefit
from ..counts.cumulative import Counts
from ..counts.matrix import ANSWERED, EVENTS, NON_EVENTS, Matrix
from ..designs.resampling import Bootstrap, percentile_intervals
from ..rules.rule import Rule
from .areas import auc, pr_areas, reportable_auc
from .curve_bands import pointwise_bands
from .definitions import MEASURES, Formula
from .estimate import Estimate, difference, outer_bounds, wilson
from .resampled_areas import ResampledCurves, area_interval, relative_interval, resampled_areas

FORMULAS = {key: measure for key, measure in MEASURES.items() if isinstance(measure, Formula)}
# Jeffreys' half a case in a class's right and wrong cell, leant towards errors and then away from them.
PRIORS = ((0.25, 0.75), (0.75, 0.25))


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
    if rule.columns:
        return found
    if rule.has_middle:
        found["auc"] = reportable_auc(counts, rule)
    elif risk_scale:
        found["net_benefit"] = net_benefit(counts, rule, risk_scale, prevalence)
    return found


def bootstrap_intervals(
    counts: Counts, rule: Rule, bootstrap: Bootstrap, risk_scale: float | None = None, prevalence: float | None = None
) -> Intervals:
    """`without_closed_form` with its intervals, for cases of both classes."""
    found, matrix = without_closed_form(counts, rule, risk_scale, prevalence), counts.matrix(rule)
    draws = resampled_areas(counts, bootstrap, ResampledCurves.pr_areas)
    precision, integral = (found[key].value or 0.0 for key in ("average_precision", "pr_area"))
    found["average_precision"] = area_interval(counts, precision, draws[0])
    found["pr_area"] = area_interval(counts, integral, draws[1])
    found["relative_pr_area"] = relative_interval(counts, precision, draws[2])
    found |= formula_intervals(matrix, bootstrap)
    if "auc" in found:
        found["auc"] = auc_among_answers(counts, rule)
    elif "net_benefit" in found and risk_scale:
        found["net_benefit"] = benefit_interval(counts, rule, risk_scale, prevalence)
    return Intervals(found, *pointwise_bands(counts))


def formula_intervals(matrix: Matrix, bootstrap: Bootstrap) -> dict[str, Estimate]:
    """From Dirichlet draws of the four cells' shares. Unlike a resample, a draw can fill an empty cell.

    They are drawn as a prevalence, a sensitivity and a specificity, so that each has its own effective size.
    """
    rng = np.random.default_rng(bootstrap.seed)

    def draw(part: tuple[str, ...], whole: tuple[str, ...], prior: tuple[float, float]) -> Floats:
        top, size = matrix.effective(part, whole)
        return rng.beta(top + prior[0], size - top + prior[1], bootstrap.resamples)

    sides = []
    for prior in PRIORS:
        events = draw(("tp", "fn"), ANSWERED, (1, 1))
        found_share, cleared = draw(("tp",), ("tp", "fn"), prior), draw(("tn",), ("tn", "fp"), prior)
        sides.append(
            (events * found_share, (1 - events) * (1 - cleared), events * (1 - found_share), (1 - events) * cleared)
        )
    found = {key: measure(matrix) for key, measure in FORMULAS.items()}
    for key, seen in found.items():
        if seen.value is not None:
            each = [
                bounds for drawn in sides for bounds in percentile_intervals(np.divide(*FORMULAS[key].quotient(*drawn)))
            ]
            found[key] = outer_bounds(seen.value, *each)
    return found


def auc_among_answers(counts: Counts, rule: Rule) -> Estimate:
    cells, cuts = counts.cells, counts.cuts(rule.thresholds)
    cells.reshape(2, -1)[:, slice(*cuts)] = 0
    return auc(counts.with_cells(cells, counts.design.outside(*cuts)))


def benefit_interval(counts: Counts, rule: Rule, scale: float, prevalence: float | None) -> Estimate:
    """MOVER on the Wilson intervals of the gain and of the harm. At a stated prevalence they are independent."""

    def weighed(cell: str, cells: tuple[str, ...], weight: float) -> Estimate:
        part, whole = matrix.effective((cell,), cells)
        low, high = wilson(part, whole)
        return Estimate(weight * part / whole, weight * low, weight * high)

    seen = net_benefit(counts, rule, scale, prevalence)
    if seen.value is None:
        return seen
    matrix, risk = counts.matrix(rule), cutoff_risk(counts, rule, scale)
    tp, fp, total, odds = matrix.tp, matrix.fp, matrix.total(), risk / (1 - risk)
    if prevalence is None:
        correlation = -math.sqrt(tp * fp / ((total - tp) * (total - fp)))
        gap = difference(weighed("tp", EVENTS + NON_EVENTS, 1), weighed("fp", EVENTS + NON_EVENTS, odds), correlation)
    else:
        gain = weighed("tp", EVENTS, prevalence)
        gap = difference(gain, weighed("fp", NON_EVENTS, (1 - prevalence) * odds), 0)
    return replace(gap, value=seen.value)
