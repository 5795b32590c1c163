"""The decision curve's lines and sentences, against net benefits counted from the rows. The data are synthetic."""

import numpy as np
import pytest

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.document.blocks import Chart
from cutline.document.live_cells import at_present_rule
from tests.analyses.synthetic_studies import DATA, predicted


def net_benefit(data, called, risk):
    return ((called & (data.outcome == 1)).sum() - (called & (data.outcome == 0)).sum() * risk / (1 - risk)) / len(data)


def test_the_decision_curve_draws_raw_markers_and_pins_on_shared_cases():
    data = DATA.assign(crp=DATA.crp.where(DATA.index % 4 > 0))
    study = cutline.load(data, "outcome", ["score", "crp"]).on_score("crp").with_rule(m.Thresholds.cutoff(8))
    study = study.on_score("score").with_rule(m.Thresholds.cutoff(0)).pinned("Low").with_rule(m.Thresholds.cutoff(1))
    shared, figure = data.dropna(), decision_curve_view(study).blocks[1][0].figure()
    lines = {trace["name"]: trace for trace in figure["data"]}
    for name, called in {
        "This rule": shared.score >= 1,
        "Pin: Low": shared.score >= 0,
        "crp ≥ 8": shared.crp >= 8,
    }.items():
        assert lines[name]["y"][20] == pytest.approx(net_benefit(shared, called, lines[name]["x"][20]))
    low, high = cutline.evaluate(study)["decision_curve"]["worthwhile"]
    for risk in np.arange(0.01, 1, 0.01):
        best = max(0, net_benefit(data, data.score > -99, risk))
        assert (net_benefit(data, data.score >= 1, risk) > best) == (low < risk < high)


def test_the_decision_curves_sentences_are_about_the_cases_of_its_lines():
    frame, _ = predicted(1, patients=600)
    frame.loc[~frame.outcome & (frame.index % 2 == 0), "other"] = np.nan
    both = frame.dropna()
    study = cutline.load(frame, "outcome", "risk", probability=True).with_rule(0.3).changed(compared=("risk", "other"))
    section = decision_curve_view(study)
    positive = both.risk >= 0.3
    low, high = (words.percent(both.outcome[rows].mean()) for rows in (~positive, positive))
    assert section.blocks[0].text.startswith(f"In the {len(both)} cases that have all these scores, acting")
    assert section.blocks[0].text.endswith(f"between {low} and {high}.")
    net = ((positive & both.outcome).sum() - (positive & ~both.outcome).sum() * 3 / 7) / len(both)
    assert f"the net benefit is {words.three(net)}," in section.blocks[2].text


def test_a_net_benefit_below_the_chart_has_no_mark():
    def height(study):
        chart = next(part for part in decision_curve_view(study).parts if isinstance(part, Chart))
        return at_present_rule(chart.marks[-1].y[0]).value

    useless = predicted(0)[1].with_rule(0.8)
    assert height(useless) is None and "the net benefit is −0." in decision_curve_view(useless).blocks[2].text
    assert height(useless.with_rule(0.2)) > 0
