import itertools

import numpy as np
import pytest

from cutline import metrics as m
from tests import slow


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_matrix_equals_calling_each_row(seed):
    event, score, lower, counts = slow.sample(seed)
    rng = np.random.default_rng(seed)
    edges = np.r_[score, np.nextafter(score, 9), -99, 99]
    for strict in itertools.product((False, True), repeat=2):
        for _ in range(8):
            low, high = sorted(rng.choice(edges, 2))
            for rule in (m.Thresholds(low, high, *strict), m.Thresholds(low, low, *strict)):
                assert counts.matrix(rule) == slow.matrix(event, score, rule, lower)


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_a_count_is_a_repeated_row_in_any_order(seed):
    event, score, lower, _ = slow.sample(seed)
    rng = np.random.default_rng(seed)
    repeats = rng.integers(0, 4, len(event)) + (np.arange(len(event)) == 0)
    order = rng.permutation(np.repeat(np.arange(len(event)), repeats))
    weighted, rows = m.Counts.of(event, score, repeats, lower), m.Counts.of(event[order], score[order], None, lower)
    for name in ("scores", "events_below", "non_events_below"):
        assert np.array_equal(getattr(weighted, name), getattr(rows, name))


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


def test_the_two_zeros_are_tied_and_adjacent_floats_are_not():
    assert m.Counts.of([0, 1, 0, 1], [0.0, -0.0, -5e-324, 5e-324]).scores.tolist() == [-5e-324, 0, 5e-324]


def test_a_result_beyond_a_limit_gives_a_strict_edge_at_the_limit():
    counts = m.Counts.of([0, 0, 1, 1], [np.nextafter(0.01, 0), 0.01, 3, np.nextafter(50, 99)])
    assert counts.rule_at(1, 3) == m.Thresholds(0.01, 50, strict_positive=True, strict_negative=True)


@pytest.mark.parametrize(
    "arguments", [([0, 2], [1, 2]), ([0, 1], [1, np.nan]), ([0], [1, 2]), ([], []), ([0, 1], [1, 2], [1, 0.5])]
)
def test_bad_arrays_are_refused(arguments):
    with pytest.raises(m.InputError):
        m.Counts.of(*arguments)


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_bins_hold_every_case_where_it_is_drawn(seed):
    event, score, _, counts = slow.sample(seed, 200)
    for log in {False, m.allows_log(counts)}:
        bins = m.histogram(counts, log)
        assert (bins.events.sum(), bins.non_events.sum()) == (counts.events, counts.non_events)
        assert (bins.left < bins.right).all()
        for place in range(1, len(bins.left) - 2):
            assert bins.events[place] == (event & (bins.left[place] <= score) & (score < bins.right[place])).sum()


@pytest.mark.parametrize("size", [12, 50, 5000])
def test_one_outlier_does_not_squash_the_histogram(size):
    score = np.r_[np.linspace(0, 1, size), 1e6]
    bins = m.histogram(m.Counts.of(np.arange(size + 1) % 2, score))
    assert bins.open_right and bins.right[-1] < 1.5


@pytest.mark.parametrize("lower", [False, True])
def test_thinned_stops_are_short_and_exact(lower):
    rng = np.random.default_rng(0)
    event, score = rng.random(60_000) < 0.1, rng.lognormal(size=60_000)
    counts = m.Counts.of(event, score, lower_is_event=lower)
    stops = m.slider_stops(counts, 0, 10)
    assert not stops.complete and 10_000 < len(stops.values) <= m.MOST_STOPS
    assert np.median([len(repr(abs(value))) for value in stops.values.tolist()]) <= 7
    for at in range(0, len(stops.values), 97):
        assert stops.before[0][at] == (event & (counts.sign * score < stops.values[at])).sum()


@pytest.mark.parametrize("lower", [False, True])
def test_every_rule_past_a_limit_has_short_edges(lower):
    scores = [np.nextafter(0.01, 0), 1, np.nextafter(3, 0), 3, np.nextafter(5000, 1e9)]
    counts = m.Counts.of([0, 1, 0, 1, 1], scores, None, lower)
    for cuts in itertools.combinations_with_replacement(range(6), 2):
        rule = counts.rule_at(*cuts)
        assert counts.cuts(rule) == cuts and len(f"{rule.low}{rule.high}") < 13, cuts
