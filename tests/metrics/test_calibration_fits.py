"""Calibration and net benefit, against outside fits."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import interpolate, optimize, special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from cutline import metrics as m
from tests.metrics.shorthands import risks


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
