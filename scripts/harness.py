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

from playwright.sync_api import Browser, Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as TimedOut

ROOT = Path(__file__).parent.parent
CUTLINE = (sys.executable, "-m", "cutline")
SETTLED = Path(__file__).with_name("settled.js").read_text("utf-8")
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
    url: str
    pid: int
    log: Path
    port: int

    def link(self, path: str = "/") -> str:
        """The address of a page, with the token that the server printed, if any."""
        token = re.search(r"\?token=\S+", self.log.read_text("utf-8"))
        return self.url + path + (token[0] if token else "")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[object],
    prefix: str = "",
    folder: Path = ROOT,
    env: Mapping[str, str] | None = None,
    port: int = 0,
    health: str = "/_stcore/health",
) -> Iterator[Server]:
    """Run a command until its health check answers. "{port}" in it stands for `port`, or else a free one."""
    port = port or free_port()
    url, words = f"http://127.0.0.1:{port}{prefix}", [str(word).replace("{port}", str(port)) for word in command]
    with tempfile.TemporaryDirectory() as scratch, (log := Path(scratch) / "log").open("w") as output:
        process = subprocess.Popen(
            words, cwd=folder, stdout=output, stderr=output, stdin=subprocess.DEVNULL, env={**os.environ, **(env or {})}
        )
        try:
            for _ in range(600):
                if process.poll() is not None:
                    raise RuntimeError(log.read_text("utf-8"))
                with (
                    suppress(OSError),
                    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url + health),
                ):
                    break
                time.sleep(0.1)
            yield Server(url, process.pid, log, port)
        finally:
            process.kill()
            process.wait()


def dashboard(*arguments: object) -> list[object]:
    return [*CUTLINE, *arguments, "--port", "{port}", "--no-browser"]


def chromium_path() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*_FLAGS, *flags])
        yield browser
        browser.close()


def settle(page: Page) -> None:
    """Wait until Streamlit has answered all that was sent, and the answer is drawn."""
    page.wait_for_function(SETTLED, arg=time.monotonic_ns() // 1000)


def go(page: Page, name: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
    settle(page)


def press(page: Page, name: str) -> None:
    """Press a button, or pick one of a page's views."""
    page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first.click()
    settle(page)


def pick(page: Page, label: str, *options: str) -> None:
    for option in options:
        field = page.get_by_role("combobox", name=label).first
        for _ in range(4):  # Streamlit closes a list if the page scrolls under it, as while an expander opens
            field.evaluate("(field) => field.scrollIntoView({block: 'center'})")
            settle(page)
            field.click()
            with suppress(TimedOut):
                page.get_by_role("option", name=option, exact=True).click(timeout=3000)
                break
        else:
            raise AssertionError(f"“{label}” does not offer “{option}”.")
        settle(page)
        if page.get_by_role("option").filter(visible=True).count():
            page.get_by_test_id("stHeader").click(position={"x": 700, "y": 20})


def type_in(page: Page, label: str, text: str) -> None:
    page.get_by_label(label).and_(page.locator("input")).first.fill(text)
    page.keyboard.press("Enter")
    settle(page)


def upload(page: Page, path: Path, field: Locator | None = None) -> None:
    (field or page.locator("input[type=file]").first).set_input_files(path)
    settle(page)


def centre(element: Locator) -> tuple[float, float]:
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
