"""Measures pooled over sites, against a slow maximum of the restricted likelihood. All data are synthetic."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from scipy.stats import t

from cutline import metrics as m
from metrics.measures.areas import area_and_variance

SENSITIVITY = m.MEASURES["sensitivity"]


def sites(number, spread, size, seed):
    rng = np.random.default_rng(seed)
    event = np.arange(size) % 3 == 0
    return [m.Counts.of(event, rng.normal(gap * event)) for gap in rng.normal(1.2, spread, number)]


def slow_random_effects(values, variances):
    def deviance(between):
        weights = 1 / (variances + between)
        squares = weights @ (values - np.average(values, weights=weights)) ** 2
        return squares - np.log(weights).sum() + np.log(weights.sum())

    between = minimize_scalar(deviance, bounds=(0, 10), method="bounded", options={"xatol": 1e-10}).x
    weights = 1 / (variances + between)
    return np.average(values, weights=weights), 1 / weights.sum(), between


@pytest.mark.parametrize(("number", "spread"), [(3, 0.5), (8, 0.4), (20, 0.3), (12, 0)])
def test_the_pooled_area_is_that_of_restricted_maximum_likelihood(number, spread):
    counts = sites(number, spread, 600, seed=number)
    areas, variances = np.array([area_and_variance(site)[:2] for site in counts]).T
    mean, variance, between = slow_random_effects(logit(areas), variances / (areas * (1 - areas)) ** 2)
    margin = t.ppf(0.975, number - 2) * np.sqrt(between + variance)

    pooled = m.pooled_area(counts)
    assert pooled.mean.value == approx(expit(mean), abs=1e-6)
    assert pooled.new_site.low <= expit(mean - margin) + 1e-6
    assert pooled.new_site.high >= expit(mean + margin) - 1e-6
    assert pooled.new_site.low < pooled.mean.low < pooled.mean.high < pooled.new_site.high
    if spread:
        assert logit(pooled.new_site.high) - mean < 1.15 * margin


def test_many_small_sites_do_not_pull_a_high_share_down():
    rng = np.random.default_rng(0)
    found = rng.binomial(8, 0.9, 300)
    pooled = m.pooled_share(SENSITIVITY, [m.Matrix(tp=int(tp), fn=8 - int(tp), fp=1, tn=9) for tp in found])
    assert pooled.mean.value == approx(found.mean() / 8, abs=0.005)


def test_sites_without_the_measure_are_left_out_and_three_are_needed():
    with_events = [m.Matrix(tp=tp, fn=10 - tp, fp=1, tn=9) for tp in (6, 8, 9)]
    without = m.Matrix(tp=0, fn=0, fp=2, tn=8)
    assert m.pooled_share(SENSITIVITY, [*with_events, without]) == m.pooled_share(SENSITIVITY, with_events)
    assert m.pooled_share(SENSITIVITY, [*with_events[:2], without]).mean.value is None


def test_a_share_that_never_varies_gets_no_range():
    pooled = m.pooled_share(SENSITIVITY, [m.Matrix(tp=5, fn=0, fp=1, tn=9)] * 4)
    assert (pooled.new_site.value, pooled.new_site.low) == (1, None)


def test_a_large_site_with_no_events_is_not_pooled_with_the_others():
    rng = np.random.default_rng(1)
    risks = rng.uniform(0.05, 0.5, (5, 300))
    others = [m.Counts.of(rng.random(300) < row, row) for row in risks]
    large, small = (m.Counts.of(np.zeros(size, bool), risks[0, :size]) for size in (300, 8))
    assert "no events" in m.pooled_observed_expected([*others, large], 1).mean.note
    assert m.pooled_observed_expected([*others, small], 1).mean.value == approx(1, abs=0.1)


def test_risks_that_are_twice_too_high_pool_to_a_half():
    rng = np.random.default_rng(1)
    risks = rng.uniform(0.05, 0.8, (10, 2000))
    pooled = m.pooled_observed_expected([m.Counts.of(rng.random(2000) < row / 2, row) for row in risks], 1)
    assert pooled.mean.low < 0.5 < pooled.mean.high
    assert pooled.mean.high - pooled.mean.low < 0.08
