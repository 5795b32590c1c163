"""From cuts to thresholds that a person would write."""

import itertools

import numpy as np
import pytest

from cutline import metrics as m
from tests import slow


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_every_pair_of_cuts_has_a_rule_that_gives_it(seed):
    counts = slow.sample(seed, 14)[3]
    for cuts in itertools.combinations_with_replacement(range(len(counts.scores) + 1), 2):
        assert counts.cuts(counts.rule_at(*cuts)) == cuts


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_the_starting_rule_calls_about_as_many_as_there_are_events(seed):
    counts = slow.sample(seed)[3]
    start = counts.matrix(counts.starting_rule)
    assert abs(start.fp - start.fn) == min(abs(at.fp - at.fn) for at in slow.every_cut(counts)[:-1])


def test_a_result_beyond_a_limit_gives_a_strict_edge_at_the_limit():
    counts = m.Counts.of([0, 0, 1, 1], [np.nextafter(0.01, 0), 0.01, 3, np.nextafter(50, 99)])
    assert counts.rule_at(1, 3) == m.Thresholds(0.01, 50, strict_positive=True, strict_negative=True)


@pytest.mark.parametrize("lower", [False, True])
def test_every_rule_past_a_limit_has_short_edges(lower):
    scores = [np.nextafter(0.01, 0), 1, np.nextafter(3, 0), 3, np.nextafter(5000, 1e9)]
    counts = m.Counts.of([0, 1, 0, 1, 1], scores, None, lower)
    for cuts in itertools.combinations_with_replacement(range(6), 2):
        rule = counts.rule_at(*cuts)
        assert counts.cuts(rule) == cuts and len(f"{rule.low}{rule.high}") < 13, cuts
