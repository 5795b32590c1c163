"""Measures and cutoffs at every cut at once, against one cut at a time."""

import numpy as np
import pytest

from cutline import metrics as m


def numbers_of(estimate):
    return np.array([estimate.value, estimate.low, estimate.high], float)


@pytest.mark.parametrize("separation", [-3, 0, 1, 9])
def test_all_cuts_at_once_give_what_each_does(separation):
    rng = np.random.default_rng(0)
    event = rng.random(40) < 0.3
    score = rng.normal(separation * event)
    score[:10] = score[:10].round(1)
    score[10] = np.nextafter(0.01, 0)
    counts = m.Counts.of(event, score)
    cuts = range(len(counts.scores) + 1)
    assert counts.cutoffs_at(cuts) == [counts.rule_at(cut, cut) for cut in cuts]

    for key, estimates in m.measures_at_cuts(counts, list(cuts), list(m.MEASURES)).items():
        for cut in cuts:
            found = estimates[cut]
            wanted = m.MEASURES[key](counts.matrix_at(cut, cut))
            assert numbers_of(found) == pytest.approx(numbers_of(wanted), 1e-12, nan_ok=True)
            assert found.note == wanted.note
