"""Twenty visitors at once, each with a file of their own."""

import time
from collections.abc import Iterator

from scripts import harness

from .common import Line, csv_file, memory_mb, predictions, verdict

VISITORS, ROWS = 20, 100_000
DEPARTURE_SECONDS = 140  # Streamlit waits two minutes for a visitor to come back


def visitors() -> Iterator[Line]:
    with harness.chromium() as browser, harness.serving(harness.dashboard()) as server:
        pages = [browser.new_context(viewport={"width": 1366, "height": 768}).new_page() for _ in range(VISITORS)]
        for page in pages:
            page.set_default_timeout(300_000)
            page.goto(f"{server.url}/data")
            page.locator(".section").first.wait_for()
        before = memory_mb(server.pid, "VmRSS")
        for page, path in zip(pages, [csv_file(ROWS, seed) for seed in range(VISITORS)], strict=True):
            page.locator("input[type=file]").set_input_files(path)
        for page in pages:
            page.get_by_text(f"{ROWS:,} rows used").wait_for()
            page.get_by_test_id("stTopNavLink").filter(has_text="Explore").first.dispatch_event("click")
        right = 0
        for seed, page in enumerate(pages):
            event, score, _ = predictions(ROWS, seed)
            called = score >= float(page.get_by_role("slider").get_attribute("aria-valuenow") or "nan")
            cells = [page.locator(f"[data-cell={cell}]").inner_text() for cell in ("tp", "fn")]
            right += cells == [f"{(event & side).sum():,}" for side in (called, ~called)]
        busy, faults = memory_mb(server.pid, "VmRSS"), server.log.read_text().count("Traceback")
        for page in pages:
            page.context.close()
        time.sleep(DEPARTURE_SECONDS)
        after = memory_mb(server.pid, "VmRSS")
    seen = f"{right} saw their own counts; {faults} errors"
    yield Line(
        f"{VISITORS} visitors at once, {ROWS:,} rows each",
        seen,
        target=verdict("all, and none", (right, faults) == (VISITORS, 0)),
    )
    returned = (busy - after) / (busy - before)
    held = f"{before:.0f} MB before, {busy:.0f} MB during, {after:.0f} MB after"
    yield Line(
        "The server's memory", held, result=f"{returned:.0%} given back", target=verdict("most of it", returned > 0.5)
    )
