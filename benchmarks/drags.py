"""Drags in Chromium with a real mouse, and changes of the horizon."""

import json
import shlex
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page
from websockets.sync.client import connect

from scripts import harness

from .open_pages import HANDLE, open_dashboard, open_peer, seconds_until_drawn
from .result_lines import BenchmarkLine, duration, speedup_line, target_cell, time_line
from .synthetic_data import MILLION, PREDICTION_COLUMNS, follow_up_file, predictions_file

_NOTE_FRAMES = Path(__file__).with_name("frames.js").read_text()
_MOVES_A_SECOND = 125
_MOVES_IN_A_DRAG = 640
_MOVES_IN_A_SWING = 160
_PIXELS_A_MOVE = 3
_LEAST_FRAME_RATE = 55
_PEER_DRAGS = (20, 100, 20, 100, 20, 100, 20, 100, 20)  # their moves, which go right and left by turns
# The page and the options of the drags that have the most to redraw.
_HEAVIEST_DRAGS = {
    "on Check, with 20 subgroups": ("/check", "--cutoff 0.35 --group site"),
    "on Choose": ("/choose", "--cutoff 0.35"),
    "one of eight tiers": (
        "/explore",
        "--tier 0.05 --tier 0.1 --tier 0.15 --tier 0.2 --tier 0.3 --tier 0.5 --tier 0.7",
    ),
    "one of four groups": (
        "/explore",
        "--group site --group-by 5,10,15 --cutoff-for 'under 5=0.3' --cutoff-for '5 to 9=0.3' "
        "--cutoff-for '10 to 14=0.3' --cutoff-for '15 and over=0.3'",
    ),
    "a second test": ("/explore", "--band 0.1 0.5 --then marker --then-cutoff 1"),
}


@dataclass(frozen=True)
class DragFrames:
    """The frames in which a drag changed the picture: when each showed, and how long after its input, in seconds."""

    times: list[float]
    lags: list[float]

    @property
    def rate(self) -> float:
        """Frames a second."""
        return (len(self.times) - 1) / (self.times[-1] - self.times[0])

    @property
    def median_lag(self) -> float:
        """The usual time from a move of the mouse to its frame."""
        return statistics.median(self.lags)

    @property
    def rate_text(self) -> str:
        """The rate, for the table."""
        return f"{self.rate:.0f} frames/s"

    @property
    def rate_target(self) -> str:
        """The target for the rate and whether it was met, for the table."""
        return target_cell(f"≥ {_LEAST_FRAME_RATE}/s", self.rate >= _LEAST_FRAME_RATE)


def _swing(move: int) -> int:
    """How many pixels to the right of its start the mouse is, as it goes steadily to and fro."""
    quarter = _MOVES_IN_A_SWING // 4
    from_turning_point = abs((move + quarter) % _MOVES_IN_A_SWING - 2 * quarter)
    return _PIXELS_A_MOVE * (from_turning_point - quarter)


@dataclass(frozen=True)
class BrowserWithMouse:
    """A browser whose input queue can be reached at a debugging `port` on this machine.

    A mouse reports 125 times a second whatever the page does, while Playwright would wait for the page after each
    move, so the moves go straight to that queue.
    """

    browser: Browser
    port: int

    def _send_moves(self, page: Page, x: float, y: float, moves: int) -> None:
        target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]["targetId"]
        with connect(f"ws://127.0.0.1:{self.port}/devtools/page/{target}", proxy=None, max_queue=None) as queue:
            start = time.perf_counter()
            for move in range(1, moves + 1):
                event = {"type": "mouseMoved", "x": x + _swing(move), "y": y, "button": "left", "buttons": 1}
                queue.send(json.dumps({"id": move, "method": "Input.dispatchMouseEvent", "params": event}))
                time.sleep(max(0, start + move / _MOVES_A_SECOND - time.perf_counter()))
            for _ in range(moves):
                queue.recv()

    def drag(self, handle: Locator, moves: int = _MOVES_IN_A_DRAG) -> DragFrames:
        """Drag a handle to and fro, and give the frames in which the page followed."""
        page = handle.page
        if not page.evaluate("'takeFrames' in window"):
            page.evaluate(_NOTE_FRAMES)
        x, y = harness.centre(handle)
        page.mouse.move(x, y)
        page.mouse.down()
        page.evaluate("takeFrames()")  # to forget those before the drag
        self._send_moves(page, x, y, moves)
        page.mouse.move(x + _swing(moves), y)
        page.mouse.up()
        harness.settle(page)
        frames = page.evaluate("takeFrames()")
        return DragFrames(
            times=[frame["time"] / 1000 for frame in frames], lags=[frame["lag"] / 1000 for frame in frames]
        )


@contextmanager
def browser_with_mouse() -> Iterator[BrowserWithMouse]:
    port = harness.free_port()
    with harness.chromium(f"--remote-debugging-port={port}") as browser:
        yield BrowserWithMouse(browser, port)


def _lag_of_streamlits_slider(mouse: BrowserWithMouse, rows: int) -> float:
    """The median time from letting go of the peer's slider to the last frame that follows."""
    with open_peer(mouse.browser, "streamlit_slider.py", predictions_file(rows), ready=".shapelayer path") as page:
        thumb = page.get_by_test_id("stSliderThumbValue")
        return statistics.median(mouse.drag(thumb, moves).lags[-1] for moves in _PEER_DRAGS)


def _drag_line(work: str, frames: DragFrames, peer_lag: float) -> BenchmarkLine:
    line = speedup_line(work, frames.median_lag, "`st.slider`", peer_lag, least=15)
    return line._replace(cutline=f"{frames.rate_text}; {line.cutline}", target=f"{frames.rate_target}; {line.target}")


def time_drags() -> Iterator[BenchmarkLine]:
    """Time drags of a cutoff and of a band on Explore, against Streamlit's own slider."""
    with browser_with_mouse() as mouse:
        for rows in (1000, MILLION, 10 * MILLION):
            peer_lag = _lag_of_streamlits_slider(mouse, rows)
            command = harness.dashboard(predictions_file(rows), *PREDICTION_COLUMNS, "--cutoff", 0.35)
            with open_dashboard(mouse.browser, command, "/explore", ready=HANDLE) as (page, _):
                yield _drag_line(f"Dragging a cutoff, {rows:,} rows", mouse.drag(page.locator(HANDLE)), peer_lag)
                harness.press(page, "Equivocal band")
                yield _drag_line(f"Dragging a band, {rows:,} rows", mouse.drag(page.locator(".band")), peer_lag)


def time_heaviest_drags() -> Iterator[BenchmarkLine]:
    """Time the drags that have the most to redraw."""
    with browser_with_mouse() as mouse:
        for name, (path, options) in _HEAVIEST_DRAGS.items():
            data = predictions_file(MILLION, wide=True)
            command = harness.dashboard(data, *PREDICTION_COLUMNS, *shlex.split(options))
            with open_dashboard(mouse.browser, command, path, ready=HANDLE) as (page, _):
                frames = mouse.drag(page.locator(HANDLE).last)
            measured = f"{frames.rate_text}; {duration(frames.median_lag)}"
            yield BenchmarkLine(f"Dragging {name}, {MILLION:,} rows", measured, target=frames.rate_target)


def time_drags_on_both_sides() -> Iterator[BenchmarkLine]:
    """Time drags with the validation cases over the development cases."""
    options = ("--cutoff", 0.35, "--group", "site", "--validate-random", 0.3)
    with browser_with_mouse() as mouse:
        for rows in (1000, MILLION):
            command = harness.dashboard(predictions_file(rows, wide=True), *PREDICTION_COLUMNS, *options)
            with open_dashboard(mouse.browser, command, "/explore", ready=HANDLE) as (page, _):
                harness.press(page, "Both")
                for name, place in (("Explore", "Explore"), ("Check", "Check, with 20 subgroups")):
                    harness.go(page, name)
                    frames = mouse.drag(page.locator(HANDLE))
                    measured = f"{frames.rate_text}; {duration(frames.median_lag)}"
                    work = f"Dragging both sets on {place}, {rows:,} rows"
                    yield BenchmarkLine(work, measured, target=frames.rate_target)


def _seconds_for_horizon(page: Page, days: int) -> float:
    page.get_by_role("textbox", name="Horizon").fill(str(days))

    def enter_and_wait() -> None:
        page.keyboard.press("Enter")
        # A locator would look only every half second.
        shown = "(text) => [...document.querySelectorAll('.cutline')].some((part) => part.textContent.includes(text))"
        page.wait_for_function(shown, arg=f"within {days} days")

    return seconds_until_drawn(page, enter_and_wait)


def _horizon_line(page: Page, place: str, horizons: range) -> BenchmarkLine:
    seconds = statistics.median(_seconds_for_horizon(page, days) for days in horizons)
    return time_line(f"A new horizon on {place}, 100,000 rows", seconds, under=0.5)


def time_new_horizons() -> Iterator[BenchmarkLine]:
    """Time changes of the horizon, and a drag, in a study with follow-up. No horizon comes twice."""
    options = ("--time", "days", "--horizon", 365, "--cutoff", 0.35)
    command = harness.dashboard(follow_up_file(100_000), *PREDICTION_COLUMNS, *options)
    with browser_with_mouse() as mouse, open_dashboard(mouse.browser, command, "/explore", ready=HANDLE) as (page, _):
        yield _horizon_line(page, "Explore", range(100, 600, 100))
        frames = mouse.drag(page.locator(HANDLE))
        yield BenchmarkLine("Dragging a cutoff there", frames.rate_text, target=frames.rate_target)
        harness.go(page, "Check")
        harness.press(page, "Over time")
        yield _horizon_line(page, "Over time", range(110, 600, 100))
