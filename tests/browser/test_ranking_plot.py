"""The forest plot sorts, and sends markers on."""

from scripts.harness import go, press, settle


def open_markers(page):
    page.get_by_role("radio", name="Markers", exact=True).click()
    settle(page)


def test_markers_are_sorted_compared_combined_and_opened(visit):
    page = visit("/compare?example=breast-cancer")
    press(page, "Go on with all patients")
    names = page.locator(".ranking .pick")
    assert names.all_inner_texts() == ["model_risk", "mean_radius", "area_error", "mean_texture"]
    page.get_by_role("button", name="Marker", exact=True).click()
    assert names.first.inner_text() == "area_error"
    for name in ("area_error", "mean_texture"):
        page.get_by_label(f"Tick {name}").check()
    settle(page)
    press(page, "Compare the ticked")
    page.get_by_text("area_error is better than mean_texture").wait_for()
    open_markers(page)
    press(page, "Combine the ticked")
    page.get_by_role("button", name="Combine", exact=True).click()
    page.get_by_text("the best single marker").wait_for()
    open_markers(page)
    page.get_by_role("button", name="mean_radius", exact=True).click()
    page.get_by_text("marker picked as 2nd of 4").wait_for()
    go(page, "Report")
    page.get_by_text("as 2nd of 4 markers").wait_for()
