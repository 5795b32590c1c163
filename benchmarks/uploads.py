"""The time from an upload to the first picture, against a bare page."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from scripts.harness import chromium, dashboard

from .open_pages import FILE_FIELD, open_dashboard, open_peer, seconds_to_first_picture, seconds_until_drawn
from .result_lines import BenchmarkLine, slowdown_line, target_cell
from .synthetic_data import MILLION, panel_file, predictions_file
from .timing import ProcessCost, peak_memory_mb

_RUNS = 3
_MOST_MB = 2000
_PANEL_ROWS = 500


def _seconds_on_bare_page(browser: Browser, path: Path) -> float:
    with open_peer(browser, "bare.py", ready=FILE_FIELD) as page:
        return seconds_until_drawn(page, lambda: page.locator(FILE_FIELD).set_input_files(path), sign=".main-svg")


def _cost_on_dashboard(browser: Browser, path: Path, rows: int) -> ProcessCost:
    with open_dashboard(browser, dashboard()) as (page, server):
        seconds = seconds_to_first_picture(page, path, rows)
        return ProcessCost(seconds, peak_memory_mb(server.pid))


def time_long_uploads() -> Iterator[BenchmarkLine]:
    """Time uploads of millions of rows, and measure the server's memory."""
    with chromium() as browser:
        for rows in (10 * MILLION, MILLION):
            path = predictions_file(rows)
            peer_times = []
            costs = []
            for _ in range(_RUNS):
                peer_times.append(_seconds_on_bare_page(browser, path))
                costs.append(_cost_on_dashboard(browser, path, rows))
            ours = statistics.median(cost.seconds for cost in costs)
            theirs = statistics.median(peer_times)
            yield slowdown_line(f"Upload to first picture, {rows:,} rows", ours, "a bare page", theirs, most=1.5)
            peak_mb = max(cost.peak_mb for cost in costs)
            target = target_cell(f"< {_MOST_MB:,} MB", peak_mb < _MOST_MB)
            yield BenchmarkLine("The server's peak memory in it", f"{peak_mb:.0f} MB", target=target)


def time_wide_uploads() -> Iterator[BenchmarkLine]:
    """Time an upload of 2,000 columns, against a bare page and against 500 columns."""
    with chromium() as browser:
        narrow = _cost_on_dashboard(browser, panel_file(_PANEL_ROWS, 500), _PANEL_ROWS).seconds
        wide = _cost_on_dashboard(browser, panel_file(_PANEL_ROWS, 2000), _PANEL_ROWS).seconds
        theirs = _seconds_on_bare_page(browser, panel_file(_PANEL_ROWS, 2000))
    yield slowdown_line("Upload to first picture, 500 rows by 2,000 columns", wide, "a bare page", theirs, most=1.2)
    yield slowdown_line("The same, beside a quarter of the columns", wide, "500 columns", narrow, most=4)
