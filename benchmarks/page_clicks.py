"""Every page and view of a small study, from the click to the frame that shows it."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Page

from cutline.dashboard.rules.goal_forms import cutoff_goals
from cutline.words import AGAINST_TRUTH
from scripts import harness

from .open_pages import HANDLE, PAGES, open_dashboard, seconds_for_click
from .result_lines import BenchmarkLine, duration, target_cell
from .synthetic_data import STUDY_COLUMNS, STUDY_KINDS, study_file

_MOST_SECONDS = 0.3
_ROUNDS = 3
_MILLISECONDS_UNTIL_REDRAWN = """async (target) => {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const firstFigure = () => document.querySelector(".section figure .main-svg");
  const start = performance.now();
  const before = firstFigure();
  target.click();
  while (!firstFigure() || firstFigure() === before) await nextFrame();
  await nextFrame();
  return performance.now() - start;
}"""


def _seconds_by_view(page: Page) -> dict[str, float]:
    """Open every page and each of its views, and give the time of each."""
    seconds = {}
    for name in PAGES:
        seconds[name] = seconds_for_click(harness.page_link(page, name))
        tabs = page.locator(f".st-key-views-{name.lower()} [role=radio]").all()
        for tab in tabs[1:] + tabs[:1]:  # the first is open already
            seconds[f"{name}: {tab.inner_text()}"] = seconds_for_click(tab)
    return seconds


def _seconds_at_new_rules(page: Page) -> dict[str, float]:
    """Each view's median time over a few rounds, each after the rule has moved."""
    rounds = []
    for _ in range(_ROUNDS):
        page.get_by_role("slider").first.press("ArrowRight")
        harness.settle(page)
        rounds.append(_seconds_by_view(page))
    return {view: statistics.median(seconds[view] for seconds in rounds) for view in rounds[0]}


def _seconds_by_goal(page: Page) -> dict[str, float]:
    """The time until each other goal's charts show. The bootstrap's line comes after that."""
    harness.go(page, "Choose")
    harness.press(page, "Cutoff")
    seconds = {}
    for goal in list(cutoff_goals(AGAINST_TRUTH))[1:]:
        page.get_by_role("combobox", name="Your goal").click()
        option = page.get_by_role("option", name=goal, exact=True)
        seconds[goal] = option.evaluate(_MILLISECONDS_UNTIL_REDRAWN) / 1000
        harness.settle(page)
    return seconds


def _summary_line(work: str, seconds: dict[str, float]) -> BenchmarkLine:
    median = statistics.median(seconds.values())
    slowest = max(seconds, key=lambda name: seconds[name])
    too_slow = [name for name in seconds if seconds[name] > _MOST_SECONDS]
    return BenchmarkLine(
        work=work,
        cutline=f"median {duration(median)}; at most {duration(seconds[slowest])} ({slowest})",
        result=f"{len(too_slow)} of {len(seconds)} over {duration(_MOST_SECONDS)}",
        target=target_cell("none", not too_slow),
    )


def time_clicks() -> Iterator[BenchmarkLine]:
    """Time every page and view, for each kind of study.

    The first round of the first study has the browser load each page's code, and the server import it.
    """
    shared_options = [study_file(1000), *STUDY_COLUMNS, "--prevalence", 0.02]
    with harness.chromium() as browser:
        for place, (kind, options) in enumerate(STUDY_KINDS.items()):
            second_score = ["--score", "marker"] if "--choose" in options else []
            subgroups = [] if "--group" in options else ["--group", "site"]
            command = harness.dashboard(*shared_options, *second_score, *options, *subgroups)
            with open_dashboard(browser, command, "/explore", ready=HANDLE) as (page, _):
                first_round = _seconds_by_view(page)
                if place == 0:
                    work = "Each page and view of 1,000 rows, for the first time since the start"
                    yield _summary_line(work, first_round)
                yield _summary_line(f"Each again, at a new rule: {kind}", _seconds_at_new_rules(page))
                if kind == "a cutoff":
                    yield _summary_line("Each other goal, on Choose", _seconds_by_goal(page))
