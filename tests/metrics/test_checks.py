import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import interpolate, optimize, special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, precision_score

from cutline import metrics as m
from metrics.measures.areas import pr_areas
from metrics.measures.resampled_areas import ResampledCurves
from tests import slow


def risks(seed, size=400):
    rng = np.random.default_rng(seed)
    risk = rng.beta(2, 4, size).round(3).clip(0.001, 0.999)
    return rng.random(size) < risk**0.8, risk


@pytest.mark.parametrize("seed", range(12))
def test_paired_delong_equals_the_table_of_all_pairs(seed):
    event, first, lower, counts = slow.sample(seed, 40)
    rng = np.random.default_rng(seed)
    second, repeats = (rng.normal(size=40) + event).round(1), rng.integers(1, 4, 40)
    (found,) = m.delong(m.pair_scores(event, [first, second], [lower, False], repeats))
    rows = np.repeat(np.arange(40), repeats)
    gaps = slow.wins(event[rows], counts.sign * first[rows]) - slow.wins(event[rows], second[rows])
    assert found.auc_difference.value == approx(gaps.mean())
    variance = slow.delong_variance(gaps)
    assert found.p_delong == approx(2 * stats.norm.sf(abs(gaps.mean()) / variance**0.5))
    if min(gaps.shape) < 30:
        variance += 0.075 * sum(1 / size**2 for size in gaps.shape)
    assert found.p == approx(2 * stats.norm.sf(abs(gaps.mean()) / variance**0.5))
    assert found.auc_difference.high - found.auc_difference.value == approx(1.959964 * variance**0.5)


def test_a_score_does_not_differ_from_itself():
    event, score = risks(0)
    paired = m.pair_scores(event, [score, 2 * score], [False, False])
    assert m.delong(paired)[0].p is None
    difference = m.paired_bootstrap(paired, 0.2, m.Bootstrap(30))["average_precision"].differences[0]
    for found in (difference, m.delong(paired)[0].auc_difference):
        assert (found.value, found.low) == (0, None) and "same order" in found.note


def test_holm():
    assert m.holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize(("seed", "lower", "scale"), list(itertools.product(range(3), (False, True), (1, 100))))
def test_calibration_and_net_benefit_equal_outside_fits(seed, lower, scale):
    event, risk = risks(seed)
    counts = m.Counts.of(event, (scale * (1 - risk if lower else risk)).round(3), lower_is_event=lower)
    found, logit = m.calibration(counts, scale), special.logit(risk)
    assert found.brier.value == approx(brier_score_loss(event, risk))
    assert found.observed_expected.value == approx(event.sum() / risk.sum())
    assert found.intercept.value == approx(optimize.brentq(lambda a: (event - special.expit(a + logit)).sum(), -9, 9))
    assert found.slope.value == approx(
        LogisticRegression(C=np.inf, tol=1e-10).fit(logit[:, None], event).coef_[0, 0], rel=1e-5
    )
    curve = m.decision_curve(counts, scale)
    for at in (19, 59, 120):
        t = curve.risks[at]
        assert curve.score[at] == approx(np.mean((risk >= t) * np.where(event, 1, -t / (1 - t))))
        assert curve.treat_all[at] == approx(np.mean(np.where(event, 1, -t / (1 - t))))


def test_certain_and_constant_predictions_are_handled_openly():
    event, risk = risks(0)
    plain = m.calibration(m.Counts.of(event, risk), 1)
    certain = m.calibration(m.Counts.of(np.r_[event, 1, 0, 1], np.r_[risk, 0, 0, 1]), 1)
    assert (certain.certain, certain.certain_and_wrong, certain.slope) == (3, 1, plain.slope)
    constant = m.calibration(m.Counts.of([1, 0], [0.2, 0.2], [10, 90]), 1)
    assert constant.slope.value is None and constant.intercept.value == approx(special.logit(0.1) - special.logit(0.2))
    assert "infinite" in m.calibration(m.Counts.of([0, 1], [0.2, 0.6]), 1).slope.note


def test_the_smooth_curve_and_bins_follow_the_truth():
    event, risk = risks(1, 60_000)
    curve = m.calibration_curve(m.Counts.of(event, risk), 1)
    assert curve.smooth.observed == approx(curve.smooth.predicted**0.8, abs=0.02)
    assert curve.spread[1].sum() == 60_000
    assert [observed.value for _, observed in curve.bins] == approx([mean**0.8 for mean, _ in curve.bins], abs=0.02)


@pytest.mark.parametrize(("size", "shares"), [(80, (0.1, 0.5, 0.9)), (300, (0.05, 0.35, 0.65, 0.95))])
def test_the_smooth_curve_equals_a_fit_on_scipys_natural_splines(size, shares):
    event, risk = risks(3, size)
    knots = np.quantile(special.logit(risk), shares, method="inverted_cdf")
    natural = interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")

    def terms(risk):
        inside = special.logit(risk).clip(knots[0], knots[-1])
        return natural(inside) + natural(inside, 1) * (special.logit(risk) - inside)[:, None]

    fit = LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cholesky", tol=1e-12).fit(terms(risk), event)
    covariance = np.linalg.inv(terms(risk).T * fit.predict_proba(terms(risk)).prod(axis=1) @ terms(risk))
    smooth = m.calibration_curve(m.Counts.of(event, risk), 1).smooth
    grid = terms(smooth.predicted)
    half = 1.959964 * np.sqrt(np.diag(grid @ covariance @ grid.T))
    for found, side in ((smooth.low, -1), (smooth.observed, 0), (smooth.high, 1)):
        assert found == approx(special.expit(fit.decision_function(grid) + side * half), abs=1e-6)


def test_no_smooth_curve_where_the_cases_cannot_carry_one():
    spaced = np.linspace(0.01, 0.99, 600)
    for event, risk in (
        risks(0, 15),
        (spaced > 0.4, spaced),
        ([1, 0] * 50, [0.2] * 100),
        ([1, 0] * 50, [0, 0, 1, 1] * 25),
    ):
        curve = m.calibration_curve(m.Counts.of(event, risk), 1)
        assert curve.smooth is None and sum(observed.fraction[1] for _, observed in curve.bins) == len(risk)


def test_no_net_benefit_for_a_marker_a_band_or_a_risk_of_one():
    counts = m.Counts.of(*risks(0))
    for rule, scale in ((m.Thresholds.cutoff(0.3), None), (m.Thresholds(0.2, 0.4), 1), (m.Thresholds.cutoff(1), 1)):
        assert m.net_benefit(counts, rule, scale).value is None


def test_another_prevalence_reweights_whole_classes():
    event, risk = risks(2)
    weights = np.where(event, 0.03 / event.sum(), 0.97 / (~event).sum())
    found = m.at_prevalence(m.Counts.of(event, risk).matrix(m.Thresholds(0.2, 0.5)), 0.03)
    assert found.ppv.value == approx(precision_score(event, risk >= 0.5, sample_weight=weights))
    assert found.npv.value == approx(precision_score(~event, risk <= 0.2, sample_weight=weights))
    assert sum(found.per_thousand.values()) == approx(1000)


@pytest.mark.parametrize("seed", range(8))
def test_areas_of_many_resamples_at_once_equal_those_of_each(seed):
    counts, bootstrap = slow.sample(seed, 12)[3], m.Bootstrap(40, seed)
    (batch,) = bootstrap.batches(counts.cells)
    found, expected = ResampledCurves(batch), []
    for drawn, _ in bootstrap.draws(counts.cells):
        one = counts.with_cells(drawn, counts.design)
        values = [estimate.value for estimate in pr_areas(one).values()]
        expected.append([*values, m.partial_auc(one, 0.3)] if one.has_both_classes else [np.nan] * 4)
    assert np.c_[found.pr_areas().T, found.partial_auc(0.3)] == approx(np.array(expected), nan_ok=True)


def test_with_many_cases_intervals_come_near_a_plain_bootstrap_of_rows():
    (event, risk), rng, rule = risks(4, 3000), np.random.default_rng(0), m.Thresholds.cutoff(0.4)

    def values(rows):
        counts = m.Counts.of(event[rows], risk[rows])
        return m.without_closed_form(counts, rule, 1) | {"auc": m.auc(counts)} | vars(m.calibration(counts, 1))

    resamples = [values(rng.integers(3000, size=3000)) for _ in range(300)]
    found = values(slice(None)) | m.bootstrap_intervals(m.Counts.of(event, risk), rule, m.Bootstrap(), 1).estimates
    for key in found.keys() - {"certain", "certain_and_wrong"}:
        plain = 2 * 1.96 * np.std([each[key].value for each in resamples])
        assert 0.85 < (found[key].high - found[key].low) / plain < (1.6 if key == "relative_pr_area" else 1.2), key


def test_the_interval_among_answers_is_that_of_the_rows_with_an_answer():
    event, risk = risks(5)
    found = m.bootstrap_intervals(m.Counts.of(event, risk), m.Thresholds(0.2, 0.5), m.Bootstrap(20)).estimates["auc"]
    kept = (risk <= 0.2) | (risk >= 0.5)
    assert found == m.auc(m.Counts.of(event[kept], risk[kept]))
