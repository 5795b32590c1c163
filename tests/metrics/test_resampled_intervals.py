"""The intervals that take resamples, against resampling rows."""

import numpy as np
import pytest
from pytest import approx

from cutline import metrics as m
from metrics.measures.areas import pr_areas
from metrics.measures.resampled_areas import ResampledCurves
from metrics.measures.resampled_intervals import without_closed_form
from tests import slow
from tests.metrics.shorthands import risks


@pytest.mark.parametrize("seed", range(8))
def test_areas_of_many_resamples_at_once_equal_those_of_each(seed):
    counts, bootstrap = slow.sample(seed, 12)[3], m.Bootstrap(40, seed)
    (batch,) = bootstrap.batches(counts.cells)
    found, expected = ResampledCurves(batch), []
    for drawn, _ in bootstrap.draws(counts.cells):
        one = counts.with_cells(drawn, counts.design)
        values = [estimate.value for estimate in pr_areas(one).values()]
        expected.append([*values, m.partial_auc(one, 0.3)] if one.has_both_classes else [np.nan] * 4)
    assert np.c_[found.pr_areas().T, found.partial_auc(0.3)] == approx(np.array(expected), nan_ok=True)


def test_with_many_cases_intervals_come_near_a_plain_bootstrap_of_rows():
    (event, risk), rng, rule = risks(4, 3000), np.random.default_rng(0), m.Thresholds.cutoff(0.4)

    def values(rows):
        counts = m.Counts.of(event[rows], risk[rows])
        return without_closed_form(counts, rule, 1) | {"auc": m.auc(counts)} | vars(m.calibration(counts, 1))

    resamples = [values(rng.integers(3000, size=3000)) for _ in range(300)]
    found = values(slice(None)) | m.bootstrap_intervals(m.Counts.of(event, risk), rule, m.Bootstrap(), 1).estimates
    for key in found.keys() - {"certain", "certain_and_wrong"}:
        plain = 2 * 1.96 * np.std([each[key].value for each in resamples])
        assert 0.85 < (found[key].high - found[key].low) / plain < (1.6 if key == "relative_pr_area" else 1.2), key


def test_the_interval_among_answers_is_that_of_the_rows_with_an_answer():
    event, risk = risks(5)
    found = m.bootstrap_intervals(m.Counts.of(event, risk), m.Thresholds(0.2, 0.5), m.Bootstrap(20)).estimates["auc"]
    kept = (risk <= 0.2) | (risk >= 0.5)
    assert found == m.auc(m.Counts.of(event[kept], risk[kept]))
