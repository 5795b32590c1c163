"""The same resamples with and without merged scores."""

import numpy as np
import pytest
from pytest import approx

from cutline import metrics as m
from metrics.counts import merged_scores

BOOTSTRAP = m.Bootstrap(40)


@pytest.fixture(scope="module", params=[(0.2, False), (0.002, True)])
def counts(request):
    prevalence, lower = request.param
    rng = np.random.default_rng(3)
    event = rng.random(30_000) < prevalence
    return m.Counts.of(event, np.exp(rng.normal(size=len(event)) + 1.3 * (event ^ lower)), lower_is_event=lower)


def both_ways(monkeypatch, counts, around, work):
    """Each merged resample is the unmerged one, added up."""
    cuts, drawn = merged_scores.kept_cuts(counts, around), np.vstack(list(BOOTSTRAP.batches(counts.cells)))
    added = np.add.reduceat(drawn.reshape(len(drawn), 2, -1), cuts[:-1], axis=2).reshape(len(drawn), -1)
    assert len(cuts) < 5000
    monkeypatch.setattr(m.Bootstrap, "_batches", lambda *_: iter([added]))
    quick = work()
    monkeypatch.setattr(m.Bootstrap, "_batches", lambda *_: iter([drawn]))
    monkeypatch.setattr(merged_scores, "MOST_UNMERGED", len(counts.scores))
    return quick, work()


@pytest.mark.parametrize("goal", ["youden", "sensitivity=0.95", "ppv=0.5", "sensitivity=0.9,specificity=0.9"])
def test_chosen_edges_move_far_less_than_they_vary(monkeypatch, counts, goal):
    goal = m.Goal.parse(goal)
    around = counts.cuts(m.choose(counts, goal).rule)
    quick, slow = both_ways(monkeypatch, counts, around, lambda: m.stability(counts, goal, BOOTSTRAP))
    for merged, exact in zip(quick.edges, slow.edges, strict=True):
        assert np.median(abs(merged.resampled - exact.resampled)) <= 0.02 * exact.resampled.std()
        assert merged.resampled.std() == approx(exact.resampled.std(), rel=0.05)
        assert merged.edge.value == exact.edge.value
    for key, share in slow.shares.items():
        assert quick.shares[key].apparent == share.apparent
        assert quick.shares[key].out_of_bag == approx(share.out_of_bag, abs=0.005)


def test_the_areas_intervals_stay(monkeypatch, counts):
    rule = m.youden_cutoff(counts)
    quick, slow = both_ways(monkeypatch, counts, (), lambda: m.bootstrap_intervals(counts, rule, BOOTSTRAP).estimates)
    for key in ("average_precision", "pr_area", "relative_pr_area"):
        width = slow[key].high - slow[key].low
        assert quick[key].value == slow[key].value
        assert (quick[key].low, quick[key].high) == approx((slow[key].low, slow[key].high), abs=width / 200)
