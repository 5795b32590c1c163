"""Every page and view of a small study, from the click to the frame that shows it."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Locator, Page

from cutline.dashboard.rules.goal_forms import FORMS
from scripts import harness

from .common import Line, seconds, verdict
from .pages import opened
from .studies import COLUMNS, KINDS, study_file

PAGES = ("Data", "Choose", "Compare", "Check", "Decide", "Report", "Learn", "Explore")
_UNTIL_REDRAWN = """async (target) => {
  const [start, frame] = [performance.now(), () => new Promise(requestAnimationFrame)];
  const drawn = () => document.querySelector(".section figure .main-svg");
  const before = drawn();
  target.click();
  while (!drawn() || drawn() === before) await frame();
  await frame();
  return performance.now() - start;
}"""


def timed_click(target: Locator) -> float:
    start = target.evaluate("(target) => { const now = performance.now(); target.click(); return now; }")
    harness.settle(target.page)
    return float(target.page.evaluate("watch.shown") - start) / 1000


def link(page: Page, name: str) -> Locator:
    return page.get_by_test_id("stTopNavLink").filter(has_text=name).first


def _views(page: Page) -> dict[str, float]:
    taken = {}
    for name in PAGES:
        taken[name] = timed_click(link(page, name))
        tabs = page.locator(f".st-key-views-{name.lower()} [role=radio]").all()
        for tab in tabs[1:] + tabs[:1]:
            taken[f"{name}: {tab.inner_text()}"] = timed_click(tab)
    return taken


def _at_new_rules(page: Page) -> dict[str, float]:
    """The median of three rounds, each after the rule has moved."""
    rounds = []
    for _ in range(3):
        page.get_by_role("slider").first.press("ArrowRight")
        harness.settle(page)
        rounds.append(_views(page))
    return {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}


def _goals(page: Page, view: str) -> dict[str, float]:
    """Until the new charts show. On “From a goal”, the bootstrap's line comes after that."""
    harness.go(page, "Choose")
    harness.press(page, view)
    taken = {}
    for goal in list(FORMS)[1:]:
        page.get_by_role("combobox", name="Your goal").click()
        option = page.get_by_role("option", name=goal, exact=True)
        taken[goal] = option.evaluate(_UNTIL_REDRAWN) / 1000
        harness.settle(page)
    return taken


def _line(work: str, taken: dict[str, float]) -> Line:
    slowest, over = max(taken, key=taken.__getitem__), sum(each > 0.3 for each in taken.values())
    return Line(
        work,
        f"median {seconds(statistics.median(taken.values()))}; at most {seconds(taken[slowest])} ({slowest})",
        result=f"{over} of {len(taken)} over 300 ms",
        target=verdict("none", not over),
    )


def clicks() -> Iterator[Line]:
    """The first round of the first study has the browser load each page's code, and the server import it."""
    shared = [study_file(1000), *COLUMNS, "--group", "site", "--prevalence", 0.02]
    with harness.chromium() as browser:
        for kind, options in KINDS.items():
            others = ["--score", "marker"] * ("--choose" in options)
            with opened(browser, harness.dashboard(*shared, *others, *options), "/explore", "[role=slider]") as (
                page,
                _,
            ):
                first = _views(page)
                if kind == "a cutoff":
                    yield _line("Each page and view of 1,000 rows, for the first time since the start", first)
                yield _line(f"Each again, at a new rule: {kind}", _at_new_rules(page))
                if view := {"a cutoff": "From a goal", "a band": "Stability"}.get(kind):
                    yield _line(f"Each other goal, on “{view}”", _goals(page, view))
