"""The time from the command to the first picture, against a bare page."""

import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import Browser

from scripts import harness

from .open_pages import peer_command
from .result_lines import BenchmarkLine, slowdown_line

_RUNS = 7


def _seconds_to_chart(browser: Browser, command: list[object], chart: str) -> float:
    """The time from starting a server until a browser, with nothing in its cache, has drawn a chart of its page."""
    with browser.new_context(viewport=harness.LAPTOP_SCREEN) as context:
        page = context.new_page()
        start = time.perf_counter()
        with harness.serving(command) as server:
            page.goto(server.link(), wait_until="commit")
            page.wait_for_function("(chart) => document.querySelector(chart)", arg=chart)
            return time.perf_counter() - start


def time_start_up() -> Iterator[BenchmarkLine]:
    """Time the start of the dashboard, to the first of Explore's Plotly curves."""
    ours = []
    theirs = []
    with harness.chromium() as browser:
        for _ in range(_RUNS):
            ours.append(_seconds_to_chart(browser, harness.dashboard(), ".curve .main-svg"))
            theirs.append(_seconds_to_chart(browser, peer_command("one_chart.py"), ".main-svg"))
    work = "From the command to the first picture"
    yield slowdown_line(work, statistics.median(ours), "a page with one chart", statistics.median(theirs), most=1)
