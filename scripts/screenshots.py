"""Take the manual's screenshots again: python -m scripts.screenshots"""

from .harness import ROOT, chromium, dashboard, go, pick, press, serving, settle, type_in

with serving(dashboard()) as server, chromium() as browser:
    page = browser.new_page(viewport={"width": 1366, "height": 768})

    def take(name: str) -> None:
        page.mouse.move(700, 20)
        page.evaluate("document.activeElement.blur()")
        settle(page)
        page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")

    page.goto(f"{server.url}/explore?example=kuhn")
    page.locator(".curve .main-svg").first.wait_for()
    take("explore")
    go(page, "Data")
    press(page, "Heart-pump")
    for name in ("Data", "Choose", "Compare", "Check"):
        go(page, name)
        take(name.lower())
    go(page, "Explore")
    for name, cutoff in (("Screen", "0.17"), ("Balanced", "0.22"), ("Confirm", "0.28")):
        type_in(page, "Positive call's edge", cutoff)
        press(page, "Pin this rule")
        type_in(page, "Name", name)
    go(page, "Decide")
    pick(page, "The decision", "Balanced")
    take("decide")
