"""The measures of a matrix and their closed-form intervals, against outside values."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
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
