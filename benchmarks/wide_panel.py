"""Ranking a wide panel of markers."""

import statistics
import time
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Browser
from sklearn.metrics import roc_auc_score

from cutline import metrics as m
from scripts.harness import LAPTOP_SCREEN, Server, chromium, dashboard, serving, settle

from .result_lines import BenchmarkLine, speedup_line, time_line
from .synthetic_data import write_csv
from .timing import median_seconds

MARKERS = 2000
ROWS = 1000
_RUNS = 3


def _panel() -> tuple[m.Flags, m.Floats]:
    """Outcomes, and synthetic markers with four decimals, so with some ties. One in a hundred is of any use."""
    rng = np.random.default_rng(0)
    event = rng.random(ROWS) < 0.2
    is_useful = np.arange(MARKERS) % 100 == 0
    return event, (rng.normal(size=(MARKERS, ROWS)) + np.outer(is_useful, event)).round(4)


def time_ranking() -> Iterator[BenchmarkLine]:
    """Time ranking the markers, against a loop over them with scikit-learn."""
    event, markers = _panel()
    ours, theirs = median_seconds(
        lambda: m.rank_markers(m.MarkerPanel(m.Sample.of(event), markers)),
        lambda: [roc_auc_score(event, marker) for marker in markers],
        runs=_RUNS,
        clock=time.process_time,
    )
    work = f"{MARKERS:,} markers of {ROWS:,} rows ranked, with intervals and tests (processor time)"
    yield speedup_line(work, ours, "a loop of `roc_auc_score`", theirs, least=10)


def _seconds_to_first_row(browser: Browser, server: Server) -> float:
    with browser.new_page(viewport=LAPTOP_SCREEN) as page:
        page.goto(server.link("/compare"))
        go_on = page.get_by_role("button", name="Go on with all patients")
        go_on.wait_for()
        settle(page)
        start = time.perf_counter()
        go_on.click()
        page.locator(".ranking tbody tr").first.wait_for()
        return time.perf_counter() - start


def time_ranking_on_screen() -> Iterator[BenchmarkLine]:
    """Time the click that asks for the ranking until its first row shows, for a new visitor each time."""
    event, markers = _panel()
    columns = {f"m{number}": marker for number, marker in enumerate(markers)}
    path = write_csv("panel", {"outcome": event.astype(int), **columns})
    with serving(dashboard(path, "--outcome", "outcome", "--score", "m0")) as server, chromium() as browser:
        seconds = statistics.median(_seconds_to_first_row(browser, server) for _ in range(_RUNS))
    yield time_line("The same, read from the table and on screen", seconds, under=2)
