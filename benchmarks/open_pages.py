"""The dashboard, or a peer's page, open in Chromium; and how long something takes to show there."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from scripts import harness

from .timing import PEERS

PAGES = ("Data", "Choose", "Compare", "Check", "Validate", "Decide", "Report", "Learn", "Explore")
HANDLE = "[role=slider]"
FILE_FIELD = "input[type=file]"


@contextmanager
def _loaded(browser: Browser, command: list[object], path: str, ready: str) -> Iterator[tuple[Page, harness.Server]]:
    with harness.serving(command) as server, browser.new_context(viewport=harness.LAPTOP_SCREEN) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(server.link(path))
        page.locator(ready).first.wait_for(state="attached")
        yield page, server


@contextmanager
def open_dashboard(
    browser: Browser, command: list[object], path: str = "/data", ready: str = ".section"
) -> Iterator[tuple[Page, harness.Server]]:
    """A new visitor's page and its server, once it is at rest with an element that matches `ready`."""
    with _loaded(browser, command, path, ready) as (page, server):
        harness.settle(page)
        yield page, server


def peer_command(script: str, *arguments: object) -> list[object]:
    """The command that serves one of the peers' Streamlit scripts, for `serving`."""
    options = (
        "--server.port={port}",
        "--server.headless=true",
        "--server.maxUploadSize=1000",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    )
    return [sys.executable, "-m", "streamlit", "run", PEERS / script, *options, "--", *arguments]


@contextmanager
def open_peer(browser: Browser, script: str, *arguments: object, ready: str) -> Iterator[Page]:
    """The page of one of the peers' Streamlit scripts, once it is at rest with an element that matches `ready`."""
    with _loaded(browser, peer_command(script, *arguments), "/", ready) as (page, _):
        # `settle` waits for the mark of a new turn, which a peer's page never makes.
        page.evaluate("void setInterval(() => (document.documentElement.dataset.turn = performance.now()), 250)")
        harness.settle(page)
        yield page


def new_visitor(browser: Browser, server: harness.Server) -> Page:
    """A visitor on Data, in a browser session of their own."""
    page = browser.new_context(viewport=harness.LAPTOP_SCREEN).new_page()
    page.set_default_timeout(300_000)
    page.goto(f"{server.url}/data")
    page.locator(".section").first.wait_for(state="attached")
    harness.settle(page)
    return page


def seconds_for_click(target: Locator) -> float:
    """Click an element, and give the time until the frame that shows the page at rest again."""
    start = target.evaluate("(target) => { const now = performance.now(); target.click(); return now; }")
    harness.settle(target.page)
    return float(target.page.evaluate("watch.shown") - start) / 1000


def seconds_until_drawn(page: Page, act: Callable[[], object], sign: str = "") -> float:
    """The time from an action until any element that matches `sign` is on the page, and all its figures are drawn."""
    start = time.perf_counter()
    act()
    if sign:
        page.locator(sign).first.wait_for(state="attached")
    page.wait_for_function(
        "(undrawn) => ![...document.querySelectorAll(undrawn)].some((part) => part.checkVisibility())",
        arg=".graph:empty, figure:empty, .cutline:empty",
    )
    seconds = time.perf_counter() - start
    harness.settle(page)
    return seconds


def seconds_to_first_picture(page: Page, path: Path, rows: int) -> float:
    """Upload a file of so many usable rows on Data, and give the time until Explore has drawn its curve."""

    def upload_and_explore() -> None:
        page.locator(FILE_FIELD).set_input_files(path)
        page.wait_for_function("(text) => document.body.textContent.includes(text)", arg=f"{rows:,} rows used")

    return seconds_until_drawn(page, upload_and_explore, sign=".curve .main-svg")
