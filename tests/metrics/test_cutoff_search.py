"""The searches for one cutoff, against trying every cut."""

import itertools
from fractions import Fraction as F

import numpy as np
import pytest

from cutline import metrics as m
from tests import slow
from tests.metrics.shorthands import choose

OBJECTIVES = {
    "youden": lambda at, se, sp: se + sp,
    "g-mean": lambda at, se, sp: se * sp,
    "f1": lambda at, se, sp: F(2 * at.tp, 2 * at.tp + at.errors),
    "closest-corner": lambda at, se, sp: -((1 - se) ** 2) - (1 - sp) ** 2,
    "equal-sens-spec": lambda at, se, sp: -abs(se - sp) if at.tp else -9,
    "equal-precision-recall": lambda at, se, sp: -abs(se - F(at.tp, at.tp + at.fp)) if at.tp else -9,
    "cost=0.1": lambda at, se, sp: -F(at.fn, 10) - at.fp,
    "cost=3": lambda at, se, sp: -3 * at.fn - at.fp,
}


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_optima_and_their_ties_equal_brute_force(seed):
    counts = slow.sample(seed)[3]
    for goal, objective in OBJECTIVES.items():
        values = {
            at: objective(at, F(at.tp, counts.events), F(at.tn, counts.non_events)) for at in slow.every_cut(counts)
        }
        choice = choose(counts, goal)
        assert [counts.matrix(rule) for rule in (choice.rule, *choice.others)] == [
            at for at in values if values[at] == max(values.values())
        ]


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_targets_equal_brute_force(seed):
    counts = slow.sample(seed)[3]
    for (name, gain), level in itertools.product(
        {"sensitivity": "tn", "npv": "tn", "specificity": "tp", "ppv": "tp"}.items(), (0.5, 0.8, 1)
    ):
        values = {at: value for at in slow.every_cut(counts) if (value := m.MEASURES[name](at).value) is not None}
        meeting = [(getattr(at, gain), value) for at, value in values.items() if value >= level]
        choice = choose(counts, f"{name}={level}")
        at = counts.matrix(choice.rule)
        assert choice.status == ("met" if meeting else "unmet")
        assert (getattr(at, gain), values[at]) == max(meeting) if meeting else values[at] == max(values.values())


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_capacity_finds_most_within_the_share(seed):
    counts = slow.sample(seed)[3]
    allowed = [at for at in slow.every_cut(counts) if F(at.tp + at.fp, counts.total) <= F(3, 10)]
    assert counts.matrix(choose(counts, "capacity=30%").rule) == max(allowed, key=lambda at: (at.tp, -at.fp))


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_a_stated_prevalence_equals_copying_the_cases_until_they_have_it(seed):
    event, score, lower, counts = slow.sample(seed)
    copied = m.Counts.of(event, score, np.where(event, counts.non_events, 9 * counts.events), lower)
    targets = ["ppv=0.5", "npv=0.95", "capacity=0.1", "prevalence", "reportable=0.7", "reportable=0.5,centre=1"]
    for text in [*OBJECTIVES, *targets, "npv=0.95,ppv=0.3,equivocal=0.2"]:
        choice = choose(counts, text, 1, 0.1)
        assert choice == choose(copied, text, 1)
        assert choice.goal.is_met(counts, choice.rule, 1, 0.1) == (choice.status in ("met", "crossed"))


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_stating_the_samples_own_prevalence_changes_nothing(seed):
    counts = slow.sample(seed)[3]
    for text in ("ppv=0.5", "capacity=0.5", "npv=0.8,ppv=0.5,equivocal=0.25"):
        assert choose(counts, text, None, counts.prevalence) == choose(counts, text)


def test_a_rule_meets_an_optimum_only_among_the_best():
    counts, youden = m.Counts.of([0, 0, 1, 0, 1, 1], range(1, 7)), m.Goal.parse("youden")
    assert [cutoff for cutoff in (2, 2.5, 3, 4, 4.5, 6) if youden.is_met(counts, m.Thresholds.cutoff(cutoff))] == [
        2.5,
        3,
        4.5,
    ]
    assert not youden.is_met(counts, m.Thresholds(2, 5))
    accurate = m.Goal.parse("reportable=0.6")
    assert [accurate.is_met(counts, m.Thresholds(*edges)) for edges in ((2, 5), (3, 5), (1, 6))] == [True, False, False]


def test_tied_optima_are_listed_and_not_averaged():
    choice = choose(m.Counts.of([0, 0, 1, 0, 1, 1], range(1, 7)), "youden")
    assert [choice.rule.low, *(rule.low for rule in choice.others)] == [3, 5]


def test_calling_nobody_is_a_finite_rule():
    assert choose(m.Counts.of([1, 0, 0], [1, 2, 3]), "cost=0.5").rule == m.Thresholds.cutoff(3, strict=True)


@pytest.mark.parametrize(("lower", "scale", "cutoff"), [(False, 1, 0.25), (True, 1, 0.75), (False, 100, 25)])
def test_prevalence_is_a_cutoff_on_the_risk(lower, scale, cutoff):
    assert choose(m.Counts.of([1, 0, 0, 0], [0.1, 0.2, 0.3, 0.4], None, lower), "prevalence", scale).rule.low == cutoff
