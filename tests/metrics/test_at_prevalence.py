"""A rule at another prevalence."""

import numpy as np
from pytest import approx
from sklearn.metrics import precision_score

from cutline import metrics as m
from tests.metrics.shorthands import risks


def test_another_prevalence_reweights_whole_classes():
    event, risk = risks(2)
    weights = np.where(event, 0.03 / event.sum(), 0.97 / (~event).sum())
    found = m.at_prevalence(m.Counts.of(event, risk).matrix(m.Thresholds(0.2, 0.5)), 0.03)
    assert found.ppv.value == approx(precision_score(event, risk >= 0.5, sample_weight=weights))
    assert found.npv.value == approx(precision_score(~event, risk <= 0.2, sample_weight=weights))
    assert sum(found.per_thousand.values()) == approx(1000)
