"""Take the manual's screenshots again: python -m scripts.screenshots"""

from playwright.sync_api import Page

from .harness import LAPTOP_SCREEN, ROOT, chromium, dashboard, go, pick, press, serving, settle, type_in

IMAGES = ROOT / "docs" / "images"
PINNED_CUTOFFS = {"Screen": "0.17", "Balanced": "0.22", "Confirm": "0.28"}


def take_screenshot(page: Page, name: str) -> None:
    """Save a picture of the page with nothing hovered or in focus."""
    page.mouse.move(700, 20)
    page.evaluate("document.activeElement.blur()")
    settle(page)
    page.screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    """Picture each page of the guide, with the heart-pump example."""
    with serving(dashboard()) as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP_SCREEN)
        page.goto(f"{server.url}/explore?example=lvad")
        page.get_by_text("In new patients").wait_for()
        take_screenshot(page, "explore")
        for name in ("Data", "Choose", "Check"):
            go(page, name)
            take_screenshot(page, name.lower())

        go(page, "Compare")
        press(page, "Set aside a random")
        take_screenshot(page, "compare")

        go(page, "Explore")
        for name, cutoff in PINNED_CUTOFFS.items():
            type_in(page, "Positive call's edge", cutoff)
            press(page, "Pin this rule")
            type_in(page, "Name", name)
        go(page, "Decide")
        pick(page, "The decision", "Balanced")
        take_screenshot(page, "decide")

        go(page, "Validate")
        take_screenshot(page, "validate")


if __name__ == "__main__":
    main()
