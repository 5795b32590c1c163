"""The ranking equals one marker at a time, its tests hold their level, and picking again undoes the luck."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from cutline import metrics as m
from metrics.search import repicking
from metrics.search.reranking import Reranking

DESIGNS = ("plain", "counts", "weights", "patients", "follow-up")


def noise(design, rng, markers, rows=120):
    """A patient's rows share an outcome and most of each marker."""
    event, values = np.arange(rows) < rows // 4, rng.normal(size=(markers, rows))
    if design == "patients":
        patients = np.arange(rows) // 5
        return m.MarkerPanel(m.Sample.of(event, patients=patients), values[:, patients] + values / 4)
    options = {
        "counts": {"repeats": rng.integers(1, 3, rows)},
        "weights": {"weights": rng.lognormal(size=rows)},
        "follow-up": {"time": rng.exponential(5, rows), "horizon": 5},
    }
    return m.MarkerPanel(m.Sample.of(event, **options.get(design, {})), values)


def with_ties_and_gaps(design):
    panel = noise(design, rng := np.random.default_rng(1), 12)
    values = panel.values
    values[3:6], values[6:8], values[8] = values[3:6].round(1), values[6:8] > 0.5, values[8] + 9 * panel.sample.event
    values[::2][rng.random(values[::2].shape) < 0.2] = np.nan
    return panel


@pytest.mark.parametrize("design", DESIGNS)
def test_each_area_and_interval_is_that_of_the_marker_alone(design):
    panel = replace(with_ties_and_gaps(design), loss="unrelated")
    ranked = m.rank_markers(panel)
    for one in ranked:
        rows = ~np.isnan(values := panel.values[one.marker])
        alone = m.auc(m.Counts.in_sample(panel.sample.take(rows), values[rows], one.lower_is_event))
        assert (one.auc.value, one.auc.low, one.auc.high) == pytest.approx((alone.value, alone.low, alone.high))
    areas = [one.auc.value for one in ranked if not one.few_cases]
    assert areas == sorted(areas, reverse=True) and areas[-1] >= 0.5 and ranked[0].marker == 8


def test_both_ways_of_ranking_give_the_same_tests():
    panel = with_ties_and_gaps("plain")
    counted = m.MarkerPanel(m.Sample.of(panel.sample.event, np.ones(120)), panel.values)
    assert [one.p for one in m.rank_markers(panel)] == pytest.approx([one.p for one in m.rank_markers(counted)])


def test_the_test_is_mann_and_whitneys():
    panel = noise("plain", np.random.default_rng(2), 20)
    event, ranked = panel.sample.event, m.rank_markers(panel)
    theirs = stats.mannwhitneyu(panel.values[:, event], panel.values[:, ~event], axis=1).pvalue
    assert [one.p for one in ranked] == pytest.approx([theirs[one.marker] for one in ranked])
    assert ranked[0].p_adjusted == pytest.approx(min(1, 20 * theirs.min()))


@pytest.mark.parametrize(
    ("rows", "events", "positive", "both"),
    [
        (1000, 5, 5, 1),
        (1000, 5, 5, 2),
        (1000, 5, 5, 5),
        (200, 3, 40, 3),
        (60, 30, 20, 16),
        (500, 1, 3, 1),
        (8, 4, 4, 4),
    ],
)
def test_a_rare_finding_in_few_events_is_tested_about_as_fisher_would(rows, events, positive, both):
    values = np.zeros(rows)
    values[events - both :][:positive] = 1
    # Never much below the exact value, which the plain normal curve is by orders of magnitude.
    exact = 2 * stats.hypergeom.sf(both - 1, rows, positive, events)
    for sign in (1, -1):
        (one,) = m.rank_markers(m.MarkerPanel(m.Sample.of(np.arange(rows) < events), sign * values[None]))
        assert 0.9 * exact <= one.p <= exact * (4 if exact > 1e-6 else 20)


@pytest.mark.parametrize("design", ["weights", "patients", "follow-up"])
def test_noise_is_seldom_called_real(design):
    ps = np.array([one.p for one in m.rank_markers(noise(design, np.random.default_rng(3), 600))])
    assert 0.005 < (ps < 0.05).mean() < 0.07 and (ps < 0.005).mean() < 0.012


def test_resampled_areas_are_those_of_scikit_learn():
    panel, weights = with_ties_and_gaps("plain"), np.random.default_rng(4).poisson(1, (2, 120))
    for event in (panel.sample.event, ~panel.sample.event):
        found = Reranking(m.Sample.of(event), panel.values).areas(weights)
        for values, upward in zip(panel.values, found, strict=True):
            rows = ~np.isnan(values)
            theirs = [roc_auc_score(event[rows], values[rows], sample_weight=each[rows]) for each in weights]
            assert upward == pytest.approx(theirs)


@pytest.mark.parametrize("design", ["plain", "weights", "follow-up"])
def test_projected_areas_miss_little_of_their_spread(design, monkeypatch):
    panel = noise(design, rng := np.random.default_rng(2), 4, rows=3000)
    values = (panel.values + np.outer([0, 1, 3, 1], panel.sample.event)).round(1)
    values[1, ::7] = values[3, 100:2900] = np.nan
    weights = panel.sample.weights_in(rng.multinomial(3000, np.ones(3000) / 3000, 100))
    quick = Reranking(panel.sample, values).areas(weights)
    monkeypatch.setattr("metrics.search.reranking.LEAST_PROJECTED", np.inf)
    slow = Reranking(panel.sample, values).areas(weights)
    missed = (quick - slow).var(axis=1) / slow.var(axis=1)
    assert (missed[:3] > 0).all() and (missed < 1 / 150).all() and missed[3] == 0


@pytest.mark.parametrize("place", [1, 3, 4, 6])
def test_leaving_out_the_markers_beyond_reach_changes_no_resample(monkeypatch, place):
    rng = np.random.default_rng(8)
    event = rng.random(30_000) < 0.4
    values = rng.normal(size=(6, len(event))) + np.outer([0, 1.01, 3, -1, 0.01, 1], event)
    panel = m.MarkerPanel(m.Sample.of(event), values)
    ranking = m.rank_markers(panel)
    assert len(repicking._rivals(ranking, place)) <= 3
    quick = m.repick(panel, ranking, place, m.Bootstrap(40))
    monkeypatch.setattr(repicking, "_REACH", 1000)
    assert quick == m.repick(panel, ranking, place, m.Bootstrap(40))


def test_picking_in_a_count_table_is_picking_in_its_cases():
    repeats = np.array([[200, 30, 10, 2], [3, 10, 20, 60]]).ravel()
    event, grade = np.repeat([0, 1], 4), np.tile([1.0, 2, 3, 4], 2)
    table = m.MarkerPanel(m.Sample.of(event, repeats), grade[None])
    cases = m.MarkerPanel(m.Sample.of(event.repeat(repeats)), grade.repeat(repeats)[None])
    short, long = (m.repick(each, m.rank_markers(each), 1, m.Bootstrap(200)).auc for each in (table, cases))
    assert (short.in_bag, short.out_of_bag) == pytest.approx((long.in_bag, long.out_of_bag), abs=0.006)


@pytest.mark.parametrize("design", ["plain", "weights", "patients", "follow-up"])
def test_on_noise_the_figures_for_new_patients_stay_at_chance(design):
    found = []
    for seed in range(25):
        panel = noise(design, np.random.default_rng(seed), 30)
        again = m.repick(panel, m.rank_markers(panel), 1, m.Bootstrap(20, seed), m.Goal.parse("youden"))
        balanced = (again.shares["sensitivity"].out_of_bag + again.shares["specificity"].out_of_bag) / 2
        found.append((again.auc.apparent, again.auc.out_of_bag, balanced))
    apparent, *new = np.mean(found, axis=0)
    assert apparent > 0.62 and new == pytest.approx([0.5, 0.5], abs=0.045)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_marker_that_always_wins_loses_nothing_by_being_picked(design):
    panel = noise(design, np.random.default_rng(5), 5)
    panel.values[2] -= 2.5 * panel.sample.event
    goal, bootstrap = m.Goal.parse("youden"), m.Bootstrap(200)
    again = m.repick(panel, m.rank_markers(panel), 1, bootstrap, goal)
    alone = m.stability(m.Counts.in_sample(panel.sample, panel.values[2], True), goal, bootstrap)
    assert again.same > 0.95 and again.auc.out_of_bag == pytest.approx(again.auc.apparent, abs=0.03)
    for key, share in alone.shares.items():
        assert again.shares[key].out_of_bag == pytest.approx(share.out_of_bag, abs=0.05)
