"""Whole jobs, from start to end."""

import csv
import re

import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from scripts.harness import go, pick, press, settle, type_in, upload
from tests import slow

from .looking import download, drag, shown, text


def pin(page, name):
    press(page, "Pin this rule")
    type_in(page, "Name", name)


def test_limits_from_a_spreadsheet_are_validated_and_handed_over(visit, cohort, tmp_path):
    typed = cohort.assign(marker=[("<0,5" if x < 0.5 else str(x).replace(".", ",")) for x in cohort.marker])
    for name in ("train", "test"):
        typed[cohort["set"] == name][["outcome", "marker"]].to_excel(tmp_path / f"{name}.xlsx", index=False)
    test = cohort[cohort["set"] == "test"]
    page = visit("/data")
    upload(page, tmp_path / "train.xlsx")
    press(page, "Poor is the event")
    go(page, "Choose")
    press(page, "Grey zone")
    type_in(page, "Equivocal at most", "20")
    assert "conflict" in text(page)
    press(page, "Keeps the limit and the rule-out target")
    rule, matrix = shown(page)
    assert matrix.equivocal <= 50 and matrix.fn <= 0.05 * matrix.total(m.EVENTS)
    go(page, "Validate")
    upload(page, tmp_path / "test.xlsx")
    assert "Development" not in text(page)
    press(page, "Lock this rule")
    held = slow.matrix(test.outcome == "Poor", test.marker, rule)
    table = list(
        csv.reader(download(page, "in the validation cases as CSV", tmp_path).read_text("utf-8-sig").splitlines())
    )
    assert table[1] == ["Positive", str(held.tp), str(held.fp), str(held.tp + held.fp)]

    assert "Target “at most 20% equivocal”" in text(page)
    page.reload()
    settle(page)
    go(page, "Choose")
    assert page.get_by_label("Equivocal at most").input_value() == "20"
    go(page, "Report")
    report = visit(download(page, "Download the report", tmp_path).as_uri(), offline=True)
    assert shown(report) == (rule, held) and "Tested on test.xlsx, sheet Sheet1, where it missed" in text(report)
    assert "In 150 validation cases" in text(report)
    for _ in drag(report, report.locator('[role="slider"]').last, (40, 0), (120, 0)):
        moved, counted = shown(report)
        assert moved.high > rule.high and counted == slow.matrix(test.outcome == "Poor", test.marker, moved)
    press(report, "Back to the reported rule")
    assert shown(report)[0] == rule
    report.emulate_media(media="print")
    assert report.evaluate("[...document.querySelectorAll('.scroll')].every((table) => table.scrollWidth <= 1101)")


def test_a_comparison_ends_in_a_decision_that_survives_a_reload_and_a_renamed_column(
    uploaded, visit, cohort, cohort_file, tmp_path
):
    page = uploaded
    go(page, "Compare")
    press(page, "Side by side")
    for _ in drag(page, page.get_by_role("slider").last, (-30, 0)):
        rule, matrix = shown(page, ".card:last-child")
        assert matrix == slow.matrix(cohort.outcome == "Poor", cohort.risk, rule)
    go(page, "Check")
    pick(page, "Score", "risk")
    pick(page, "Split by", "site")
    assert "North" in text(page) and shown(page)[0] == rule
    press(page, "Calibration")
    press(page, "Yes, it is a predicted risk")
    page.get_by_text("Brier score").wait_for()
    press(page, "Another population")
    type_in(page, "Prevalence where", "3")
    go(page, "Explore")
    assert "If the prevalence were 3%" in text(page)
    matrices = {}
    for name, cutoff in (("Wide", "0.1"), ("Middle", "0.3"), ("Narrow", "0.5")):
        type_in(page, "Positive call's edge", cutoff)
        matrices[name] = shown(page)[1]
        pin(page, name)
    go(page, "Decide")
    pick(page, "The decision", "Middle")
    type_in(page, "The reason", "The clinic can see them all")
    wide, middle = matrices["Wide"], matrices["Middle"]
    difference = f"{middle.fn - wide.fn} fewer missed, {wide.fp - middle.fp} more false alarms"
    assert difference in text(page)
    assert download(page, "every row with its call", tmp_path).read_text("utf-8-sig").count('"fn"') == middle.fn
    saved = download(page, "Save the analysis", tmp_path)

    page.reload()
    settle(page)
    go(page, "Data")
    upload(page, cohort_file)  # once more, by mistake
    go(page, "Decide")
    assert difference in text(page)

    go(page, "Report")
    report = visit(download(page, "Download the report", tmp_path).as_uri())
    report.emulate_media(media="print")
    assert report.evaluate("[...document.querySelectorAll('.scroll')].every((table) => table.scrollWidth <= 1101)")

    cohort.iloc[1:].to_csv(corrected := tmp_path / "corrected.csv", index=False)
    go(page, "Data")
    upload(page, corrected)
    press(page, "Use the settings and 3 pins")
    go(page, "Data")
    page.get_by_text("Examples", exact=True).click()
    press(page, "Heart-pump")
    go(page, "Data")
    assert page.get_by_role("button", name="with 3 pins").count() == 2

    page = visit("/data")
    upload(page, saved)
    cohort.rename(columns={"risk": "model"}).to_csv(corrected, index=False)
    upload(page, corrected)
    pick(page, "is now", "model")
    press(page, "Use these columns")
    go(page, "Decide")
    assert page.get_by_label("The reason").input_value() == "The clinic can see them all"
    press(page, "Return to it: Wide")
    assert shown(page)[1] == wide and "Set on other data" not in text(page)


def test_pins_go_to_the_sheet_that_is_open_and_a_removed_one_stays_behind(visit, cohort, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as sheets:
        for name, rows in cohort.assign(outcome=cohort.outcome == "Poor").groupby("set", sort=False):
            rows.to_excel(sheets, sheet_name=name, index=False)
    page = visit("/data")
    upload(page, book)
    go(page, "Decide")
    for name in ("Kept", "Dropped"):
        pin(page, name)
    press(page, "Remove a pin")
    press(page, re.compile("Remove.*Dropped"))
    assert "Bring back" in text(page)
    go(page, "Data")
    pick(page, "Sheet", "test")
    press(page, "Use the settings and 1 pin")
    go(page, "Decide")
    assert "Explored on these data" in text(page)
    press(page, "Other patients")
    assert "150 of 150 rows" in text(page) and "Set on other data" in text(page) and "Bring back" not in text(page)


def test_an_examples_link_and_pins_survive_a_reload(visit):
    page = visit("/explore?example=kuhn&rule=0.3_0.7")
    assert shown(page)[0] == m.Thresholds(0.3, 0.7)
    pin(page, "Secret name")
    type_in(page, "Positive call's edge", "0.8")
    assert "rule=0.3_0.8" in page.url and "Secret" not in page.url
    page.reload()
    page.get_by_text("Pin this rule (1)").first.wait_for()
    settle(page)
    assert shown(page)[0] == m.Thresholds(0.3, 0.8)


def test_back_leads_to_the_page_before_and_keeps_the_rule(visit):
    page = visit("/choose?example=kuhn")
    go(page, "Explore")
    for edge in ("0.7", "0.8"):
        type_in(page, "Positive call's edge", edge)
    page.go_back()
    page.get_by_text("How steady is this rule?").wait_for()
    page.wait_for_url("**/choose?*rule=0.4_0.8")
    page.go_forward()
    assert shown(page)[0] == m.Thresholds(0.4, 0.8)

    page = visit("/")
    entries = page.evaluate("history.length")
    press(page, "Upload your own data")
    press(page, "Breast cancer")
    go(page, "Check")
    for name in ("explore", "data", "explore"):
        page.go_back()
        settle(page)
        assert f"/{name}?" in page.url
    assert (entries, page.evaluate("history.length")) == (2, 5)  # a new tab begins on a blank page


def test_the_experiment_sets_a_band_and_a_bootstrap_is_never_stale(visit):
    page = visit("/choose?example=kuhn")
    pick(page, "Your goal", "Miss at most so many")
    type_in(page, "Miss at most", "2,5")
    assert "Expected in new patients" in text(page)
    type_in(page, "Resamples", "50000")
    assert "Expected in new patients" not in text(page) and "Run the bootstrap" in text(page)
    type_in(page, "Resamples", "50")
    assert "50 resamples" in text(page)
    assert "Sensitivity at least 97.5%" in text(page)
    type_in(page, "Positive call's edge", "0.5")
    press(page, "Grey zone")
    page.get_by_text("What a wider band buys").click()
    settle(page)
    page.locator("figure").nth(1).locator(".point").nth(5).hover(force=True)
    page.locator(".hovertext").first.wait_for()
    page.mouse.down()
    page.mouse.up()
    settle(page)
    go(page, "Explore")
    assert shown(page)[0] == m.Thresholds(**cutline.sweep(cutline.example("kuhn"))[5]["rule"]) != m.Thresholds(0.4, 0.6)


def test_a_cell_lists_its_cases_and_presenting_enlarges_the_type(uploaded, tmp_path):
    page, missed = uploaded, shown(uploaded)[1].fn
    page.locator("[data-cell=fn]").click()
    page.get_by_text("most confidently wrong").wait_for()
    assert page.get_by_role("dialog").locator("tbody tr").count() == missed
    assert download(page, "every row with its call", tmp_path).read_text("utf-8-sig").count('"fn"') == missed
    page.keyboard.press("Escape")
    size = page.locator("[data-cell=fn]").bounding_box()["height"]
    press(page, "Present")
    assert page.locator("[data-cell=fn]").bounding_box()["height"] > 1.2 * size
    assert not page.get_by_test_id("stHeader").is_visible()
    numbers = page.locator(".numbers").bounding_box()
    assert numbers["y"] + numbers["height"] == pytest.approx(755, abs=13)
