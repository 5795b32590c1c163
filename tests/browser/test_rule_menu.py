"""More rules works by keyboard, and what it adds is drawn as it should be."""

from playwright.sync_api import expect

import cutline
from cutline import metrics as m
from scripts.harness import settle

from .looking import drag, more_rules


def test_a_second_test_is_added_by_keyboard_and_its_histogram_follows_the_first(visit):
    page = visit("/explore?example=lvad")
    page.get_by_role("button", name="More rules").focus()
    page.keyboard.press("Enter")
    kinds = page.get_by_role("dialog", name="More rules").locator("b")
    expect(kinds).to_have_text(["Tiers of risk", "A cutoff for each group", "A second test"])
    for key in ("ArrowUp", "Enter", "Enter"):
        page.keyboard.press(key)
    bars = page.locator(".second-test .overlay path").first
    expect(bars).to_be_visible(timeout=40_000)
    settle(page)
    before = bars.get_attribute("d")
    handle = page.get_by_role("slider").first
    for _ in drag(page, handle, (-60, 0)):
        expect(bars).not_to_have_attribute("d", before)
        first = cutline.example("lvad").counts.matrix(m.Thresholds.cutoff(float(handle.get_attribute("aria-valuenow"))))
        expect(page.locator(".second-test .title")).to_have_text(
            f"2. clinical_score in the {first.tp + first.fp} positive cases"
        )

    more_rules(page, "Remove the second test")
    more_rules(page, "Tiers of risk")
    page.get_by_role("button", name="More rules").click()
    expect(kinds).to_have_text(["Remove the tiers"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider")).to_have_count(1)
