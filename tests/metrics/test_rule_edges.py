"""From cuts to thresholds that a person would write."""

import itertools
from decimal import Decimal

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
def test_the_start_is_the_most_sensitive_cutoff_with_the_greatest_youden_index(seed):
    counts = slow.sample(seed)[3]
    best = max(slow.every_cut(counts), key=lambda at: (at.tp * at.tn - at.fp * at.fn, at.tp, at.fp))
    assert counts.matrix(m.youden_cutoff(counts)) == best
    assert m.youden_cutoff(counts) == m.choose(counts, m.Goal.parse("youden")).rule


def shortest_with_the_same_calls(score, has_same_calls):
    """Try every number near a score, from the coarsest step to the finest, and from the highest down."""
    for power in range(6, -18, -1):
        step = Decimal(10) ** power
        nearest = int(Decimal(score) / step)
        for multiple in range(nearest + 12, nearest - 12, -1):
            if has_same_calls(float(multiple * step)):
                return float(multiple * step)
    return None


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("scale", [1e-6, 1, 3000])
def test_a_long_score_gives_way_to_the_highest_of_the_shortest_numbers_with_its_calls(lower, scale):
    rng = np.random.default_rng(5)
    counts = m.Counts.of(rng.random(40) < 0.4, rng.normal(size=40) * scale, lower_is_event=lower)
    stops = m.slider_stops(counts, -scale, scale).values
    for cut in range(1, 40):
        expected = shortest_with_the_same_calls(
            counts.score_at(cut), lambda edge, cut=cut: counts.cuts(m.Thresholds.cutoff(edge)) == (cut, cut)
        )
        assert counts.rule_at(cut, cut) == m.Thresholds.cutoff(expected)
        assert counts.sign * expected in stops


@pytest.mark.parametrize("goal", ["assured-sensitivity=0.8", "assured-specificity=0.8", "prevalence", "ppv=0.6"])
def test_every_goal_gives_a_cutoff_that_a_person_would_write(goal):
    rng = np.random.default_rng(2)
    event = rng.random(90) < 0.4
    counts = m.Counts.of(event, rng.beta(2 + 2 * event, 3))
    assert len(repr(m.choose(counts, m.Goal.parse(goal), risk_scale=1).rule.low)) <= len("0.1234")


def test_a_recorded_value_of_five_digits_stays():
    counts = m.Counts.of([0, 1, 1, 1, 1], [0.0001, 0.00012345, 1.2345, 12.3456, 987654])
    assert [counts.rule_at(cut, cut).low for cut in range(1, 5)] == [0.00012345, 1.2345, 10, 900000]


@pytest.mark.parametrize("lower", [False, True])
def test_both_edges_of_every_band_are_short(lower):
    counts = m.Counts.of([0, 1, 0, 1, 1], np.sqrt([2, 3, 5, 7, 11]), lower_is_event=lower)
    for cuts in itertools.combinations_with_replacement(range(6), 2):
        rule = counts.rule_at(*cuts)
        assert counts.cuts(rule) == cuts and len(f"{rule.low}{rule.high}") == 6, cuts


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
