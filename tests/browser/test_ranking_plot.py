"""The forest plot sorts, and sends markers on."""

from bs4 import BeautifulSoup

from scripts.harness import go, pick, press, settle

from .looking import text


def open_markers(page):
    page.get_by_role("radio", name="Markers", exact=True).click()
    settle(page)


def test_markers_are_sorted_compared_combined_and_opened(visit):
    page = visit("/compare?example=breast-cancer")
    press(page, "Go on with all patients")
    names = page.locator(".ranking .pick")
    assert names.all_inner_texts() == ["model_risk", "mean_radius", "area_error", "mean_texture"]
    pick(page, "Goal for every cutoff", "Cutoffs with specificity at least")
    row = page.locator(".ranking tbody tr").nth(1).locator("td").all_inner_texts()
    cutoff, sensitivity = row[7].split()[-1], row[8].split()[0]
    page.evaluate("addEventListener('copy', (event) => (window.copied = event.clipboardData.getData('text/html')))")
    press(page, "Copy the table of markers")
    copied = BeautifulSoup(page.evaluate("copied"), "html.parser").find_all("tr")
    assert len(copied) == 5 and copied[2].find_all("td")[6].text.startswith(f"{sensitivity} (")
    page.get_by_role("button", name="Marker", exact=True).click()
    assert names.first.inner_text() == "area_error"
    for name in ("area_error", "mean_texture"):
        page.get_by_label(f"Tick {name}").check()
    settle(page)
    press(page, "Compare the ticked")
    page.get_by_text("area_error is better than mean_texture").wait_for()
    press(page, "New score")
    page.get_by_text("Type a formula").click()
    settle(page)
    open_markers(page)
    press(page, "Combine the ticked")
    page.get_by_role("button", name="Combine", exact=True).click()
    page.get_by_text("the best single marker").wait_for()
    open_markers(page)
    page.get_by_role("button", name="mean_radius", exact=True).click()
    page.get_by_text("marker picked as 2nd of 4").wait_for()
    assert float(page.get_by_role("slider").first.get_attribute("aria-valuenow")) == float(cutoff)
    assert f"finds {sensitivity}" in text(page)
    go(page, "Report")
    page.get_by_text("as 2nd of 4 markers").wait_for()
