"""A study's size, against simulations of the very verdicts that it plans for."""

import math

import numpy as np
import pytest
from scipy.stats import binom, norm

from cutline import metrics as m
from metrics.measures.estimate import Z
from metrics.planning.area_power import hanley_mcneil_variance

BOTH = {"sensitivity": 0.95, "min_sensitivity": 0.85, "specificity": 0.8, "min_specificity": 0.7}


def is_met(goal, matrix):
    return all(verdict.status == "met" for verdict in goal.verdicts(matrix))


@pytest.mark.parametrize("level", [0.05, 0.5, 0.8, 0.95])
def test_the_power_is_that_of_every_possible_verdict(level):
    goal, truth = m.Goal.parse(f"sensitivity={level}"), (1 + level) / 2
    met = [(k, tp) for k in range(81) for tp in range(k + 1) if is_met(goal, m.Matrix(tp, 0, k - tp, 80 - k))]
    events, found = np.array(met).T
    slow = binom.pmf(events, 80, 0.7) @ binom.pmf(found, events, truth)
    assert m.planned_power(m.Plan(0.7, truth, level), 80) == pytest.approx(slow)


@pytest.mark.parametrize("cap", [None, 0.25])
def test_a_band_is_validated_as_often_as_planned(cap):
    plan = m.Plan(0.2, **BOTH, equivocal=0.18, max_equivocal=cap)
    goal, size = (
        m.Goal.parse("sensitivity=0.85,specificity=0.7" + f",equivocal={cap}" * bool(cap)),
        m.patients_needed(plan),
    )
    cells = [0.2 * 0.85, 0.8 * 0.2, 0.2 * 0.05, 0.8 * 0.6, 0.2 * 0.1, 0.8 * 0.2]
    studies = np.random.default_rng(1).multinomial(size, cells, 4000).tolist()
    seen = np.mean([is_met(goal, m.Matrix(*study)) for study in studies])
    assert -0.02 < seen - m.planned_power(plan, size) < (0.04 if cap else 0.02)


@pytest.mark.parametrize("prevalence", [0.02, 0.3, 0.9])
@pytest.mark.parametrize(("expected", "least"), [(0.99, 0.95), (0.9, 0.8), (0.6, 0.5), (1, 0.95)])
def test_the_power_stays_above_the_goal(prevalence, expected, least):
    plan = m.Plan(prevalence, specificity=expected, min_specificity=least)
    size = m.patients_needed(plan)
    assert m.planned_power(plan, size - 1) < 0.8 <= min(m.planned_power(plan, at) for at in range(size, 2 * size))


def test_equivocals_cost_patients_only_among_answers():
    def size(**figures):
        return m.patients_needed(m.Plan(0.1, 0.9, half_width=0.05, **figures))

    assert size(equivocal=0.2) == size()
    assert size(equivocal=0.2, among_answers=True) == pytest.approx(size() / 0.8, abs=2)
    assert size(equivocal=0.2, equivocal_events=0.5, among_answers=True) == pytest.approx(size() / 0.5, abs=2)


def test_published_values():
    """Buderer's formula, which Wilson's interval nears in large studies, and Hanley and McNeil's worked example."""
    buderer = Z**2 * 0.9 * 0.1 / 0.01**2 / 0.2
    assert m.patients_needed(m.Plan(0.2, 0.9, half_width=0.01)) == pytest.approx(buderer, rel=0.002)
    assert math.sqrt(hanley_mcneil_variance(0.893, 51, 58)) == pytest.approx(0.032, abs=0.001)


def studies(plan, correlation=0.0, times=500):
    """Exponential scores, for which Hanley and McNeil's variance is exact."""
    rng, size = np.random.default_rng(2), m.patients_needed(plan)
    for _ in range(times):
        event, (own, noise) = rng.random(size) < plan.prevalence, rng.normal(size=(2, size))
        normals = {plan.auc: own, plan.other_auc or 0.5: correlation * own + math.sqrt(1 - correlation**2) * noise}
        scores = [-norm.logsf(z) * np.where(event, area / (1 - area), 1) for area, z in normals.items()]
        yield m.pair_scores(event, scores, [False, False])


@pytest.mark.parametrize(("prevalence", "area", "least"), [(0.25, 0.85, 0.75), (0.1, 0.95, 0.8)])
def test_an_area_clears_its_minimum_as_often_as_planned(prevalence, area, least):
    found = [m.auc(paired.counts[0]) for paired in studies(m.Plan(prevalence, auc=area, min_auc=least))]
    assert np.mean([each.low >= least for each in found]) == pytest.approx(0.8, abs=0.05)


def test_a_difference_of_areas_is_shown_as_often_as_planned():
    plan = m.Plan(0.3, auc=0.85, other_auc=0.77, correlation=0.5)
    found = [m.delong(paired)[0].auc_difference for paired in studies(plan, 0.56)]
    assert np.mean([each.low > 0 for each in found]) == pytest.approx(0.8, abs=0.05)
    half_width = m.planned_half_widths(plan, m.patients_needed(plan))["auc_difference"]
    assert np.median([(each.high - each.low) / 2 for each in found]) == pytest.approx(half_width, rel=0.05)


def test_a_difference_of_sensitivities_is_shown_as_often_as_planned():
    plan = m.Plan(0.3, 0.9, other_sensitivity=0.8, only_other=0.03)
    cells = [*(0.3 * np.array([0.77, 0.13, 0.03, 0.07])), 0.7]
    tests = [m.mcnemar(*row[:4]) for row in np.random.default_rng(3).multinomial(m.patients_needed(plan), cells, 3000)]
    assert np.mean([each.p < 0.05 and each.difference.value > 0 for each in tests]) == pytest.approx(0.8, abs=0.02)
