"""The review of an alert: against ctseval, at ten million scores, and with long stays."""

import statistics
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from playwright.sync_api import Page

from scripts import harness

from .drags import browser_with_mouse
from .open_pages import FILE_FIELD, HANDLE, open_dashboard, seconds_until_drawn
from .result_lines import BenchmarkLine, slowdown_line, speedup_line, target_cell, time_line
from .synthetic_data import MILLION, SCRATCH, write_csv
from .timing import PEERS, median_costs, peak_memory_mb

IN_HOURS = ("--score", "score", "--id", "stay", "--at", "hour", "--event-at", "onset")
TERMS = ("--window", 12, "--snooze", 8)
_USUAL_LENGTH = 33
_MOST_MB = 2000
_NEW_TERMS = {"Snooze": (2, 6, 12), "Window": (12, 24, 48)}


@cache
def ward_file(
    scores: int, length: int = _USUAL_LENGTH, minutes: int = 60, by_the_clock: bool = False, decimals: int = 6
) -> Path:
    """Synthetic stays of about this many scores each, a tenth with an event. Dated rows come in the order of time."""
    rng = np.random.default_rng(27)
    stays = scores // length
    lengths = np.maximum(2, rng.gamma(3, length / 3, stays)) if length == _USUAL_LENGTH else np.full(stays, length)
    stay = np.repeat(np.arange(stays), lengths.round().astype(int))
    hours = (np.arange(len(stay)) - stay.searchsorted(stay)) * minutes / 60
    onsets = np.where(rng.random(stays) < 0.1, (0.9 * lengths * minutes / 60).round() + 0.25, np.nan)[stay]
    rise = np.nan_to_num(2 * np.exp(np.minimum(hours - onsets, 0) / 6))
    score = 1 / (1 + np.exp(2 - rng.normal(0, 0.6, stays)[stay] - rise - rng.normal(0, 0.5, len(stay))))
    score = score.round(decimals)
    name = f"ward-{scores}-{length}-{minutes}-{by_the_clock}-{decimals}"
    if not by_the_clock:
        return write_csv(
            name, {"stay": stay, "hour": hours, "score": score, "onset": pa.array(onsets, from_pandas=True)}
        )

    admitted = (1.7e9 // 60 * 60 + 60 * rng.integers(0, 500_000, stays))[stay]
    order = np.argsort(admitted + 3600 * hours)

    def dated(times: np.ndarray) -> pa.Array:
        return pa.array((admitted + 3600 * times)[order], from_pandas=True).cast(pa.int64()).cast(pa.timestamp("s"))

    return write_csv(
        name, {"stay": stay[order], "scored_at": dated(hours), "score": score[order], "sepsis_at": dated(onsets)}
    )


def time_against_ctseval() -> Iterator[BenchmarkLine]:
    """Time the way from a file to the counts at every cutoff under a snooze, and compare those counts."""
    for decimals in (3, 4):  # ctseval's time goes by the number of different scores
        yield from _against_ctseval(decimals)


def _against_ctseval(decimals: int) -> Iterator[BenchmarkLine]:
    path = ward_file(660_000, decimals=decimals)
    our_file, their_file = SCRATCH / "ours.npy", SCRATCH / "theirs.npy"
    ours, theirs, command = median_costs(
        [sys.executable, "-m", "benchmarks.alert_counts", path, our_file],
        [sys.executable, PEERS / "alert_counts.py", path, their_file],
        [*harness.CUTLINE, "evaluate", path, *IN_HOURS, *TERMS],
        runs=3,
    )
    work = f"Alerts at every cutoff, 660,000 scores with {decimals} decimals"
    yield speedup_line(work, ours.seconds, "ctseval", theirs.seconds, least=10)
    yield speedup_line("`cutline evaluate` of that alert", command.seconds, "ctseval", theirs.seconds, least=10)
    our_counts, their_counts = np.load(our_file), np.load(their_file)
    their_counts = their_counts[their_counts[:, 0] >= our_counts[0, 0]]  # it adds a threshold under every score
    rows = our_counts[:, 0].searchsorted(their_counts[:, 0])
    differing = int((our_counts[rows] != their_counts).any(axis=1).sum())
    yield BenchmarkLine(
        "Cutoffs at which a count differs",
        f"{differing:,} of {len(their_counts):,}",
        target=target_cell("none", not differing),
    )


def time_long_stays() -> Iterator[BenchmarkLine]:
    """Time the same number of scores in short stays, and in stays of 3,000."""
    files = [ward_file(3 * MILLION), ward_file(3 * MILLION, 3000, minutes=15), ward_file(3 * MILLION, 3000)]
    commands = [[*harness.CUTLINE, "evaluate", path, *IN_HOURS, *TERMS] for path in files]
    short, *long = median_costs(*commands, runs=3)
    for cost, apart in zip(long, ("15 minutes", "an hour"), strict=True):
        work = f"3,000,000 scores in stays of 3,000, {apart} apart"
        yield slowdown_line(work, cost.seconds, "in stays of 33", short.seconds, most=3)


def _seconds_for_term(page: Page, label: str, hours: int) -> float:
    before = page.locator(".st-key-section-answer").inner_text()
    page.get_by_role("combobox", name=label).click()
    page.keyboard.type(f"{hours}.5")

    def enter_and_wait() -> None:
        page.keyboard.press("Enter")
        page.wait_for_function(
            "(before) => document.querySelector('.st-key-section-answer')?.innerText.trim() !== before.trim()",
            arg=before,
        )
        harness.settle(page)

    return seconds_until_drawn(page, enter_and_wait)


def time_alert_on_screen() -> Iterator[BenchmarkLine]:
    """Time the page with ten million dated scores: its first picture, its memory, new terms and drags."""
    path = ward_file(9_990_000, by_the_clock=True)
    with browser_with_mouse() as mouse, open_dashboard(mouse.browser, harness.dashboard()) as (page, server):
        review = page.get_by_role("button", name="Review it as an alert")

        def upload_and_answer() -> None:
            page.locator(FILE_FIELD).set_input_files(path)
            review.click()

        to_picture = seconds_until_drawn(page, upload_and_answer, sign=".panel .main-svg")
        yield time_line("An alert's first picture, from an upload of 10,000,000 scores", to_picture, 10)
        megabytes = peak_memory_mb(server.pid)
        yield BenchmarkLine(
            "The server's peak memory",
            f"{megabytes:.0f} MB",
            target=target_cell(f"under {_MOST_MB:,} MB", megabytes < _MOST_MB),
        )
        for label, choices in _NEW_TERMS.items():
            seconds = statistics.median(_seconds_for_term(page, label, hours) for hours in choices)
            yield time_line(f"A new {label.lower()} there", seconds, under=3)
        for place in ("Explore", "Check"):
            harness.go(page, place)
            frames = mouse.drag(page.locator(HANDLE))
            yield BenchmarkLine(f"Dragging its cutoff on {place}", frames.rate_text, target=frames.rate_target)
