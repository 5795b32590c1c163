"""The review of an alert, in a browser. All stays are synthetic."""

import re

import pytest
from playwright.sync_api import expect

import cutline
from cutline import words
from cutline.analyses.alerts.alert_cells import alerts_sentence
from scripts.harness import go, pick, press, settle, type_in, upload
from tests.browser.looking import drag, open_report, shown, text
from tests.shapes.timed_rows import alert_study, rows_of, ward

ROWS = rows_of(ward(1, 120)).drop(columns="acted")
MOVES = ((-40, 0), (35, 0), (120, 0))


def type_term(page, label, typed):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.type(typed)
    page.keyboard.press("Enter")
    settle(page)


def row_of(page, title, name):
    return page.locator(f'.grid[data-title^="{title}"] tr', has_text=name).first.locator("td").all_inner_texts()


def check_sentence(page, study, within=".live"):
    """Hold the page's sentence to the library's, at the rule that the handle shows; and give the study at that."""
    rule, _ = shown(page, within)
    moved = study.with_rule(rule)
    assert alerts_sentence(moved, rule).removeprefix("It ") in text(page)
    return moved


def check_snoozes(page, study):
    by_snooze = cutline.evaluate(study)["alerts"]["by_snooze"]
    for name, row in (("No snooze", by_snooze[0]), ("First alert only", by_snooze[-1])):
        _, a_day, caught, lead, _ = row_of(page, "What each snooze", name)
        assert (a_day, lead) == (words.tenths(row["per_day"]), words.maybe(row["median_lead"], words.tenths))
        assert caught == words.percent(row["caught"] / study.counts.events)


@pytest.fixture
def page(visit, tmp_path):
    ROWS.to_csv(tmp_path / "ward.csv", index=False)
    page = visit("/data")
    upload(page, tmp_path / "ward.csv")
    assert "A score from after the event is no warning" in text(page)
    press(page, "Review it as an alert")
    pick(page, "Window", "Window: 12 hours before the event")
    type_term(page, "Snooze", "5")
    type_in(page, "Positive call's edge", "15")
    return page


def test_every_figure_follows_a_drag_on_explore_and_on_check(page):
    study = alert_study(ROWS, snooze=5)
    assert page.locator(".curves .panel .js-plotly-plot").count() == 2
    for _ in drag(page, page.get_by_role("slider").first, *MOVES):
        check_snoozes(page, check_sentence(page, study))
        assert not page.locator(".section.outdated").count()

    press(page, "ROC and PR")
    assert (page.locator(".curves .panel").count(), page.locator(".curves .curve").count()) == (0, 2)
    go(page, "Check")
    for _ in drag(page, page.get_by_role("slider").first, (-60, 0), (-130, 0)):
        group = cutline.evaluate(check_sentence(page, study).changed(group="unit"))["groups"]["B"]["alerts"]
        rate = page.locator('.grid[data-title^="Each group"] tbody tr').last.locator("td").nth(3).inner_text()
        assert rate.startswith(words.tenths(group["per_100_patient_days"]["value"]))


def test_a_count_opens_its_stays_and_a_timeline(page):
    page.locator("[data-cell=tp]").first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".js-plotly-plot")).to_have_count(1)
    assert re.search(r"Stay E\d{3}", dialog.inner_text())
    assert f"{alert_study(ROWS, rule=15).matrix.tp} stays" in dialog.inner_text()


def test_a_goal_a_pin_and_new_beds_agree_after_a_reload(page):
    go(page, "Choose")
    pick(page, "Your goal", "At most so many alerts a day")
    type_in(page, "Alerts a day, at most", "25")
    chosen = alert_study(ROWS, snooze=5).with_goal("alerts-a-day=25")
    assert shown(page)[0] == chosen.rule
    go(page, "Decide")
    press(page, "Pin the rule above")
    type_term(page, "Beds", "60")
    page.reload()
    page.get_by_role("slider").first.wait_for()
    settle(page)
    a_day = 2 * cutline.evaluate(chosen)["alerts"]["per_day"]["value"]
    assert f"for {words.tenths(a_day)} alerts a day" in text(page)


def test_the_offline_report_follows_a_drag(visit, tmp_path):
    study = alert_study(ROWS, rule=15, group="unit")
    page = open_report(visit, study, tmp_path)
    for _ in drag(page, page.get_by_role("slider").first, *MOVES):
        check_snoozes(page, check_sentence(page, study))
