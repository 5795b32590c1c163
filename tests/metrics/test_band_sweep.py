"""Kuhn's experiment of widening a band."""

import numpy as np
from pytest import approx

from cutline import metrics as m


def test_the_sweep_has_exact_decimal_edges_and_counts_the_errors_caught():
    rng = np.random.default_rng(1)
    score = rng.integers(0, 101, 900) / 100
    event = rng.random(900) < score
    steps = m.sweep(m.Counts.of(event, score), m.Thresholds.cutoff(0.7))
    assert m.Thresholds(0.6, 0.8) in [step.rule for step in steps]
    wrong = (score >= 0.7) != event
    for step in steps:
        assert step.caught == approx(np.mean((step.rule.low < score[wrong]) & (score[wrong] < step.rule.high)))


def test_the_experiment_on_a_scale_keeps_its_points_and_both_calls():
    counts = m.Counts.of([0] * 5 + [1] * 5, [1, 2, 3, 4, 5] * 2, [400, 300, 150, 50, 10, 10, 20, 30, 40, 50])
    assert [step.rule for step in m.sweep(counts, m.Thresholds.cutoff(4))] == [
        m.Thresholds.cutoff(4),
        m.Thresholds(3, 5),
    ]
