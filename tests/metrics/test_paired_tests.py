"""McNemar's test, and the paired tests of areas with repeated patients."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special, stats

from cutline import metrics as m
from tests import slow


@pytest.mark.parametrize(("first", "second"), [(9, 1), (0, 6), (4, 4), (3, 4), (480, 530)])
def test_mcnemars_p_is_the_chi_squared_tests(first, second):
    assert m.mcnemar(7, first, second, 2).p == approx(stats.chisquare([first, second]).pvalue)


@pytest.mark.parametrize("table", [(1, 1, 7, 12), (36, 12, 2, 0), (20, 0, 5, 16), (3, 4, 0, 0)])
def test_tangos_bounds_are_where_the_score_test_starts_to_reject(table):
    both, first, second, neither = table
    size, found = sum(table), m.mcnemar(*table).difference
    for gap in (found.low, found.high):
        shares = np.linspace(max(0, -gap), (1 - gap) / 2, 200_001)
        counts = [[first], [second], [both + neither]]
        likeliest = shares[
            special.xlogy(counts, np.clip([shares + gap, shares, 1 - 2 * shares - gap], 0, 1)).sum(0).argmax()
        ]
        z = (first - second - size * gap) / np.sqrt(size * (2 * likeliest + gap * (1 - gap)))
        assert abs(z) == approx(1.96, abs=1e-3)


def rows_of_patients(rng, patients, rows, gap):
    """Half of the patients have the event. Each has a level of their own, which both scores share."""
    patient = np.repeat(np.arange(patients), rows)
    event = patient % 2 == 0
    level = rng.normal(0, 0.8, patients)[patient]
    scores = [level + rng.normal(0, 0.6, len(patient)) + shift * event for shift in (1.2 + gap, 1.2)]
    return m.Sample.of(event, patients=patient), scores


def test_an_interval_leaves_out_zero_just_where_its_p_is_under_5_per_cent():
    rng, agreed = np.random.default_rng(0), set()
    for turn in range(240):
        sample, scores = rows_of_patients(rng, int(rng.integers(8, 90)), (1, 1, 5)[turn % 3], 0.4)
        if turn % 2:
            sample = replace(sample, sampling=rng.lognormal(0, 0.7, len(sample.event)))
        paired = m.pair_scores(sample, scores, [False, False])
        (areas,), ((found,), (cleared,)) = m.delong(paired), m.paired_calls(paired, [m.Thresholds.cutoff(0.7)] * 2)
        for gap, p in ((areas.auc_difference, areas.p), (found.difference, found.p), (cleared.difference, cleared.p)):
            agreed.add((gap.low > 0 or gap.high < 0, p < 0.05))
    assert agreed == {(True, True), (False, False)}


def obuchowskis_half_width(sample, scores):
    """For patients who have one class throughout, from each patient's sum of placement values."""
    event = sample.event
    gaps = slow.wins(event, scores[0]) - slow.wins(event, scores[1])
    variance = 0
    for rows, placements in ((event, gaps.mean(axis=1)), (~event, gaps.mean(axis=0))):
        sums = pd.Series(placements - gaps.mean()).groupby(sample.patients[rows]).sum()
        variance += (sums**2).sum() * len(sums) / (len(sums) - 1) / rows.sum() ** 2
    return stats.t.ppf(0.975, sample.patients.max()) * variance**0.5


def test_with_repeated_patients_the_difference_is_obuchowskis():
    sample, scores = rows_of_patients(np.random.default_rng(1), 40, 16, 0.3)
    gap = m.delong(m.pair_scores(sample, scores, [False, False]))[0].auc_difference
    assert gap.high - gap.value == approx(obuchowskis_half_width(sample, scores))


@pytest.mark.parametrize(("gap", "least", "most"), [(0, 0.01, 0.09), (0.3, 0.8, 1)])
def test_40_patients_of_16_rows_show_a_real_difference_and_no_other(gap, least, most):
    rng, significant = np.random.default_rng(2), []
    for _ in range(200):
        sample, scores = rows_of_patients(rng, 40, 16, gap)
        paired = m.pair_scores(sample, scores, [False, False])
        sensitivity = m.paired_calls(paired, [m.Thresholds.cutoff(1)] * 2)[0][0]
        significant.append([m.delong(paired)[0].p < 0.05, sensitivity.p < 0.05])
    assert all(least <= share <= most for share in np.mean(significant, axis=0))


def test_sizes_need_not_be_whole_and_full_agreement_proves_nothing():
    assert m.mcnemar(5, 9, 1, 5).p < m.mcnemar(5, 8.5, 1.2, 5).p < m.mcnemar(5, 8, 2, 5).p
    same = m.mcnemar(12, 0, 0, 0)
    assert same.p == 1 and same.difference.low < 0 < same.difference.high


def test_paired_calls_count_as_row_by_row():
    rng = np.random.default_rng(0)
    event, repeats = rng.random(200) < 0.3, rng.integers(0, 4, 200)
    a, b, c = (rng.integers(0, 8, 200) + sign * 2.0 * event for sign in (1, -1, 1))
    rules = m.Thresholds.cutoff(5), m.Thresholds(2, 4), m.Thresholds.cutoff(4, strict=True)
    right = [np.where(event, a >= 5, a < 5), np.where(event, b < 4, b > 2), np.where(event, c > 4, c <= 4)]
    found = m.paired_calls(m.pair_scores(event, [a, b, c], [False, True, False], repeats), rules)
    for tests, rows in zip(found, (event, ~event), strict=True):
        for test, (x, y) in zip(tests, itertools.combinations(right, 2), strict=True):
            only = repeats[rows & x & ~y].sum(), repeats[rows & y & ~x].sum()
            assert (test.only_first, test.only_second) == only
            assert test.difference.value == approx((only[0] - only[1]) / repeats[rows].sum())
