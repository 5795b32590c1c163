"""The dashboard in Chromium, with a real mouse."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page
from websockets.sync.client import connect

from scripts import harness
from scripts.harness import Server, centre, press, settle

from .common import (
    PEERS,
    Line,
    csv_file,
    faster,
    follow_up_file,
    memory_mb,
    panel_file,
    seconds,
    verdict,
    within,
)

MILLION = 1_000_000
WATCH = Path(__file__).with_name("frames.js").read_text()


def _peer(script: str, *arguments: object) -> list[object]:
    options = (
        "--server.port={port}",
        "--server.headless=true",
        "--server.maxUploadSize=1000",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    )
    return [sys.executable, "-m", "streamlit", "run", PEERS / script, *options, "--", *arguments]


@contextmanager
def opened(browser: Browser, command: list[object], path: str, ready: str) -> Iterator[tuple[Page, Server]]:
    with harness.serving(command) as server, browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(server.link(path))
        page.locator(ready).first.wait_for(state="attached")
        if "streamlit" in command:  # `settle` waits for the mark of a new turn, which a peer's page never makes
            page.evaluate("void setInterval(() => (document.documentElement.dataset.turn = performance.now()), 250)")
        settle(page)
        yield page, server


def _frames(page: Page, debugging_port: int, handle: Locator, moves: int) -> list[dict[str, float]]:
    """Drag to and fro. A mouse reports 125 times a second whatever the page does, while Playwright would wait for
    the page after each move, so the moves go straight to Chromium's input queue.
    """
    x, y = centre(handle)
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]["targetId"]
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("takeFrames()")
    with connect(f"ws://127.0.0.1:{debugging_port}/devtools/page/{target}", proxy=None, max_queue=None) as mouse:
        start = time.perf_counter()
        for move in range(1, moves + 1):
            offset = 3 * (abs((move + 40) % 160 - 80) - 40)
            event = {"type": "mouseMoved", "x": x + offset, "y": y, "button": "left", "buttons": 1}
            mouse.send(json.dumps({"id": move, "method": "Input.dispatchMouseEvent", "params": event}))
            time.sleep(max(0, start + move / 125 - time.perf_counter()))
        for _ in range(moves):
            mouse.recv()
    page.mouse.move(x + offset, y)
    page.mouse.up()
    settle(page)
    return list(page.evaluate("takeFrames()"))


def _rate(frames: list[dict[str, float]]) -> float:
    return 1000 * (len(frames) - 1) / (frames[-1]["at"] - frames[0]["at"])


def drag() -> Iterator[Line]:
    port = harness.free_port()
    with harness.chromium(f"--remote-debugging-port={port}") as browser:
        for rows in (1000, MILLION, 10 * MILLION):
            with opened(browser, _peer("slider.py", csv_file(rows)), "/", ".shapelayer path") as (page, _):
                page.evaluate(WATCH)
                thumb = page.get_by_test_id("stSliderThumbValue")
                theirs = (
                    statistics.median(_frames(page, port, thumb, (20, 100)[turn % 2])[-1]["lag"] for turn in range(9))
                    / 1000
                )
            command = harness.dashboard(csv_file(rows), "--outcome", "outcome", "--score", "score", "--cutoff", 0.35)
            with opened(browser, command, "/explore", "[role=slider]") as (page, _):
                page.evaluate(WATCH)
                for kind, handle in (("cutoff", "[role=slider]"), ("band", ".band")):
                    frames = _frames(page, port, page.locator(handle), 640)
                    rate = _rate(frames)
                    work = f"Dragging a {kind}, {rows:,} rows"
                    line = faster(work, statistics.median(f["lag"] for f in frames) / 1000, "`st.slider`", theirs, 15)
                    yield line._replace(
                        cutline=f"{rate:.0f} frames/s; {line.cutline}",
                        target=f"{verdict('≥ 55/s', rate >= 55)}; {line.target}",
                    )
                    press(page, "Equivocal band")


def following() -> Iterator[Line]:
    """The drags that have the most to redraw."""
    port, columns = harness.free_port(), ("--outcome", "outcome", "--score", "score")
    bands = (f"--cutoff-for={name}=0.3" for name in ("under 5", "5 to 9", "10 to 14", "15 and over"))
    drags: dict[str, tuple[object, ...]] = {
        "on Check, with 20 subgroups": ("/check", "--cutoff", 0.35, "--group", "site"),
        "on Choose": ("/choose", "--cutoff", 0.35),
        "one of eight tiers": ("/explore", *(f"--tier={edge}" for edge in (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7))),
        "one of four groups": ("/explore", "--group", "site", "--group-by", "5,10,15", *bands),
        "a second test": ("/explore", "--band", 0.1, 0.5, "--then", "marker", "--then-cutoff", 1),
    }
    with harness.chromium(f"--remote-debugging-port={port}") as browser:
        for name, (path, *options) in drags.items():
            command = harness.dashboard(csv_file(MILLION, wide=True), *columns, *options)
            with opened(browser, command, str(path), "[role=slider]") as (page, _):
                page.evaluate(WATCH)
                frames = _frames(page, port, page.locator("[role=slider]").last, 640)
                rate, lag = _rate(frames), statistics.median(frame["lag"] for frame in frames) / 1000
                work = f"Dragging {name}, {MILLION:,} rows"
                yield Line(work, f"{rate:.0f} frames/s; {seconds(lag)}", target=verdict("≥ 55/s", rate >= 55))


def _timed(page: Page, act: Callable[[], object], *signs: str) -> float:
    """Seconds from an action until the signs are on the page and all its figures are drawn."""
    start = time.perf_counter()
    act()
    for sign in signs:
        page.locator(sign).first.wait_for(state="attached")
    page.wait_for_function(
        "(all) => ![...document.querySelectorAll(all)].some((part) => part.checkVisibility())",
        arg=".graph:empty, figure:empty, .cutline:empty",
    )
    taken = time.perf_counter() - start
    settle(page)
    return taken


def _new_horizon(page: Page, days: int) -> float:
    page.get_by_role("textbox", name="Horizon").fill(str(days))

    def enter() -> None:  # a locator would look only every half second
        page.keyboard.press("Enter")
        shown = "(text) => [...document.querySelectorAll('.cutline')].some((part) => part.textContent.includes(text))"
        page.wait_for_function(shown, arg=f"within {days} days")

    return _timed(page, enter)


def horizon() -> Iterator[Line]:
    port, design = harness.free_port(), ("--time", "days", "--horizon", 365, "--cutoff", 0.35)
    command = harness.dashboard(follow_up_file(100_000), "--outcome", "outcome", "--score", "score", *design)
    with (
        harness.chromium(f"--remote-debugging-port={port}") as browser,
        opened(browser, command, "/explore", "[role=slider]") as (page, _),
    ):
        page.evaluate(WATCH)
        for place, first in (("Explore", 100), ("Over time", 110)):
            if place != "Explore":
                harness.go(page, "Check")
                press(page, place)
            taken = statistics.median(_new_horizon(page, days) for days in range(first, 600, 100))
            work = f"A new horizon on {place}, 100,000 rows"
            yield Line(work, seconds(taken), target=verdict("under 0.5 s", taken < 0.5))
            if place == "Explore":
                rate = _rate(_frames(page, port, page.locator("[role=slider]"), 640))
                yield Line("Dragging a cutoff there", f"{rate:.0f} frames/s", target=verdict("≥ 55/s", rate >= 55))


def first_picture(page: Page, path: Path, rows: int) -> float:
    def upload_and_explore() -> None:
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_function("(text) => document.body.textContent.includes(text)", arg=f"{rows:,} rows used")
        page.get_by_test_id("stTopNavLink").filter(has_text="Explore").first.dispatch_event("click")

    return _timed(page, upload_and_explore, ".curve .main-svg")


def upload() -> Iterator[Line]:
    with harness.chromium() as browser:
        for rows in (10 * MILLION, MILLION):
            ours, theirs, peaks, path = [], [], [], csv_file(rows)
            for _ in range(3):
                with opened(browser, _peer("bare.py"), "/", "input[type=file]") as (page, server):
                    theirs.append(
                        _timed(page, partial(page.locator("input[type=file]").set_input_files, path), ".main-svg")
                    )
                with opened(browser, harness.dashboard(), "/data", ".section") as (page, server):
                    ours.append(first_picture(page, path, rows))
                    peaks.append(memory_mb(server.pid))
            taken = statistics.median(ours)
            yield within(
                f"Upload to first picture, {rows:,} rows", taken, "a bare page", statistics.median(theirs), 1.5
            )
            yield Line(
                "The server's peak memory in it",
                f"{max(peaks):.0f} MB",
                target=verdict("< 2,000 MB", max(peaks) < 2000),
            )


def upload_panel() -> Iterator[Line]:
    with harness.chromium() as browser:
        ours = {}
        for columns in (500, 2000):
            with opened(browser, harness.dashboard(), "/data", ".section") as (page, _):
                ours[columns] = first_picture(page, panel_file(500, columns), 500)
        with opened(browser, _peer("bare.py"), "/", "input[type=file]") as (page, _):
            choose = partial(page.locator("input[type=file]").set_input_files, panel_file(500, 2000))
            theirs = _timed(page, choose, ".main-svg")
    yield within("Upload to first picture, 500 rows by 2,000 columns", ours[2000], "a bare page", theirs, 1.2)
    yield within("The same, beside a quarter of the columns", ours[2000], "500 columns", ours[500], 4)
