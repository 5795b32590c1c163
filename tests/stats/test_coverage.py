"""Seeded simulations: each kind of 95% interval covers the truth about that often."""

from collections import defaultdict

import numpy as np
import pytest
from scipy.special import expit

from cutline import metrics as m

RULE = m.Rule.cutoff(0.3)


def draw(rng, size):
    signal = rng.normal(-1, 1.3, size)
    return rng.random(size) < expit(signal), expit(signal), signal + rng.normal(0, 1.5, size)


def closed_form(event, risk, other):
    paired = m.pair(event, [risk, other], [False, False])
    counts = paired.counts[0]
    matrix, calibration = counts.matrix(RULE), m.calibration(counts, 1)
    smooth = m.calibration_curve(counts, 1).smooth
    band = [np.interp(0.3, smooth.predicted, line) for line in (smooth.observed, smooth.low, smooth.high)]
    return {
        "calibration band": m.Estimate(*band),
        **{key: m.MEASURES[key](matrix) for key in ("sensitivity", "ppv", "lr_positive", "lr_negative")},
        **{key: getattr(calibration, key) for key in ("brier", "intercept", "slope", "observed_expected")},
        "lr, often with a zero cell": m.MEASURES["lr_negative"](counts.matrix(m.Rule.cutoff(0.05))),
        "auc": m.auc(counts),
        "auc difference": m.delong(paired)[0].auc_difference,
        "ppv at 3%": m.at_prevalence(matrix, 0.03).ppv,
    }


def resampled(event, risk, other, resamples=150):
    paired, bootstrap = m.pair(event, [risk, other], [False, False]), m.Bootstrap(resamples, int(event.sum()))
    found = m.bootstrap_intervals(paired.counts[0], RULE, bootstrap, 1)
    differences = {
        f"{key} difference": each.differences[0] for key, each in m.paired_bootstrap(paired, 0.2, bootstrap).items()
    }
    roc = m.roc_curve(paired.counts[0])
    return found.estimates | differences | {"roc band": m.Estimate(np.interp(0.2, roc.x, roc.y), *found.roc[:, 20])}


@pytest.mark.parametrize(("estimate", "samples", "least"), [(closed_form, 800, 0.925), (resampled, 100, 0.85)])
def test_coverage(estimate, samples, least):
    rng, covered = np.random.default_rng(7), defaultdict(list)
    population = draw(rng, 300_000)
    truth = estimate(*population) if estimate is closed_form else resampled(*population, resamples=20)
    for _ in range(samples):
        for key, found in estimate(*draw(rng, 300)).items():
            covered[key].append(found.low <= truth[key].value <= found.high)
    rates = {key: float(np.mean(hits)) for key, hits in covered.items()}
    assert min(rates.values()) >= least and np.mean(list(rates.values())) < 0.97, rates
