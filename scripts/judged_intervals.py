"""Every interval that `scripts.coverage` judges, as worked out for one study."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from cutline import metrics as m
from metrics.designs.design import RowDesign
from metrics.measures.resampled_intervals import benefit_interval, quotient_intervals

WILSON = "*Wilson's interval at the design effect*"
DELONG_AREA = "*DeLong's plain interval, ROC area*"
DELONG_DIFFERENCE = "*DeLong's plain interval, difference*"
_SHARES = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
_STATED_PREVALENCE = 0.03
_BAND_PLACES = (5, 20, 50, 80)  # of GRID, where the curves' bands are judged


class IntervalKind(NamedTuple):
    """A row of the printed tables. A ratio is compared by its logarithm, and a difference has a power."""

    label: str
    is_ratio: bool = False
    is_difference: bool = False


class JudgedInterval(NamedTuple):
    """An estimate with its interval. `instance` tells apart those of one kind, such as a measure at two cutoffs."""

    kind: IntervalKind
    estimate: m.Estimate
    instance: str = ""


def _difference(label: str, estimate: m.Estimate) -> JudgedInterval:
    return JudgedInterval(IntervalKind(label, is_difference=True), estimate)


def _wilson_by_design_effect(counts: m.Counts, rule: m.Thresholds, key: str) -> m.Estimate:
    """Wilson's interval for a share, at the size that its linearised variance implies."""
    measure = m.MEASURES[key]
    assert isinstance(measure, m.Share)
    share = measure(counts.matrix(rule).bare)
    if not isinstance(counts.design, RowDesign) or share.value is None:
        return share
    sample = counts.design.sample
    is_positive = counts.design.places >= counts.cuts(rule)[1]
    cells = np.where(sample.event, np.where(is_positive, "tp", "fn"), np.where(is_positive, "fp", "tn"))
    in_whole = np.isin(cells, measure.whole)
    variance = sample.variance(np.where(in_whole, np.isin(cells, measure.part) - share.value, 0))
    size = float(sample.cases[in_whole].sum())
    if variance > 1e-20:
        size = share.value * (1 - share.value) * sample.weights[in_whole].sum() ** 2 / variance
    return m.share(share.value * size, size)


def quick_intervals(counts: m.Counts, rules: Iterable[m.Thresholds]) -> Iterator[JudgedInterval]:
    """The intervals at each rule that need no resampling."""
    for place, rule in enumerate(rules):
        matrix = counts.matrix(rule)
        for key in _SHARES:
            yield JudgedInterval(IntervalKind("Shares"), m.MEASURES[key](matrix), f"{key} {place}")
            yield JudgedInterval(IntervalKind(WILSON), _wilson_by_design_effect(counts, rule, key), f"{key} {place}")
        ratios = IntervalKind("Likelihood ratios", is_ratio=True)
        for key in ("lr_positive", "lr_negative"):
            yield JudgedInterval(ratios, m.MEASURES[key](matrix), f"{key} {place}")
        predictive_values = IntervalKind(f"PPV and NPV at a prevalence of {_STATED_PREVALENCE:.0%}")
        reweighted = m.at_prevalence(matrix, _STATED_PREVALENCE)
        yield JudgedInterval(predictive_values, reweighted.ppv, f"ppv {place}")
        yield JudgedInterval(predictive_values, reweighted.npv, f"npv {place}")


def formula_and_benefit_intervals(
    counts: m.Counts, rules: Iterable[m.Thresholds], seed: int
) -> Iterator[JudgedInterval]:
    """The intervals at each rule of the measures that are not shares or ratios, and of the net benefit."""
    for place, rule in enumerate(rules):
        for key, estimate in quotient_intervals(counts.matrix(rule), m.Bootstrap(seed=seed)).items():
            yield JudgedInterval(IntervalKind(m.MEASURES[key].label), estimate, str(place))
        for prevalence in (None, _STATED_PREVALENCE):
            benefit = benefit_interval(counts, rule, 1, prevalence)
            yield JudgedInterval(IntervalKind("Net benefit"), benefit, f"{prevalence} {place}")


def _band_intervals(label: str, curve: m.Curve, bounds: m.Floats) -> Iterator[JudgedInterval]:
    for place in _BAND_PLACES:
        height = np.interp(m.GRID[place], curve.x, curve.y)
        yield JudgedInterval(IntervalKind(label), m.Estimate(height, *bounds[:, place]), str(place))


def score_intervals(
    paired: m.PairedScores, band: m.Thresholds, other_rule: m.Thresholds, max_fpr: float, bootstrap: m.Bootstrap
) -> Iterator[JudgedInterval]:
    """The intervals of the first score's areas and curves, and of its differences from the second score."""
    counts = paired.counts[0]
    areas = m.areas(counts)
    (delong,) = m.delong(paired)
    resampled = m.bootstrap_intervals(counts, band, bootstrap)
    resampled_pair = m.paired_bootstrap(paired, max_fpr, bootstrap)
    (sensitivities,), (specificities,) = m.paired_calls(paired, [m.Thresholds.cutoff(band.low), other_rule])
    yield JudgedInterval(IntervalKind("ROC area"), areas.auc)
    yield _difference("Difference of ROC areas", delong.auc_difference)
    yield _difference("Difference of sensitivities", sensitivities.difference)
    yield _difference("Difference of specificities", specificities.difference)
    yield JudgedInterval(IntervalKind("AUC among answers"), resampled.estimates["auc"])
    yield JudgedInterval(IntervalKind("Average precision"), resampled.estimates["average_precision"])
    yield JudgedInterval(IntervalKind("PR area"), resampled.estimates["pr_area"])
    yield JudgedInterval(IntervalKind("Relative PR area"), resampled.estimates["relative_pr_area"])
    yield JudgedInterval(IntervalKind("Partial AUC"), resampled_pair["partial_auc"].scores[0])
    yield _difference("Difference of average precisions", resampled_pair["average_precision"].differences[0])
    yield _difference("Difference of partial AUCs", resampled_pair["partial_auc"].differences[0])
    yield from _band_intervals("ROC band", m.roc_curve(counts), resampled.roc)
    yield from _band_intervals("PR band", m.pr_curve(counts), resampled.pr)
    yield JudgedInterval(IntervalKind(DELONG_AREA), areas.auc_delong)
    yield _difference(DELONG_DIFFERENCE, delong.auc_difference_delong)


def calibration_intervals(counts: m.Counts, risks: m.Floats, slope: float) -> Iterator[JudgedInterval]:
    """The intervals of calibration, and its curve's band round the true risk at each of the predicted `risks`."""
    calibration = m.calibration(counts, 1)
    yield JudgedInterval(IntervalKind("Brier score"), calibration.brier)
    yield JudgedInterval(IntervalKind("Observed ÷ expected"), calibration.observed_expected)
    yield JudgedInterval(IntervalKind("Calibration intercept"), calibration.intercept)
    yield JudgedInterval(IntervalKind("Calibration slope"), calibration.slope)
    smooth = m.calibration_curve(counts, 1).smooth
    if not smooth:
        return
    for place, risk in enumerate(risks):
        is_on_curve = smooth.predicted[0] <= risk * (1 + 1e-9) and risk * (1 - 1e-9) <= smooth.predicted[-1]
        if is_on_curve:
            true_risk = 1 / (1 + (1 / risk - 1) ** slope)
            low = np.interp(risk, smooth.predicted, smooth.low)
            high = np.interp(risk, smooth.predicted, smooth.high)
            yield JudgedInterval(IntervalKind("Calibration band"), m.Estimate(true_risk, low, high), str(place))
