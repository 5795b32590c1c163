"""Alerts at every cutoff, held to a loop over each stay's scores."""

import math

import numpy as np
import pytest

from cutline import metrics as m
from metrics.alerts import level_walk, snoozing

from .wards import Stay, counts_of, days_at_risk, random_timing, random_ward, slow_sums

CUTOFFS = np.arange(-1, 41.0)


def sums_of(reading):
    sums = {name: getattr(reading, name)() for name in ("total", "true", "caught", "caught_before_action")}
    return sums | {"four_ahead": reading.caught(4), "median_lead": reading.median_lead()}


@pytest.mark.parametrize("seed", range(60))
def test_every_cutoff_gives_what_a_loop_does(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    if seed % 2:
        monkeypatch.setattr(level_walk, "_MOST_LEVELS_REMEMBERED", 200)  # so that the runs take several walks
        monkeypatch.setattr(snoozing, "_SCORES_AT_ONCE", 7)
    ward = random_ward(rng)
    timing = random_timing(rng)
    repeats = rng.integers(1, 4, len(ward)) if seed % 3 == 0 else None
    counts = counts_of(ward, timing, weights=repeats)
    along = sums_of(counts.alerts.along(CUTOFFS))
    for place, cutoff in enumerate(CUTOFFS):
        expected = slow_sums(ward, cutoff, timing, repeats)
        rule = m.Thresholds.cutoff(cutoff)
        matrix = counts.matrix(rule)
        cells = {"tp": matrix.tp, "fp": matrix.fp}
        assert sums_of(counts.alerts.under(rule)) | cells == pytest.approx(expected, nan_ok=True)
        assert {name: sums[place] for name, sums in along.items()} | cells == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("seed", range(10))
def test_a_strict_or_downward_rule_and_a_band_fire_at_their_positive_calls(seed):
    rng = np.random.default_rng(seed)
    ward = random_ward(rng)
    timing = random_timing(rng)
    expected = slow_sums(ward, 3, timing)["total"]
    upward = counts_of(ward, timing).alerts
    downward = counts_of(ward, timing, lower_is_event=True).alerts
    assert upward.under(m.Thresholds.cutoff(2, strict=True)).total() == expected
    assert upward.under(m.Thresholds(1, 3)).total() == expected
    assert downward.under(m.Thresholds(-3, -1)).total() == expected
    assert downward.under(m.Thresholds.cutoff(-2, strict=True)).total() == expected


def test_a_snooze_can_hide_the_true_alert_so_that_a_lower_cutoff_catches_fewer():
    ward = [Stay([0, 5], [2, 9], event=6), Stay([0, 1], [1, 1], event=None)]
    alerts = counts_of(ward, m.AlertTiming(window=2, snooze=8)).alerts
    assert alerts.along(np.array([2.0, 3.0])).caught().tolist() == [0, 1]


def test_decimal_hours_meet_the_edges_of_the_snooze_and_the_window_exactly():
    ward = [Stay([0.1, 0.3, 0.4], [1, 1, 1], event=0.7), Stay([0], [0], event=None)]
    fired = counts_of(ward, m.AlertTiming(window=0.3, snooze=0.2)).alerts.under(m.Thresholds.cutoff(1))
    assert (fired.total(), fired.true()) == (2, 1)


def test_an_event_with_no_score_in_time_is_missed_at_every_cutoff_and_no_goal_claims_it():
    ward = [Stay([0], [9], event=50), Stay([0], [7], event=1), Stay([0], [5], event=None)]
    counts = counts_of(ward, m.AlertTiming(window=12))
    everything = m.Thresholds.cutoff(-1000)
    assert counts.matrix(everything) == m.Matrix(tp=1, fp=1, fn=1, tn=0)
    assert counts.source.matrix(everything) == counts.matrix(everything)
    assert m.stops_at(counts, [-1000]).before[0].tolist() == [1]
    assert m.choose(counts, m.Goal.parse("sensitivity=1")).status == "unmet"
    assert m.choose(counts, m.Goal.parse("cost=1e6")).rule == m.Thresholds.cutoff(7)


@pytest.mark.parametrize("seed", range(25))
def test_goals_take_the_cutoff_that_trying_each_would(seed):
    rng = np.random.default_rng(seed)
    ward = random_ward(rng)
    timing = random_timing(rng)
    counts = counts_of(ward, timing)
    tried = [slow_sums(ward, cutoff, timing) for cutoff in CUTOFFS]

    def chosen(goal):
        choice = m.choose(counts, m.Goal.parse(goal))
        assert choice.goal.is_met(counts, choice.rule) == (choice.status == "met")
        return choice.status, slow_sums(ward, m.least_positive(choice.rule, False), timing)

    most = float(rng.choice([1, 20, 60]))
    allowed = [sums for sums in tried if sums["total"] * 30 / days_at_risk(ward) <= most]
    _, sums = chosen(f"alerts-a-day={most}")
    assert (sums["caught"], -sums["total"]) == max((sums["caught"], -sums["total"]) for sums in allowed)

    enough = [sums for sums in tried if sums["four_ahead"] >= counts.events / 2]
    status, sums = chosen("caught=50%,hours-ahead=4")
    assert status == ("met" if enough else "unmet")
    if enough:
        assert sums["total"] == min(sums["total"] for sums in enough)
    else:
        assert sums["four_ahead"] == max(sums["four_ahead"] for sums in tried)


def test_a_goal_for_alerts_needs_timed_scores():
    with pytest.raises(m.InputError, match="each have a time"):
        m.choose(m.Counts.of([0, 1], [1, 2]), m.Goal.parse("alerts-a-day=3"))


def test_resamples_choose_again_for_a_goal_on_alerts():
    counts = counts_of(random_ward(np.random.default_rng(1), stays=60), m.AlertTiming(snooze=4))
    spread = m.stability(counts, m.Goal.parse("caught=0.5"), m.Bootstrap(resamples=100)).edges[0]
    assert spread.edge.low < spread.edge.high
    assert spread.edge.low <= spread.edge.value <= spread.edge.high


def test_the_median_lead_has_the_sign_tests_order_statistics():
    # Of 20 values, the 6th and the 15th (Conover, Practical Nonparametric Statistics).
    ward = [Stay([0], [1], event=lead) for lead in range(1, 21)] + [Stay([0], [0], event=None)]
    lead = m.lead_time(counts_of(ward, m.AlertTiming()).alerts.under(m.Thresholds.cutoff(1)))
    assert (lead.median, lead.low, lead.high) == (10.5, 6, 15)


def test_copies_of_each_stay_in_one_patient_narrow_no_interval():
    ward = random_ward(np.random.default_rng(3), stays=80)
    timing = m.AlertTiming(window=12, snooze=4)
    rule = m.Thresholds.cutoff(3)
    once = counts_of(ward, timing).alerts.under(rule)
    twice = counts_of(ward * 2, timing, patients=list(range(80)) * 2).alerts.under(rule)
    assert vars(m.alert_rate(twice, 100)) == pytest.approx(vars(m.alert_rate(once, 100)))
    assert m.lead_time(twice) == m.lead_time(once)
    assert m.share_true(twice).low == pytest.approx(m.share_true(once).low)
    caught = [m.share_caught(fired, fired.is_caught()).low for fired in (once, twice)]
    assert caught[1] == pytest.approx(caught[0], abs=0.01)


@pytest.mark.parametrize(
    "terms", [{"snooze": -1}, {"ahead": -1}, {"window": 0}, {"window": 2, "ahead": 2}, {"snooze": math.nan}]
)
def test_terms_that_make_no_sense_are_refused(terms):
    with pytest.raises(m.InputError):
        m.AlertTiming(**terms)
