"""A server and a browser on this machine, for the tests, the benchmarks and the screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, ViewportSize, sync_playwright
from playwright.sync_api import TimeoutError as TimedOut

ROOT = Path(__file__).parent.parent
CUTLINE = (sys.executable, "-m", "cutline")
LAPTOP_SCREEN: ViewportSize = {"width": 1366, "height": 768}
SETTLED = Path(__file__).with_name("settled.js").read_text("utf-8")
_HEALTH_CHECKS = 3000
_SECONDS_BETWEEN_CHECKS = 0.02
_TRIES_TO_PICK = 4
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@dataclass(frozen=True)
class Server:
    """A running server, whose output goes to its `log`."""

    url: str
    pid: int
    log: Path
    port: int

    def link(self, path: str = "/") -> str:
        """The address of a page, with the token that the server printed, if any."""
        token = re.search(r"\?token=\S+", self.log.read_text("utf-8"))
        return self.url + path + (token[0] if token else "")


def free_port() -> int:
    """A port of this machine on which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _wait_until_healthy(process: "subprocess.Popen[bytes]", health_url: str, log: Path) -> None:
    """Wait up to a minute for a server to answer. If it ends instead, raise an error with its output."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(_HEALTH_CHECKS):
        if process.poll() is not None:
            raise RuntimeError(log.read_text("utf-8"))
        with suppress(OSError), opener.open(health_url):
            return
        time.sleep(_SECONDS_BETWEEN_CHECKS)


@contextmanager
def serving(
    command: Sequence[object],
    prefix: str = "",
    folder: Path = ROOT,
    env: Mapping[str, str] | None = None,
    port: int = 0,
    health: str = "/_stcore/health",
) -> Iterator[Server]:
    """Run a server for the length of a block, which begins once its `health` path answers.

    "{port}" in the command stands for `port`, or else a free one. `prefix` is the path that it serves under.
    """
    port = port or free_port()
    url = f"http://127.0.0.1:{port}{prefix}"
    words = [str(word).replace("{port}", str(port)) for word in command]
    environment = {**os.environ, **(env or {})}
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "log"
        with log.open("w") as output:
            process = subprocess.Popen(
                words, cwd=folder, stdout=output, stderr=output, stdin=subprocess.DEVNULL, env=environment
            )
        try:
            _wait_until_healthy(process, url + health, log)
            yield Server(url=url, pid=process.pid, log=log, port=port)
        finally:
            process.kill()
            process.wait()


def dashboard(*arguments: object) -> list[object]:
    """The command that starts the dashboard with these arguments, for `serving`."""
    return [*CUTLINE, *arguments, "--port", "{port}", "--no-browser"]


def chromium_path() -> str | None:
    """Where Chromium is, by the CHROMIUM variable or on PATH; or None."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """A headless Chromium that makes no requests of its own, for the length of a block."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*_FLAGS, *flags])
        yield browser
        browser.close()


def settle(page: Page) -> None:
    """Wait until Streamlit has answered all that was sent, and the answer is drawn."""
    page.wait_for_function(SETTLED, arg=time.monotonic_ns() // 1000)


def page_link(page: Page, name: str) -> Locator:
    """The link to one of the dashboard's pages."""
    return page.get_by_test_id("stTopNavLink").filter(has_text=name).first


def go(page: Page, name: str) -> None:
    """Open one of the dashboard's pages."""
    page_link(page, name).click()
    settle(page)


def press(page: Page, name: str) -> None:
    """Press a button, or pick one of a page's views."""
    page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first.click()
    settle(page)


def _click_option(page: Page, label: str, option: str) -> None:
    field = page.get_by_role("combobox", name=label).first
    for _ in range(_TRIES_TO_PICK):  # Streamlit closes a list if the page scrolls under it, as while an expander opens
        field.evaluate("(field) => field.scrollIntoView({block: 'center'})")
        settle(page)
        field.click()
        with suppress(TimedOut):
            page.get_by_role("option", name=option, exact=True).click(timeout=3000)
            return
    raise AssertionError(f"“{label}” does not offer “{option}”.")


def pick(page: Page, label: str, *options: str) -> None:
    """Choose each option in the list with this label, and leave the list closed."""
    for option in options:
        _click_option(page, label, option)
        settle(page)
        if page.get_by_role("option").filter(visible=True).count():
            page.get_by_test_id("stHeader").click(position={"x": 700, "y": 20})


def type_in(page: Page, label: str, text: str) -> None:
    """Replace the text of the field with this label, and press Enter."""
    page.get_by_label(label).and_(page.locator("input")).first.fill(text)
    page.keyboard.press("Enter")
    settle(page)


def upload(page: Page, path: Path, field: Locator | None = None) -> None:
    """Give a file to an upload field, which is the page's first unless another is named."""
    (field or page.locator("input[type=file]").first).set_input_files(path)
    settle(page)


def centre(element: Locator) -> tuple[float, float]:
    """The middle of an element, in the page's pixels."""
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def passed(step: str) -> None:
    """Print that a step of a check works."""
    print(f"works: {step}", flush=True)
