"""The cumulative counts, against calling each row."""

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


def test_the_two_zeros_are_tied_and_adjacent_floats_are_not():
    assert m.Counts.of([0, 1, 0, 1], [0.0, -0.0, -5e-324, 5e-324]).scores.tolist() == [-5e-324, 0, 5e-324]


@pytest.mark.parametrize(
    "arguments", [([0, 2], [1, 2]), ([0, 1], [1, np.nan]), ([0], [1, 2]), ([], []), ([0, 1], [1, 2], [1, 0.5])]
)
def test_bad_arrays_are_refused(arguments):
    with pytest.raises(m.InputError):
        m.Counts.of(*arguments)
