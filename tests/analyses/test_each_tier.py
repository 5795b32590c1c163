"""Each tier keeps its name and its own numbers on Check, as rows called one by one show. The data are synthetic."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.analyses.check.follow_up import over_time_view
from cutline.analyses.check.other_prevalence import other_prevalence_view
from cutline.analyses.check.post_test import post_test_view
from cutline.analyses.check.subgroup_views import subgroups_view
from cutline.document.blocks import Chart, Grid
from cutline.document.live_cells import at_present_rule
from cutline.report.section_text import as_text

HORIZON = 300
TIERS = {
    "three": m.Thresholds.tiers([-0.5, 0.5]),
    "named": m.Thresholds.tiers([-1, 0, 1], ["Home", "positive", "a <b>ward</b>", "ICU"]),
    "eight": m.Thresholds.tiers([-1.5, -1, -0.5, 0, 0.5, 1, 1.5]),
}
every_kind = pytest.mark.parametrize("kind", TIERS)
both_directions = pytest.mark.parametrize("lower", [False, True])


def tier_of(score, rule, lower):
    """The name of one score's tier. A score on an edge is in the tier of higher risk."""
    edges_passed = sum(score <= edge if lower else score >= edge for edge in rule.edges)
    return rule.zones[edges_passed].name


def patients(rule, lower=False):
    """Everyone is followed to the event or past the horizon. Scores are rounded, so that some lie on each edge."""
    random = np.random.default_rng(7)
    score = random.normal(size=900).round(1)
    days = np.ceil(random.exponential(700 * np.exp(score if lower else -score)))
    frame = pd.DataFrame({"score": score, "died": days <= 400, "days": np.minimum(days, 400)})
    frame["site"] = random.choice(["North", "South"], len(frame))
    frame["tier"] = [tier_of(value, rule, lower) for value in score]
    return frame


def load(frame, rule, lower=False, **options):
    design = {} if "time" in options else {"no_follow_up": True}
    return cutline.load(frame, "died", "score", lower_is_event=lower, **design, **options).with_rule(rule)


def parts_of(section, kind):
    return [part for part in section.parts if isinstance(part, kind)]


def from_the_highest(rule):
    return [zone.name for zone in reversed(rule.zones)]


@every_kind
@both_directions
def test_over_time_has_each_tiers_own_curve_rows_and_entry(kind, lower):
    rule = TIERS[kind]
    frame = patients(rule, lower)
    study = load(frame, rule, lower, time="days", horizon=HORIZON)
    section = over_time_view(study)
    at_risk, losses = parts_of(section, Grid)
    curves = parts_of(section, Chart)[0].marks
    entries = cutline.evaluate(study)["over_time"]["calls"]
    assert list(entries) == [zone.name for zone in rule.zones]
    assert len({curve.colour for curve in curves}) == len(rule.zones)
    assert not any("<b>" in curve.name for curve in curves)

    for name, curve, followed, lost in zip(from_the_highest(rule), curves, at_risk.rows, losses.rows, strict=True):
        rows = frame[frame.tier == name]
        risks = [(rows.died & (rows.days <= time)).mean() for time in curve.x]
        sizes = [(rows.days >= tick).sum() for tick in entries[name]["ticks"]]
        assert [height.now for height in curve.y] == approx(risks, abs=1e-4)
        assert followed.cells[0] == lost.cells[0] == name
        assert [cell.single for cell in followed.cells[1:]] == entries[name]["at_risk"] == sizes
        assert lost.cells[1].single == entries[name]["fates"]["cases"] == len(rows)
        assert entries[name]["fates"]["risk"]["value"] == approx(risks[-1])
        assert re.search(f"{words.percent(risks[-1])} [a-z ]+ “{name}”", section.parts[0].text)


@every_kind
@both_directions
def test_after_a_result_has_each_tiers_own_chance(kind, lower):
    rule = TIERS[kind]
    frame = patients(rule, lower)
    study = load(frame, rule, lower, prevalence=0.2)
    section = post_test_view(study)
    entries = cutline.evaluate(study)["post_test"]["after"]
    assert list(entries) == from_the_highest(rule)

    for name, row in zip(entries, parts_of(section, Grid)[0].rows, strict=True):
        events = 200 * (frame.tier[frame.died] == name).mean()
        others = 800 * (frame.tier[~frame.died] == name).mean()
        chance = events / (events + others)
        assert row.cells[0] == name
        assert row.cells[2].estimate.value == entries[name]["risk"]["value"] == approx(chance)
        assert entries[name]["events"] == approx(events, abs=1)
        assert entries[name]["people"] == approx(events + others, abs=2)
        assert re.search(f"{words.percent(chance)} [a-z ]+ “{name}”", section.parts[0].text)


@pytest.mark.parametrize("rule", [*TIERS.values(), m.Thresholds(0, 1), m.Thresholds.cutoff(0)])
def test_a_thousand_icons_stand_apart_and_within_their_frame(rule):
    frame = patients(TIERS["three"])
    for before in (0.001, 0.0375, 0.2, 0.5, 0.999):
        study = load(frame, rule, prevalence=before)
        crowd = parts_of(post_test_view(study), Chart)[1]
        spans = [[at_present_rule(end).value for end in icons.x] for icons in crowd.marks]
        sizes = [end - start for start, end in spans]
        entries = post_test_view.of(study).after.values()
        assert sum(sizes) == 1000
        assert sizes == [size for entry in entries for size in (entry.events, entry.people - entry.events)]
        for (_, end), (start, _) in list(pairwise(spans))[1::2]:
            assert start % 20 == 0 and start - end >= 20
        assert spans[-1][1] <= 20 * crowd.figure()["layout"]["xaxis"]["range"][1]


def test_an_empty_tier_keeps_its_place():
    rule = m.Thresholds.tiers([0, 0.01, 0.02])
    study = load(patients(rule), rule, time="days", horizon=HORIZON)
    results = cutline.evaluate(study)
    assert results["over_time"]["calls"]["high"]["fates"]["cases"] == 0
    assert results["post_test"]["after"]["high"]["risk"]["note"] == "no cases"
    for grid in parts_of(over_time_view(study), Grid) + parts_of(post_test_view(study), Grid):
        assert [row.cells[0] for row in grid.rows] == from_the_highest(rule)


@both_directions
def test_the_decision_curve_has_a_line_for_acting_from_each_tier_up(lower):
    rule = TIERS["named"]
    frame = patients(rule, lower)
    section = decision_curve_view(load(frame, rule, lower))
    assert section.parts[0].text.startswith("Acting in the tier “ICU” ")
    lines = parts_of(section, Chart)[0].marks
    assert len(lines) == 3
    for tiers_treated, line in enumerate(lines, 1):
        treated = frame[frame.tier.isin(from_the_highest(rule)[:tiers_treated])]
        risk = line.x[10]
        benefit = (treated.died.sum() - (~treated.died).sum() * risk / (1 - risk)) / len(frame)
        assert line.y[10].now == approx(benefit)


@pytest.mark.parametrize("view", [subgroups_view, other_prevalence_view])
def test_a_view_that_counts_the_middle_tiers_together_says_so(view):
    rule = m.Thresholds.tiers([-1, 0, 1])
    study = load(patients(rule), rule, group="site", prevalence=0.1)
    text = " ".join(as_text(view(study)).split())
    assert "“intermediate” and “high” lie in between, and are counted together" in text


@pytest.mark.parametrize(
    ("rule", "among"), [(TIERS["three"], "in the outer tiers"), (m.Thresholds(0, 1), "among answers")]
)
def test_a_groups_sensitivity_says_whom_it_leaves_out(rule, among):
    section = subgroups_view(load(patients(TIERS["three"]), rule, group="site"))
    assert among in section.parts[0].text
    assert among in parts_of(section, Chart)[0].title
    assert among in parts_of(section, Grid)[0].title
