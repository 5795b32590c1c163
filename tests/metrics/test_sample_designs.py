"""Weights, repeated patients and follow-up, against slow and obvious versions."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from cutline import metrics as m
from metrics.measures.definitions import zone_risk

HORIZON, BAND, BOOTSTRAP = 6.0, m.Thresholds(0.3, 0.5), m.Bootstrap(30)
DESIGNS = ["weights", "patients", "time", "weights patients", "weights patients time", "repeats time"]


def study(design, seed=0, size=70):
    """Whole times and coarse risks, so that there are ties of every kind."""
    rng = np.random.default_rng(seed)
    status = rng.choice(3, size, p=[0.35, 0.5, 0.15])
    score = (1 / (1 + np.exp(1 - rng.normal(status == 1)))).round(2).clip(0.01, 0.99)
    every = {
        "weights": rng.lognormal(0, 0.5, size),
        "patients": rng.integers(size // 3, size=size),
        "time": rng.integers(1, 11, size).astype(float),
        "repeats": rng.integers(1, 4, size),
    }
    given = {name: every[name] for name in design.split()}
    return status == 1, score, given | ({"horizon": HORIZON, "competing": status == 2} if "time" in given else {})


def counted(event, score, given, lower=False):
    return m.Counts.in_sample(m.Sample.of(event, **given), score, lower)


def slow_weights(event, given, base=None):
    base = np.ones(len(event)) * given.get("weights", 1) * given.get("repeats", 1) if base is None else base
    if "time" not in given:
        return event, base
    time, ended, weights = given["time"], event | given["competing"], np.zeros(len(event))
    for row in np.flatnonzero(ended | (time >= HORIZON)):
        staying = 1.0
        for t in np.unique(time[time < min(time[row], HORIZON)]):
            lost = base[(time == t) & ~ended].sum()
            staying *= 1 - lost / (lost + base[time > t].sum())
        weights[row] = base[row] / staying
    return event & (time <= HORIZON), weights


def slow_auc(event, score, weights):
    wins = np.sign(score[event, None] - score[~event]) / 2 + 0.5
    return weights[event] @ wins @ weights[~event] / weights[event].sum() / weights[~event].sum()


def aalen_johansen(time, event, ended, weights, horizon):
    free, risk = 1.0, 0.0
    for t in np.unique(time[time <= horizon]):
        at_risk = weights[time >= t].sum()
        risk += free * weights[event & (time == t)].sum() / at_risk
        free *= 1 - weights[ended & (time == t)].sum() / at_risk
    return risk


def everything(counts):
    """Every estimate with a closed-form interval, as one array."""
    matrix, curve = counts.matrix(BAND), m.calibration_curve(counts, 1)
    found = [*m.measure_all(matrix).values(), *vars(m.areas(counts)).values(), m.ppv_at(matrix, 0.03)]
    found += [each for each in vars(m.calibration(counts, 1)).values() if isinstance(each, m.Estimate)]
    bounds = [each.bound for each in m.Goal.parse("sensitivity=0.9,ppv=0.5,equivocal=0.2").verdicts(matrix, 0.1)]
    numbers = [number for each in found for number in (each.value, each.low, each.high)]
    return np.array([*numbers, *bounds, *curve.smooth.low[[0, -1]]], dtype=float)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("lower", [False, True])
def test_counts_and_areas_are_weighted_sums(design, lower):
    event, score, given = study(design)
    (happened, weights), counts = slow_weights(event, given), counted(event, score, given, lower)
    for rule in (
        BAND,
        m.Thresholds.cutoff(score[0]),
        m.Thresholds.cutoff(score[0], True),
        m.Thresholds(0.2, score.max(), True, True),
    ):
        calls, matrix = rule.zones_of(score, lower), counts.matrix(rule)
        slow = [weights[(happened == side) & (calls == call)].sum() for side in (True, False) for call in (2, 1, 0)]
        assert [getattr(matrix, cell) for cell in m.EVENTS + m.NON_EVENTS] == approx(slow)
        assert matrix.total() == counts.total and (rule.is_band or matrix.equivocal == 0)
    assert m.auc(counts).value == approx(slow_auc(happened, -score if lower else score, weights))
    assert counts.rows == np.sum(given.get("repeats", np.ones(len(event)))) and not counts.is_plain


@pytest.mark.parametrize("design", DESIGNS)
def test_the_variance_is_that_of_nudging_each_patients_weight(design):
    event, score, given = study(design, size=40)
    base, sample = np.ones(len(event)) * given.get("weights", 1) * given.get("repeats", 1), m.Sample.of(event, **given)
    unit = given.get("patients", np.arange(len(event)))

    def mean(base):
        return np.average(score, weights=slow_weights(event, given, base)[1])

    slopes = np.array([(mean(base * (1 + 1e-6 * (unit == each))) - mean(base)) / 1e-6 for each in np.unique(unit)])
    found = sample.variance(score - mean(base)) / sample.weights.sum() ** 2
    assert found == approx((slopes**2 / given.get("repeats", 1)).sum(), rel=1e-4)


def test_the_risk_after_each_call_is_aalen_and_johansens():
    event, score, given = study("weights time", size=200)
    sample, calls, time = m.Sample.of(event, **given), BAND.zones_of(score, False), given["time"]
    columns = time, event, event | given["competing"], given["weights"]
    assert m.fates(sample).risk.value == approx(aalen_johansen(*columns, HORIZON))
    for call, course in enumerate(m.courses(sample, calls).values()):
        own = [column[calls == call] for column in columns]
        assert course.fates.risk.value == approx(aalen_johansen(*own, course.fates.horizon))
        assert course.at_risk == [(own[0] >= tick).sum() for tick in course.ticks]
        assert course.fates.lost == (~own[2] & (own[0] < HORIZON)).sum()
        assert course.loss.value == approx(aalen_johansen(own[0] - 0.5 * own[2], ~own[2], ~own[2], own[3], 5.2))
    for each in m.auc_by_horizon(sample, score):
        alone = m.auc(counted(event, score, given | {"horizon": each.horizon}))
        assert (each.auc.value, each.auc.low, each.auc.high) == approx((alone.value, alone.low, alone.high), rel=1e-12)


def test_designs_that_add_nothing_give_the_plain_intervals():
    event, score, _ = study("", size=90)
    plain, size = everything(m.Counts.of(event, score)), len(event)
    copies = counted(np.tile(event, 5), np.tile(score, 5), {"patients": np.tile(np.arange(size), 5)})
    complete = counted(event, score, {"time": np.where(event, 1, 9), "horizon": 5})
    for counts in (copies, complete, counted(event, score, {"weights": np.full(size, 0.37)})):
        assert everything(counts) == approx(plain, nan_ok=True, rel=1e-6)
        for goal in ("youden", "assured-sensitivity=0.7", "reportable=0.77", "sensitivity=0.9,specificity=0.9"):
            assert m.choose(counts, m.Goal.parse(goal)) == m.choose(m.Counts.of(event, score), m.Goal.parse(goal))
    assert type(copies.matrix(BAND).tp) is int and (copies.rows, copies.patients) == (5 * size, size)


@pytest.mark.parametrize("scale", [1e-9, 1000])
def test_weights_are_relative(scale):
    event, score, given = study("weights patients time", size=120)
    first, second = counted(event, score, given), counted(event, score, given | {"weights": given["weights"] * scale})
    assert everything(second) == approx(everything(first), nan_ok=True, rel=1e-6)
    a, b = (m.bootstrap_intervals(counts, BAND, BOOTSTRAP, 1) for counts in (first, second))
    assert [each.low for each in a.estimates.values()] == approx([each.low for each in b.estimates.values()])
    assert a.pr == approx(b.pr) and m.histogram(first).left == approx(m.histogram(second).left)


def test_a_count_table_with_follow_up_is_its_rows():
    event, score, given = study("repeats time")
    rows = np.repeat(np.arange(len(event)), given["repeats"])
    spread = {"time": given["time"][rows], "competing": given["competing"][rows], "horizon": HORIZON}
    assert everything(counted(event, score, given)) == approx(
        everything(counted(event[rows], score[rows], spread)), nan_ok=True
    )


def test_a_resample_draws_patients_and_estimates_the_losses_again():
    event, score, given = study("weights patients time")
    sample, counts = m.Sample.of(event, **given), counted(event, score, given)
    both = zip(BOOTSTRAP.draws(sample.units), counts.design.resamples(counts.cells, BOOTSTRAP), strict=True)
    for (drawn, _), (cells, left, design) in both:
        happened, weights = slow_weights(event, given, given["weights"] * drawn[sample.patients])
        assert m.auc(counts.with_cells(cells, design)).value == approx(slow_auc(happened, score, weights))
        assert left.sum() == approx(sample.weights[drawn[sample.patients] == 0].sum())


@pytest.mark.parametrize("design", DESIGNS)
def test_goals_hold_against_every_rule(design):
    counts = counted(*study(design, size=120))
    every = [counts.matrix_at(a, b) for b in range(len(counts.scores) + 1) for a in range(b + 1)]
    allowed = [at for at in every if at.equivocal <= 0.2 * counts.total]
    found = counts.matrix(m.choose(counts, m.Goal.parse("reportable=0.8")).rule)
    assert found.errors / (counts.total - found.equivocal) == approx(
        min(at.errors / (counts.total - at.equivocal) for at in allowed)
    )
    for text in ("youden", "cost=3", "ppv=0.3", "capacity=0.3", "assured-sensitivity=0.6", "assured-specificity=0.6"):
        goal = m.Goal.parse(text)
        assert goal.is_met(counts, m.choose(counts, goal, None, 0.2).rule, None, 0.2), text
    assert m.stability(counts, goal, BOOTSTRAP).shares["specificity"].out_of_bag > 0.6


@pytest.mark.parametrize("design", DESIGNS)
def test_paired_scores_keep_their_weights(design):
    event, score, given = study(design)
    other, (happened, weights) = np.sin(9 * score), slow_weights(event, given)
    paired = m.pair_scores(m.Sample.of(event, **given), [score, other], [False, True])
    gap = slow_auc(happened, score, weights) - slow_auc(happened, -other, weights)
    assert m.delong(paired)[0].auc_difference.value == approx(gap)
    (difference,) = m.paired_bootstrap(paired, 0.3, BOOTSTRAP)["average_precision"].differences
    assert difference.low < difference.value < difference.high


def test_any_cuts_tally_into_zones():
    event, score, given = study("weights")
    counts, cuts = counted(event, score, given), (3, 10, 10, 25)
    zones, tally = np.searchsorted(counts.scores[list(cuts)], score, "right"), counts.tally(cuts)
    assert tally.events == approx(np.bincount(zones, given["weights"] * event))
    assert zone_risk(tally, 4).value == approx(m.MEASURES["ppv"](counts.matrix_at(25, 25)).value)
    assert zone_risk(tally, 2).value is None


def test_a_horizon_past_the_follow_up_names_the_longest():
    sample = m.Sample.of([1, 0, 0], time=[1, 2, 7.5], horizon=7.5)
    with pytest.raises(m.InputError, match=r"longest that works is 7\.5"):
        sample.at_horizon(8).check_horizon()
    assert not m.Counts.in_sample(sample.take(np.array([0, 1])), [1, 2]).total
    nobody_lost = replace(sample, follow_up=replace(sample.follow_up, competing=~sample.event))
    assert m.fates(nobody_lost.at_horizon(99)).risk.value == approx(1 / 3)
