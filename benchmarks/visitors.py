"""Twenty visitors at once, each with a file of their own."""

import time
from collections.abc import Iterator, Sequence

from playwright.sync_api import Page

from scripts import harness

from .open_pages import FILE_FIELD, new_visitor
from .result_lines import BenchmarkLine, target_cell
from .synthetic_data import predictions, predictions_file
from .timing import present_memory_mb

VISITORS = 20
ROWS = 100_000
DEPARTURE_SECONDS = 140  # Streamlit waits two minutes for a visitor to come back


def _upload_all_and_explore(pages: Sequence[Page]) -> None:
    """Have every visitor upload at once. Each one's place is the seed of their file."""
    paths = [predictions_file(ROWS, seed) for seed in range(len(pages))]
    for page, path in zip(pages, paths, strict=True):
        page.locator(FILE_FIELD).set_input_files(path)
    for page in pages:
        page.get_by_text(f"{ROWS:,} rows used").wait_for()


def _shows_own_counts(page: Page, seed: int) -> bool:
    event, score, _ = predictions(ROWS, seed)
    is_positive = score >= float(page.get_by_role("slider").get_attribute("aria-valuenow") or "nan")
    expected = {"tp": (event & is_positive).sum(), "fn": (event & ~is_positive).sum()}
    return all(page.locator(f"[data-cell={cell}]").inner_text() == f"{count:,}" for cell, count in expected.items())


def try_many_visitors() -> Iterator[BenchmarkLine]:
    """Check that each visitor sees their own counts, and that the server gives their memory back once they leave."""
    with harness.chromium() as browser, harness.serving(harness.dashboard()) as server:
        pages = [new_visitor(browser, server) for _ in range(VISITORS)]
        mb_before = present_memory_mb(server.pid)
        _upload_all_and_explore(pages)
        served_rightly = sum(_shows_own_counts(page, seed) for seed, page in enumerate(pages))
        mb_during = present_memory_mb(server.pid)
        errors = server.log.read_text().count("Traceback")
        for page in pages:
            page.context.close()
        time.sleep(DEPARTURE_SECONDS)
        mb_after = present_memory_mb(server.pid)
    yield BenchmarkLine(
        work=f"{VISITORS} visitors at once, {ROWS:,} rows each",
        cutline=f"{served_rightly} saw their own counts; {errors} errors",
        target=target_cell("all, and none", served_rightly == VISITORS and errors == 0),
    )
    share_returned = (mb_during - mb_after) / (mb_during - mb_before)
    yield BenchmarkLine(
        work="The server's memory",
        cutline=f"{mb_before:.0f} MB before, {mb_during:.0f} MB during, {mb_after:.0f} MB after",
        result=f"{share_returned:.0%} given back",
        target=target_cell("most of it", share_returned > 0.5),
    )
