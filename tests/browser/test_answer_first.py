import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.every_cutoff import every_cutoff
from scripts.harness import go, press, settle, type_in

from .looking import display, download, drag, shown, text


@pytest.fixture(scope="module")
def study():
    return cutline.example("lvad")


def test_the_answer_follows_a_drag_that_moves_nothing_else_and_the_mark_leads_back(visit, study):
    page = visit(viewport={"width": 820, "height": 1180})
    answer = page.locator(".st-key-section-answer")
    answer.get_by_text("In new patients").wait_for()
    place = page.locator(".histogram").bounding_box()
    for _ in drag(page, page.get_by_role("slider"), (-60, 0), (90, 0)):
        matrix = shown(page)[1]
        assert f"finds {words.percent(matrix.tp / (matrix.tp + matrix.fn))}" in answer.inner_text()
        assert "best balance" not in answer.inner_text() and "new patients" not in answer.inner_text()
        assert page.locator(".histogram").bounding_box() == place
    press(page, "Use the best balance")
    assert shown(page)[1] == study.with_goal("youden").matrix and "best balance" in answer.inner_text()


def test_the_table_is_the_workbooks_and_a_row_takes_its_cutoff(visit, study, tmp_path):
    page = visit()
    press(page, "Table of every cutoff")
    saved = pd.read_csv(download(page, "Download Every cutoff as CSV", tmp_path))
    sheet = every_cutoff(study).blocks[0].rows
    assert list(saved["Positive if"]) == [f"{row.cells[0]} {row.cells[1]}" for row in sheet]
    expected = pd.DataFrame([[cell.estimate.value for cell in row.cells[2:]] for row in sheet], dtype=float)
    assert saved.iloc[:, 1:].to_numpy() == pytest.approx(expected.to_numpy(), nan_ok=True)

    current = page.locator("[aria-current=true]")
    assert current.locator("th").get_attribute("data-tag") == "best balance"
    best_cut, _ = study.counts.cuts(study.rule)
    current.locator("xpath=preceding::tr[2]").click()
    assert shown(page)[1] == study.counts.matrix_at(best_cut - 2, best_cut - 2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert shown(page)[0] == study.counts.rule_at(best_cut - 1, best_cut - 1)


def test_a_goal_applies_at_once_and_the_display_holds_on_other_pages(visit, study):
    page = visit()
    press(page, "Best cutoff")
    type_in(page, "False alarms at most", "20")
    assert shown(page)[1] == study.with_goal("specificity=0.8").matrix and "at least 80%" in text(page)
    press(page, "Best cutoff")
    page.get_by_role("button", name="Grey zone").click()
    settle(page)
    assert shown(page)[0] == m.choose(study.counts, m.Goal.parse("sensitivity=0.95,specificity=0.9")).rule

    display(page, "Log")
    axis = page.locator(".histogram .graph").first
    for name in ("Decide", "Explore"):
        go(page, name)
        assert axis.evaluate("(graph) => graph.layout.xaxis.type") == "log"
