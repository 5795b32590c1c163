"""Differences between the ROC areas of scores in the same cases."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from cutline import metrics as m
from metrics.measures.paired_areas import holm
from tests import slow
from tests.metrics.shorthands import risks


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
    assert holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])
