"""The lessons by keyboard and on other screens, and the accessibility of Cutline's own markup."""

import pytest
from axe_playwright_python.base import AXE_FILE_PATH as AXE
from playwright.sync_api import expect

import cutline
from scripts.harness import go, press, settle

from .looking import drag, shown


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


def test_a_lesson_works_by_keyboard_and_the_users_analysis_is_untouched(visit):
    page = visit("/explore?example=kuhn&rule=0.3")
    go(page, "Learn")
    assert "exactly 50% is called negative" in keys(page, "[role=slider]", "ArrowRight") and shown(page)[1].tp == 1
    assert "no errors" in keys(page, "[data-testid=stButtonGroup] button", "ArrowRight", "Space")
    assert "no better than a coin" in keys(page, "input[type=radio]", "ArrowLeft") and shown(page)[1].errors == 500
    assert page.url.endswith("lesson=2")
    go(page, "Explore")
    assert shown(page)[0] == cutline.Rule.cutoff(0.3)


def test_a_linked_lesson_follows_a_drag_and_fits_a_tablet_and_a_projector(visit):
    page = visit("/learn?lesson=5", viewport={"width": 768, "height": 1024})
    expect(page.locator("[data-cell=tn]")).to_be_in_viewport(ratio=1)
    for _ in drag(page, page.get_by_role("slider").last, (90, 0)):
        matrix = shown(page)[1]
        page.get_by_text(f"but {100 * matrix.equivocal / matrix.total():.1f}% get no answer").wait_for()
    page.set_viewport_size({"width": 1024, "height": 768})
    press(page, "Present")
    expect(page.get_by_text("Simulated data, not real patients. After Max Kuhn")).to_be_in_viewport(ratio=1)
    expect(page.locator(".st-key-conclusion p")).to_have_css("font-size", "17px")
    assert shown(page)[1] == matrix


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
    assert not faults(page), "Explore"
    # A theme changes only colours, so dark needs only each kind of view: live, compared, table and lesson.
    for name in ("Compare", "Check", "Learn", *("Data", "Choose", "Validate", "Decide", "Report") * (theme == "light")):
        go(page, name)
        if name == "Compare":
            press(page, "Side by side")
        assert not faults(page), name
    if theme == "light":  # the report has no other
        (report := tmp_path / "a.html").write_text(cutline.report_html(cutline.example("lvad").pinned("a")), "utf-8")
        assert not faults(visit(report.as_uri()))
