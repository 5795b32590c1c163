"""The six lessons by keyboard alone, and the accessibility of Cutline's own markup."""

import os
import re

import pytest

import cutline
from scripts.harness import ROOT, go, press, settle

from .looking import drag, shown

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def tab_to(page, selector):
    for _ in range(80):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The Tab key never reaches {selector}")


def keys(page, selector, *pressed):
    tab_to(page, selector)
    for key in pressed:
        page.keyboard.press(key)
        settle(page)
    return page.locator(".st-key-conclusion").inner_text()


def next_lesson(page):
    return keys(page, "[data-testid=stButtonGroup] button", "ArrowRight", "Space")


def numbers(conclusion):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", conclusion.replace(",", ""))]


def test_each_lessons_claim_holds_by_keyboard_and_the_users_analysis_is_untouched(visit):
    page = visit("/explore?example=kuhn&rule=0.3")
    go(page, "Learn")
    assert "exactly 50% is called positive" in keys(page, "[role=slider]") and shown(page)[1].tp == 2
    assert "exactly 50% is called negative" in keys(page, "[role=slider]", "ArrowRight") and shown(page)[1].tp == 1

    assert "no errors" in next_lesson(page) and shown(page)[1].errors == 0
    assert "0.500, the chance line" in keys(page, "input[type=radio]", "ArrowLeft") and shown(page)[1].errors == 500

    common, rare = numbers(next_lesson(page)), numbers(keys(page, "input[type=radio]", "ArrowRight", "ArrowRight"))
    matrix = shown(page)[1]
    assert (common[0], rare[0]) == (50, 1) and common[1:3] == rare[1:3] and common[3] > 80
    assert rare[3] == pytest.approx(100 * matrix.tp / (matrix.tp + matrix.fp), abs=0.05) and rare[3] < 6

    next_lesson(page)
    roc, other_roc, pr, other_pr, _, alarms, _, other_alarms = numbers(keys(page, "input[type=radio]", "ArrowRight"))
    assert pr / other_pr > 2 * roc / other_roc and other_alarms > 5 * alarms == 5 * shown(page, ".card")[1].fp

    works = next_lesson(page)
    fails = keys(page, "input[type=radio]", "ArrowRight")
    assert "the band works" in works and numbers(works)[1] > numbers(works)[0] + 4
    assert "confident" in fails and numbers(fails)[1] == pytest.approx(numbers(fails)[0], abs=0.5)

    next_lesson(page)
    cutoffs = set()
    for _ in range(3):
        conclusion = keys(page, "button[kind=primary]", "Enter")
        cutoffs.add(shown(page)[0].low)
        assert numbers(conclusion)[1] == shown(page)[0].low
    assert len(cutoffs) == 3 and page.url.endswith("lesson=6")

    go(page, "Explore")
    assert shown(page) == (cutline.Rule.cutoff(0.3), cutline.example("kuhn").counts.matrix(cutline.Rule.cutoff(0.3)))


def test_a_link_leads_straight_to_a_lesson_whose_conclusion_follows_a_drag(visit):
    page = visit("/learn?lesson=5")
    assert shown(page)[0].is_band and page.get_by_text("Simulated data, not real patients. After Max Kuhn").is_visible()
    for _ in drag(page, page.get_by_role("slider").last, (60, 0), (150, 0)):
        matrix = shown(page)[1]
        page.get_by_text(f"and {100 * matrix.equivocal / matrix.total():.1f}% get no answer").wait_for()


@pytest.mark.skipif(not AXE.exists() and not os.environ.get("CI"), reason="axe-core is not installed; run npm install.")
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault(visit, theme, tmp_path):
    def faults(page):
        if not page.evaluate("Boolean(window.axe)"):
            page.add_script_tag(path=AXE)
        found = page.evaluate(
            "axe.run('.cutline, .cutline-text', {resultTypes: ['violations']}).then(({violations}) => violations)"
        )
        return [
            (fault["id"], node["html"], node["failureSummary"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"]
        ]

    page = visit(color_scheme=theme)
    press(page, "Equivocal band")
    for name in ("Explore", "Data", "Choose", "Compare", "Check", "Decide", "Report", "Learn"):
        go(page, name)
        assert not faults(page), name
    if theme == "light":  # the report has no other
        (report := tmp_path / "a.html").write_text(cutline.report_html(cutline.example("lvad").pinned("a")), "utf-8")
        assert not faults(visit(report.as_uri()))
