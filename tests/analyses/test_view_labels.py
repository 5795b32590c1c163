"""A label names the formula of the number beside it, and the tables of a compound rule account for every case."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.choose.rule_in_force import rule_section
from cutline.analyses.choose.stability import stability_view
from cutline.analyses.decide.pin_views import pins_view
from cutline.analyses.performance.performance_views import performance_view
from cutline.analyses.performance.second_tests import second_test_view
from cutline.analyses.validate.validation_views import validation_view
from cutline.document.blocks import Chart, Grid, Note
from cutline.report.section_html import as_html

WARDS = list("ABCDEFGH")


@pytest.fixture(scope="module")
def patients():
    """Synthetic patients, some of whom have no sex on record."""
    rng = np.random.default_rng(2)
    event = rng.random(600) < 0.3
    return pd.DataFrame(
        {
            "event": event,
            "marker": rng.lognormal(2 + 1.3 * event, 0.8).round(1),
            "scan": rng.normal(5 + 1.6 * event, 1.2).round(2),
            "sex": rng.choice(["Female", "Male", None], 600, p=[0.45, 0.45, 0.1]),
            "ward": rng.choice(WARDS, 600),
            "set": np.tile(["train", "test"], 300),
        }
    )


@pytest.fixture(scope="module")
def study(patients):
    return cutline.load(patients, outcome="event", score="marker").changed(bootstrap=m.Bootstrap(20))


@pytest.fixture(scope="module")
def split(patients):
    return cutline.load(patients, outcome="event", score="marker", validate_where="set=test")


def pathway(study):
    return study.with_groups("sex", {"Female": (8, 20), "Male": (10, 30)}).with_second_test("scan", 5.8)


def parts(section, kind):
    return [part for part in section.parts if isinstance(part, kind)]


def column(grid, heading):
    return [row.cells[grid.header.index(heading)] for row in grid.rows]


def test_pins_have_a_plain_sensitivity_only_while_none_has_a_middle(study, patients):
    scores = patients.marker[patients.event]
    cutoff = study.with_rule(m.Thresholds.cutoff(16)).pinned("Cutoff")
    (sensitivity,) = column(parts(pins_view(cutoff), Grid)[0], "Sensitivity")
    assert sensitivity.single == pytest.approx((scores >= 16).mean())

    section = pins_view(cutoff.with_rule(m.Thresholds(10, 25)).pinned("Band"))
    grid = parts(section, Grid)[0]
    assert "Sensitivity" not in grid.header
    assert column(grid, "Rule-out sensitivity")[1].single == pytest.approx((scores > 10).mean())
    layout = parts(section, Chart)[0].figure()["layout"]
    assert layout["xaxis5"]["title"]["text"] == "Rule-out sensitivity"


@pytest.mark.parametrize(
    ("with_rule", "target", "label"),
    [
        (lambda study: study.with_rule(m.Thresholds.cutoff(16)), "sensitivity=0.5", "Sensitivity"),
        (lambda study: study.with_rule(m.Thresholds(10, 25)), "sensitivity=0.5", "Rule-out sensitivity"),
        (lambda study: study.changed(prevalence=0.02), "npv=0.5", "NPV at a prevalence of 2%"),
        (pathway, "sensitivity=0.5", "Sensitivity (a case with no call counts as wrong)"),
    ],
)
def test_a_targets_label_says_how_its_figure_was_counted(split, with_rule, target, label):
    assert validation_view.of(with_rule(split).validated(target)).targets[0].measure == label


def test_a_goal_in_groups_says_that_cases_with_no_group_count_against_it(study, patients):
    section = rule_section(study.with_groups("sex").with_compound_goal("sensitivity=0.9"))
    (grid,) = parts(section, Grid)
    found = column(grid, "True positives")[0].single
    sensitivity = column(grid, "Sensitivity (a case with no call counts as wrong)")[0].single
    assert sensitivity == pytest.approx(found / patients.event.sum())
    assert f"{patients.sex.isna().sum()} cases with no group" in section.cautions[0]


def test_test_by_test_accounts_for_the_cases_with_no_group(study, patients):
    section = second_test_view(pathway(study))
    totals = [cell.single for cell in column(parts(section, Grid)[0], "Total")]
    assert sum(totals) == len(patients)
    assert totals[-1] == patients.sex.isna().sum()
    (caution,) = section.cautions
    assert "“sex” is missing" in caution and "scan" not in caution


def test_a_measures_heading_carries_its_formula_to_the_page(study):
    assert f'title="{m.MEASURES["ppv"].meaning}">PPV<' in as_html(performance_view(study))


def test_stability_gives_each_of_many_edges_a_row_and_names_the_least_steady(study):
    banded = study.with_groups("ward", dict.fromkeys(WARDS, (8, 25)))
    section = stability_view(banded)
    headings = column(parts(section, Grid)[0], "Edge")
    assert headings == [f"{ward}: {side} edge" for ward in WARDS for side in ("low", "high")]
    assert parts(section, Chart)[0].figure()["layout"]["yaxis"]["ticktext"] == headings

    widest = max(stability_view.of(banded).edges, key=lambda spread: spread.edge.high - spread.edge.low)
    lead = parts(section, Note)[0].text
    assert f"for {widest.group} is the least steady" in lead
    assert f"from {widest.edge.low:g} to {widest.edge.high:g}." in lead


def test_stability_names_the_edges_of_tiers_from_the_lowest_score(patients):
    falling = cutline.load(patients.assign(marker=-patients.marker), "event", "marker", lower_is_event=True)
    tiered = falling.changed(bootstrap=m.Bootstrap(20)).with_rule(m.Thresholds.tiers([-30, -16, -8]))
    grid = parts(stability_view(tiered), Grid)[0]
    assert grid.rows[0].cells[:2] == ["very high | high", "-30"]
