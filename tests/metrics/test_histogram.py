"""The bins of the histogram."""

import numpy as np
import pytest

from cutline import metrics as m
from tests import slow


@pytest.mark.parametrize("seed", slow.SEEDS)
def test_bins_hold_every_case_where_it_is_drawn(seed):
    event, score, _, counts = slow.sample(seed, 200)
    for log in {False, m.allows_log(counts)}:
        bins = m.histogram(counts, log)
        assert (bins.events.sum(), bins.non_events.sum()) == (counts.events, counts.non_events)
        assert (bins.left < bins.right).all()
        for place in range(1, len(bins.left) - 2):
            assert bins.events[place] == (event & (bins.left[place] <= score) & (score < bins.right[place])).sum()


@pytest.mark.parametrize("size", [12, 50, 5000])
def test_one_outlier_does_not_squash_the_histogram(size):
    score = np.r_[np.linspace(0, 1, size), 1e6]
    bins = m.histogram(m.Counts.of(np.arange(size + 1) % 2, score))
    assert bins.open_right and bins.right[-1] < 1.5
