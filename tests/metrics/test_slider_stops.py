"""The values that a slider rests on."""

import numpy as np
import pytest

from cutline import metrics as m


@pytest.mark.parametrize("lower", [False, True])
def test_thinned_stops_are_short_and_exact(lower):
    rng = np.random.default_rng(0)
    event, score = rng.random(60_000) < 0.1, rng.lognormal(size=60_000)
    counts = m.Counts.of(event, score, lower_is_event=lower)
    stops = m.slider_stops(counts, 0, 10)
    assert not stops.complete and 10_000 < len(stops.values) <= m.MOST_STOPS
    assert np.median([len(repr(abs(value))) for value in stops.values.tolist()]) <= 7
    for at in range(0, len(stops.values), 97):
        assert stops.before[0][at] == (event & (counts.sign * score < stops.values[at])).sum()
