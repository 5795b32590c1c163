import functools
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


def choose(counts, goal, scale=None, prevalence=None):
    return m.choose(counts, m.Goal.parse(goal), scale, prevalence)


@functools.cache
def lower_bound(part, whole):
    return stats.beta.ppf(0.05, part, whole - part + 1) if part else 0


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
    bands = [counts.matrix(m.Thresholds((70 - width) / 100, (70 + width) / 100)) for width in range(71)]
    rule = choose(counts, "reportable=0.7,centre=0.7").rule
    assert rule.middle == 0.7
    assert accuracy_then_answers(counts.matrix(rule)) == max(
        accuracy_then_answers(at) for at in bands if at.equivocal <= 18
    )


def exact_shares(at, prevalence):
    """Each target's share by Bayes' rule, in fractions; -1 where it is undefined."""
    p, n = at.total(m.EVENTS), at.total(m.NON_EVENTS)
    a, b = (1, 1) if prevalence is None else (F(str(prevalence)) / p, (1 - F(str(prevalence))) / n)
    return {
        "sensitivity": F(p - at.fn, p),
        "specificity": F(n - at.fp, n),
        "ppv": F(a * at.tp, a * at.tp + b * at.fp) if at.tp + at.fp else -1,
        "npv": F(b * at.tn, b * at.tn + a * at.fn) if at.tn + at.fn else -1,
        "equivocal": F(a * at.equivocal_events + b * at.equivocal_non_events, a * p + b * n),
        "assured-sensitivity": lower_bound(p - at.fn, p),
        "assured-specificity": lower_bound(n - at.fp, n),
    }


@pytest.mark.parametrize("seed", range(60))
def test_every_status_holds_against_a_search_of_all_rules(seed):
    counts, prevalence = slow.sample(seed, 10 + seed // 2)[3], (None, 0.2, None, 0.75)[seed % 4]
    cuts = itertools.combinations_with_replacement(range(len(counts.scores) + 1), 2)
    rules = {at: exact_shares(at, prevalence) for at in itertools.starmap(counts.matrix_at, cuts)}
    outs, intos = (
        [(name, F(level)) for name in names for level in ("0.6", "0.9")]
        for names in (("sensitivity", "npv", "assured-sensitivity"), ("specificity", "ppv", "assured-specificity"))
    )
    meeting = {(name, level): {at for at in rules if rules[at][name] >= level} for name, level in outs + intos}
    for out, into in itertools.product(outs, intos):
        both = meeting[out] & meeting[into]
        least = min((rules[at]["equivocal"] for at in both), default=None)
        few = any(name.startswith("assured") and not meeting[name, level] for name, level in (out, into))
        for cap in ("0", "0.1", "0.3", "1"):
            goal = m.Goal.parse(f"{out[0]}={float(out[1])},{into[0]}={float(into[1])},equivocal={cap}")
            choice = m.choose(counts, goal, None, prevalence)
            at = counts.matrix(choice.rule)
            if least is None:
                assert choice.status in ("unmet", "too few" if few else "unmet")
                continue
            assert choice.status == ("crossed" if least == 0 else "met" if least <= F(cap) else "conflict")
            assert at in both and choice.rule.has_middle == (least > 0)
            assert goal.is_met(counts, choice.rule, None, prevalence) == (least <= F(cap))
            assert rules[at]["equivocal"] <= max(least, F(cap))
            if choice.status == "conflict":
                capped = [counts.matrix(rule) for rule in choice.others]
                assert all(rules[other]["equivocal"] <= F(cap) for other in capped)
                assert (capped[0].fn, capped[1].fp) == (at.fn, at.fp)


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


def test_net_benefit_and_stability_follow_a_stated_prevalence():
    rng, event = np.random.default_rng(2), np.arange(400) < 200
    score = 1 / (1 + np.exp(2 - rng.normal(size=400) - 2 * event))
    counts, copied = m.Counts.of(event, score), m.Counts.of(event, score, np.where(event, 1, 19))
    stated, plain = m.decision_curve(counts, 1, 0.05), m.decision_curve(copied, 1)
    assert stated.score == approx(plain.score) and stated.treat_all == approx(
        0.05 - 0.95 * stated.risks / (1 - stated.risks)
    )
    ppv = m.stability(counts, m.Goal.parse("ppv=0.3"), m.Bootstrap(100), None, 0.05).shares["ppv"]
    assert ppv.apparent == m.MEASURES["ppv"](copied.matrix(choose(copied, "ppv=0.3").rule)).value
    assert 0.3 <= ppv.in_bag < 0.35 and 0.2 < ppv.out_of_bag < 0.45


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
    if verdict.found.fraction:
        test = stats.binomtest(*verdict.found.fraction, alternative="less" if "capacity" in goal else "greater")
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


@pytest.mark.parametrize(("events", "level"), [(5, 0.9), (10, 0.9), (20, 0.95), (100, 0.9)])
def test_the_chance_of_falling_short_equals_a_simulation(events, level):
    scores = np.sort(np.random.default_rng(0).random((20_000, events)))
    missed = int(events * (1 - F(str(level))))
    assert m.shortfall_chance(events, level) == approx(np.mean(1 - scores[:, missed] < level), abs=0.012)


def test_tied_optima_are_listed_and_not_averaged():
    choice = choose(m.Counts.of([0, 0, 1, 0, 1, 1], range(1, 7)), "youden")
    assert [choice.rule.low, *(rule.low for rule in choice.others)] == [3, 5]


def test_calling_nobody_is_a_finite_rule():
    assert choose(m.Counts.of([1, 0, 0], [1, 2, 3]), "cost=0.5").rule == m.Thresholds.cutoff(3, strict=True)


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
    assert found.edges[0].resampled.mean() == approx(np.mean(cutoffs), abs=0.08)
    assert found.shares["accuracy"].out_of_bag == approx(np.mean(out_of_bag), abs=0.008)
    assert found.shares["accuracy"].out_of_bag < found.shares["accuracy"].in_bag


def test_the_bootstrap_is_seeded_and_counts_what_it_loses():
    counts = m.Counts.of([1, 0, 0, 0, 0, 0], [6, 1, 2, 3, 4, 5])
    first, again, other = (m.stability(counts, m.Goal.parse("youden"), m.Bootstrap(400, seed)) for seed in (1, 1, 2))
    assert first.one_class == again.one_class != other.one_class
    assert (
        first.one_class == approx(400 * (5 / 6) ** 6, abs=30) and len(first.edges[0].resampled) == 400 - first.one_class
    )
    assert first.shares["sensitivity"].out_of_bag is None


def test_the_sweep_has_exact_decimal_edges_and_counts_the_errors_caught():
    rng = np.random.default_rng(1)
    score = rng.integers(0, 101, 900) / 100
    event = rng.random(900) < score
    steps = m.sweep(m.Counts.of(event, score), m.Thresholds.cutoff(0.7))
    assert m.Thresholds(0.6, 0.8) in [step.rule for step in steps]
    wrong = (score >= 0.7) != event
    for step in steps:
        assert step.caught == approx(np.mean((step.rule.low < score[wrong]) & (score[wrong] < step.rule.high)))


def test_the_experiment_on_a_scale_keeps_its_points_and_both_calls():
    counts = m.Counts.of([0] * 5 + [1] * 5, [1, 2, 3, 4, 5] * 2, [400, 300, 150, 50, 10, 10, 20, 30, 40, 50])
    assert [step.rule for step in m.sweep(counts, m.Thresholds.cutoff(4))] == [
        m.Thresholds.cutoff(4),
        m.Thresholds(3, 5),
    ]
