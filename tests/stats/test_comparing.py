import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest

import cutline
from cutline import metrics as m
from cutline.sections import comparison


@pytest.mark.parametrize(("first", "second"), [(9, 1), (0, 6), (4, 4), (3, 4), (480, 530)])
def test_mcnemars_p_is_the_binomial_tests(first, second):
    assert m.mcnemar(7, first, second, 2).p == approx(binomtest(first, first + second).pvalue)


@pytest.mark.parametrize(
    ("table", "bounds"),
    [((36, 12, 2, 0), (0.0569, 0.3404)), ((20, 12, 2, 16), (0.0562, 0.3292)), ((18, 12, 2, 18), (0.0562, 0.3290))],
)
def test_the_interval_is_as_in_newcombes_table(table, bounds):
    found = m.mcnemar(*table).difference
    assert (found.low, found.high) == approx(bounds, abs=1e-4)


def test_sizes_need_not_be_whole_and_full_agreement_proves_nothing():
    assert m.mcnemar(5, 9, 1, 5).p < m.mcnemar(5, 8.5, 1.2, 5).p < m.mcnemar(5, 8, 2, 5).p
    same = m.mcnemar(12, 0, 0, 0)
    assert same.p == 1 and same.difference.low < 0 < same.difference.high


def test_paired_calls_count_as_row_by_row():
    rng = np.random.default_rng(0)
    event, repeats = rng.random(200) < 0.3, rng.integers(0, 4, 200)
    a, b, c = (rng.integers(0, 8, 200) + sign * 2.0 * event for sign in (1, -1, 1))
    rules = m.Rule.cutoff(5), m.Rule(2, 4), m.Rule.cutoff(4, strict=True)
    right = [np.where(event, a >= 5, a < 5), np.where(event, b < 4, b > 2), np.where(event, c > 4, c <= 4)]
    found = m.paired_calls(m.pair(event, [a, b, c], [False, True, False], repeats), rules)
    for tests, rows in zip(found, (event, ~event), strict=True):
        for test, (x, y) in zip(tests, itertools.combinations(right, 2), strict=True):
            only = repeats[rows & x & ~y].sum(), repeats[rows & y & ~x].sum()
            assert (test.only_first, test.only_second) == only
            assert test.difference.value == approx((only[0] - only[1]) / repeats[rows].sum())


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        (("noise", "good"), "good is better than noise overall"),
        (("good", "alike"), "cannot be told apart here"),
        (("good", "doubled"), "Neither is better"),
        (("noise", "good", "doubled"), "it is better than noise; it cannot be told apart from doubled."),
    ],
)
def test_the_verdict_names_a_better_score_only_where_the_interval_does(scores, said):
    rng = np.random.default_rng(1)
    event, noise = np.arange(200) % 2, rng.normal(size=(3, 200))
    good = 1.5 * event + noise[0]
    columns = {"good": good, "doubled": 2 * good, "alike": good + noise[1] / 10, "noise": noise[2]}
    study = cutline.load(pd.DataFrame(columns | {"outcome": event}), outcome="outcome", score=list(scores))
    assert said in comparison.areas(study).blocks[0].text
