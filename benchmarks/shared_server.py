"""What one visitor's large file costs the others: the time of their clicks, and the server's memory."""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page

from cutline.tables.size_limits import MB
from scripts import harness

from . import limit_files, limit_formats
from .open_pages import FILE_FIELD, new_visitor, seconds_for_click
from .result_lines import BenchmarkLine, duration, target_cell
from .synthetic_data import MILLION, predictions_file
from .timing import memory_samples

_BUDGET_GB = 3
_TOO_FEW_GB = 1
_VISITORS = 5
_ROWS = 10 * MILLION
_NO_ROOM = "too little memory free"


def _shows(page: Page, text: str) -> bool:
    return bool(page.get_by_text(text).count())


def _clicks_line(browser: Browser, name: str, file: limit_files.LimitFile) -> BenchmarkLine:
    """The line for one visitor's clicks from page to page, for as long as another's file is being read."""
    with harness.serving(harness.dashboard()) as server:
        uploader = new_visitor(browser, server)
        clicker = new_visitor(browser, server)
        pages = ("Explore", "Check", "Choose", "Decide")
        for page in pages:  # a first visit costs more, whoever else is there
            harness.go(clicker, page)
        uploader.locator(FILE_FIELD).set_input_files(file.path)
        times = []
        while not _shows(uploader, f"{file.cases:,} rows used"):
            assert not uploader.locator(".cutline-text.error").count()
            times += [seconds_for_click(harness.page_link(clicker, page)) for page in pages]
        uploader.context.close()
        clicker.context.close()
    return BenchmarkLine(
        work=f"Another visitor's clicks, while {name} is read",
        cutline=f"median {duration(statistics.median(times))}; at most {duration(max(times))}",
        result=f"{len(times)} clicks",
        target=target_cell("under 1 s", max(times) < 1),
    )


def time_clicks_beside_a_reading() -> Iterator[BenchmarkLine]:
    """Time clicks while a file at a limit is read, in each format whose library holds the interpreter's lock."""
    with harness.chromium() as browser:
        yield _clicks_line(browser, "the largest workbook", limit_files.fullest_workbook(0))
        yield _clicks_line(browser, "the largest ODS file", limit_formats.ods_of_repeats(0))
        yield _clicks_line(browser, "the largest SPSS file", limit_formats.fullest_spss(0))


def _are_served(pages: Sequence[Page]) -> list[bool]:
    """Wait until each visitor has their rows or has been told that there is no room, and say which."""
    rows_used = f"{_ROWS:,} rows used"
    for page in pages:
        page.get_by_text(rows_used).or_(page.get_by_text(_NO_ROOM)).first.wait_for()
    return [_shows(page, rows_used) for page in pages]


def _budget_line(work: str, are_served: Sequence[bool], samples: Sequence[int], budget_gb: float) -> BenchmarkLine:
    peak_gb = max(samples) / 1024 / MB
    return BenchmarkLine(
        work=work,
        cutline=f"{sum(are_served)} served, {are_served.count(False)} told of no room",
        result=f"at most {peak_gb:.2f} GB",
        target=target_cell(f"some served, within {budget_gb:g} GB", any(are_served) and peak_gb <= budget_gb),
    )


def _upload_at_once(pages: Sequence[Page], paths: Sequence[Path]) -> None:
    for page, path in zip(pages, paths, strict=True):
        page.locator(FILE_FIELD).set_input_files(path)


def try_memory_budget() -> Iterator[BenchmarkLine]:
    """Send more than the budget holds, all at once. Then restart with no room, and again with enough."""
    paths = [predictions_file(_ROWS, seed) for seed in range(_VISITORS)]
    with harness.chromium() as browser:
        with (
            harness.serving(harness.dashboard("--memory", _BUDGET_GB)) as server,
            memory_samples(server.pid) as samples,
        ):
            pages = [new_visitor(browser, server) for _ in paths]
            _upload_at_once(pages, paths)
            are_served = _are_served(pages)
            served = [page for page, is_served in zip(pages, are_served, strict=True) if is_served]
            for page in served:
                for name in ("Choose", "Check", "Decide", "Report", "Explore"):
                    harness.go(page, name)
        yield _budget_line(f"{_VISITORS} visitors upload {_ROWS:,} rows at once", are_served, samples, _BUDGET_GB)

        with harness.serving(harness.dashboard("--memory", _TOO_FEW_GB), port=server.port):
            for page in served:
                page.get_by_text(_NO_ROOM).wait_for()
        with (
            harness.serving(harness.dashboard("--memory", _BUDGET_GB), port=server.port) as server,
            memory_samples(server.pid) as samples,
        ):
            are_restored = [_is_restored(page) for page in served]
        work = "Those who were served, after a restart with no room and another with enough"
        yield _budget_line(work, are_restored, samples, _BUDGET_GB)


def _is_restored(page: Page) -> bool:
    """Wait until a tab takes actions again, and say whether it has its rows."""
    page.locator("#root:not([inert])").wait_for(state="attached")
    return _shows(page, f"{_ROWS:,} rows used") and not _shows(page, _NO_ROOM)
