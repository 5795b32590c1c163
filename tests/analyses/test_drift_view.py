"""Drift has a date of its own, beside any subgroups, and reports guard its periods. The data are synthetic."""

import pandas as pd
import pytest

import cutline
from cutline.analyses.check.subgroup_views import drift_view, subgroups_view
from cutline.report.report_contents import omissions
from cutline.study import saved
from tests.analyses.synthetic_studies import DATA, lead


def study_of(frame=DATA, **keywords):
    return cutline.load(frame, "outcome", "score", **keywords).with_rule(1)


def test_each_period_is_counted_beside_the_subgroups():
    study = study_of(group="age", date="seen", period="year")
    result = cutline.evaluate(study)
    found = ((DATA.score >= 1) & (DATA.outcome == 1)).groupby(DATA.seen.dt.year.astype(str)).sum()
    assert {name: period["counts"]["tp"] for name, period in result["periods"].items()} == found.to_dict()
    assert result["groups"] == cutline.evaluate(study_of(group="age"))["groups"]
    assert saved.load(saved.dump(study.analysis)) == study.analysis


def test_a_date_as_the_group_gives_the_same_drift():
    by_date, by_group = study_of(date="seen"), study_of(group="seen")
    assert lead(drift_view, by_date) == lead(subgroups_view, by_group)
    assert cutline.evaluate(by_date)["periods"] == cutline.evaluate(by_group)["groups"]


def test_a_date_can_be_split_into_equal_groups():
    sizes = [counts.rows for counts in study_of(group="seen", group_by="halves").groups().values()]
    assert sizes == pytest.approx([300, 300], abs=3)


def test_drift_needs_dates():
    assert "does not hold dates" in drift_view.refusal(study_of(date="age"))
    with pytest.raises(cutline.InputError, match="needs the date"):
        study_of(period="month")


def test_a_report_withholds_a_small_period():
    frame = DATA.assign(seen=DATA.seen.mask(DATA.index < 2, pd.Timestamp("2025-08-03")))
    study = study_of(frame, date="seen", period="quarter")
    report = cutline.report_html(study)
    assert "Q1 2023" in report and "Q3 2025" not in report
    assert omissions(study) == ["1 period by “seen” is left out, for having under 5 patients."]


def test_neither_a_report_nor_a_notebook_shows_quarters_of_birth():
    study = study_of(date="born", period="quarter")
    assert "Q2 1955" in cutline.evaluate(study)["periods"]
    assert "Q2 1955" not in cutline.report_html(study)
    assert "Q2 1955" not in cutline.evaluate(study)._repr_html_()
