"""The validation cases on each page, a recalibration, and a later period, in a browser. All patients are synthetic."""

import pytest
from playwright.sync_api import expect

import cutline
from scripts.harness import go, pick, press, settle, type_in, upload
from tests.browser.looking import download, drag, open_report, shown, text
from tests.study.site_patients import locked, patients, study_of


def written(frame, path):
    frame.drop(columns=["set", "weight", "marker"]).assign(id=range(1, len(frame) + 1)).to_csv(path, index=False)
    return path


def turn_to(page, side):
    page.get_by_role("radio", name=side, exact=True).click()
    settle(page)


@pytest.fixture
def first(visit, tmp_path):
    page = visit("/data")
    upload(page, written(patients(), tmp_path / "first.csv"))
    type_in(page, "Positive call's edge", "0.3")
    return page


def test_a_second_file_is_asked_about_judged_and_shown_on_every_page(first, tmp_path):
    page = first
    development, validation = study_of().counts, study_of(patients(1)).counts
    go(page, "Validate")
    upload(page, written(patients(1), tmp_path / "second.csv"))
    assert page.get_by_role("radio", name="Both").count() == 0
    press(page, "Other patients")
    type_in(page, "Sensitivity at least", "60")
    press(page, "Lock this rule")
    assert "Validated: it met each target" in text(page)
    assert page.locator(".section .js-plotly-plot").count() == 3

    go(page, "Explore")
    turn_to(page, "Validation")
    rule, matrix = shown(page)
    assert matrix == validation.matrix(rule).bare
    assert download(page, "CSV", tmp_path).name.endswith("-in-the-validation-cases.csv")

    go(page, "Check")
    turn_to(page, "Both")
    assert "Validated on other data" in text(page)
    for _ in drag(page, page.get_by_role("slider"), (60, 0), (-40, 0)):
        rule, matrix = shown(page, ".strip")
        assert matrix == validation.matrix(rule).bare
        assert page.locator(".strip .tp .behind").inner_text().strip() == f"({development.matrix(rule).tp})"

    page.reload()
    settle(page)
    go(page, "Validate")
    assert "no independent test of this rule" in text(page)
    press(page, "Go back to the locked rule")
    assert "Validated: it met each target" in text(page)


def test_a_fault_in_the_risks_leads_to_their_recalibration(first):
    page = first
    go(page, "Check")
    press(page, "Calibration")
    press(page, "Yes, it is a predicted risk")
    press(page, "Recalibrate the risks")
    page.get_by_role("button", name="Recalibrate", exact=True).click()
    settle(page)
    cutoff = cutline.evaluate(study_of(recalibrate=True, rule=0.3))["recalibration"]["cutoff_on_original"]
    assert f"a true risk of 30.0% is an original score of {cutoff:.1%}" in text(page)


def test_a_saved_analysis_opens_on_what_has_changed(first, visit, tmp_path):
    go(first, "Decide")
    analysis = download(first, "Save the analysis", tmp_path)
    page = visit("/data")
    upload(page, analysis)
    upload(page, written(patients(1, shift=1.2), tmp_path / "next.csv"))
    assert "Against “first.csv”, this period has changed beyond chance" in text(page)
    press(page, "The same patients")
    assert "changed beyond chance" not in text(page)


@pytest.mark.parametrize("shift", [1.2, 0])
def test_a_later_period_opens_at_the_decision_whose_totals_were_saved(first, visit, tmp_path, shift):
    press(first, "Pin this rule")
    type_in(first, "Name", "Ours")
    type_in(first, "Positive call's edge", "0.6")
    go(first, "Decide")
    pick(first, "The decision", "Ours")
    analysis = download(first, "Save the analysis", tmp_path)
    page = visit("/data")
    upload(page, analysis)
    upload(page, written(patients(1, shift=shift), tmp_path / "next.csv"))
    if shift:
        assert "the share called positive" in text(page)
    press(page, "Other patients")
    expect(page.get_by_label("Positive call's edge").and_(page.locator("input"))).to_have_value("0.3")
    assert "Against “first.csv”" in text(page) and "Set on other data" in text(page)


def test_the_report_drags_in_the_validation_cases_and_both_sides_follow(visit, tmp_path):
    study = locked(group="site")
    page = open_report(visit, study, tmp_path)
    for _ in drag(page, page.get_by_role("slider").first, (70, 0)):
        rule, matrix = shown(page)
        assert matrix == study.in_validation.counts.matrix(rule).bare
        for side in (study, study.in_validation):
            north = page.locator(f'[data-cases="{side.side}"] [data-group="North"] [data-cell="tp"]')
            expect(north).to_have_text(str(side.groups()["North"].matrix(rule).tp))
