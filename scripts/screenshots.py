"""Take the manual's screenshots again: python -m scripts.screenshots"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from .harness import LAPTOP_SCREEN, ROOT, chromium, dashboard, go, pick, press, serving, settle, type_in, upload

IMAGES = ROOT / "docs" / "images"
PINNED_CUTOFFS = {"Screen": "0.17", "Balanced": "0.22", "Confirm": "0.28"}


def take_screenshot(page: Page, name: str) -> None:
    """Save a picture of the page with nothing hovered or in focus."""
    page.mouse.move(700, 20)
    page.evaluate("document.activeElement.blur()")
    settle(page)
    page.screenshot(path=IMAGES / f"{name}.png")


def write_lab_export(path: Path) -> Path:
    """Write a synthetic export with a row for each of two tests of 40 patients."""
    random = Random(1)
    lines = ["patient_id,sepsis,test,result,unit"]
    for patient in range(1, 41):
        sepsis = "Yes" if patient % 3 == 0 else "No"
        lines.append(f"{patient:03},{sepsis},CRP,{random.lognormvariate(3, 1):.1f},mg/L")
        lines.append(f"{patient:03},{sepsis},Lactate,{random.lognormvariate(0.5, 0.4):.1f},mmol/L")
    path.write_text("\n".join(lines))
    return path


def main() -> None:
    """Picture each page of the guide, with the heart-pump example, with Kuhn's for a verdict, and an alert."""
    with serving(dashboard()) as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP_SCREEN)
        other_page = browser.new_page(viewport=LAPTOP_SCREEN)
        other_page.goto(f"{server.url}/explore?example=alert")
        other_page.get_by_text("What each snooze would give").wait_for()
        take_screenshot(other_page, "alert")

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

        page = browser.new_page(viewport=LAPTOP_SCREEN)
        page.goto(f"{server.url}/validate?example=kuhn")
        type_in(page, "Rule-out sensitivity at least", "85")
        press(page, "Lock this rule")
        take_screenshot(page, "validate")

        page = browser.new_page(viewport={"width": 1366, "height": 520})
        page.goto(f"{server.url}/data")
        with TemporaryDirectory() as folder:
            upload(page, write_lab_export(Path(folder) / "synthetic.csv"))
        take_screenshot(page, "shapes")


if __name__ == "__main__":
    main()
