"""The bootstrap that sets a rule again in each resample."""

from statistics import NormalDist

import numpy as np
import pytest
from pytest import approx

from cutline import metrics as m
from tests.metrics.shorthands import choose


def test_net_benefit_and_stability_follow_a_stated_prevalence():
    rng, event = np.random.default_rng(2), np.arange(400) < 200
    score = 1 / (1 + np.exp(2 - rng.normal(size=400) - 2 * event))
    counts, copied = m.Counts.of(event, score), m.Counts.of(event, score, np.where(event, 1, 19))
    stated, plain = m.decision_curve(counts, 1, 0.05), m.decision_curve(copied, 1)
    assert stated.score == approx(plain.score) and stated.treat_all == approx(
        0.05 - 0.95 * stated.risks / (1 - stated.risks)
    )
    ppv = m.stability(counts, m.Goal.parse("ppv=0.3"), m.Bootstrap(100), None, 0.05).shares["ppv"]
    assert ppv.apparent == m.MEASURES["ppv"](copied.matrix(choose(copied, "ppv=0.3").rule)).value
    assert 0.3 <= ppv.in_bag < 0.35 and 0.2 < ppv.out_of_bag < 0.45


@pytest.mark.parametrize("decimals", [0, 5])
def test_stability_equals_resampling_rows(decimals):
    rng, goal = np.random.default_rng(0), m.Goal.parse("youden")
    event = np.arange(120) < 40
    score = (2 * rng.normal(size=120) + 2 * event).round(decimals)
    cutoffs, out_of_bag = [], []
    for _ in range(1500):
        drawn = rng.integers(120, size=120)
        cutoffs.append(m.choose(m.Counts.of(event[drawn], score[drawn]), goal).rule.low)
        left = np.setdiff1d(np.arange(120), drawn)
        out_of_bag.append(np.mean((score[left] >= cutoffs[-1]) == event[left]))
    found = m.stability(m.Counts.of(event, score), goal, m.Bootstrap(1500))
    assert found.edges[0].resampled.mean() == approx(np.mean(cutoffs), abs=0.08)
    assert found.shares["accuracy"].out_of_bag == approx(np.mean(out_of_bag), abs=0.008)
    assert found.shares["accuracy"].out_of_bag < found.shares["accuracy"].in_bag


def test_the_bootstrap_is_seeded_and_counts_what_it_loses():
    counts = m.Counts.of([1, 0, 0, 0, 0, 0], [6, 1, 2, 3, 4, 5])
    first, again, other = (m.stability(counts, m.Goal.parse("youden"), m.Bootstrap(400, seed)) for seed in (1, 1, 2))
    assert first.one_class == again.one_class != other.one_class
    assert (
        first.one_class == approx(400 * (5 / 6) ** 6, abs=30) and len(first.edges[0].resampled) == 400 - first.one_class
    )
    assert first.shares["sensitivity"].out_of_bag is None


def test_the_expected_shares_are_those_of_the_chosen_cutoff_in_its_population():
    rng, event, youden = np.random.default_rng(5), np.arange(110) < 40, m.Goal.parse("youden")
    errors = []
    for seed in range(40):
        counts = m.Counts.of(event, rng.normal(0.2 * event))
        true = 1 - NormalDist(0.2).cdf(m.choose(counts, youden).rule.low)
        share = m.stability(counts, youden, m.Bootstrap(100, seed)).shares["sensitivity"]
        errors.append((share.expected - true, share.out_of_bag - true))
    expected, out_of_bag = np.transpose(errors)
    assert abs(expected.mean()) < 0.05 and expected.std() < out_of_bag.std() / 1.5
