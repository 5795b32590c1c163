"""Do the main job in Firefox and in WebKit: python -m scripts.check_browsers [firefox] [webkit] [--pictures FOLDER]

It needs geckodriver, and Debian's firefox-esr, webkit2gtk-driver and xvfb. The browsers open on a screen of
their own, which nobody sees.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from matplotlib.image import imread
from selenium.webdriver import ActionChains, Keys, Remote
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

import cutline
from cutline import metrics as m
from cutline.study import saved

from .engines import ENGINES, PATIENCE, browser
from .harness import SETTLED, dashboard, passed, serving

T = TypeVar("T")
_RNG = np.random.default_rng(3)
POOR = _RNG.random(400) < 0.3
_MARKER = _RNG.lognormal(np.where(POOR, 1.1, 0), 0.7).round(2)
COHORT = pd.DataFrame({"outcome": np.where(POOR, "Poor", "Good"), "marker": _MARKER})
LAST_HANDLE = "[role=slider]:last-child"

# Scripts to run in the page.
FAULTS_ONCE_AT_REST = f"""window.faults ??= [];
    onerror = (message) => void faults.push(message);
    onunhandledrejection = (event) => void faults.push(String(event.reason));
    const [done] = arguments, call = performance.now(), settled = ({SETTLED});
    const look = () => (settled(call) ? done(faults) : requestAnimationFrame(look));
    look();"""
FIND_BY_NAME = """return [...document.querySelectorAll("a, button")].find((control) =>
    control.checkVisibility() && `${control.ariaLabel} ${control.textContent}`.includes(arguments[0]))"""
ADD_PASTE_BOX = """const box = document.body.appendChild(document.createElement("div"));
    Object.assign(box, {contentEditable: true, style: "position: fixed; inset: 40%; z-index: 2000000"});
    box.onpaste = (event) => {
        window.pasted = ["text/html", "text/plain"].map((kind) => event.clipboardData.getData(kind));
        event.preventDefault();
        box.remove();
    };
    return box"""
READ_EDGES_AND_CELLS = """const [view, done] = arguments;
    const all = (selector) => [...document.querySelector(view).querySelectorAll(selector)];
    requestAnimationFrame(() => requestAnimationFrame(() => done([
        all("[role=slider]").map((handle) => handle.ariaValueNow),
        all("[data-cell]").map((cell) => [cell.dataset.cell, cell.textContent]),
    ])))"""


class OnScreen(NamedTuple):
    """The rule and the counts that a live view shows."""

    rule: m.Thresholds
    matrix: m.Matrix


@dataclass
class BrowserUser:
    """Someone at a browser, whose downloads go to `home` and whose screenshots go to `pictures`."""

    page: Remote
    engine: str
    home: Path
    pictures: Path

    def wait_for(self, look: Callable[[], T]) -> T:
        """Call a function until it gives something that is true, and return that."""
        return WebDriverWait(self.page, PATIENCE).until(lambda _: look())

    def run(self, script: str, *arguments: object) -> Any:
        """Run JavaScript in the page, and give what it returns."""
        return self.page.execute_script(script, *arguments)

    def find(self, selector: str) -> WebElement:
        """The first element that matches, once there is one."""
        return self.wait_for(lambda: self.page.find_elements("css selector", selector))[0]

    def settle(self) -> None:
        """Wait until the page is at rest, and check that its scripts have raised no error."""
        faults = self.page.execute_async_script(FAULTS_ONCE_AT_REST)
        assert not faults, faults

    def click(self, name: str) -> None:
        """Click the link or button with this name."""
        target = self.wait_for(lambda: self.run(FIND_BY_NAME, name))
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", target)
        ActionChains(self.page).click(target).perform()

    def press(self, name: str) -> None:
        """Click the link or button with this name, and wait for the answer."""
        self.click(name)
        self.settle()

    def click_with_shortcut(self, target: WebElement, letter: str) -> None:
        """Click an element, and then press Control with a letter."""
        ActionChains(self.page).click(target).key_down(Keys.CONTROL).send_keys(letter).key_up(Keys.CONTROL).perform()

    def take_screenshot(self, name: str) -> None:
        """Save a picture of the window."""
        self.page.save_screenshot(self.pictures / f"{self.engine}-{name}.png")

    def on_screen(self, view: str = ".live") -> OnScreen:
        """Read a view's rule and counts, and check that the counts are the library's."""
        edges, cells = self.page.execute_async_script(READ_EDGES_AND_CELLS, view)
        rule = m.Thresholds(float(edges[0]), float(edges[-1]))
        counts = {cell: int(count) for cell, count in cells}
        expected = cutline.evaluate(POOR, COHORT.marker, rule=rule, parts=())["counts"]
        assert counts and counts == {cell: expected[cell] for cell in counts}, (rule, counts, expected)
        return OnScreen(rule, m.Matrix(**counts))

    def _move_until_counts_change(self, view: str, right: int, down: int) -> OnScreen:
        before = self.on_screen(view)
        ActionChains(self.page).move_by_offset(right, down).perform()
        self.wait_for(lambda: self.on_screen(view).matrix != before.matrix)
        return self.on_screen(view)

    def drag(self, view: str, part: str, right: int, down: int = 0) -> OnScreen:
        """Drag part of a view in two moves. The counts must change, and be right, while the button is still down."""
        handle = self.find(f"{view} {part}")
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", handle)
        ActionChains(self.page).click_and_hold(handle).perform()
        self._move_until_counts_change(view, right, down)
        before_release = self._move_until_counts_change(view, right, down)
        ActionChains(self.page).release().perform()
        self.settle()
        assert self.on_screen(view) == before_release
        assert self.run("return getSelection().isCollapsed"), "The drag selected some text."
        return before_release

    def paste(self) -> list[str]:
        """What the clipboard gives when it is pasted: its markup, and its plain text."""
        self.click_with_shortcut(self.run(ADD_PASTE_BOX), "v")
        return list(self.wait_for(lambda: self.run("return window.pasted")))

    def download(self, name: str, suffix: str) -> Path:
        """Click the button with this name, and give the file that it downloads, once that is whole."""
        before = set(self.home.iterdir())
        self.click(name)

        def new_files() -> list[Path]:
            return [path for path in self.home.glob(f"*{suffix}") if path not in before and path.stat().st_size]

        (path,) = self.wait_for(new_files)
        self.wait_for(lambda: not [*self.home.glob("*.part"), *self.home.glob("*.wkdownload")])
        self.settle()
        return path


def _is_drawn_on(picture: Path) -> bool:
    return bool(imread(picture).std() > 0.05)


def _check_upload(user: BrowserUser, url: str, file: Path) -> None:
    COHORT.to_csv(file, index=False)
    user.page.get(f"{url}/data")
    user.settle()
    user.find("input[type=file]").send_keys(str(file))
    user.press("Poor is the event")
    assert user.on_screen().matrix.total() == len(COHORT)
    passed("an upload")


def _check_moving_the_rule(user: BrowserUser) -> OnScreen:
    """Move a cutoff in every way, and then a band, which is left on screen."""
    user.drag(".live", "[role=slider]", 25)
    dragged = user.drag(".live", ".grip.point:not([hidden])", 12, -12)
    user.take_screenshot("explore")
    user.find("[role=slider]").send_keys(Keys.ARROW_RIGHT)
    user.settle()
    assert user.on_screen().rule.low > dragged.rule.low
    user.click_with_shortcut(user.find(".condition:not([hidden]) input"), "a")
    ActionChains(user.page).send_keys("2,34", Keys.ENTER).perform()
    user.settle()
    assert user.on_screen().rule.low == 2.34
    user.press("Equivocal band")
    band = user.drag(".live", ".band", 15)
    assert band.matrix.equivocal
    user.take_screenshot("band")
    passed("drags of the slider, the ROC point and a band; keys and typing")
    return band


def _check_taking_away(user: BrowserUser, matrix: m.Matrix) -> None:
    positives = [str(matrix.tp), str(matrix.fp)]
    table = user.download("Matrix and measures as CSV", ".csv")
    rows = list(csv.reader(table.read_text("utf-8-sig").splitlines()))
    assert rows[1][1:3] == positives
    assert _is_drawn_on(user.download("ROC curve as PNG", ".png"))
    passed("a table and a figure, downloaded")

    user.press("Copy Matrix and measures")
    markup, text = user.paste()
    assert "<table" in markup
    assert text.splitlines()[1].split("\t")[1:3] == positives, text
    passed("a table, copied and pasted")


def _check_strip_and_reload(user: BrowserUser, on_explore: OnScreen) -> OnScreen:
    """Move the rule on another page, and give where it then stands."""
    user.press("Choose")
    user.take_screenshot("choose")
    user.press("Check")
    user.press("Another population")
    assert user.on_screen(".strip") == on_explore
    moved = user.drag(".strip", LAST_HANDLE, 20)
    user.take_screenshot("check")
    passed("the strip on Check")

    user.page.refresh()
    user.settle()
    assert user.on_screen(".strip") == moved
    passed("a reload")
    return moved


def _check_saving(user: BrowserUser, rule: m.Thresholds, file: Path) -> None:
    user.press("Report")
    user.take_screenshot("preview")
    analysis = saved.load(user.download("Save the analysis", ".json").read_bytes())
    assert analysis.rules[0].rule == rule
    assert analysis.source and analysis.source.name == file.name
    user.download("Download the report", ".html")
    passed("the saved analysis and the report, downloaded")


def _check_report(user: BrowserUser, reported: OnScreen) -> None:
    user.page.get((user.home / "cutline-report.html").as_uri())
    user.find(".curve .main-svg")
    user.settle()
    assert user.on_screen() == reported
    user.take_screenshot("report")
    assert user.drag("#live", LAST_HANDLE, 25) == user.on_screen("#strip")
    user.press("Back to the reported rule")
    assert user.on_screen() == reported
    picture = user.download("marker by outcome as PNG", ".png")
    assert _is_drawn_on(picture)
    assert picture.read_bytes().count(b"pHYs") == 1  # the part of a PNG that states its dots per inch
    (user.pictures / f"{user.engine}-figure.png").write_bytes(picture.read_bytes())
    user.run("document.querySelector('#strip').scrollIntoView(); scrollBy(0, 300)")
    user.take_screenshot("report-tables")
    passed("the report with no server, its drag and its own figure")


def do_main_job(user: BrowserUser) -> None:
    """Go from an upload to the report, through a reload and a restart of the server."""
    file = user.home / "synthetic cohort é.csv"
    with serving(dashboard()) as server:
        _check_upload(user, server.url, file)
        band = _check_moving_the_rule(user)
        _check_taking_away(user, band.matrix)
        moved = _check_strip_and_reload(user, band)
        _check_saving(user, moved.rule, file)
        user.press("Explore")
        reported = user.on_screen()
        log = server.log.read_text("utf-8")
        assert "Traceback" not in log, log
    user.find("#root[inert]")  # the page has noticed that its server is gone
    with serving(dashboard(), port=server.port):
        user.settle()
        assert user.drag(".live", LAST_HANDLE, 20).rule.low == reported.rule.low
        passed("a restart of the server, with no second upload")
    _check_report(user, reported)


@contextmanager
def unseen_screen() -> Iterator[None]:
    """Send the windows that open in a block to a screen of their own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as screen:
        try:
            assert screen.stdout
            os.environ["DISPLAY"] = f":{int(screen.stdout.readline())}"
            yield
        finally:
            screen.terminate()


def check_engine(engine: str, home: Path, pictures: Path) -> None:
    """Do the main job in one browser, and check that it asks for nothing beyond this machine."""
    outside_requests: list[str] = []
    with unseen_screen(), browser(engine, home, outside_requests) as page:
        print(engine, page.capabilities["browserVersion"], flush=True)
        user = BrowserUser(page=page, engine=engine, home=home, pictures=pictures)
        try:
            do_main_job(user)
        except Exception:
            user.take_screenshot("failed")
            raise
    assert not outside_requests, outside_requests
    passed("with no request beyond this machine")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*")
    parser.add_argument("--pictures", type=Path, help="a folder for screenshots")
    options = parser.parse_args()
    for name in options.engines or ENGINES:
        with tempfile.TemporaryDirectory() as folder:
            check_engine(name, Path(folder), options.pictures or Path(folder))
