"""The grey zone and the calls that change on a repeat, against simulated measurements; and bands by ratio."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.study import saved


def marker(lower=False):
    rng = np.random.default_rng(2)
    event = rng.random(2000) < 0.3
    data = pd.DataFrame({"y": event, "x": np.exp(rng.normal(3 + event, 1.2)).round(1)})
    return data, cutline.load(data, "y", "x", lower_is_event=lower)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("given", [{"cv": 0.15}, {"sd": 4}])
def test_the_edges_and_the_changed_calls_are_those_of_simulated_measurements(given, lower):
    (data, study), rng = marker(lower), np.random.default_rng(3)
    study = study.with_imprecision(35, **given)

    def above(true):
        return rng.normal(true, given.get("sd") or given["cv"] * true) >= 35

    edges = [above(np.full(200_000, edge)).mean() for edge in study.rule.edges]
    assert edges == pytest.approx([0.05, 0.95], abs=0.002)
    true, found = np.tile(data.x, 200), cutline.evaluate(study)["imprecision"]
    changed, inside = above(true) != above(true), (study.rule.low < true) & (true < study.rule.high)
    assert found["inside"] == pytest.approx(inside.mean())
    assert found["changes"] == pytest.approx(changed.mean(), abs=0.001)
    assert found["changes_outside"] == pytest.approx((changed & ~inside).mean(), abs=0.0003)


def test_the_origin_is_saved_and_reported_and_goes_when_the_band_moves():
    study = marker()[1].with_imprecision(35, cv=0.1).prespecified()
    assert study.standing.kind == "prespecified" and "cutoff 35, for a CV of 10%" in study.standing.text
    assert saved.load(saved.dump(study.analysis)) == study.analysis
    assert "CLSI document EP12" in cutline.report_html(study, live=False)
    assert study.with_rule(m.Thresholds(31, 42)).standing.imprecision is None


def test_a_skewed_markers_band_widens_by_ratio_about_a_centre_that_stays():
    study = marker()[1].with_rule(m.Thresholds.cutoff(35))
    steps = cutline.sweep(study)
    assert len(steps) > 10
    for step in steps:
        rule = step["rule"]
        assert [35 / rule["low"], rule["high"] / 35] == pytest.approx([step["ratio"]] * 2, rel=1e-4)
    assert cutline.sweep(study.with_rule(m.Thresholds(**steps[7]["rule"]))) == steps
