"""Ranking a wide panel."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from sklearn.metrics import roc_auc_score

from cutline import metrics as m
from scripts.harness import chromium, dashboard, serving, settle

from .common import Line, faster, seconds, verdict

MARKERS, ROWS = 2000, 1000


def _panel() -> tuple[m.Flags, m.Floats]:
    """Synthetic markers with four decimals, so with some ties. One in a hundred tells the classes apart."""
    rng = np.random.default_rng(0)
    event = rng.random(ROWS) < 0.2
    return event, (rng.normal(size=(MARKERS, ROWS)) + np.outer(np.arange(MARKERS) % 100 == 0, event)).round(4)


def _processor_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def ranking() -> Iterator[Line]:
    event, values = _panel()
    works = (
        lambda: m.rank_markers(m.MarkerPanel(m.Sample.of(event), values)),
        lambda: [roc_auc_score(event, x) for x in values],
    )
    ours, theirs = map(statistics.median, zip(*(map(_processor_time, works) for _ in range(3)), strict=True))
    work = f"{MARKERS:,} markers of {ROWS:,} rows ranked, with intervals and tests (processor time)"
    yield faster(work, ours, "a loop of `roc_auc_score`", theirs, 10)


def on_screen() -> Iterator[Line]:
    """From the click on "All markers" to the first row, for a new visitor each time."""
    (event, values), times = _panel(), []
    with tempfile.TemporaryDirectory() as folder:
        columns = {"outcome": event.astype(int)} | {f"m{number}": each for number, each in enumerate(values)}
        pyarrow.csv.write_csv(pa.table(columns), path := Path(folder) / "panel.csv")
        with serving(dashboard(path, "--outcome", "outcome", "--score", "m0")) as server, chromium() as browser:
            for _ in range(3):
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(server.link("/compare"))
                (tab := page.get_by_role("radio", name="All markers")).wait_for()
                settle(page)
                start = time.perf_counter()
                tab.click()
                page.locator(".ranking tbody tr").first.wait_for()
                times.append(time.perf_counter() - start)
                page.close()
    taken = statistics.median(times)
    yield Line("The same, read from the table and on screen", seconds(taken), target=verdict("under 2 s", taken < 2))
