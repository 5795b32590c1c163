import itertools
from fractions import Fraction as F

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from cutline import metrics as m
from tests import slow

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


def choose(counts, goal, scale=None):
    return m.choose(counts, m.Goal.parse(goal), scale)


def accuracy_then_answers(at):
    answers = at.total() - at.equivocal
    return F(at.tp + at.tn, answers), answers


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


@pytest.mark.parametrize("seed", range(150))
def test_best_band_equals_brute_force(seed):
    counts = slow.sample(seed)[3]
    bands = [
        counts.matrix_at(*cuts) for cuts in itertools.combinations_with_replacement(range(len(counts.scores) + 1), 2)
    ]
    for percent in (100, 90, 70, 30):
        best = max(
            accuracy_then_answers(at) for at in bands if 100 * (counts.total - at.equivocal) >= percent * counts.total
        )
        assert accuracy_then_answers(counts.matrix(choose(counts, f"reportable={percent}%").rule)) == best


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_best_symmetric_band_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    score = rng.integers(0, 101, 60) / 100
    counts = m.Counts.of(rng.random(60) < score, score, lower_is_event=seed % 4 == 0)
    bands = [counts.matrix(m.Rule((70 - width) / 100, (70 + width) / 100)) for width in range(71)]
    rule = choose(counts, "reportable=0.7,centre=0.7").rule
    assert rule.middle == 0.7
    assert accuracy_then_answers(counts.matrix(rule)) == max(
        accuracy_then_answers(at) for at in bands if at.equivocal <= 18
    )


@pytest.mark.parametrize("seed", range(100))
def test_a_band_meets_its_targets_or_says_why_not(seed):
    counts = slow.sample(seed)[3]
    for out, into, level in itertools.product(("sensitivity", "npv"), ("specificity", "ppv"), (0.6, 0.9)):
        choice = choose(counts, f"{out}={level},{into}={level},equivocal=0.2")
        at = counts.matrix(choice.rule)
        meets = all((m.MEASURES[m.TARGETS[name].measure](at).value or 0) >= level for name in (out, into))
        assert meets == (choice.status != "unmet")
        assert (choice.status == "crossed") == (meets and not choice.rule.is_band)
        assert (choice.status == "conflict") == (meets and at.equivocal / counts.total > 0.2)
        if choice.status == "conflict":
            capped = [counts.matrix(rule) for rule in choice.others]
            assert all(other.equivocal / counts.total <= 0.2 for other in capped)
            assert (capped[0].fn, capped[1].fp) == (at.fn, at.fp)


def test_tied_optima_are_listed_and_not_averaged():
    choice = choose(m.Counts.of([0, 0, 1, 0, 1, 1], range(1, 7)), "youden")
    assert [choice.rule.low, *(rule.low for rule in choice.others)] == [3, 5]


def test_calling_nobody_is_a_finite_rule():
    assert choose(m.Counts.of([1, 0, 0], [1, 2, 3]), "cost=0.5").rule == m.Rule.cutoff(3, strict=True)


@pytest.mark.parametrize(("lower", "scale", "cutoff"), [(False, 1, 0.25), (True, 1, 0.75), (False, 100, 25)])
def test_prevalence_is_a_cutoff_on_the_risk(lower, scale, cutoff):
    assert choose(m.Counts.of([1, 0, 0, 0], [0.1, 0.2, 0.3, 0.4], None, lower), "prevalence", scale).rule.low == cutoff


@pytest.mark.parametrize(
    "goal",
    [
        "",
        "best",
        "sensitivity",
        "sensitivity=95",
        "ppv=0",
        "ppv=nan",
        "ppv=snan",
        "cost=-1",
        "cost=1e999",
        "youden=1",
        "youden,f1",
        "npv=.9,sensitivity=.9",
        "equivocal=.2",
        "assured-sensitivity=1",
        "prevalence",
    ],
)
def test_bad_goals_get_a_message(goal):
    with pytest.raises(m.InputError):
        choose(slow.sample(0)[3], goal)


def test_assurance_names_the_cases_that_it_needs():
    short, enough = (m.Counts.of(np.arange(size + 5) >= 5, np.arange(size + 5)) for size in (58, 59))
    assert choose(short, "assured-sensitivity=0.95").needed == (("sensitivity", 59),)
    assert choose(enough, "assured-sensitivity=0.95").rule == m.Rule.cutoff(5)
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


@pytest.mark.parametrize("decimals", [0, 5])
def test_stability_equals_resampling_rows(decimals):
    rng, goal = np.random.default_rng(0), m.Goal.parse("youden")
    event = np.arange(120) < 40
    score = (2 * rng.normal(size=120) + 2 * event).round(decimals)
    cutoffs, out_of_bag = [], []
    for _ in range(1500):
        drawn = rng.integers(120, size=120)
        cutoffs.append(m.choose(m.Counts.of(event[drawn], score[drawn]), goal).rule.low)
        left = np.setdiff1d(np.arange(120), drawn)
        out_of_bag.append(np.mean((score[left] >= cutoffs[-1]) == event[left]))
    found = m.stability(m.Counts.of(event, score), goal, m.Bootstrap(1500))
    assert found.edges[:, 0].mean() == approx(np.mean(cutoffs), abs=0.08)
    assert found.shares["accuracy"].out_of_bag == approx(np.mean(out_of_bag), abs=0.008)
    assert found.shares["accuracy"].out_of_bag < found.shares["accuracy"].in_bag


def test_the_bootstrap_is_seeded_and_counts_what_it_loses():
    counts = m.Counts.of([1, 0, 0, 0, 0, 0], [6, 1, 2, 3, 4, 5])
    first, again, other = (m.stability(counts, m.Goal.parse("youden"), m.Bootstrap(400, seed)) for seed in (1, 1, 2))
    assert first.one_class == again.one_class != other.one_class
    assert first.one_class == approx(400 * (5 / 6) ** 6, abs=30) and len(first.edges) == 400 - first.one_class
    assert first.shares["sensitivity"].out_of_bag is None


def test_the_sweep_has_exact_decimal_edges_and_counts_the_errors_caught():
    rng = np.random.default_rng(1)
    score = rng.integers(0, 101, 900) / 100
    event = rng.random(900) < score
    steps = m.sweep(m.Counts.of(event, score), m.Rule.cutoff(0.7))
    assert m.Rule(0.6, 0.8) in [step.rule for step in steps]
    wrong = (score >= 0.7) != event
    for step in steps:
        assert step.caught == approx(np.mean((step.rule.low < score[wrong]) & (score[wrong] < step.rule.high)))


def test_the_experiment_on_a_scale_keeps_its_points_and_both_calls():
    counts = m.Counts.of([0] * 5 + [1] * 5, [1, 2, 3, 4, 5] * 2, [400, 300, 150, 50, 10, 10, 20, 30, 40, 50])
    assert [step.rule for step in m.sweep(counts, m.Rule.cutoff(4))] == [m.Rule.cutoff(4), m.Rule(3, 5)]
