import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats
from sklearn import metrics as sk

from cutline import metrics as m
from metrics.measures.estimate import difference
from tests import slow


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_measures_equal_scikit_learns(seed):
    event, score, _, _ = slow.sample(seed - seed % 5, 80)
    cutoff = np.sort(score)[20 + seed]
    called, found = score >= cutoff, m.measure_all(m.Counts.of(event, score).matrix(m.Thresholds.cutoff(cutoff)))
    expected = {
        "sensitivity": sk.recall_score(event, called),
        "specificity": sk.recall_score(~event, ~called),
        "ppv": sk.precision_score(event, called),
        "npv": sk.precision_score(~event, ~called),
        "accuracy": sk.accuracy_score(event, called),
        "kappa": sk.cohen_kappa_score(event, called),
        "f1": sk.f1_score(event, called),
        "mcc": sk.matthews_corrcoef(event, called),
        "g_mean": stats.gmean(sk.recall_score(event, called, average=None)),
    }
    assert {key: found[key].value for key in expected} == approx(expected)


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


@pytest.mark.parametrize(("part", "whole"), [(0, 7), (7, 7), (26, 41), (2, 10**6)])
def test_wilson_equals_scipys(part, whole):
    found, expected = m.share(part, whole), stats.binomtest(part, whole).proportion_ci(method="wilson")
    assert (found.low, found.high) == approx(tuple(expected))


def test_one_case_from_an_end_takes_poissons_bound():
    mean = stats.chi2.ppf(0.05, 2) / 2
    assert (m.share(1, 20).low, m.share(19, 20).high) == approx((mean / 20, 1 - mean / 20))


@pytest.mark.parametrize("matrix", [m.Matrix(26, 14, 15, 58), m.Matrix(5, 1, 0, 40), m.Matrix(6, 9, 0, 0)])
def test_a_likelihood_ratios_bounds_are_where_newcombes_difference_reaches_zero(matrix):
    found = m.MEASURES["lr_positive"](matrix)
    a, b = m.share(matrix.tp, matrix.tp + matrix.fn), m.share(matrix.fp, matrix.fp + matrix.tn)
    assert a.value - found.low * b.value == approx(np.hypot(a.value - a.low, found.low * (b.high - b.value)))
    assert found.high * b.value - a.value == approx(np.hypot(a.high - a.value, found.high * (b.value - b.low)))


def test_a_difference_equals_newcombes_printed_example():
    """Statistics in Medicine 1998;17:873, table II, method 10."""
    found = difference(m.share(56, 70), m.share(48, 80), 0)
    assert (found.low, found.high) == approx((0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize(
    ("matrix", "printed"),
    [
        (m.Matrix(460, 67, 80, 393), (0.852, 0.854, 0.853, 0.705, 1)),
        (m.Matrix(396, 27, 27, 328, 117, 105), (0.936, 0.924, 0.931, 0.860, 0.778)),
    ],
)
def test_kuhns_printed_test_set_rates(matrix, printed):
    assert tuple(round(m.MEASURES[key](matrix).value, 3) for key in m.KUHN_MEASURES[1:]) == printed


def test_an_empty_denominator_is_undefined_with_its_reason():
    found = m.measure_all(m.Matrix(0, 0, 3, 3))
    assert found["ppv"] == m.Estimate(None, note="no positive calls")
    assert all(
        estimate.note for estimate in m.measure_all(m.Matrix(0, 0, 0, 0, 2, 2)).values() if estimate.value is None
    )


def test_a_zero_cell_still_has_one_bound():
    never, always = (m.MEASURES[key](m.Matrix(20, 0, 0, 30)) for key in ("lr_negative", "lr_positive"))
    assert never.value == 0 and 0.1 < never.high < 0.2
    assert always.value is None and 5 < always.low < 10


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
