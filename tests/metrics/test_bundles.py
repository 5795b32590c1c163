"""Bundles against the rows themselves: the same resamples, drawn the slow way."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from cutline import metrics as m
from metrics.designs import bundles
from metrics.measures.resampled_areas import ResampledCurves, resampled_areas

ROWS, BOOTSTRAP = 24_000, m.Bootstrap(60)
DESIGNS = ("weights", "patients", "follow-up")


def study(design, rows=ROWS, seed=0):
    """Higher scores have heavier weights and earlier events, and over half are lost before the horizon."""
    rng = np.random.default_rng(seed)
    patients = rng.integers(rows // 4, size=rows)
    score = rng.normal(size=rows) + (design == "patients") * rng.normal(size=rows)[patients]
    ends = rng.exponential([4 * np.exp(-1.5 * score), np.full(rows, 8), np.full(rows, 1)])
    if design == "follow-up":
        cause = ends.argmin(axis=0)
        return m.Sample.of(cause == 0, time=ends.min(axis=0), horizon=1, competing=cause == 1), score
    options = {"weights": {"weights": 1e-3 * rng.lognormal(score / 3)}, "patients": {"patients": patients}}
    return m.Sample.of(ends[0] < 1, **options.get(design, {})), score


def both_ways(monkeypatch, sample, work):
    quick, as_patients = work(sample), replace(sample, patients=bundles.Bundles.of(sample).of_rows)
    monkeypatch.setattr(bundles, "MOST_UNBUNDLED", np.inf)
    return quick, work(as_patients)


@pytest.mark.parametrize("design", DESIGNS)
def test_resampled_areas_stay(monkeypatch, design):
    sample, score = study(design)
    quick, slow = both_ways(
        monkeypatch,
        sample,
        lambda each: resampled_areas(m.Counts.in_sample(each, score), BOOTSTRAP, ResampledCurves.pr_areas),
    )
    assert quick.std(axis=1) == approx(slow.std(axis=1), rel=0.02)
    assert (abs((quick - slow).mean(axis=1)) < 0.02 * slow.std(axis=1)).all()


@pytest.mark.parametrize("goal", ["youden", "sensitivity=0.9,ppv=0.6", "assured-sensitivity=0.9"])
@pytest.mark.parametrize("design", DESIGNS)
def test_chosen_edges_stay(monkeypatch, design, goal):
    sample, score = study(design)
    goal, bootstrap = m.Goal.parse(goal), m.Bootstrap(24)
    quick, slow = both_ways(
        monkeypatch, sample, lambda each: m.stability(m.Counts.in_sample(each, score), goal, bootstrap)
    )
    # The long way, an assured edge also moves with whether the heaviest case is drawn.
    most = 0.2 if design == "weights" and goal.terms[0].name.startswith("assured") else 0.1
    for bundled, exact in zip(quick.edges, slow.edges, strict=True):
        assert np.median(abs(bundled.resampled - exact.resampled)) <= most * exact.resampled.std()
    for key, share in slow.shares.items():
        assert quick.shares[key].out_of_bag == approx(share.out_of_bag, abs=0.004)


@pytest.mark.parametrize("design", ["plain", "patients"])
def test_the_same_markers_are_picked(monkeypatch, design):
    sample, _ = study(design)
    values = np.random.default_rng(1).normal(size=(4, ROWS)) + sample.event / 50
    values[3, 300:] = np.nan

    def picked(each):
        panel = m.MarkerPanel(each, values)
        return m.repick(
            panel, m.rank_markers(m.MarkerPanel(sample, values)), 2, m.Bootstrap(24), m.Goal.parse("sensitivity=0.8")
        )

    quick, slow = both_ways(monkeypatch, sample, picked)
    assert 0 < quick.same == slow.same < 1
    assert quick.auc.out_of_bag == approx(slow.auc.out_of_bag, abs=1e-4)
    assert quick.shares["specificity"].out_of_bag == approx(slow.shares["specificity"].out_of_bag, abs=0.002)


@pytest.mark.parametrize("design", DESIGNS)
def test_bundles_keep_the_variance_of_an_area(design):
    sample, score = study(design)
    as_patients = replace(sample, patients=bundles.Bundles.of(sample).of_rows)
    own, bundled = (m.areas(m.Counts.in_sample(each, score)).auc_delong for each in (sample, as_patients))
    assert bundled.high - bundled.low == approx(own.high - own.low, rel=0.035)


def test_a_patient_is_in_one_bundle():
    sample, _ = study("patients")
    pairs = np.unique([sample.patients, bundles.Bundles.of(sample).of_rows], axis=1)
    assert pairs.shape[1] == len(sample.units)


def test_two_scores_get_the_same_resamples():
    """Scores that nearly agree differ by far less than either varies."""
    sample, score = study("plain")
    other = score + np.random.default_rng(1).normal(scale=0.01, size=ROWS)
    found = m.paired_bootstrap(m.pair_scores(sample, [score, other], [False, False]), 0.2, BOOTSTRAP)[
        "average_precision"
    ]
    (gap,), own = found.differences, found.scores[0]
    assert gap.low < gap.value < gap.high < gap.low + (own.high - own.low) / 10


def test_count_tables_and_thin_follow_up_are_drawn_by_rows():
    sample, _ = study("follow-up")
    assert bundles.Bundles.of(sample) and not bundles.Bundles.of(sample.at_horizon(4))
    assert not bundles.Bundles.of(replace(sample, repeats=np.full(ROWS, 2)))
