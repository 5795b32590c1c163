"""Targets that must hold with 95% confidence."""

from fractions import Fraction as F

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from cutline import metrics as m
from tests.metrics.shorthands import choose


@pytest.mark.parametrize(("events", "level"), [(5, 0.9), (10, 0.9), (20, 0.95), (100, 0.9)])
def test_the_chance_of_falling_short_equals_a_simulation(events, level):
    scores = np.sort(np.random.default_rng(0).random((20_000, events)))
    missed = int(events * (1 - F(str(level))))
    assert m.shortfall_chance(events, level) == approx(np.mean(1 - scores[:, missed] < level), abs=0.012)


def test_assurance_names_the_cases_that_it_needs():
    short, enough = (m.Counts.of(np.arange(size + 5) >= 5, np.arange(size + 5)) for size in (58, 59))
    assert choose(short, "assured-sensitivity=0.95").needed == (("sensitivity", 59),)
    assert choose(enough, "assured-sensitivity=0.95").rule == m.Thresholds.cutoff(5)
    assert choose(enough, "assured-specificity=0.99").needed == (("specificity", 299),)


@pytest.mark.parametrize("lower", [False, True])
def test_assured_targets_hold_in_the_population_and_plain_ones_do_not(lower):
    rng, event, sign = np.random.default_rng(4), np.arange(300) < 100, -1 if lower else 1
    held = {goal: [] for goal in ("sensitivity", "assured-sensitivity", "assured-specificity")}
    for _ in range(1500):
        counts = m.Counts.of(event, sign * (rng.normal(size=300) + event), lower_is_event=lower)
        for goal, results in held.items():
            cutoff = sign * choose(counts, f"{goal}=0.9").rule.low
            results.append(cutoff <= 1 + stats.norm.ppf(0.1) if "sens" in goal else cutoff >= stats.norm.ppf(0.9))
    assert np.mean(held["sensitivity"]) < 0.55
    assert 0.95 <= np.mean(held["assured-sensitivity"]) < 0.995
    assert 0.945 <= np.mean(held["assured-specificity"]) < 0.995
