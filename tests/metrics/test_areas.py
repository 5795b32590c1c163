"""The areas and curves, against scikit-learn and slow sums."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats
from sklearn import metrics as sk

from cutline import metrics as m
from tests import slow


@pytest.mark.parametrize("seed", [*slow.SEEDS, None])
def test_areas_equal_scikit_learns(seed):
    event, score, _, counts = slow.sample(seed) if seed is not None else slow.sample(5, 50_000)  # several blocks
    oriented, found = counts.sign * score, m.areas(counts)
    assert found.auc.value == approx(sk.roc_auc_score(event, oriented))
    assert found.average_precision.value == approx(sk.average_precision_score(event, oriented))
    weights = np.where(event, 0.03 / event.sum(), 0.97 / (~event).sum())
    assert m.average_precision(counts, 0.03) == approx(
        sk.average_precision_score(event, oriented, sample_weight=weights)
    )
    standardised = 0.5 * (1 + (m.partial_auc(counts, 0.3) - 0.15) / 0.85)
    assert standardised == approx(sk.roc_auc_score(event, oriented, max_fpr=0.3))


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_delong_equals_the_table_of_all_pairs(seed):
    event, score, _, counts = slow.sample(seed, 50)
    table, found = slow.wins(event, counts.sign * score), m.areas(counts).auc_delong
    half = 1.959963984540054 * slow.delong_variance(table) ** 0.5
    assert (found.low, found.high) == approx((max(0, table.mean() - half), min(1, table.mean() + half)))


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_pr_area_and_concentrated_area_equal_fine_sums(seed):
    counts = slow.sample(seed)[3]
    steps, pr, concentrated = (np.arange(4000) + 0.5) / 4000, 0, 0
    cuts = slow.every_cut(counts)
    for wide, narrow in itertools.pairwise(cuts):
        tp, fp = narrow.tp + steps * (wide.tp - narrow.tp), narrow.fp + steps * (wide.fp - narrow.fp)
        pr += np.mean(tp / (tp + fp)) * (wide.tp - narrow.tp) / counts.events
        concentrated += np.mean(1 - m.concentrate(fp / counts.non_events)) * (wide.tp - narrow.tp) / counts.events
    assert (m.areas(counts).pr_area.value, m.concentrated_auc(counts)) == approx((pr, concentrated), abs=1e-5)


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_auc_among_answers_equals_leaving_the_rows_out(seed):
    event, score, lower, counts = slow.sample(seed, 80)
    rule = m.Thresholds(*np.quantile(score, [0.3, 0.6]))
    kept = np.array([slow.call(value, rule, lower) != "equivocal" for value in score])
    assert m.reportable_auc(counts, rule).value == approx(sk.roc_auc_score(event[kept], counts.sign * score[kept]))


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_the_roc_interval_is_the_outer_bounds_of_two(seed):
    event, score, _, counts = slow.sample(seed, 50)
    table, found = slow.wins(event, counts.sign * score), m.auc(counts)
    area, z, t, k = table.mean(), stats.norm.ppf(0.975), np.linspace(0, 1, 100_001), 50 / 2 - 1
    held = t[(area - t) ** 2 <= z * z * t * (1 - t) * (1 + k * (1 - t) / (2 - t) + k * t / (1 + t)) / table.size]
    half = z * slow.delong_variance(table) ** 0.5 / (area * (1 - area))
    both = np.r_[held, special.expit(special.logit(area) + np.array([-half, half]))]
    assert (found.low, found.high) == approx((both.min(), both.max()), abs=2e-5)


def test_a_perfect_area_has_an_interval_though_delong_gives_none():
    found = m.areas(m.Counts.of([0, 1], [1, 2], [10, 10]))
    assert found.auc.value == found.auc.high == 1 and 0.75 < found.auc.low < 0.85
    assert found.auc_delong.low is None and "no interval" in found.auc_delong.note


def test_a_constant_score_is_chance_and_is_drawn_flat():
    counts = m.Counts.of([1, 0], [3, 3], [8, 92])
    assert m.areas(counts).pr_area.value == approx(0.08)
    assert m.pr_curve(counts).y == approx(0.08)
    assert m.concentrated_auc(counts) == approx(m.CHANCE_CONCENTRATED_AUC) == approx(0.142, abs=5e-4)


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_cost_curve_is_the_lower_envelope(seed):
    counts = slow.sample(seed)[3]
    xs, costs = m.cost_curve(counts)
    lines = [at.fn / counts.events * xs + at.fp / counts.non_events * (1 - xs) for at in slow.every_cut(counts)]
    assert costs == approx(np.min(lines, axis=0))
