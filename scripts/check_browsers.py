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
from typing import Any, TypeVar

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
from .harness import SETTLED, dashboard, serving

T = TypeVar("T")
rng = np.random.default_rng(3)
POOR = rng.random(400) < 0.3
COHORT = pd.DataFrame({"outcome": np.where(POOR, "Poor", "Good"), "marker": rng.lognormal(1.1 * POOR, 0.7).round(2)})

AT_REST = f"""window.faults ??= [];
    onerror = (message) => void faults.push(message);
    onunhandledrejection = (event) => void faults.push(String(event.reason));
    const [done] = arguments, call = performance.now(), settled = ({SETTLED});
    const look = () => (settled(call) ? done(faults) : requestAnimationFrame(look));
    look();"""
NAMED = """return [...document.querySelectorAll("a, button")].find((each) =>
    each.checkVisibility() && `${each.ariaLabel} ${each.textContent}`.includes(arguments[0]))"""
PASTE = """const box = document.body.appendChild(document.createElement("div"));
    Object.assign(box, {contentEditable: true, style: "position: fixed; inset: 40%; z-index: 2000000"});
    box.onpaste = (event) => {
        window.pasted = ["text/html", "text/plain"].map((kind) => event.clipboardData.getData(kind));
        event.preventDefault();
        box.remove();
    };
    return box"""
SHOWN = """const [view, done] = arguments;
    const all = (selector) => [...document.querySelector(view).querySelectorAll(selector)];
    requestAnimationFrame(() => requestAnimationFrame(() => done([
        all("[role=slider]").map((handle) => handle.ariaValueNow),
        all("[data-cell]").map((cell) => [cell.dataset.cell, cell.textContent]),
    ])))"""


@dataclass
class Visitor:
    page: Remote
    engine: str
    home: Path
    pictures: Path

    def until(self, found: Callable[[], T]) -> T:
        return WebDriverWait(self.page, PATIENCE).until(lambda _: found())

    def run(self, script: str, *arguments: object) -> Any:
        return self.page.execute_script(script, *arguments)

    def find(self, selector: str) -> WebElement:
        return self.until(lambda: self.page.find_elements("css selector", selector))[0]

    def settle(self) -> None:
        faults = self.page.execute_async_script(AT_REST)
        assert not faults, faults

    def click(self, name: str) -> None:
        target = self.until(lambda: self.run(NAMED, name))
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", target)
        ActionChains(self.page).click(target).perform()

    def press(self, name: str) -> None:
        self.click(name)
        self.settle()

    def picture(self, name: str) -> None:
        self.page.save_screenshot(self.pictures / f"{self.engine}-{name}.png")

    def shown(self, view: str = ".live") -> tuple[m.Thresholds, m.Matrix]:
        """The rule and counts on screen, which must be the library's."""
        edges, cells = self.page.execute_async_script(SHOWN, view)
        rule, counts = m.Thresholds(float(edges[0]), float(edges[-1])), {cell: int(count) for cell, count in cells}
        expected = cutline.evaluate(POOR, COHORT.marker, rule=rule, parts=())["counts"]
        assert counts and counts == {cell: expected[cell] for cell in counts}, (rule, counts, expected)
        return rule, m.Matrix(**counts)

    def drag(self, view: str, part: str, right: int, down: int = 0) -> tuple[m.Thresholds, m.Matrix]:
        """The counts must move, and be right, while the button is still down."""
        seen = [self.shown(view)]
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", handle := self.find(f"{view} {part}"))
        ActionChains(self.page).click_and_hold(handle).perform()
        for _ in range(2):
            ActionChains(self.page).move_by_offset(right, down).perform()
            self.until(lambda: self.shown(view)[1] != seen[-1][1])
            seen.append(self.shown(view))
        ActionChains(self.page).release().perform()
        self.settle()
        assert self.shown(view) == seen[-1] and self.run("return getSelection().isCollapsed")
        return seen[-1]

    def pasted(self) -> list[str]:
        ActionChains(self.page).click(self.run(PASTE)).key_down(Keys.CONTROL).send_keys("v").key_up(
            Keys.CONTROL
        ).perform()
        return list(self.until(lambda: self.run("return window.pasted")))

    def download(self, name: str, suffix: str) -> Path:
        before = set(self.home.iterdir())
        self.click(name)
        (path,) = self.until(lambda: [new for new in {*self.home.glob(f"*{suffix}")} - before if new.stat().st_size])
        self.until(lambda: not [*self.home.glob("*.part"), *self.home.glob("*.wkdownload")])
        self.settle()
        return path


def dashboard_job(visitor: Visitor, url: str) -> Iterator[str]:
    COHORT.to_csv(file := visitor.home / "synthetic cohort é.csv", index=False)
    visitor.page.get(f"{url}/data")
    visitor.settle()
    visitor.find("input[type=file]").send_keys(str(file))
    visitor.press("Poor is the event")
    visitor.picture("data")
    visitor.press("Explore")
    assert visitor.shown()[1].total() == len(COHORT)
    yield "an upload"

    visitor.drag(".live", "[role=slider]", 25)
    rule, _ = visitor.drag(".live", ".grip.point:not([hidden])", 12, -12)
    visitor.picture("explore")
    visitor.find("[role=slider]").send_keys(Keys.ARROW_RIGHT)
    visitor.settle()
    assert visitor.shown()[0].low > rule.low
    typing = ActionChains(visitor.page).click(visitor.find(".condition:not([hidden]) input"))
    typing.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys("2,34", Keys.ENTER).perform()
    visitor.settle()
    assert visitor.shown()[0].low == 2.34
    visitor.press("Equivocal band")
    rule, matrix = visitor.drag(".live", ".band", 15)
    assert matrix.equivocal
    visitor.picture("band")
    yield "drags of the slider, the ROC point and a band; keys and typing"

    rows = csv.reader(visitor.download("Matrix and measures as CSV", ".csv").read_text("utf-8-sig").splitlines())
    assert list(rows)[1][1:3] == [str(matrix.tp), str(matrix.fp)]
    assert imread(visitor.download("ROC curve as PNG", ".png")).std() > 0.05
    yield "a table and a figure, downloaded"

    visitor.press("Copy Matrix and measures")
    markup, text = visitor.pasted()
    assert "<table" in markup and text.splitlines()[1].split("\t")[1:3] == [str(matrix.tp), str(matrix.fp)], text
    yield "a table, copied and pasted"

    visitor.press("Choose")
    visitor.picture("choose")
    visitor.press("Check")
    visitor.press("After a result")
    assert visitor.shown(".strip") == (rule, matrix)
    last = visitor.drag(".strip", "[role=slider]:last-child", 20)
    visitor.picture("check")
    yield "the strip on Check"

    visitor.page.refresh()
    visitor.settle()
    assert visitor.shown(".strip") == last
    yield "a reload"

    visitor.press("Report")
    visitor.picture("preview")
    analysis = saved.load(visitor.download("Save the analysis", ".json").read_bytes())
    assert analysis.rules[0].rule == last[0] and analysis.source and analysis.source.name == file.name
    visitor.download("Download the report", ".html")
    visitor.press("Explore")
    yield "the saved analysis and the report, downloaded"


def report_job(visitor: Visitor, reported: tuple[m.Thresholds, m.Matrix]) -> Iterator[str]:
    visitor.page.get((visitor.home / "cutline-report.html").as_uri())
    visitor.find(".curve .main-svg")
    visitor.settle()
    assert visitor.shown() == reported
    visitor.picture("report")
    assert visitor.drag("#live", "[role=slider]:last-child", 25) == visitor.shown("#strip")
    visitor.press("Back to the reported rule")
    assert visitor.shown() == reported
    picture = visitor.download("marker by outcome as PNG", ".png")
    assert imread(picture).std() > 0.05 and picture.read_bytes().count(b"pHYs") == 1
    (visitor.pictures / f"{visitor.engine}-figure.png").write_bytes(picture.read_bytes())
    visitor.run("document.querySelector('#strip').scrollIntoView(); scrollBy(0, 300)")
    visitor.picture("report-tables")
    yield "the report with no server, its drag and its own figure"


def whole_job(visitor: Visitor) -> Iterator[str]:
    with serving(dashboard()) as first:
        yield from dashboard_job(visitor, first.url)
        last = visitor.shown()
        assert "Traceback" not in (log := first.log.read_text("utf-8")), log
    visitor.find("#root[inert]")
    with serving(dashboard(), port=first.port):
        visitor.settle()
        assert visitor.drag(".live", "[role=slider]:last-child", 20)[0].low == last[0].low
        yield "a restart of the server, with no second upload"
    yield from report_job(visitor, last)


@contextmanager
def unseen_screen() -> Iterator[None]:
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
    ) as screen:
        try:
            assert screen.stdout
            os.environ["DISPLAY"] = f":{int(screen.stdout.readline())}"
            yield
        finally:
            screen.terminate()


def check(engine: str, home: Path, pictures: Path) -> None:
    outside: list[str] = []
    with unseen_screen(), browser(engine, home, outside) as page:
        print(engine, page.capabilities["browserVersion"], flush=True)
        visitor = Visitor(page, engine, home, pictures)
        try:
            for step in whole_job(visitor):
                print("  works:", step, flush=True)
        except Exception:
            visitor.picture("failed")
            raise
    assert not outside, outside
    print("  works: with no request beyond this machine")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*")
    parser.add_argument("--pictures", type=Path, help="a folder for screenshots")
    asked = parser.parse_args()
    for name in asked.engines or ENGINES:
        with tempfile.TemporaryDirectory() as folder:
            check(name, Path(folder), asked.pictures or Path(folder))
