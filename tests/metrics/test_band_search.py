"""The searches for a band, against trying every pair of cuts."""

import functools
import itertools
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

from cutline import metrics as m
from tests import slow
from tests.metrics.shorthands import choose


@functools.cache
def lower_bound(part, whole):
    return stats.beta.ppf(0.05, part, whole - part + 1) if part else 0


def accuracy_then_answers(at):
    answers = at.total() - at.equivocal
    return F(at.tp + at.tn, answers), answers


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
