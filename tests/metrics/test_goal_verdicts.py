"""How a matrix is judged against a target."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from cutline import metrics as m


@pytest.mark.parametrize(
    ("goal", "matrix", "status"),
    [
        ("sensitivity=0.95", m.Matrix(59, 0, 0, 9), "met"),
        ("assured-sensitivity=0.95", m.Matrix(58, 0, 0, 9), "unclear"),
        ("sensitivity=0.95", m.Matrix(0, 0, 5, 9), "missed"),
        ("ppv=0.5", m.Matrix(0, 0, 5, 9), "unclear"),
        ("capacity=0.2", m.Matrix(5, 5, 0, 90), "met"),
        ("capacity=0.1", m.Matrix(5, 5, 0, 90), "unclear"),
        ("capacity=0.09", m.Matrix(5, 5, 0, 90), "missed"),
    ],
)
def test_a_verdict_goes_by_the_exact_one_sided_bound(goal, matrix, status):
    (verdict,) = m.Goal.parse(goal).verdicts(matrix)
    assert verdict.status == status
    if verdict.estimate.fraction:
        test = stats.binomtest(*verdict.estimate.fraction, alternative="less" if "capacity" in goal else "greater")
        assert verdict.bound == approx(test.proportion_ci()["capacity" in goal])


@pytest.mark.parametrize("text", ["ppv=0.5", "npv=0.5", "capacity=0.5", "reportable=0.5"])
@pytest.mark.parametrize(("events", "non_events"), [(5, 40), (30, 30), (200, 100)])
def test_bounds_at_a_stated_prevalence_hold(text, events, non_events):
    rng, goal, held = np.random.default_rng(0), m.Goal.parse(text), []
    truth = {"ppv": 0.08 / 0.125, "npv": 0.72 / 0.73, "capacity": 0.125, "reportable": 0.855}[goal.terms[0].name]
    for _ in range(400):
        tp, unsure, fn = rng.multinomial(events, [0.8, 0.1, 0.1]).tolist()
        fp, others, tn = rng.multinomial(non_events, [0.05, 0.15, 0.8]).tolist()
        (verdict,) = goal.verdicts(m.Matrix(tp, fp, fn, tn, unsure, others), 0.1)
        held.append(verdict.bound - truth if verdict.term.is_cap else truth - verdict.bound)
    assert np.mean(np.array(held) >= 0) >= 0.94 and np.median(held) < 0.4
