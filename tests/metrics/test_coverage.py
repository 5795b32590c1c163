"""A seeded slice of `python -m scripts.coverage`, with the fewest events and the shapes that are hardest."""

import itertools

import numpy as np
import pytest
from scipy import stats

from cutline import metrics as m
from scripts import coverage


def rates(settings, events, studies, design="plain"):
    """Each of Cutline's own intervals, with its coverage in each setting."""
    column = coverage.simulated(settings, [events], studies, design)[events]
    return {name: [result.coverage for result in results] for name, results in column.items() if name[0] != "*"}


def test_every_interval_holds_with_few_events():
    found = rates([("wide events", 0.85), ("floored", 0.7), ("narrow events", 0.7)], 5, 100)
    assert len(found) >= 25
    assert not {name: each for name, each in found.items() if np.mean(each) < 0.93 or min(each) < 0.88}


@pytest.mark.parametrize(("design", "events"), [("plain", 50), ("16 rows", 26)])
def test_intervals_are_not_needlessly_wide_with_many_events(design, events):
    column = coverage.simulated([("two peaks", 0.8)], [events], 80, design)[events]
    ratios = {name: coverage.width_ratio(results) for name, results in column.items()}
    assert max(ratios[name] for name in coverage.PUBLISHED) < 1.15
    assert np.nanmean(list(ratios.values())) < 1.15
    assert 0.92 < np.mean([result.coverage for results in column.values() for result in results]) < 0.98


@pytest.mark.parametrize("size", [5, 6, 10, 20, 50, 300])
def test_the_exact_coverage_of_a_share(size):
    truths, parts = np.linspace(0.0001, 0.9999, 4000)[:, None], np.arange(size + 1)
    low, high = np.array([(found.low, found.high) for found in (m.share(part, size) for part in parts)]).T
    rates = (stats.binom.pmf(parts, size, truths) * ((low <= truths) & (truths <= high))).sum(axis=1)
    assert rates.mean() > 0.945 and rates.min() > 0.88


@pytest.mark.parametrize(
    ("risks", "rule"),
    list(
        itertools.product(
            [[0.1, 0.2, 0.8, 0.9], [0.9, 0.8, 0.2, 0.1], [0.5] * 4, [0, 0, 1, 1], [1, 1, 0, 0]],
            [m.Thresholds.cutoff(0), m.Thresholds.cutoff(0.5), m.Thresholds.cutoff(0.95), m.Thresholds(0.15, 0.85)],
        )
    ),
)
@pytest.mark.parametrize("repeats", [[1, 0, 0, 1], [5] * 4])
def test_no_interval_has_zero_width(risks, rule, repeats):
    event, bootstrap = np.array([False, False, True, True]), m.Bootstrap(20)
    paired = m.pair_scores(event, [np.array(risks, float), np.array([2.0, 1, 4, 3])], [False, False], np.array(repeats))
    counts, resampled = paired.counts[0], m.paired_bootstrap(paired, 0.1, bootstrap).values()
    found, moved = m.bootstrap_intervals(counts, rule, bootstrap, 1), m.at_prevalence(counts.matrix(rule), 0.03)
    every = [
        *(m.measure_all(counts.matrix(rule)) | found.estimates).values(),
        *(m.auc(counts), m.delong(paired)[0].auc_difference, moved.ppv, moved.npv),
        *(estimate for areas in resampled for estimate in areas.scores + areas.differences),
        *(value for value in vars(m.calibration(counts, 1)).values() if isinstance(value, m.Estimate)),
    ]
    for estimate in every:
        if estimate.value is None or estimate.low is None:
            assert estimate.note
        else:
            assert estimate.low - 1e-12 <= estimate.value <= estimate.high + 1e-12
            assert estimate.high - estimate.low > 1e-3
    assert all((low >= 0).all() and (low < high).all() and (high <= 1).all() for low, high in (found.roc, found.pr))


@pytest.mark.parametrize("design", ["weights", "all"])
def test_intervals_hold_under_a_design(design):
    found = list(map(np.mean, rates([("wide events", 0.85), ("floored", 0.7)], 5, 40, design).values()))
    assert len(found) >= 23 and np.mean(found) > 0.95 and min(found) > 0.9
