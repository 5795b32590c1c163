"""Which scores can be probabilities."""

import pytest

from cutline import InputError
from tests.cases.asking import asked
from tests.files.common import cases, load, with_scores


def test_only_a_possible_probability_can_be_one():
    assert load(with_scores("0.1", "0.9")).cases.risk_scale is None
    assert [
        load(with_scores(*cells), probability=True).cases.risk_scale
        for cells in (["0.1", "1"], ["0.1%", "0.9%"], [5, 60])
    ] == [1, 100, 100]
    with pytest.raises(InputError, match="not a probability"):
        load(with_scores(-1, 0.5), probability=True)


def test_rounding_error_is_a_probability_and_a_slip_is_named():
    study = load(with_scores("-1e-17", 0.5, "1.0000000000000002"), probability=True)
    assert cases(study)[1] == [0, 0.5, 1] and study.cases.risk_scale == 1
    slip = with_scores(0.1, 0.2, 1.6, 0.3)
    assert "1.6 in row 4" in asked(slip, probability=True).message
    assert load(slip, probability=True, percentages=True).cases.risk_scale == 100
